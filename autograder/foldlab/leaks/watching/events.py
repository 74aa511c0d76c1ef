"""The history of a run: which operation made each table, from what, and with which rows."""

import weakref
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from foldlab.leaks.evidence import NO_ROWS, Place, Rows
from foldlab.leaks.watching import tables
from foldlab.leaks.watching.calls import Call, Key


@dataclass(eq=False)
class Event:
    """An operation that gave a table, a summary of one, or a fitted step or model."""

    time: int
    key: Key
    output: Any  # which of the operation's results, as `tables.results` names them
    place: Place
    name: str
    parents: list["Event"]
    rows: Rows = field(default_factory=lambda: NO_ROWS)
    row_parents: list["Event"] = field(default_factory=list)  # those that it has its rows from
    positions: Rows | None = None  # if it selected them
    origin: str = ""  # of new rows: loaded, drawn, blank, built, aggregated or derived
    is_simulated: bool = False  # it comes from random draws alone
    ends_simulation: bool = False  # it gathers simulated columns into a table
    recodes: bool = False  # it numbers categories
    is_frame: bool = False
    copy: Any = None  # of new rows, and of anything that may turn out to be the labels
    is_step: bool = False  # the fit of a library's transformer or sampler
    learns: bool = False  # that step took more from the rows than their categories
    has_labels: bool = False

    @property
    def has_rows(self) -> bool:
        """An empty selection has, though they are none. A mean or a model has not."""
        return self.rows is not NO_ROWS

    @property
    def given(self) -> Rows:
        """The rows that the operation worked on."""
        return next((each.rows for each in self.parents if each.has_rows), NO_ROWS)

    def take_rows(self, parents: list["Event"], rows: Rows) -> None:
        self.row_parents, self.rows = parents, rows


def ancestors(
    *events: Event, through: Callable[[Event], Iterable[Event]] = lambda each: each.parents
) -> set[Event]:
    """With the events themselves."""
    found, waiting = set(events), list(events)
    while waiting:
        new = set(through(waiting.pop())) - found
        found |= new
        waiting += new
    return found


def row_ancestors(*events: Event) -> set[Event]:
    return ancestors(*events, through=lambda each: each.row_parents)


def in_order(events: Iterable[Event]) -> list[Event]:
    return sorted(events, key=lambda each: each.time)


class History:
    def __init__(self) -> None:
        self.events: list[Event] = []
        self.sources: list[Event] = []  # at which new rows came in
        self._starts = [0]  # the first row number of each source
        self._same: Rows = np.arange(1024)  # for each row number, an earlier one of the same row
        self._objects: dict[int, tuple[Callable[[], Any], Event]] = {}

    def add(self, call: Call, parents: Iterable[Event], output: Any = None) -> Event:
        event = Event(len(self.events), call.key, output, call.place, call.title, list(parents))
        event.is_simulated = bool(event.parents) and all(e.is_simulated for e in event.parents)
        self.events.append(event)
        return event

    def track(self, value: Any, event: Event) -> None:
        self._objects.pop(id(value), None)  # the latest come last
        try:
            self._objects[id(value)] = weakref.ref(value), event
        except TypeError:
            self._objects[id(value)] = (lambda: value), event

    def event_of(self, value: Any) -> Event | None:
        """None also for a list that has grown since."""
        for each in (value, tables.behind(value)):
            reference, event = self._objects.get(id(each), (None, None))
            if event and reference and reference() is each:
                is_whole = not event.has_rows or tables.size(each) in (None, len(event.rows))
                return event if is_whole else None
        return None

    def recent_tables(self) -> list[tuple[Any, Event]]:
        """The latest first."""
        recent = sorted(list(self._objects.values())[-300:], key=lambda each: -each[1].time)
        return [(reference(), event) for reference, event in recent if event.has_rows]

    def number_rows(self, event: Event, length: int) -> None:
        start = self._starts[-1]
        if start + length > len(self._same):
            self._same = np.append(self._same, np.arange(len(self._same), 2 * (start + length)))
        event.rows = np.arange(start, start + length)
        self._starts.append(start + length)
        self.sources.append(event)

    def numbers(self, rows: Rows) -> Rows:
        """The one number of each row that has had several."""
        while not np.array_equal(earlier := self._same[rows], rows):
            rows = earlier
        return rows

    def sources_of(self, rows: Rows) -> list[Event]:
        places = np.searchsorted(self._starts, self.numbers(rows), side="right") - 1
        return [self.sources[place] for place in np.flatnonzero(np.bincount(places))]

    def are_related(self, one: Rows, other: Rows) -> bool:
        return bool(set(self.sources_of(one)) & set(self.sources_of(other)))

    def identify(self, late: Rows, early: Rows) -> None:
        self._same[late] = early

    def same_rows(self, events: Iterable[Event | None]) -> Rows:
        """Tables that are used side by side, as X and y are, hold the same rows."""
        first, *others = [each.rows for each in events if each and each.has_rows] or [NO_ROWS]
        for other in others:
            is_other = other is not first and len(other) == len(first) > 0
            if is_other and not np.array_equal(first, other) and not self.are_related(first, other):
                early, late = sorted((self.numbers(first), self.numbers(other)), key=np.min)
                if len(np.unique(late)) < len(np.unique(early)):
                    early, late = late, early  # copies stay copies
                self.identify(late, early)
        return first

    def settle(self, others: Iterable[Any]) -> None:
        """After the run, give the `rows` of each event, and of some others, their final numbers."""
        holders = [*self.events, *others]
        shared = {id(each.rows): each.rows for each in holders}
        final = {key: self.numbers(rows) for key, rows in shared.items()}
        for holder, rows in [(each, final[id(each.rows)]) for each in holders]:
            holder.rows = rows
