"""The sheet that a TA exported from Canvas or Moodle: who is in it, and where a grade goes."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from foldlab.lab import Lab
from foldlab.marks.values import looks_rewritten, loose_id, to_number
from foldlab.sheets import Row, Table, plain_name, read_table

_ASSIGNMENT = re.compile(r"(.*)\(\d+\)", re.DOTALL)  # Canvas: "Lab 1 (48213)"
_PARTICIPANT = re.compile(r"[^\d,;|\t]+(\d+)")  # Moodle: "Participant 17", in any language
_OTHER_IDS = ("sis_user_id", "sis_login_id", "id_number", "email_address", "username")


@dataclass(frozen=True)
class Seat:
    """A student's row."""

    row: Row
    id: str
    name: str
    other_ids: tuple[str, ...]
    maximum: float
    decimal_comma: bool


@dataclass(frozen=True)
class LmsSheet:
    lms: str
    table: Table
    column: int  # that the grades go into
    seats: tuple[Seat, ...]


def read_lms_sheet(path: Path, lab: Lab, lab_names: Collection[str]) -> LmsSheet:
    expected = "Canvas's columns (Student, ID, ...) or those of Moodle's grading worksheet"
    table = read_table(path, lambda rows: _is_canvas(rows[0]) or _is_moodle(rows), expected)
    sheet = _canvas(table, lab, lab_names) if _is_canvas(table.header) else _moodle(table)
    if not sheet.seats:
        raise table.mistake(table.header, "no student follows the header")
    return sheet


def _is_canvas(row: Row) -> bool:
    return "id" in row.headings and bool({"student", "lastname"} & set(row.headings))


def _is_moodle(rows: Sequence[Row]) -> bool:
    if "identifier" in rows[0].headings:
        return True
    below = next((row for row in rows[1:] if any(row.cells)), None)
    is_full = len(rows[0].cells) > 4 and all(rows[0].cells[:5])
    return is_full and below is not None and bool(_PARTICIPANT.fullmatch(below.cell(0)))


def _canvas(table: Table, lab: Lab, lab_names: Collection[str]) -> LmsSheet:
    column = _assignment_column(table, lab, lab_names)
    ids = table.column("id")
    names = [table.column(heading) for heading in ("student", "lastname", "firstname")]
    # Above the students are rows without an id. Only the one of points possible has numbers.
    above = [row for row in table.body if not row.cell(ids)]
    points = next((row for row in above if "points_possible" in row.headings), None)
    points = points or next((row for row in above if to_number(row.cell(column))), None)
    if points is None:
        raise table.mistake(
            table.header, "no `Points Possible` row follows; export the sheet again"
        )
    seats = []
    for row in table.body:
        if looks_rewritten(loose_id(row.cell(ids))):
            cause = f"a spreadsheet has rounded the id to {row.cell(ids)!r}"
            raise table.mistake(row, f"{cause}; use the file just as Canvas exported it")
        if row.cell(ids):
            name = ", ".join(filter(None, map(row.cell, names)))
            seats.append(_seat(table, row, loose_id(row.cell(ids)), name, points, column))
    return LmsSheet("canvas", table, column, tuple(seats))


def _assignment_column(table: Table, lab: Lab, lab_names: Collection[str]) -> int:
    titles = {
        column: match[1].strip()
        for column, cell in enumerate(table.header.cells)
        if (match := _ASSIGNMENT.fullmatch(cell))
    }

    def named(*names: str) -> list[int]:
        return [at for at, title in titles.items() if any(_mentions(title, each) for each in names)]

    exact = [at for at, title in titles.items() if plain_name(title) == plain_name(lab.name)]
    fitting = exact or named(lab.title) or named(lab.name)
    fitting = fitting or ([] if named(*lab_names) else list(titles))
    if len(fitting) == 1:
        return fitting[0]
    if not titles:
        raise table.mistake(table.header, "no column is an assignment's, like `Lab 1 (48213)`")
    shown = ", ".join(repr(titles[at]) for at in (fitting or list(titles))[:8])
    advice = (
        f"put {lab.name!r} in its title and in no other, or delete the other assignments' columns"
    )
    raise table.mistake(table.header, f"cannot tell which of {shown} is this lab; {advice}")


def _mentions(title: str, name: str) -> bool:
    return bool(
        re.search(rf"(?<![^\W_]){re.escape(plain_name(name))}(?![^\W_])", plain_name(title))
    )


def _moodle(table: Table) -> LmsSheet:
    ids = table.column("identifier") or 0
    names = table.column("full_name") if "identifier" in table.header.headings else 1
    matches = [(row, _PARTICIPANT.fullmatch(row.cell(ids))) for row in table.body]
    rows = [(row, match[1]) for row, match in matches if match]
    grade, maximum = table.column("grade"), table.column("maximum_grade")
    if grade is None or maximum is None:
        maximum = _maximum_column(table, [row for row, _ in rows])
        grade = maximum - 1
    seats = (_seat(table, row, loose_id(id_), row.cell(names), row, maximum) for row, id_ in rows)
    return LmsSheet("moodle", table, grade, tuple(seats))


def _maximum_column(table: Table, rows: Sequence[Row]) -> int:
    """In any language: the same number in every row, with the grades or nothing to its left."""
    for column in reversed(range(2, len(table.header.cells))):
        values = {to_number(row.cell(column)) for row in rows}
        left = [row.cell(column - 1) for row in rows if row.cell(column - 1)]
        is_grade = all(to_number(cell) is not None for cell in left)
        if len(values) == 1 and all(values) and is_grade and "grade" not in table.header.headings:
            return column
    cause = "found no `Grade` and `Maximum grade` columns"
    raise table.mistake(table.header, f"{cause}; the assignment must be graded in points")


def _seat(table: Table, row: Row, id_: str, name: str, limit_row: Row, limit_column: int) -> Seat:
    limit = limit_row.cell(limit_column)
    maximum = to_number(limit)
    if maximum is None or maximum <= 0:
        raise table.mistake(limit_row, f"the maximum grade must be a number above 0, not {limit!r}")
    others = (row.cell(table.column(heading)) for heading in _OTHER_IDS)
    decimal_comma = "," in limit or (table.delimiter == ";" and "." not in limit)
    return Seat(row, id_, name, tuple(map(loose_id, filter(None, others))), maximum, decimal_comma)
