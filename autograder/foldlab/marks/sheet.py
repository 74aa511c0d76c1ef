"""Reading marks.csv: what people typed, checked and sorted by student."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from difflib import get_close_matches
from pathlib import Path

from foldlab.lab import Lab
from foldlab.marks.roster import Roster
from foldlab.marks.values import When, to_number, to_when
from foldlab.marks.versions import TOTAL, current_version, row_tag
from foldlab.sheets import Row, Table, plain_name, read_table
from foldlab.store import Record, Store, number_text

SHEET = "marks.csv"
COLUMNS = ("student", "name", "question", "out_of", "mark", "comment", "answer", "version")
EXTENSION, LATE = "extension", "late"
_NEEDED = ("student", "question", "mark")


@dataclass(frozen=True)
class Entry:
    """One row of the sheet."""

    question: str  # or TOTAL, EXTENSION or LATE
    points: float | None = None
    when: When | None = None
    comment: str = ""
    version: str = ""  # of the answer that was marked; empty means whichever is current
    row: int = field(default=0, repr=False)

    @property
    def is_filled(self) -> bool:
        return self.points is not None or self.when is not None


@dataclass(frozen=True)
class Sheet:
    path: Path
    table: Table | None = None  # None until the file exists
    entries: Mapping[str, tuple[Entry, ...]] = field(default_factory=dict)  # by student
    notices: tuple[str, ...] = ()

    def of(self, student: str) -> tuple[Entry, ...]:
        return self.entries.get(student, ())


@dataclass(frozen=True)
class _FirstSeen:
    """For each mark in a row that a person added: the version that was current at the time."""

    versions: dict[str, str]


def read_sheet(store: Store, lab: Lab, newcomers: Iterable[str] = ()) -> Sheet:
    """`newcomers` are students who are about to be graded for the first time."""
    path = store.out / SHEET
    notices = [
        f"{other.name} is not read: save it as {SHEET}, of the type CSV UTF-8."
        for other in map(path.with_suffix, (".xlsx", ".xls", ".ods", ".numbers"))
        if other.exists() and (not path.exists() or other.stat().st_mtime > path.stat().st_mtime)
    ]
    if not path.exists():
        return Sheet(path, notices=tuple(notices))
    table = read_table(path, _is_header, "the columns student, question and mark")
    columns = {name: table.column(name) for name in COLUMNS}
    roster = Roster({*store.records, *newcomers}, store.records)
    before = store.recall("marks", _FirstSeen) or _FirstSeen({})
    seen = _FirstSeen({})
    entries: dict[str, list[Entry]] = {}
    for row in table.body:
        cells = {name: row.cell(column) for name, column in columns.items()}
        try:
            entry = _entry(cells, lab, row.number)
            student = roster.find(cells, insist=bool(entry and entry.is_filled))
        except ValueError as error:
            raise table.mistake(row, str(error)) from None
        if entry and student:
            entry = _pinned(entry, student, store.records.get(student), lab, before, seen)
            _refuse_rival(table, row, entry, entries.setdefault(student, []))
            entries[student].append(entry)
        elif cells["mark"]:
            cause = f"no submission is from {cells['student']!r}"
            cause = cause if entry else f"the lab no longer has {cells['question']!r}"
            notices.append(f"{SHEET}, row {row.number} is not used: {cause}.")
    if seen != before:
        store.remember("marks", seen)
    return Sheet(path, table, {key: tuple(each) for key, each in entries.items()}, tuple(notices))


def _is_header(rows: Sequence[Row]) -> bool:
    return set(_NEEDED) <= set(rows[0].headings)


def _entry(cells: Mapping[str, str], lab: Lab, row: int) -> Entry | None:
    limits = {question.name: question.points for question in lab.questions} | {TOTAL: lab.points}
    names = {plain_name(name): name for name in (*limits, EXTENSION, LATE)}
    question, mark = names.get(plain_name(cells["question"])), cells["mark"]
    if question is None:
        if not mark or _is_ours(cells):
            return None
        nearest = get_close_matches(plain_name(cells["question"]), names, n=1)
        advice = f"did you mean {nearest[0]}?" if nearest else f"use one of {', '.join(names)}"
        raise ValueError(f"the lab has no question {cells['question']!r}; {advice}")
    entry = Entry(question, comment=cells["comment"], version=cells["version"].lower(), row=row)
    if not mark:
        return entry
    if question not in limits:
        when = to_when(mark)
        if question == LATE and not isinstance(when, float | datetime):
            raise ValueError(
                f"{mark!r} has no time of day; add it, or give the number of days late"
            )
        return replace(entry, when=when, version="")
    points = to_number(mark)
    if points is None or not 0 <= points <= limits[question] + 1e-9:
        limit = number_text(limits[question])
        raise ValueError(
            f"the mark for {question} must be a number from 0 to {limit}, not {mark!r}"
        )
    return replace(entry, points=points)


def _is_ours(cells: Mapping[str, str]) -> bool:
    """Was the row added for this very question, which the lab has since left out?"""
    return cells["version"].split("-")[1:2] == row_tag("", cells["question"]).split("-")[1:2]


def _pinned(
    entry: Entry, student: str, record: Record | None, lab: Lab, old: _FirstSeen, new: _FirstSeen
) -> Entry:
    """A row that a person typed or copied has no version of its own; it gets the one they saw."""
    tag = row_tag(student, entry.question)
    if entry.version.startswith(tag):
        return entry
    if entry.points is None or record is None or record.grader_failed:
        return replace(entry, version="")
    key = f"{tag} {entry.points} {entry.comment}"
    new.versions[key] = old.versions.get(key) or current_version(record, lab, entry.question)
    return replace(entry, version=new.versions[key])


def _refuse_rival(table: Table, row: Row, entry: Entry, earlier: Iterable[Entry]) -> None:
    for other in earlier:
        same_thing = (other.question, other.version) == (entry.question, entry.version)
        differs = (other.points, other.when) != (entry.points, entry.when)
        if same_thing and differs and other.is_filled and entry.is_filled:
            cause = f"row {other.row} gives this student another mark for {entry.question}"
            raise table.mistake(row, f"{cause}; clear one of the two")
