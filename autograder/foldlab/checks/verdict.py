"""How a check ends: with credit, or with a failure."""

from dataclasses import dataclass, field, replace

import numpy as np

from foldlab.results import Figure, Mistake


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

    def __init__(
        self, mistake: Mistake, happened: str, figure: Figure | None = None, function: str = ""
    ) -> None:
        super().__init__(happened)
        self.mistake = mistake
        self.happened = happened
        self.figures = (figure,) if figure else ()
        self.function = function  # the student's function that is at fault, where that is known
        self.where: str | None = None  # a sentence on the code at fault, once it was looked for
        self.title = ""  # of the rule that failed, where a check has several


class Undecided(Failure):
    """The check cannot tell right from wrong here, so a person gives the question's points."""


@dataclass(frozen=True)
class Difference:
    """One way in which a value is not the expected one."""

    mistake: Mistake
    happened: str  # continues "The value ...": "has the wrong sign"
    is_slip: bool = False  # the right values are there, in another form
    is_guess: bool = False  # labels that differ were matched by their places
    parts: tuple[str, ...] = ()  # where in the value: "key `mean`", "item 2"
    wanted: str = ""  # continues `happened` with what was expected, so it is for public inputs

    def said(self, *, is_result: bool) -> "Difference":
        """With `happened` continuing a sentence that starts with the call, or with the variable."""
        if is_result and not self.parts and self.happened == "is `None`":
            return replace(self, happened="returned `None`")
        subject = f"whose {', '.join(self.parts)}" if self.parts else "that"
        opening = "gave a result" if is_result else "is a value"
        is_whole_variable = not (is_result or self.parts)
        happened = self.happened if is_whole_variable else f"{opening} {subject} {self.happened}"
        return replace(self, happened=happened)


def require(
    condition: object, mistake: Mistake, happened: str, figure: Figure | None = None
) -> None:
    """An array of conditions must hold in every place."""
    if not (condition.all() if isinstance(condition, np.ndarray) else condition):
        raise Failure(mistake, happened, figure)
