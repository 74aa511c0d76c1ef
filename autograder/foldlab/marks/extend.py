"""Adding rows to marks.csv. The file is only ever appended to, so nothing typed can be lost."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from foldlab.lab import Lab
from foldlab.marks.grade import Grade
from foldlab.marks.lateness import LatePolicy
from foldlab.marks.sheet import COLUMNS, LATE, Sheet
from foldlab.marks.versions import TOTAL, current_version, row_tag
from foldlab.store import csv_text, number_text, write_file

_LONGEST_ANSWER = 500  # the marking page has all of it

NewRow = dict[str, str]


def extend_sheet(sheet: Sheet, lab: Lab, policy: LatePolicy, grades: Sequence[Grade]) -> None:
    """Add a row for everything that waits for a person and has none."""
    order = [*(question.name for question in lab.questions), TOTAL, LATE]
    rows = [row for grade in grades for row in _wanted(sheet, lab, policy, grade)]
    rows.sort(key=lambda row: order.index(row["question"]))
    table = sheet.table
    if table is None:
        # Without the byte order mark, Excel takes the file for another encoding.
        lines = [COLUMNS, *([row.get(name, "") for name in COLUMNS] for row in rows)]
        if not sheet.path.exists():
            write_file(sheet.path, "\ufeff" + csv_text(lines))
    elif rows:
        if table.delimiter == ";":
            rows = [row | {"out_of": row["out_of"].replace(".", ",")} for row in rows]
        cells = ([row.get(name, "") for name in table.header.headings] for row in rows)
        gap = "" if table.text.endswith(("\r", "\n")) else table.newline
        addition = gap + csv_text(cells, table.delimiter, table.newline)
        _append(sheet.path, table.text.encode(), addition.encode(errors="replace"))


def _wanted(sheet: Sheet, lab: Lab, policy: LatePolicy, grade: Grade) -> Iterator[NewRow]:
    record, entries = grade.record, sheet.of(grade.record.student)

    def row(question: str, out_of: str, answer: str, version: str) -> Iterator[NewRow]:
        if not any(each.question == question and each.version in ("", version) for each in entries):
            shown = " ".join("".join(c if c.isprintable() else " " for c in answer).split())
            cut = shown if len(shown) <= _LONGEST_ANSWER else f"{shown[:_LONGEST_ANSWER]}…"
            cells = (record.student, record.name, question, out_of, "", "", cut, version)
            yield dict(zip(COLUMNS, cells, strict=True))

    if record.grader_failed:
        return
    for each in grade.questions:
        name = each.question.name
        if each.stale or name in grade.unmarked:
            answer = each.result.answer if each.result else record.problem
            version = current_version(record, lab, name)
            yield from row(name, number_text(each.question.points), answer, version)
    has_stale_total = grade.total_mark is None and any(
        each.question == TOTAL and each.is_filled for each in entries
    )
    if has_stale_total or grade.status == "unreadable":
        version = current_version(record, lab, TOTAL)
        yield from row(TOTAL, number_text(lab.points), record.problem, version)
    if policy.applies and record.flagged_late:
        ask = "Canvas says LATE: give the number of days late, or the time of submission."
        yield from row(LATE, "", ask, row_tag(record.student, LATE) + "0")


def _append(path: Path, read: bytes, addition: bytes) -> None:
    if path.read_bytes() != read:
        return  # saved a moment ago, perhaps in another form; the next run adds the rows
    with path.open("ab", buffering=0) as stream:
        written = 0
        try:
            while written < len(addition):
                written += stream.write(addition[written:])
            os.fsync(stream.fileno())
        finally:
            # A full disk must not leave half a row.
            if written < len(addition) and path.stat().st_size == len(read) + written:
                stream.truncate(len(read))
