"""The three things that a review can ask of the analysis's process."""

import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foldlab.leaks.evidence import NO_ROWS, Effect, Rows, Shuffled, Split, Step, pack
from foldlab.leaks.watching import models
from foldlab.leaks.watching.events import Event, ancestors, in_order, row_ancestors
from foldlab.leaks.watching.first_run import FirstRun
from foldlab.leaks.watching.rerun import Plan, Rerun, ShuffledRun, Snapshot, View
from foldlab.leaks.watching.running import OUT_OF_TIME, Analysis
from foldlab.leaks.watching.summary import Summary

MOST_WATCHED = 5000  # rows of one table
MOST_TRACED = 100  # of the rows that changed, and of those that did not, back through each table
MOST_LOCATED = 3  # ways to a model, in one probe: each costs two reruns
# In a time series, a scored row may rest on earlier scored rows.
_LOOKS_BACK = {
    *("shift", "diff", "pct_change", "rolling", "expanding", "ewm", "ffill", "bfill"),
    *("interpolate", "cumsum", "cumcount", "cummax", "cummin", "cumprod"),
}


class Experiments:
    def trace(
        self, statements: list[tuple[str, int, int]], files: Mapping[str, bytes], seconds: float
    ) -> Any:
        self._analysis = analysis = Analysis(statements, files)
        began = time.process_time()
        failures = analysis.run(run := FirstRun(analysis.sites, analysis.folder), seconds)
        mended = []
        is_stuck = any(each.matters for each in failures) or (run.kept.raised and not run.scores)
        if is_stuck and all(each.message != OUT_OF_TIME for each in failures):
            analysis.allow_older_forms()
            run = FirstRun(analysis.sites, analysis.folder)
            left = max(seconds - (time.process_time() - began), 0.1)
            earlier, failures = failures, analysis.run(run, left)
            mended = [each for each in earlier if each.place not in [e.place for e in failures]]
        run.finish()
        self._summary = Summary(run)
        self._plan = Plan(self._summary)
        self._probes: dict[tuple[int, ...], _Probe] = {}
        return pack(self._summary.trace(failures, mended, time.process_time() - began))

    def probe(self, splits: list[int], how: str, side: str, seconds: float) -> Any:
        """Disturb the rows that some splits score, and watch their "trained" or "scored" side."""
        self._seconds = seconds
        if (key := tuple(splits)) not in self._probes:
            self._probes[key] = _Probe(self._summary, self._plan, splits, self._rerun)
        return pack(self._probes[key].effects(how, side))

    def shuffle(self, score: int, seconds: float) -> Any:
        [scored] = [each for each in self._summary.run.scores if each.score.time == score]
        fits = {each.fit.key for each in scored.predictions if each.fit}
        runs = [ShuffledRun(self._plan, scored.call, fits, at_the_fit=at) for at in (False, True)]
        for run in runs if self._plan.labels else ():
            self._analysis.run(run, seconds / 2)
        return pack(Shuffled(*(models.mean_score(run.value) for run in runs)))

    def _rerun(self, views: Iterable[View], hit: Rows = NO_ROWS, how: str = "") -> Rerun:
        views = [view for view in views if len(view.positions)]
        run = Rerun(self._plan, views, hit, how)
        if views:
            self._analysis.run(run, self._seconds)
        return run


