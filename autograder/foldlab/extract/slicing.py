"""Chooses the statements that some answers need, and the definition that each name stands for."""

from collections import deque
from collections.abc import Collection, Iterable
from enum import Enum

from foldlab.extract import library
from foldlab.extract.effects import EVERYTHING
from foldlab.extract.mutation import Mutations
from foldlab.extract.timeline import BUILT_IN


class Moment(Enum):
    """When a function's global names are looked up. Each is a state that the student has seen."""

    DEFINITION = "as they stood when the function was defined"
    CELL = "as they stood at the end of the answer's cell"
    END = "as they stand at the end of the notebook"


class Slice:
    def __init__(
        self,
        mutations: Mutations,
        graded: Collection[str],
        functions: Collection[str],
        moment: Moment,
        cautious: bool,
    ) -> None:
        """A cautious slice also has the earlier definitions that stay if a later one fails."""
        self._timeline, self._steps = mutations.timeline, mutations.timeline.steps
        self._graded, self._functions = graded, functions
        self._moment, self._cautious = moment, cautious
        self._mutations = mutations
        self._followed: set[tuple[str, int]] = set()
        self.needed: set[int] = set()
        self.meanings: dict[str, list[int]] = {}  # the steps that give each name its graded value
        self.functions: set[str] = set()  # the names that no later value may replace
        self.found_below: set[str] = set()  # those defined only below the code that uses them

    def add_answer(self, name: str) -> None:
        end = len(self._steps)
        definitions = self._meaning(name, end)
        pending = deque([(name, end)])
        seen: set[int] = set()
        while pending:
            name, position = pending.popleft()
            if name in self.meanings or not name.isidentifier():
                continue
            self.meanings[name] = self._meaning(name, position)
            direct = self._with_changes(name, self.meanings[name])
            self._need(direct)
            for code in sorted(
                {i for index in direct for i in self._timeline.carries[index]} - seen
            ):
                seen.add(code)
                later = self._steps[code].effects.later
                if later.calls & library.DYNAMIC:
                    self._need(range(end))
                if library.FILES in later.reads:
                    self._need(self._reaching(library.FILES, end))
                position = self._position(code, definitions[-1])
                pending.extend((read, position) for read in sorted(later.reads))
        self._need(
            i for i, step in enumerate(self._steps) if step.effects.now.calls & library.SETTINGS
        )

    def _position(self, function: int, answer: int) -> int:
        if self._moment is Moment.DEFINITION:
            return function + 1
        if self._moment is Moment.CELL:
            return self._end_of_cell(answer)
        return len(self._steps)

    def _end_of_cell(self, index: int) -> int:
        cell = self._steps[index].statement.cell
        while index < len(self._steps) and self._steps[index].statement.cell == cell:
            index += 1
        return index

    def _meaning(self, name: str, position: int) -> list[int]:
        """The steps that give a name the value that an answer should see."""
        steps = self._steps
        is_graded = name in self._graded
        if self._moment is Moment.END and not is_graded:
            return self._reaching(name, len(steps))
        writers = self._timeline.writers.get(name, []) if is_graded else self._writers(name)
        writers = [i for i in writers if name not in steps[i].effects.deletes]
        above = [i for i in writers if is_graded or i < position]
        if not any(self._binds(i, name) for i in above):
            below = [i for i in writers if i >= position and self._binds(i, name)]
            if name in BUILT_IN:
                below = [i for i in below if steps[i].gives_function(name)]
            elif not below and name not in steps[position - 1].effects.later.writes:
                below = [i for i in writers if i >= position]
            above += below[:1]
            self.found_below.update([name] if below else [])
        if is_graded and name not in self._functions:
            return self._last(name, above)
        if name in BUILT_IN or any(steps[i].gives_function(name) for i in above):
            self.functions.add(name)
            above = [
                i
                for i in above
                if steps[i].may_give_function(name) or name not in steps[i].effects.now.writes
                if name not in BUILT_IN or name not in steps[i].effects.maybe_functions
            ]
            return self._last(name, above, functions=True)
        return self._last(name, above)

    def _binds(self, index: int, name: str) -> bool:
        return name in self._steps[index].effects.now.writes

    def _writers(self, name: str) -> list[int]:
        writers = self._timeline.writers
        unknown = writers.get(EVERYTHING, []) if name.isidentifier() else []
        found = sorted({*writers.get(name, []), *unknown})
        self._timeline.spend(len(found) // 4)
        return found

    def _reaching(self, name: str, position: int) -> list[int]:
        """The steps that may have bound a name when the notebook has run up to a position."""
        return self._last(name, [i for i in self._writers(name) if i < position])

    def _last(self, name: str, writers: list[int], *, functions: bool = False) -> list[int]:
        """The writers from the last one that is sure to replace what came before it."""
        for count in reversed(range(len(writers))):
            step = self._steps[writers[count]]
            if (
                name in step.effects.binds
                and (step.is_safe or not self._cautious)
                and (step.gives_function(name) or not functions)
            ):
                return writers[count:]
        return writers

    def _with_changes(self, name: str, writers: list[int]) -> list[int]:
        found = list(writers)
        for index in writers:
            if name.isidentifier() and index in self._timeline.writers.get(name, ()):
                changes = self._mutations.of(name, index)
                self._timeline.spend(len(changes) // 20)
                found += changes
        return found

    def _need(self, indices: Iterable[int]) -> None:
        """Add steps, and all that they read while they run."""
        pending = list(indices)
        while pending:
            index = pending.pop()
            if index in self.needed:
                continue
            self.needed.add(index)
            called = (self._steps[i].effects.later for i in self._timeline.calls[index])
            phases = [self._steps[index].effects.now, *called]
            if any(phase.calls & library.DYNAMIC for phase in phases):
                self._timeline.spend(index)
                pending += range(index)
            for name in set[str]().union(*(phase.reads for phase in phases)):
                new = [i for i in self._reaching(name, index) if (name, i) not in self._followed]
                self._followed.update((name, i) for i in new)
                pending += self._with_changes(name, new)
