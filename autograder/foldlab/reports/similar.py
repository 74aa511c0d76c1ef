"""similar.csv, and the staff's page that shows each listed pair side by side."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from foldlab.copies import STAFF, Match, Pair, passages, staff_answers, student_answers
from foldlab.lab import Lab
from foldlab.store import Record, csv_text

SHEET, PAGE = "similar.csv", "similar.html"
MOST_SHOWN = 200

Marked = list[tuple[str, bool]]  # pieces of an answer, and whether the other answer has each too


@dataclass(frozen=True)
class SideBySide:
    pair: Pair
    records: tuple[Record, Record | None]  # None is the staff
    answers: list[tuple[str, Match | None, Marked, Marked]]  # those that match come first


def similar_csv(pairs: Sequence[Pair], records: Mapping[str, Record]) -> str:
    names = {student: record.name for student, record in records.items()}
    rows = []
    for pair in pairs:
        strength = None if pair.identical else pair.strength  # these are listed whatever it is
        both = names[pair.student], names.get(pair.other, "")
        rows.append((pair.student, pair.other, pair.evidence, strength, *both))
    return csv_text([("student", "other", "evidence", "strength", "name", "other_name"), *rows])


def side_by_side(
    lab: Lab, pairs: Sequence[Pair], records: Mapping[str, Record]
) -> Iterator[SideBySide]:
    given = passages.given_in(lab) if pairs else {}
    for pair in pairs[:MOST_SHOWN]:
        one, other = records[pair.student], None if pair.other == STAFF else records[pair.other]
        left, right = _answers(one), _answers(other) if other else staff_answers(lab)
        matches = {match.question: match for match in pair.matches}
        answers = []
        for question in sorted(lab.questions, key=lambda each: each.name not in matches):
            a, b = left.get(question.name, ""), right.get(question.name, "")
            if question.kind != "choice" and (a or b):
                is_prose = question.kind == "written"
                marked = _marked(a, b, is_prose, given), _marked(b, a, is_prose, given)
                answers.append((question.name, matches.get(question.name), *marked))
        yield SideBySide(pair, (one, other), answers)


def _answers(record: Record) -> dict[str, str]:
    return student_answers(record.result) if record.result else {}


def _marked(text: str, other: str, is_prose: bool, given: passages.Given) -> Marked:
    text = text[: passages.LONGEST_ANSWER]
    shared = bytearray(len(text))
    for read in [passages.in_prose] if is_prose else [passages.in_code, passages.in_remarks]:
        theirs = {passage.text for passage in _passages(read, other)} - given[read]
        for passage in _passages(read, text):
            if passage.text in theirs:
                shared[passage.start : passage.end] = b"s" * (passage.end - passage.start)
    runs = re.finditer(rb"(s+)|[^s]+", shared)
    return [(text[run.start() : run.end()], bool(run[1])) for run in runs]


@lru_cache(1024)  # an answer is read for both sides of every pair that it is in
def _passages(read: passages.Reader, answer: str) -> list[passages.Passage]:
    return read(answer)
