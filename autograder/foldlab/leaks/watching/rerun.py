"""Runs the analysis again with some rows disturbed, the same splits, and only the needed fits."""

import contextlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from foldlab.leaks.evidence import NO_ROWS, Rows
from foldlab.leaks.watching import models, selecting, tables
from foldlab.leaks.watching.calls import (
    CHANGES_IN_PLACE,
    FITS,
    PATIENCE,
    PREDICTS,
    Call,
    Key,
    Stop,
    Watcher,
)
from foldlab.leaks.watching.disturbing import disturb
from foldlab.leaks.watching.events import Event, ancestors, row_ancestors
from foldlab.leaks.watching.first_run import SlowStep
from foldlab.leaks.watching.predicting import Fit
from foldlab.leaks.watching.summary import Summary


@dataclass(frozen=True, eq=False)
class View:
    """Some rows of one table, to compare from run to run."""

    table: Event
    positions: Rows
    given_to: Key | None = None  # a fit or prediction: look there, and at its labels too


@dataclass(frozen=True)
class Snapshot:
    columns: frozenset[int]
    rows: NDArray[np.uint64]

    def changed(self, other: "Snapshot") -> NDArray[np.bool_]:
        """For each row. Constant columns, as of new categories, and their order do not count."""
        if self.columns == other.columns:
            return np.zeros(len(self.rows), bool)
        differs: NDArray[np.bool_] = self.rows != other.rows
        return differs if differs.any() else ~differs


class Plan:
    """What every rerun needs to know of the first run."""

    def __init__(self, summary: Summary) -> None:
        self.first = first = summary.run
        self.labels = summary.labels()
        self.fits = {fit.key: fit for fit in first.fits}
        given = [each for fit in first.fits for each in (fit.given.table, fit.given.labels) if each]
        self.features = ancestors(*given)
        self.predicting_features = {  # the fits of, say, a model that fills in missing ages
            prediction.fit.key
            for event, held in first.predicted.items()
            for prediction in held.predictions
            if prediction.fit and event in self.features and event.key == prediction.key
        }
        given += [each.table for each in first.predictions if each.table]
        self.on_the_way = row_ancestors(*given)
        self.used = np.unique(np.concatenate([NO_ROWS, *(each.rows for each in set(given))]))
        self.used_sources = first.follower.sources_of(self.used)
        needed = {e.positions.tobytes() for e in self.on_the_way if e.positions is not None}
        self.within_simulation: set[Event] = set()
        self.events: dict[Key, list[Event]] = defaultdict(list)
        self.selections: dict[Key, list[Event]] = defaultdict(list)
        self.middles: dict[Key, Rows] = {}  # the rows of each median and mode
        for event in first.follower.events:
            if event.has_rows:
                self.events[event.key].append(event)
            if event.positions is not None and event.positions.tobytes() in needed:
                self.selections[event.key].append(event)
            if event.name in ("median", "mode") and event.parents:
                self.middles[event.key] = event.parents[0].rows
            if event.ends_simulation:
                self.within_simulation |= ancestors(*event.parents)
        self.last_visits = {key[:2]: key[2] for key in sorted([*self.events, *first.kept.results])}
        self.codes: dict[Event, Any] = {}  # numbered categories, as an undisturbed rerun has them

    def calls_of(self, fit: Key) -> list[Key]:
        """A fit, and each prediction of its model."""
        return [fit, *(p.key for p in self.first.predictions if p.fit and p.fit.key == fit)]


