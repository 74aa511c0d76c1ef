"""How statuses, points and other people's text are put into words."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from foldlab.results import Status

SpanKind = Literal["prose", "code", "block"]


class Badge(NamedTuple):
    sign: str
    word: str
    colour: str  # dark enough for white letters, and never the only thing that tells two apart


GREEN, RED, AMBER, GREY, BLUE = "#1a7f4b", "#c0362c", "#96600a", "#626b76", "#2b62b8"

BADGES = {
    Status.PASSED: Badge("✓", "passed", GREEN),
    Status.FAILED: Badge("✗", "failed", RED),
    Status.NOT_ATTEMPTED: Badge("○", "not attempted", GREY),
    Status.BLOCKED: Badge("–", "not run", GREY),
    Status.STUDENT_ERROR: Badge("!", "error", RED),
    Status.TIMEOUT: Badge("…", "timed out", AMBER),
    Status.GRADER_ERROR: Badge("?", "withheld", BLUE),
}
UNDECIDED = Badge("?", "undecided", BLUE)
PARTIAL = Badge("◐", "partly right", AMBER)


def spans(text: str) -> Iterator[tuple[SpanKind, str]]:
    """A message in pieces. `Backticks` mark code, and code of several lines is a block."""
    pieces = ["", *re.split("`([^`]+)`", text), ""]  # code, prose, code, ..., prose, code
    for before, prose, code in zip(pieces[::2], pieces[1::2], pieces[2::2], strict=False):
        prose = prose.lstrip() if "\n" in before else prose
        yield "prose", prose.rstrip() if "\n" in code else prose
        if code:
            yield "block" if "\n" in code else "code", code.strip("\n")


def number(points: float) -> str:
    return f"{round(points, 2) + 0.0:g}"  # adding 0.0 turns -0 into 0


def count(amount: float, noun: str) -> str:
    shown = number(amount)
    return f"{shown} {noun}{'' if shown == '1' else 's'}"
