"""Runs the analysis as it is, and notes each fit, prediction and score, and the rows of each."""

import contextlib
import itertools
import math
import sys
import time
import weakref
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from foldlab.leaks.evidence import NO_ROWS, Place, Rows, Score
from foldlab.leaks.watching import models, predicting, tables
from foldlab.leaks.watching.calls import FITS, PATIENCE, PREDICTS, VALIDATES, Call, Key, Watcher
from foldlab.leaks.watching.events import Event, ancestors
from foldlab.leaks.watching.following import Follower, Inputs
from foldlab.leaks.watching.picking import Picker
from foldlab.leaks.watching.predicting import Fit, Given, Predicted, Prediction
from foldlab.leaks.watching.rewriting import FILE_NAME, Site
from foldlab.leaks.watching.surroundings import Folder
from foldlab.leaks.watching.tuning import Tuning

FIT = "_foldlab_fit"  # an attribute of a model: copies and pickles keep it, and clones do not
SLOW = 0.1  # seconds
_REDUCES = {"mean", "sum", "average", "count_nonzero", "norm", "median", "dot", "matmul"}
_COMPARES = {"eq", "ne", "sub", "mul", "and_", "equal", "subtract", "isclose", "where"}
_TELLS_NOTHING = {"classes_", "best_iteration_", "clone", "set_params", "get_params"}
_EMPTY_FIGURES = {"subplots", "figure", "subplot", "add_subplot", "gca", "twinx"}


class SlowStep(NamedTuple):
    table: Event
    shape: tuple[int, ...]
    state: models.State
    result: Any


class Scored(NamedTuple):
    score: Score
    call: Key
    predictions: list[Prediction]


@dataclass
class Kept:
    """What lets a rerun leave a call out, by the call's key."""

    results: dict[Key, Any] = field(default_factory=dict)
    generator_states: dict[Key, Any] = field(default_factory=dict)
    slow: dict[Key, SlowStep] = field(default_factory=dict)
    raised: set[Key] = field(default_factory=set)