class Rerun(Watcher):
    """Disturbs the rows `hit` in the way `how` of `disturb`, and ends at the last of `views`."""

    def __init__(
        self, plan: Plan, views: Iterable[View], hit: Rows = NO_ROWS, how: str = ""
    ) -> None:
        super().__init__(plan.first.sites, plan.first.folder)
        self._plan, self._kept, self._hit, self._how = plan, plan.first.kept, hit, how
        self._views: dict[Key, list[View]] = defaultdict(list)
        for view in views:
            self._views[view.given_to or view.table.key].append(view)
        self._real: set[Key] = set()  # the fits and predictions that are made anew
        self.snapshots: dict[View, Snapshot] = {}
        self.filters: dict[Event, int] = {}  # how many other rows each would now treat differently

    def handle(self, call: Call) -> Any:
        if call.key[2] > self._plan.last_visits.get(call.key[:2], 0) + PATIENCE:
            self.ignored.add(call.site)
        views = self._views.pop(call.key, [])
        try:
            for view in views:
                if view.given_to:
                    self._look(view, *call.features_and_labels())
            if views and not self._views and all(view.given_to for view in views):
                self.stop()
            result = self._result(call)
            if (state := self._kept.generator_states.get(call.key)) is not None:
                np.random.set_state(state)
            for event in self._plan.events.get(call.key, ()):
                result = self._entered(event, result)
            made = tables.results(call.owner if call.name in CHANGES_IN_PLACE else result)
            for view in views:
                if not view.given_to and view.table.output in made:
                    self._look(view, tables.behind(made[view.table.output]))
        except Exception:
            if call.key not in self._kept.raised:
                self.has_failed = True  # the analysis must not catch it, and go another way
                raise Stop from None
            raise
        return result

    def _look(self, view: View, *given: Any) -> None:
        parts = [tables.take(each, view.positions) for each in given if tables.size(each)]
        self.snapshots[view] = Snapshot(
            frozenset().union(*map(tables.column_fingerprints, parts)),
            np.sum([tables.fingerprints(each) for each in parts], axis=0),
        )

    def _is_hit(self, rows: Rows) -> NDArray[np.bool_]:
        return np.isin(rows, self._hit)

    def _result(self, call: Call) -> Any:
        """Selections take the rows that they took before, and what was kept is given again."""
        if selections := self._plan.selections.get(call.key):
            return self._selected(call, selections)
        if fit := self._plan.fits.get(call.key):
            self._real.update(self._needed(fit))
        if self._how == "near" and call.key in self._plan.middles and not call.args:
            call = self._of_hit_rows(call)
        if (slow := self._kept.slow.get(call.key)) and self._how != "shuffle":
            return self._slow_step(call, slow)
        if call.key in self._real or call.key not in self._kept.results:
            is_library = call.key in self._kept.generator_states
            return self.unwatched(call) if is_library else self.run(call)
        if fit and call.name in FITS:
            return models.restore(call.owner, fit.state)
        return _given_again(call, tables.copied(self._kept.results[call.key]))

    def _needed(self, fit: Fit) -> list[Key]:
        """A model's predictions may become features, or its importances may choose them."""
        if fit.key in self._plan.predicting_features:
            return self._plan.calls_of(fit.key)
        return [fit.key] if fit.is_inspected and self._is_hit(fit.rows).any() else []

    def _of_hit_rows(self, call: Call) -> Call:
        """A few rows may be unable to move a median or a mode, so it is taken of them alone."""
        is_hit = self._is_hit(self._plan.middles[call.key])
        if not isinstance(call.owner, tables.PANDAS) or call.kwargs.get("axis") or not is_hit.any():
            return call
        return replace(call, function=getattr(call.owner[is_hit], call.name))

    def _slow_step(self, call: Call, slow: SlowStep) -> Any:
        """It is not fitted again if it only feeds a plot, or sees no disturbed row."""
        step, X = call.owner, call.features_and_labels()[0]
        is_feature = self._plan.features & set(self._plan.events.get(call.key, ()))
        is_plot = call.module.startswith("sklearn.manifold") and not is_feature
        is_as_before = np.shape(X) == slow.shape and not self._is_hit(slow.table.rows).any()
        if is_plot and call.name != "fit" and np.shape(X) == slow.shape:
            return tables.copied(slow.result)
        if is_as_before and call.name == "permutation_importance":
            return slow.result
        if is_as_before and call.name in ("fit", "fit_transform") and hasattr(step, "transform"):
            models.restore(step, slow.state)
            return step if call.name == "fit" else self.unwatched(call.part(0, step.transform, X))
        return self.unwatched(call)

    def _selected(self, call: Call, events: list[Event]) -> Any:
        taken = [event.positions for event in events if event.positions is not None]
        if call.name == "fit_resample" and self._how == "shuffle":
            result = self.unwatched(call)
            return result if tables.size(result[0]) == len(taken[0]) else self.stop()
        if call.name == "fit_resample":  # a synthesised row is stood in for by its original
            return tuple(
                tables.take(t, taken[0], renumber=True) for t in call.features_and_labels()
            )
        if events[0].output is not None:
            return [selecting.again(call, each) for each in taken]
        if len(self._hit) and call.name in ("getitem", "drop", "query"):
            with contextlib.suppress(Exception):
                self._compare_filter(call, events[0], taken[0])
        return selecting.again(call, taken[0])

    def _compare_filter(self, call: Call, event: Event, taken: Rows) -> None:
        """A filter that comes before the split may depend on the scored rows."""
        if event not in self._plan.on_the_way or (np.diff(taken) <= 0).any():
            return
        is_hit = self._is_hit(rows := event.row_parents[0].rows)
        if not is_hit[taken].any() or np.isin(np.delete(rows, taken), self._plan.used).any():
            return
        mask = ancestors(event, through=lambda each: set(each.parents) - set(event.row_parents))
        now = selecting.positions(call, call.run())
        if now is not None and not any(each.name == "duplicated" for each in mask):
            self.filters[event] = int((~is_hit[np.setxor1d(now, taken)]).sum())

    def _entered(self, event: Event, result: Any) -> Any:
        """Disturb a table where it enters. Labels and simulated tables start as they were."""
        plan = self._plan
        is_fixed = event in plan.labels or event.ends_simulation
        enters = is_fixed or event.recodes or event.origin in ("loaded", "built", "drawn")
        if event.origin == "aggregated":
            enters = event in plan.used_sources
        if not enters or (event in plan.within_simulation and event not in plan.labels):
            return result
        table = tables.copied(event.copy) if is_fixed else tables.results(result).get(event.output)
        if tables.size(table) != len(is_hit := self._is_hit(event.rows)):
            return result
        if event.recodes and not is_fixed:
            if not self._how:
                plan.codes[event] = tables.copied(table)
            if self._how in ("", "shuffle") or not _is_recoded(
                table, plan.codes.get(event), is_hit
            ):
                return result
            table = tables.copied(plan.codes[event])
        if is_hit.any():
            labels, keys = plan.labels.get(event, set()), plan.first.follower.merge_keys
            table = disturb(table, is_hit, self._how, labels, keys)
        return tables.with_result(result, event.output, table)


