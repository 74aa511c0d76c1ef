"""What a review says. In its sentences, `backticks` mark code."""

from dataclasses import dataclass, field
from typing import Literal

from foldlab.leaks.evidence import Place, Rows

Kind = Literal["overlap", "step", "choice"]
Weight = Literal["high", "medium", "low"]
KINDS: tuple[Kind, ...] = ("overlap", "step", "choice")
WEIGHTS: tuple[Weight, ...] = ("high", "medium", "low")


@dataclass(frozen=True)
class Strip:
    """One line of a picture of the rows, which are cut into bins of equal size."""

    label: str
    count: int
    used: tuple[float, ...]  # the share of each bin
    at_fault: tuple[float, ...]


@dataclass(frozen=True)
class Finding:
    kind: Kind
    title: str
    place: Place  # where the leak enters
    score: Place  # the score that it taints
    value: float  # of that score; NaN if it is no single number
    evidence: str
    weight: Weight
    matter: str  # how much it is likely to matter
    repair: str
    strips: tuple[Strip, ...] = ()
    candidates: tuple[float, ...] = ()  # the scores that a choice was made among
    other_scores: tuple[Place, ...] = ()


@dataclass(frozen=True, eq=False)
class Scoring:
    """The fits behind one score, or behind the scores of one loop."""

    place: Place
    # Each fit's training rows and scored rows, by their places in the table that was loaded.
    splits: tuple[tuple[Rows, Rows], ...]
    table_rows: int  # the length of that table; 0, with no splits, if they are from no one table


@dataclass(frozen=True)
class Review:
    findings: tuple[Finding, ...] = ()  # the weightiest first
    doubts: tuple[str, ...] = ()  # what could not be run or followed
    notes: tuple[str, ...] = ()
    scores: tuple[Place, ...] = ()  # each line that computes one
    seconds: float = field(default=0.0, compare=False)  # CPU time, of all runs
    scorings: tuple[Scoring, ...] = field(default=(), compare=False)
    lacks_file: bool = False  # a statement failed for want of a file, or of a download
    is_of_one_score: bool = False  # the score that was asked about was found, and judged alone

    @property
    def status(self) -> Literal["clean", "leaks", "unknown"]:
        return "leaks" if self.findings else "unknown" if self.doubts else "clean"

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return tuple(kind for kind in KINDS if any(each.kind == kind for each in self.findings))
