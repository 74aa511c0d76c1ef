"""Turns what the first run saw into evidence, now that each row has its final number."""

from collections import defaultdict
from functools import cache

import numpy as np
import pandas as pd

from foldlab.leaks.evidence import NO_ROWS, Failure, Place, Rows, Split, Step, Trace
from foldlab.leaks.watching import tables
from foldlab.leaks.watching.events import Event, ancestors, in_order, row_ancestors
from foldlab.leaks.watching.first_run import FirstRun
from foldlab.leaks.watching.predicting import Fit, Prediction

# After these, a data frame's new column may well be left out of the features.
_ADDS_COLUMNS = {"setitem", "setattr", "assign", "insert", "concat", "join", "merge"}


class Summary:
    def __init__(self, run: FirstRun) -> None:
        self.run, self._history = run, run.follower
        self.splits: list[tuple[Split, Fit, Prediction]] = []  # by the split's number
        events = self._history.events
        uses = (each for each in events if any(p.origin == "loaded" for p in each.parents))
        self._data_first_used = next((each.time for each in uses), len(events))
        for score, _, predictions in run.scores:
            for each in predictions:
                if not each.fit or each.fit.rows is NO_ROWS or each.rows is NO_ROWS:
                    run.unfollowed.append(score.place)
                elif len(each.rows):
                    score.splits.append(self._split(each.fit, each))

    def trace(self, failures: list[Failure], mended: list[Failure], seconds: float) -> Trace:
        scores = [score for score, _, _ in self.run.scores if score.splits]
        picks, unfollowed = self.run.picker.picks(), list(dict.fromkeys(self.run.unfollowed))
        loaded = [each.rows for each in self._history.sources if each.origin in ("loaded", "built")]
        originals = self._originals()
        return Trace(scores, picks, failures, mended, unfollowed, *originals, seconds, loaded)

    def _split(self, fit: Fit, prediction: Prediction) -> Split:
        training, scoring = fit.given.table, prediction.table
        assert training and scoring
        trained, scored = fit.rows, prediction.rows
        held_out = np.setdiff1d(scored, trained)[:200]
        learning = _learning(training) + _learning(scoring)
        scored_only = in_order(row_ancestors(scoring) - row_ancestors(training))
        resampling = (each for each in scored_only if each.name.endswith("fit_resample"))
        split = Split(
            len(self.splits),
            fit.place,
            fit.time,
            prediction.time,
            trained,
            scored,
            np.setdiff1d(np.concatenate([NO_ROWS, *(e.rows for e in fit.stopped_on)]), trained),
            next((step for step in learning if np.isin(held_out, step.rows).any()), None),
            _copying(training),
            next((Step(each.place, each.name) for each in resampling), None),
            self._lost(trained, scored),
            prediction.is_by_batch,
        )
        self.splits.append((split, fit, prediction))
        return split

    def _lost(self, trained: Rows, scored: Rows) -> list[Place]:
        """Rows that came out of code that could not be followed, which may have mixed them."""
        one, other = (set(self._history.sources_of(rows)) for rows in (trained, scored))

        def is_lost(source: Event) -> bool:
            if source.origin in ("built", "derived"):
                return one != other or bool(source.parents) or self._data_first_used < source.time
            return source.origin == "aggregated" and one != other

        return [e.place for e in in_order(one | other) if not e.is_simulated and is_lost(e)]

    def _originals(self) -> tuple[Rows, Place | None]:
        """Identical rows are looked for in the tables as they came in, all files together."""
        used = [rows for split, _, _ in self.splits for rows in (split.trained, split.scored)]
        everything = np.concatenate([NO_ROWS, *{id(rows): rows for rows in used[:200]}.values()])
        originals = np.arange(max((rows.max() for rows in used), default=-1) + 1)
        alike: dict[tuple[str, ...], dict[bytes, Event]] = defaultdict(dict)  # by their columns
        for event in self._history.events:
            is_whole = event.origin in ("loaded", "built") or event.ends_simulation
            if is_whole and np.ndim(event.copy) == 2 and np.isin(event.rows, everything).any():
                alike[tuple(tables.columns(event.copy))].setdefault(event.rows.tobytes(), event)
        loading = None
        for events in (list(group.values()) for group in alike.values()):
            stack = pd.concat if events[0].is_frame else np.vstack
            if (first := tables.originals(stack([each.copy for each in events]))) is not None:
                rows = np.concatenate([each.rows for each in events])
                known = rows < len(originals)
                originals[rows[known]] = rows[first][known]
                loading = loading or events[0].place
        return originals, loading

    def labels(self) -> dict[Event, set[str]]:
        """The earliest table that holds the labels of each scored model, and their columns."""
        found: dict[Event, set[str]] = {}
        given = {fit.given.labels: fit.given.y for _, fit, _ in self.splits if fit.given.labels}
        for labels, y in list(given.items())[:: len(given) // 20 + 1]:
            if not labels.has_rows or not tables.is_vector(y):
                continue
            for event in in_order(each for each in ancestors(labels) if each.copy is not None):
                if (places := tables.find(labels.rows, event.rows)).min() < 0:
                    continue
                table = np.array(event.copy) if isinstance(event.copy, list) else event.copy
                columns = tables.columns(tables.take(table, places[:500])).items()
                if names := {n for n, c in columns if tables.determines(c, np.ravel(y)[:500])}:
                    found.setdefault(event, set()).update(names)
                    break
        return found


@cache
def _learning(table: Event) -> list[Step]:
    """The library's steps that a table has passed, those that use labels first."""

    def through(event: Event) -> list[Event]:
        if event.is_frame and event.name in _ADDS_COLUMNS:
            return event.row_parents[:1]
        return event.row_parents + [each for each in event.parents if each.is_step]

    steps = [each for each in ancestors(table, through=through) if each.learns]
    steps.sort(key=lambda each: (not each.has_labels, each.time))
    return [Step(each.place, each.name, each.given, each.has_labels) for each in steps]


@cache
def _copying(table: Event) -> Step | None:
    copies = (e for e in in_order(row_ancestors(table)) if len(e.rows) - len(np.unique(e.rows)) > 2)
    return next((Step(each.place, each.name) for each in copies), None)
