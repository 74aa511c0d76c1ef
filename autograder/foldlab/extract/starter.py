"""Tells the student's own code from the lab's, and puts back lab code that was deleted."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache

from foldlab.extract.steps import Step, read_steps
from foldlab.lab import Cell


@dataclass(frozen=True)
class Starter:
    shapes: frozenset[str]
    in_answer_cells: frozenset[str]  # the shapes that students are meant to change
    functions: frozenset[str]  # the names that it defines as functions
    first: dict[str, Step]  # where each name is first bound

    def is_untouched(self, step: Step) -> bool:
        return step.shape in self.in_answer_cells or step.is_stub

    def is_own(self, step: Step, name: str) -> bool:
        """Whether a statement is the student's own definition of a name."""
        if self.is_untouched(step) or name in step.effects.deletes:
            return False
        return name not in self.functions or step.may_give_function(name)


@lru_cache(maxsize=16)
def read_starter(cells: tuple[Cell, ...]) -> Starter:
    steps, _ = read_steps(cells)
    first: dict[str, Step] = {}
    line = 1
    for step in steps:
        for name in step.effects.binds | step.effects.imports:
            first.setdefault(name, step.moved(0, line))
        line += step.statement.source.count("\n") + 1
    return Starter(
        frozenset(step.shape for step in steps),
        frozenset(step.shape for step in steps if cells[step.statement.cell - 1].question),
        frozenset(name for step in steps for name in step.effects.defines),
        first,
    )


def without_leftovers(
    steps: list[Step], starter: Starter, graded: Collection[str]
) -> tuple[list[Step], list[str]]:
    """Drop starter code that would replace the student's own, and code that cannot be parsed.

    A definition with a syntax error stays if the name has no other, so that the error is reported.
    """
    own = [
        (name, step)
        for step in steps
        for name in step.effects.now.writes
        if starter.is_own(step, name) and (name in graded or step.shape not in starter.shapes)
    ]
    written = {name for name, _ in own}
    working = {name for name, step in own if not step.is_broken}
    first_own = {name: step.position for name, step in reversed(own)}
    kept: list[Step] = []
    notes: list[str] = []
    for step in steps:
        names, statement = step.effects.now.writes, step.statement
        if step.is_broken and not (names - working and (step.effects.defines or names & {*graded})):
            notes.append(statement.skipped("it has a syntax error"))
        elif names and starter.is_untouched(step) and _is_replaced(step, written, graded):
            if any(first_own[name] < step.position for name in names):
                notes.append(statement.skipped("it is starter code, left below your own"))
        else:
            kept.append(step)
    return kept, notes


def _is_replaced(step: Step, written: set[str], graded: Collection[str]) -> bool:
    # Other variables of an answer cell, such as `eps`, may be reused for something else anywhere.
    return all(
        name in written and (name in graded or name in step.effects.defines)
        for name in step.effects.now.writes
    )


def deleted_from(steps: list[Step], starter: Starter, graded: Collection[str]) -> list[Step]:
    """The lab's imports, helpers and data that the notebook uses but no longer has."""
    bound = {*graded} | {
        name
        for step in steps
        for name in step.effects.now.writes
        if step.gives_function(name)
        or not (name in starter.first and starter.first[name].gives_function(name))
    }
    missing: dict[int, Step] = {}
    pending = _reads(steps) - bound
    while pending:
        name = pending.pop()
        bound.add(name)
        if (step := starter.first.get(name)) and not step.effects.now.writes & {*graded}:
            missing[id(step.effects)] = step
            pending |= _reads([step]) - bound
    return sorted(missing.values(), key=lambda step: step.statement.line)


def _reads(steps: Iterable[Step]) -> set[str]:
    return set[str]().union(*(step.effects.now.reads | step.effects.later.reads for step in steps))
