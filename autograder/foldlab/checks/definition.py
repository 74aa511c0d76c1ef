"""What a check is, and the two ways in which it ends: with credit or with a failure."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from numpy.random import Generator

from foldlab.results import Figure, Mistake

if TYPE_CHECKING:
    from foldlab.checks.student import Student


@dataclass(frozen=True)
class Credit:
    """What a check may return: something to show, or only a share of its points."""

    share: float = 1.0
    message: str = ""
    figures: tuple[Figure, ...] = ()
    facts: dict[str, float | str] = field(default_factory=dict)
    mistake: Mistake | None = None  # why the share is below 1


class Failure(Exception):
    """`happened` continues a sentence that starts with the last call: "scored only 20 rows"."""

    def __init__(self, mistake: Mistake, happened: str, figure: Figure | None = None) -> None:
        super().__init__(happened)
        self.mistake = mistake
        self.happened = happened
        self.figures = (figure,) if figure else ()


Judge = Callable[["Student", Generator], Credit | None]


@dataclass(frozen=True, eq=False)
class Check:
    name: str
    title: str
    questions: tuple[str, ...]
    points: float
    judge: Judge
    after: tuple["Check", ...] = ()
    reads: str | None = None  # another question, whose answer the check also looks at
    hidden: bool = False  # set on loading, by the file that holds it


def check(
    *questions: str,
    points: float = 0.0,
    after: Check | Sequence[Check] = (),
    reads: str | None = None,
) -> Callable[[Judge], Check]:
    """Make a function a check of each of `questions`. Its docstring's first line is its title."""

    def define(judge: Judge) -> Check:
        if not judge.__doc__:
            raise ValueError(f"the check {judge.__name__} needs a docstring, which is its title")
        if not questions or not all(isinstance(question, str) for question in questions):
            raise ValueError(f'the check {judge.__name__} must name its question: @check("name")')
        if points < 0:
            raise ValueError(f"the check {judge.__name__} has negative points")
        if len(inspect.signature(judge).parameters) != 2:
            raise ValueError(f"the check {judge.__name__} must take two arguments: student, rng")
        title = judge.__doc__.strip().splitlines()[0]
        earlier = (after,) if isinstance(after, Check) else tuple(after)
        if not all(isinstance(other, Check) for other in earlier):
            raise ValueError(f"the check {judge.__name__}: `after` takes checks, not their names")
        return Check(judge.__name__, title, questions, points, judge, earlier, reads)

    return define


def require(
    condition: object, mistake: Mistake, happened: str, figure: Figure | None = None
) -> None:
    if not condition:
        raise Failure(mistake, happened, figure)