class ShuffledRun(Rerun):
    """Computes one score with the labels shuffled where they enter, and perhaps at the fit."""

    def __init__(self, plan: Plan, score: Key, fits: set[Key], *, at_the_fit: bool) -> None:
        super().__init__(plan, (), plan.used, "shuffle")
        self._score, self._at_the_fit = score, at_the_fit
        self._real = {score, *(key for fit in fits for key in plan.calls_of(fit))}
        self.value: Any = None

    def handle(self, call: Call) -> Any:
        if self._at_the_fit and call.key in self._real and call.key in self._plan.fits:
            place = 1 if models.is_fit(call) else 2
            if len(call.args) <= place or not tables.is_vector(y := call.args[place]):
                self.stop()
            y = tables.take(y, np.random.default_rng(1).permutation(len(y)))
            call = replace(call, args=(*call.args[:place], y, *call.args[place + 1 :]))
        result = super().handle(call)
        if call.key == self._score:
            self.value = getattr(result, "best_score_", result)
            self.stop()
        return result


def _given_again(call: Call, result: Any) -> Any:
    if call.name == "unique":  # the order of first appearance is no more than the categories
        new = call.run()
        is_same = tables.is_array(new) and set(map(str, new)) == set(map(str, result))
        return result if is_same else new
    if call.name in PREDICTS and isinstance(result, np.ndarray):  # as for a plot's grid
        length = tables.size(call.argument(0, "X")) or len(result)
        return np.resize(result, (length, *result.shape[1:]))
    if call.is_random and call.name != "positions":
        with contextlib.suppress(Exception):
            call.run()  # so that later single draws are the same
    return result


def _is_recoded(table: Any, before: Any, is_hit: NDArray[np.bool_]) -> bool:
    """Whether the other rows have the same categories as before, under other numbers."""
    if np.shape(table) != np.shape(before):
        return False
    old, new = (np.asarray(each).reshape(len(is_hit), -1)[~is_hit].T for each in (before, table))
    pairs = zip(old, new, strict=True)
    return all(np.array_equal(pd.factorize(a)[0], pd.factorize(b)[0]) for a, b in pairs)
