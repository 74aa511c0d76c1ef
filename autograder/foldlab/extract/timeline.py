"""The statements in the order that they will run, with the functions that each may call."""

import builtins
from collections import defaultdict

from foldlab.extract.effects import EVERYTHING
from foldlab.extract.reading import Unreadable
from foldlab.extract.steps import Step

BUILT_IN = frozenset(vars(builtins))
MAX_EFFORT = 1_000_000  # counted and not timed, so that a busy machine gives the same verdict


class Timeline:
    """Notebook order, except that a statement waits for a name that a later cell defines."""

    def __init__(self, steps: list[Step]) -> None:
        self.steps: list[Step] = []
        self.calls: list[set[int]] = []  # for each step, the steps whose functions it may call
        self.carries: list[set[int]] = []  # those whose functions its values may hold
        self.writers: dict[str, list[int]] = defaultdict(list)
        self.waited: dict[Step, str] = {}
        self._effort = 0
        self._held: dict[str, set[int]] = defaultdict(set)
        self._to_come = {
            name for step in steps for name in step.effects.now.writes if name.isidentifier()
        } - BUILT_IN
        waiting: list[Step] = []
        for step, following in zip(steps, [*steps[1:], None], strict=False):
            if not self._add(step):
                waiting.append(step)
            if following is None or following.statement.cell != step.statement.cell:
                waiting = self._release(waiting)
        self._to_come.clear()
        self._release(waiting)

    def spend(self, effort: int) -> None:
        """Count the work of following names: it can grow much faster than a notebook does."""
        self._effort += effort
        if self._effort > MAX_EFFORT:
            raise Unreadable("too many of the notebook's statements depend on one another")

    def _release(self, waiting: list[Step]) -> list[Step]:
        while True:
            self.spend(len(waiting))
            left = [
                step
                for step in waiting
                if self.waited[step] in self._to_come
                or not (self._is_superseded(step) or self._add(step))
            ]
            if len(left) == len(waiting):
                return left
            waiting = left

    def _is_superseded(self, step: Step) -> bool:
        """The last definition counts, even if an earlier one had to wait until after it."""
        return bool(step.effects.binds) and all(
            any(self._replaces(self.steps[i], step, name) for i in self.writers.get(name, ()))
            for name in step.effects.binds
        )

    @staticmethod
    def _replaces(other: Step, step: Step, name: str) -> bool:
        return (
            other.position > step.position
            and name in other.effects.binds
            and name not in step.effects.now.reads
            and other.gives_function(name) == step.gives_function(name)
        )

    def _add(self, step: Step) -> bool:
        effects, index = step.effects, len(self.steps)
        carried = self._code_in(effects.now.reads) | ({index} if effects.has_code else set())
        self.steps.append(step)
        only_defines = effects.defines and effects.now.calls <= {"@"}
        called = self._called(carried - {index} if only_defines else carried, effects.now.calls)
        reads = effects.now.reads.union(*(self.steps[i].effects.later.reads for i in called))
        writes = effects.now.writes.union(*(self.steps[i].effects.later.writes for i in called))
        self.spend(len(reads) + len(called) + len(carried) * (1 + len(writes)))
        missing = (reads & self._to_come) - writes
        # After a star import, a name that seems to be missing may well be there.
        if missing and step.can_wait and (effects.defines or EVERYTHING not in self.writers):
            self.waited[step] = min(missing)
            self.steps.pop()
            return False
        self.calls.append(called)
        self.carries.append(carried | called)
        for name in effects.binds:
            self._held[name] = set()
        flows = [effects.now.flow, *(self.steps[i].effects.later.flow for i in called)]
        for name in writes.union(name for flow in flows for name, _ in flow.changed):
            self.spend(1 + len(called) // 20)
            if "@" not in name and (name in writes or not self._is_module(name)):
                self._held[name] |= self.carries[index]
        for name in writes:
            self.writers[name].append(index)
        self._to_come -= writes
        return True

    def _is_module(self, name: str) -> bool:
        writers = self.writers.get(name)
        return not writers or name in self.steps[writers[-1]].effects.imports

    def _code_in(self, names: set[str]) -> set[int]:
        return set[int]().union(*(self._held.get(name, ()) for name in names if name[0] != "<"))

    def _called(self, carried: set[int], calls: set[str]) -> set[int]:
        called: set[int] = set()
        new = carried if calls else set()
        while new:
            called |= new
            names = set[str]().union(*(self.steps[i].effects.later.reads for i in new))
            self.spend(len(names))
            new = self._code_in(names) - called
        return called