class _Probe:
    """Some splits that score the same rows, and how their tables look with nothing disturbed."""

    def __init__(
        self, summary: Summary, plan: Plan, numbers: list[int], rerun: Callable[..., Rerun]
    ) -> None:
        self._summary, self._used, self._rerun = summary, plan.used, rerun
        found = [summary.splits[number] for number in numbers]
        self._splits = [split for split, _, _ in found]
        trained = np.concatenate([split.trained for split in self._splits])
        self._held_out = np.setdiff1d(self._splits[0].scored, trained)
        self._halves = np.array_split(self._held_out, 2)
        self._trained = [_view(fit.given.table, s.trained, fit.given.key) for s, fit, _ in found]
        self._scored = [[_view(p.table, half, p.key) for _, _, p in found] for half in self._halves]
        self._before = rerun([*self._trained, *self._scored[0], *self._scored[1]]).snapshots

    def effects(self, how: str, side: str) -> list[Effect]:
        """Those that could be measured.

        To watch the scored side, only half of those rows is disturbed: another for each `how`.
        """
        views, hit, half = self._trained, self._held_out, int(how != "far")
        if side == "scored":
            views, hit = self._scored[half], self._halves[1 - half]
        disturbed = partial(self._rerun, hit=hit, how=how)
        run = disturbed(view for view in views if view in self._before)
        effects, located = [], dict[frozenset[Event], Effect | None]()
        for split, view in zip(self._splits, views, strict=True):
            if view not in run.snapshots:
                continue
            if not (changed := self._before[view].changed(run.snapshots[view])).any():
                filters = run.filters if side == "trained" else {}
                effects.append(self._effect_of_filters(split, view, filters, hit))
                continue
            effect = Effect(split.number, int(changed.sum()), len(changed))
            steps = frozenset(each for each in ancestors(view.table) if each.positions is None)
            if steps not in located and len(located) < MOST_LOCATED:
                located[steps] = self._located(effect, view, changed, hit, disturbed)
            if found := located.get(steps, effect):
                effects.append(replace(found, split=split.number))
        return effects

    def _effect_of_filters(
        self, split: Split, view: View, filters: dict[Event, int], hit: Rows
    ) -> Effect:
        """The rows are as they were, but a filter on their way may now keep others."""
        for event, count in filters.items():
            if count and event in row_ancestors(view.table):
                step = self._step(event, hit)
                return Effect(split.number, count, len(view.positions), step, is_filter=True)
        return Effect(split.number)

    def _located(
        self,
        effect: Effect,
        view: View,
        changed: NDArray[np.bool_],
        hit: Rows,
        disturbed: Callable[[list[View]], Rerun],
    ) -> Effect | None:
        """Find the first table on the way to the model in which the watched rows differ."""
        split, fit, _ = self._summary.splits[effect.split]
        is_trained = view in self._trained
        rows = view.table.rows[view.positions]
        rows = np.concatenate([rows[changed][:MOST_TRACED], rows[~changed][:MOST_TRACED]])
        labels = [fit.given.labels] if fit.given.labels and view.given_to == fit.given.key else []
        carriers = in_order(ancestors(view.table, *labels, through=_carriers))
        way = [View(each, np.flatnonzero(np.isin(each.rows, rows))) for each in carriers]
        before: dict[View, Snapshot] = self._rerun([*way, view]).snapshots
        if view not in before or before[view].changed(self._before[view]).any():
            return None  # it differs from run to run anyway
        after = disturbed([*way, view]).snapshots
        moved = {
            each.table: each.table.rows[each.positions[before[each].changed(after[each])]]
            for each in way
            if each in before and each in after
        }
        differing = {table for table, rows in moved.items() if len(rows)}
        if view.table in differing:  # a column may change and then be dropped, so go back
            unchanged = moved.keys() - differing
            differing &= ancestors(view.table, through=lambda e: set(_carriers(e)) - unchanged)
        if not differing:
            return effect
        first = in_order(differing)[0]
        if _is_harmless(split, is_trained, first, moved[first], hit):
            return Effect(effect.split)
        return replace(effect, step=self._step(first, hit))

    def _step(self, changed: Event, hit: Rows) -> Step:
        """The fit or summary of the disturbed rows that `changed` used, or else itself."""

        def is_data(event: Event) -> bool:
            return bool(np.isin(event.rows[:500], self._used).any())

        def through(event: Event) -> list[Event]:
            is_mask = changed.positions is not None and event.place == changed.place
            return event.parents if event is changed or is_mask or not is_data(event) else []

        way = ancestors(changed, through=through)
        summaries = [each for each in way if not is_data(each) and np.isin(hit, each.given).any()]
        event = max(summaries, key=lambda each: (each.is_step, each.time), default=changed)
        return Step(event.place, event.name, event.given, event.has_labels)


def _view(table: Event | None, rows: Rows, given_to: tuple[int, ...]) -> View:
    assert table
    positions = np.flatnonzero(np.isin(table.rows, rows))
    return View(table, positions[:: len(positions) // MOST_WATCHED + 1], given_to)


def _is_harmless(split: Split, is_trained: bool, first: Event, moved: Rows, hit: Rows) -> bool:
    """Whether a change, which began in the rows `moved` of the table `first`, is no step's leak."""
    steps = [each for each in first.parents if each.is_step]
    if steps and not np.isin(hit, steps[0].given).any():
        return True  # it met other categories, and nothing else
    if not is_trained:  # a step is fitted anew only on a table apart from the training rows
        line = ancestors(first, through=lambda e: e.parents if e.place == first.place else [])
        looks_back = any(each.name in _LOOKS_BACK for each in line)
        return looks_back or bool(np.isin(split.trained, first.rows).mean() > 0.5)
    # A synthesised row is made from two rows, and that is an overlap.
    everyone, times = np.unique(np.append(split.trained, split.scored), return_counts=True)
    are_copies = np.isin(moved, everyone[times > 1]).all()
    return bool(split.copying and are_copies and np.isin(split.scored, split.trained).any())


def _carriers(event: Event) -> list[Event]:
    """The tables that hold an event's rows, also where those could not be followed through it."""
    return event.row_parents if event.has_rows and not event.origin else event.parents
