"""The part of a notebook that the grader runs."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Statement:
    source: str  # one top-level statement, in plain Python
    cell: int  # counted from 1
    line: int  # of its first line within the cell, counted from 1


@dataclass(frozen=True)
class Program:
    statements: tuple[Statement, ...]
    # The code of each question that the student has answered; untouched starter code is no answer.
    answers: dict[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()  # what was worked around