class FirstRun(Watcher):
    def __init__(self, sites: list[Site], folder: Folder) -> None:
        super().__init__(sites, folder)
        self.follower, self.picker, self.kept = Follower(), Picker(), Kept()
        self.fits: list[Fit] = []
        self.predictions: list[Prediction] = []
        self.predicted: dict[Event, Predicted] = {}
        self.scores: list[Scored] = []
        self.unfollowed: list[Place] = []
        self.has_unexplained_score = False
        self._datasets: dict[Event | None, Given] = {}  # LightGBM's and XGBoost's
        self._tuning = Tuning(self.follower, self.fits, self.predicted)
        self._clock = itertools.count()
        self._idle: Counter[int] = Counter()  # visits to each site since the last fit or score

    def begin(self, statement: int) -> None:
        super().begin(statement)
        self._idle.clear()

    def moved(self, table: Any, into: Any) -> None:
        if event := self.follower.event_of(table):
            self.follower.track(into, event)

    def handle(self, call: Call) -> Any:
        self._idle[call.site] += len(call.key) == 3
        if self._idle[call.site] > PATIENCE:
            self.ignored.add(call.site)
        try:
            return self._handle(call)
        except Exception:
            self.kept.raised.add(call.key)
            raise

    def _handle(self, call: Call) -> Any:
        if call.name in VALIDATES and call.module.startswith("sklearn"):
            has_labels = call.features_and_labels()[1] is not None
            return self._validate(call) if has_labels else self._costly(call)
        if call.name in ("train", "cv") and call.module.startswith(("lightgbm", "xgboost")):
            return self._train(call)
        if models.is_fit(call):
            return self._fit(call)
        if (model := models.model_that_scores(call)) is not None:
            prediction = self._prediction(call, model)
            return self._score(call, self._costly(call), [prediction])
        inputs = self.follower.inputs(call)
        is_step = any(value is call.owner and each.is_step for value, each in inputs)
        # A clustering's `predict` only makes a feature.
        if call.name.removeprefix("staged_") in PREDICTS and not is_step:
            prediction = self._prediction(call, call.owner)
            return self._predicted(call, self._costly(call), inputs, [prediction])
        self._look_into_models(call)
        if call.name in FITS and hasattr(call.owner, "get_params"):
            return self._fit_step(call, inputs)
        return self._other(call, inputs)

    def _other(self, call: Call, inputs: Inputs) -> Any:
        """An operation on tables, on predictions, or on scores."""
        result = self._timed(call) if call.name == "permutation_importance" else self.run(call)
        is_read_off = isinstance(call.owner, dict) or self._fit_of(call.owner)
        if isinstance(result, float) and inputs and is_read_off:
            result *= 1  # a new object: `best_params_` holds the very floats of its grid
        if _is_given_again(call, result, inputs):
            self.kept.results[call.key] = tables.copied(result)
            if call.name in ("split", "positions"):
                return result
        if call.name in ("clone", "deepcopy") and hasattr(result, "get_params"):
            self._tuning.cloned(call.argument(0, "estimator"), result)
        if call.name in ("Dataset", "DMatrix") and (table := (given := self._given(call)).table):
            self.follower.track(result, dataset := self.follower.add(call, [table]))
            dataset.take_rows([table], table.rows)
            self._datasets[dataset] = given
        made = [] if self._reads_a_setting(call) else self.follower.follow(call, result, inputs)
        if not self._follow_predictions(call, result, inputs, made) and not self._is_data(inputs):
            with contextlib.suppress(Exception):  # a key function of the analysis's own may raise
                self.unwatched(call.part(0, self.picker.see, call, result))
        return result

    def _reads_a_setting(self, call: Call) -> bool:
        """`model.alpha` was given to the model, where `model.alpha_` comes from the rows."""
        if not (fit := self._fit_of(call.owner)) or fit.is_search:
            return False
        is_attribute = call.name == "getattr" and call.args[1] in fit.settings
        return is_attribute or call.name == "get_params"

    def _is_data(self, inputs: Inputs) -> bool:
        sources = self.follower.sources_of(inputs[0][1].rows[:1]) if inputs else []
        return any(each.origin in ("loaded", "drawn") for each in sources)

    def _tick(self) -> int:
        self._idle.clear()
        return next(self._clock)

    def _costly(self, call: Call) -> Any:
        """Run a call that reruns will leave out."""
        result = self.unwatched(call)
        self.kept.results[call.key] = None if result is call.owner else tables.copied(result)
        self.kept.generator_states[call.key] = np.random.get_state()
        return result

    def _timed(self, call: Call) -> Any:
        """Run a call that reruns may leave out, if it turns out to be slow."""
        X, began = call.features_and_labels()[0], time.process_time()
        result = self.unwatched(call)
        self.kept.generator_states[call.key] = np.random.get_state()
        table = self.follower.event_of(X)
        if time.process_time() - began > SLOW and table and table.has_rows:
            state = models.state(call.owner) if call.name in FITS else []
            self.kept.slow[call.key] = SlowStep(table, np.shape(X), state, tables.copied(result))
        return result

    def _given(self, call: Call) -> Given:
        X, y = call.features_and_labels()
        if dataset := self._datasets.get(self.follower.event_of(X)):
            return dataset
        table, labels = self.follower.notice(call, 1, X), self.follower.notice(call, 2, y)
        self.follower.same_rows([table, labels])
        return Given(call.key, table, labels, tables.copied(y))

    def _fit_step(self, call: Call, inputs: Inputs) -> Any:
        _, table, labels, _ = given = self._given(call)
        result, X = self._timed(call), call.features_and_labels()[0]
        step = self.follower.add(call, filter(None, [table, labels]))
        step.is_step = True
        step.learns = bool(table) and call.name != "fit_resample" and models.learns(call.owner, X)
        step.has_labels = step.learns and bool(labels) and models.learns_from_labels(call.owner)
        self.follower.track(call.owner, step)
        if tuners := self._tuning.tuners(call, call.owner, None):
            self._tuning.tuned[step] = tuners
        if models.tunes_itself(inner := getattr(call.owner, "estimator_", None)):  # a selector's
            self._label(call, inner, self._new_fit(call, inner, given))
        others = [(value, event) for value, event in inputs if value is not call.owner]
        self.follower.follow(call, result, [(call.owner, step), *others])
        return result

    def _fit(self, call: Call) -> Any:
        model, given = call.owner, self._given(call)
        if models.is_search(model):
            return self._search(call, given)
        earlier, result = self._fit_of(model), self._costly(call)
        fit = self._new_fit(call, model, given)
        if call.name == "partial_fit" and earlier and len(earlier.rows) and len(fit.rows):
            fit.rows = np.union1d(earlier.rows, fit.rows)
        self._label(call, model, fit)
        return result

    def _search(self, call: Call, given: Given) -> Any:
        search, cv = call.owner, call.owner.cv
        search.cv = folds = models.folds(call, search, cv)
        try:
            result = self._costly(call)
        finally:
            search.cv = cv
        self._label(call, search, fit := self._new_fit(call, search, given))
        score = self._search_of(fit, getattr(search, "best_score_", math.nan), folds)
        means = next(v for name, v in search.cv_results_.items() if name.startswith("mean_test"))
        score.tried = [float(each) for each in means[:500] if math.isfinite(each)]
        self.picker.note(means, frozenset([score.time]))
        self._tuning.searches.append((fit, models.plain(getattr(search, "best_params_", {}))))
        return result

    def _train(self, call: Call) -> Any:
        result = self._costly(call)
        dataset = self.follower.event_of(call.argument(1, "train_set", "dtrain"))
        fit = self._new_fit(call, None, self._datasets.get(dataset, Given(call.key)))
        if call.name == "train":
            self._label(call, result, fit)
        else:
            self._new_score(call.key, math.nan, predicting.in_folds(fit))
        return result

    def _validate(self, call: Call) -> Any:
        model, given = call.argument(0, "estimator"), self._given(call)
        folds = models.folds(call, model, call.kwargs.get("cv"))
        result = self._costly(replace(call, kwargs=call.kwargs | {"cv": folds}))
        predictions = predicting.in_folds(self._new_fit(call, model, given), folds)
        if call.name == "cross_val_predict":
            return self._predicted(call, result, self.follower.inputs(call), predictions)
        score = self._new_score(call.key, models.test_scores(result), predictions)
        if call.name in ("cross_val_score", "cross_validate"):
            score.value = models.mean_score(result)
        elif call.name == "validation_curve":
            self.picker.note_curve(result[1:], frozenset([score.time]))
        score.is_nested = models.tunes_itself(model)
        return result

    def _new_fit(self, call: Call, model: Any, given: Given) -> Fit:
        settings = models.plain(models.settings(call, model))
        rows = given.table.rows if given.table else NO_ROWS
        fit = Fit(self._tick(), call.key, call.place, given, rows, models.kind(model), settings)
        watched = models.validation_tables(call) if models.stops_early(call, fit.settings) else []
        fit.stopped_on = [e for e in map(self.follower.event_of, watched) if e and e.has_rows]
        fit.tuners = self._tuning.tuners(call, model, given.table)
        for tuner in fit.tuners:
            self._search_of(tuner)
        self.fits.append(fit)
        return fit

    def _search_of(self, fit: Fit, value: Any = math.nan, folds: Any = None) -> Score:
        """The score by which a fit chose settings. It counts as read only once the code does."""
        if not fit.search:
            fit.search = self._new_score(fit.key, value, predicting.own_validation(fit, folds))
            fit.search.is_search, fit.search.is_read, fit.is_search = True, False, bool(folds)
        return fit.search

    def _label(self, call: Call, model: Any, fit: Fit) -> None:
        """Let the fitted model, and each part that can predict, lead back to its fit."""
        fit.whole = weakref.ref(model)
        if hasattr(model, "steps") and not call.is_repeated:  # a step may have a name of its own
            fit.state = models.state(model)
        fit.event = self.follower.add(call, filter(None, [fit.given.table]))
        if fit.tuners:
            self._tuning.tuned[fit.event] = fit.tuners
        for part in models.predictors(model):
            vars(part)[FIT] = len(self.fits) - 1
            self.follower.track(part, fit.event)

    def _fit_of(self, model: Any) -> Fit | None:
        is_object = hasattr(model, "__dict__") and not isinstance(model, type)
        return self.fits[vars(model)[FIT]] if is_object and FIT in vars(model) else None

    def _look_into_models(self, call: Call) -> None:
        if call.name in ("append", "setitem", "setattr", "print", "len", "type"):
            return
        attribute = call.args[1] if call.name == "getattr" else call.name
        for model in (call.owner, *call.args[:3], *call.kwargs.values()):
            if not (fit := self._fit_of(model)):
                continue
            if not fit.state and (whole := fit.whole()) is not None:
                fit.state = models.state(whole)
            fit.is_inspected |= not fit.is_search and attribute not in _TELLS_NOTHING
            self._tuning.read(fit, model, attribute)
            is_best_score = attribute in ("best_score_", "best_score")
            if fit.search and fit.is_search:
                if (is_best_score or attribute == "cv_results_") and not fit.search.is_read:
                    fit.search.is_read, fit.search.place = True, call.place
            elif attribute == "oob_score_":
                self._new_score(call.key, model.oob_score_, predicting.in_folds(fit))
            elif is_best_score and fit.stopped_on:
                self._new_score(call.key, math.nan, predicting.own_validation(fit))

    def _prediction(self, call: Call, model: Any) -> Prediction:
        fit, table = self._fit_of(model), self._given(call).table
        prediction = Prediction(
            self._tick(), call.key, fit, table, table.rows if table else NO_ROWS
        )
        with contextlib.suppress(Exception):
            asking = call.part(0, models.predicts_by_batch, model, call.features_and_labels()[0])
            prediction.is_by_batch = self.unwatched(asking)
        self.predictions.append(prediction)
        return prediction

    def _predicted(self, call: Call, result: Any, inputs: Inputs, made: list[Prediction]) -> Any:
        for stage in result if call.is_lazy else [result]:
            events = self.follower.follow(call, stage, inputs)
            self.predicted |= dict.fromkeys(events, Predicted(tuple(made)))
        return result

    def _follow_predictions(
        self, call: Call, result: Any, inputs: Inputs, made: list[Event]
    ) -> bool:
        """Whether the call worked on predictions. It may have scored them, or passed them on."""
        held = predicting.held_by(call, result, inputs, self.predicted)
        given = (*call.args, *call.kwargs.values())
        is_metric = models.is_metric(call) and sum(bool(tables.size(each)) for each in given) > 1
        if not held:
            if is_metric and call.module.startswith("sklearn"):
                self._note_unexplained_score(call, inputs)
            return False
        predictions = tuple(dict.fromkeys(p for each in held for p in each.predicted.predictions))
        others = [e for _, e in inputs if e not in self.predicted and e.has_rows]
        is_compared = any(each.predicted.is_compared for each in held)
        is_by_library = is_metric and (others or (len(held) == 1 and call.name != "zip"))
        is_by_hand = is_compared and call.name in _REDUCES and np.isscalar(result)
        if is_by_library or is_by_hand:
            rows = self.follower.same_rows([*(each.event for each in held), *others])
            self._score(call, result, [self._within(each, rows) for each in predictions])
            return True
        columns = predicting.columns_that_hold(call, result, held)
        is_compared |= bool(others) and call.name in _COMPARES
        for event in made:
            if event.has_rows and event.origin in ("", "blank"):
                self.predicted[event] = Predicted(predictions, columns, is_compared)
        return True

    def _note_unexplained_score(self, call: Call, inputs: Inputs) -> None:
        """It may be of a baseline, of predictions that were lost, or of a model in plain NumPy."""
        self.has_unexplained_score = True
        way = ancestors(*(event for _, event in inputs))
        if "cluster" not in call.module and any(each.name in ("dot", "matmul") for each in way):
            self.unfollowed.append(call.place)

    def _within(self, prediction: Prediction, rows: Rows) -> Prediction:
        """The code may score only some of the rows that it predicted."""
        if rows is prediction.rows or not self.follower.are_related(rows, prediction.rows):
            return prediction
        is_scored = np.isin(self.follower.numbers(prediction.rows), self.follower.numbers(rows))
        return replace(prediction, rows=prediction.rows[is_scored])

    def _score(self, call: Call, result: Any, predictions: list[Prediction]) -> Any:
        is_curve = call.name.endswith("_curve")
        score = self._new_score(call.key, math.nan if is_curve else result, predictions)
        if is_curve:
            self.picker.note_curve(result[:2], frozenset([score.time]))
        if call.name != "zip":
            self.kept.results[call.key] = tables.copied(result)
        return result

    def _new_score(self, key: Key, value: Any, predictions: list[Prediction]) -> Score:
        fit = next((each.fit for each in predictions if each.fit), None)
        score = Score(
            self._tick(),
            self.sites[key[1]].place,
            hash((self.statement, key[1], *_callers())) % 2**60,
            fit.model if fit else "",
            hash(frozenset(fit.settings.items() if fit else ())) % 2**60,
            [],
            float(value) if isinstance(value, float | np.floating) else math.nan,
            tuned_by=[each.search.time for each in fit.tuners if each.search] if fit else [],
        )
        self.picker.note(value, frozenset([score.time]))
        self.scores.append(Scored(score, key, predictions))
        return score

    def finish(self) -> None:
        """Where a score is out of sight, predictions for held-out rows stand for it."""
        scored = [each for _, _, found in self.scores for each in found]
        everything = [*self.predictions, *scored]
        self.follower.settle([*everything, *self.fits, *(p.fit for p in everything if p.fit)])
        if self.has_unexplained_score or not any(map(self._is_held_out, scored)):
            times = {each.time for each in scored}
            for prediction in self.predictions:
                if prediction.time not in times and self._is_held_out(prediction):
                    self._new_score(prediction.key, math.nan, [prediction])

    def _is_held_out(self, prediction: Prediction) -> bool:
        trained = prediction.fit.rows if prediction.fit else NO_ROWS
        sources = self.follower.sources_of
        is_new = not np.isin(prediction.rows, trained).all()
        return is_new and set(sources(prediction.rows)) <= set(sources(trained))


def _is_given_again(call: Call, result: Any, inputs: Inputs) -> bool:
    """Splits, random draws and empty figures stay as they were, whatever the data."""
    if call.draws:
        return call.name in _EMPTY_FIGURES
    is_drawn = call.is_random and (tables.is_array(result) or isinstance(result, list))
    draws_values = call.name == "choice" and np.asarray(result).dtype.kind == "f"
    draws_values |= any(isinstance(each, float) for each, _ in inputs)  # around a column's mean
    return call.is_lazy or call.name in ("positions", "unique") or (is_drawn and not draws_values)


def _callers() -> list[int]:
    frame, lines = sys._getframe(), []
    while frame.f_back:
        frame = frame.f_back
        lines += [frame.f_lineno] * (frame.f_code.co_filename == FILE_NAME)
    return lines
