"""How objects pass from one variable to another, and which of them are changed in place.

A local variable is called `name@function`. Order is ignored, so the picture errs on one side
only: it may see a change that never happens.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum

_MANY = 16


class Reach(Enum):
    SAME = "the variable's own object"
    PART = "that object, or anything in it"
    HOLDER = "a new object that holds it"


Source = tuple[str, Reach]


def reached(sources: Iterable[Source], reach: Reach) -> set[Source]:
    return {(variable, reach) for variable, _ in sources}


def returned_by(function: str) -> str:
    """Stands for what the notebook's functions and methods of that name return."""
    return f"return@{function}"


def result_of(variable: str) -> str:
    """Stands for the result of calling something whose code is not known."""
    return f"result@{variable}"


def _passed_to(function: str) -> str:
    return f"arguments@{function}"


@dataclass
class Flow:
    links: set[tuple[Source, str]] = field(default_factory=set)
    changed: set[Source] = field(default_factory=set)
    calls: set[tuple[str, Source, bool]] = field(default_factory=set)  # callee, argument, is fresh

    def link(self, sources: Iterable[Source], variable: str) -> None:
        self.links.update((source, variable) for source in sources)

    def funnel(self, sources: set[Source]) -> set[Source]:
        """One source in place of many, so that the links grow no faster than the code."""
        if len(sources) <= _MANY:
            return sources
        variable = f"many@{len(self.links)}"
        self.link(sources, variable)
        return {(variable, Reach.SAME)}

    def change(self, owners: set[Source], storing: Iterable[Source] = ()) -> None:
        self.changed |= owners
        held = reached(storing, Reach.HOLDER)
        for variable, _ in owners:
            self.link(held, variable)

    def offer(self, function: str, arguments: set[Source]) -> None:
        """The arguments reach the notebook's function of that name, if it has one."""
        self.link(arguments, _passed_to(function))

    def accept(self, function: str, parameters: list[str], defaults: set[Source]) -> None:
        for parameter in parameters:
            self.link({(_passed_to(function), Reach.SAME), *defaults}, parameter)

    def rename(self, function: str, name: str, body: "Flow") -> None:
        """Calling `name` runs `function`, whose flow is `body`."""
        body.link({(_passed_to(name), Reach.SAME)}, _passed_to(function))
        body.link({(returned_by(function), Reach.SAME)}, returned_by(name))
        if function == "__init__":
            body.link({(_passed_to(name), Reach.HOLDER)}, returned_by(name))

    def call(self, callee: str, arguments: set[Source], *, fresh: bool) -> None:
        self.calls.update((callee, source, fresh) for source in {*arguments, (callee, Reach.PART)})
