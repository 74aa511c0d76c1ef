"""Finds the statements that may change an object in place, under any of its names."""

from collections.abc import Iterable, Iterator, Sequence

from foldlab.extract.effects import Effects
from foldlab.extract.flow import Flow, Reach, Source, result_of
from foldlab.extract.timeline import BUILT_IN, Timeline

# For each variable that leads to the object: True if it may be the object or a part of it,
# False if it only holds it, so that changing the variable's own object leaves ours alone.
_Aliases = dict[str, bool]

MAX_EFFORT = 300_000


class _TooMuchWork(Exception):
    """From here on, any later step is taken to change the object. That costs only time."""


class Mutations:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self._found: dict[tuple[str, int], Sequence[int]] = {}
        self._effort = 0
        effects = [step.effects for step in timeline.steps]
        self._patched = set[str]().union(*(item.patches for item in effects))
        self._defined: set[str] = set()  # names that only ever mean code that we can read
        self._library = set(BUILT_IN)
        for name, writers in timeline.writers.items():
            self._library.discard(name)
            if all(name in effects[i].imports for i in writers):
                self._library.add(name)
            elif all(
                name in effects[i].defines and "@" not in effects[i].now.calls for i in writers
            ):
                self._defined.add(name)

    def of(self, name: str, origin: int) -> Sequence[int]:
        """The steps that may change the object that step `origin` gave this name."""
        if (name, origin) not in self._found:
            try:
                self._found[name, origin] = list(self._search(name, origin))
            except _TooMuchWork:
                self._found[name, origin] = range(origin + 1, len(self.timeline.steps))
        return self._found[name, origin]

    def _spend(self, effort: int) -> None:
        self._effort += effort
        if self._effort > MAX_EFFORT:
            raise _TooMuchWork

    def _search(self, name: str, origin: int) -> Iterator[int]:
        steps = self.timeline.steps
        effects = steps[origin].effects
        if name in effects.imports:
            later = range(origin + 1, len(steps))
            if name in self._patched:
                yield from (i for i in later if any(name in e.patches for e in self._run_by(i)))
            return
        is_plain_code = name in effects.defines and "@" not in effects.now.calls
        is_fixed = name in effects.constants and name in effects.binds
        is_watched = name in self._patched or name in effects.state or not is_plain_code
        lasting = dict.fromkeys(effects.state, True)
        aliases = lasting | ({name: True} if is_watched and not is_fixed else {})
        for index in range(origin, len(steps)):
            if not aliases:
                return
            own = steps[index].effects
            called = [steps[i].effects.later for i in self.timeline.calls[index]]
            phases = [own.now, *called]
            self._spend(len(phases) + len(aliases) // 20)
            if index == origin or lasting or any(not p.reads.isdisjoint(aliases) for p in phases):
                changed, arrived = self._follow([phase.flow for phase in phases], aliases)
            else:
                changed, arrived = False, {}
            if index > origin and (changed or any("exec" in phase.calls for phase in phases)):
                yield index
            if index > origin and steps[index].is_safe:  # any other might fail to rebind them
                aliases = {k: v for k, v in aliases.items() if k not in own.binds}
            for variable, is_part in arrived.items():
                if "@" not in variable:
                    aliases[variable] = is_part or aliases.get(variable, False)

    def _run_by(self, index: int) -> Iterator[Effects]:
        steps = self.timeline.steps
        if not steps[index].effects.defines:
            yield steps[index].effects
        yield from (steps[i].effects for i in self.timeline.calls[index])

    def _follow(self, flows: list[Flow], before: _Aliases) -> tuple[bool, _Aliases]:
        """Whether this code may change the object, and the variables that it passes it to."""
        links = [link for flow in flows for link in flow.links if link[1] not in self._library]
        changed = [source for flow in flows for source in flow.changed]
        for callee, (variable, _), is_fresh in (call for flow in flows for call in flow.calls):
            if callee in self._defined and variable != callee:
                continue
            if not (callee in self._library and is_fresh):
                links.append(((variable, Reach.PART), result_of(callee)))
            if callee not in self._library and callee not in self._defined:
                changed.append((variable, Reach.PART))
        self._spend(len(links))
        aliases, arrived = dict(before), _Aliases()
        while news := [
            (variable, is_part)
            for source, variable in links
            for is_part in _through([source], aliases)
            if variable not in arrived or is_part > arrived[variable]
        ]:
            self._spend(len(links))
            for variable, is_part in news:
                arrived[variable] = is_part or arrived.get(variable, False)
                aliases[variable] = is_part or aliases.get(variable, False)
        return any(_through(changed, aliases)), arrived


def _through(sources: Iterable[Source], aliases: _Aliases) -> Iterator[bool]:
    for variable, reach in sources:
        if variable in aliases:
            yield aliases[variable] if reach is Reach.SAME else reach is Reach.PART
