"""Reads the two halves of an entry from plain evidence: a model, and an interval."""

import math
import textwrap
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from foldlab.challenge import mistakes
from foldlab.challenge.allowed import FIT_SECONDS
from foldlab.challenge.parameters import clean_parameters
from foldlab.challenge.table import Table, as_table, read_frame
from foldlab.challenge.task import Task, task_of
from foldlab.checks import Failure, Student, require
from foldlab.checks.mistakes import NOT_FINITE
from foldlab.checks.observation import CPU_SECONDS
from foldlab.checks.run import kind_of
from foldlab.checks.student import NoValue
from foldlab.lab import Lab
from foldlab.sandbox.evidence import Estimator, Plain, Request
from simulator.boosting import fit_entry, last_step
from simulator.risk import Floats

SEARCH = "sklearn.model_selection._search.BaseSearchCV"
PIPELINE = "sklearn.pipeline.Pipeline"
UNSEEN = "a level that training never saw"


@dataclass(frozen=True)
class Entry:
    params: dict[str, Any] | None  # LightGBM's, unless the final model is another
    remarks: list[str]
    has_steps: bool = False
    lightgbm: str = "LGBMClassifier"

    @property
    def is_only_parameters(self) -> bool:
        """Such an entry is fitted where no student code has run."""
        return self.params is not None and not self.has_steps

    def literal(self, name: str = "") -> str:
        """Code that makes the same LightGBM model, and needs no search."""
        arguments = "".join(f"{key}={value!r},\n" for key, value in (self.params or {}).items())
        code = f"{self.lightgbm}(\n{textwrap.indent(f'{arguments}verbose=-1,', '    ')}\n)"
        return f"{name} = {code}" if name else code


def read_entry(value: Plain, lab: Lab) -> Entry:
    """An entry that is LightGBM alone, which is all that format 1 admits."""
    task = task_of(lab)
    kind = (task or Task()).lightgbm
    given, remarks = _parameters_of(value, {}, kind)
    params, more = clean_parameters(given, _training_set(training_file(lab)), task)
    return Entry(params, remarks + more, lightgbm=kind)


def examine_entry(student: Student, name: str) -> Entry:
    """Any entry that the lab admits."""
    if (task := task_of(student.lab)) is None:
        return read_entry(_ask(student, Request(name, None, CPU_SECONDS)), student.lab)
    train = _training_set(training_file(student.lab))
    found = _ask(student, Request(name, {}, CPU_SECONDS, through=last_step))
    found = found if isinstance(found, dict) else {}
    last, has_steps = found.get("model"), bool(found.get("has_steps"))
    classes = last.classes if isinstance(last, Estimator) else []
    if task.any_model and classes[:1] != [_full_name(task.lightgbm)] and SEARCH not in classes:
        require(classes, mistakes.NOT_A_MODEL, f"is {kind_of(last)}, not a scikit-learn model")
        require(
            found.get("gives_chances") or task.metric in ("accuracy", "rmse"),
            mistakes.NOT_A_MODEL,
            f"has no `predict_proba`, which {task.metric_name} needs",
        )
        return Entry(None, [], has_steps)
    given, remarks = _parameters_of(last, {}, task.lightgbm)
    if (told := found.get("categorical")) and told != train.categorical:
        given["categorical_feature"] = told
    params, more = clean_parameters(given, None if has_steps else train, task)
    return Entry(params, remarks + more, has_steps, task.lightgbm)


def try_entry(student: Student, entry: Entry) -> list[str]:
    """Fit an entry's own code to training rows, where errors may be shown. Returns warnings."""
    task, train = task_of(student.lab) or Task(), _training_set(training_file(student.lab))
    params = None if entry.params is None else entry.params | {"n_estimators": 2}
    fitted, new = train.folds()[-1]

    def fit(X: Any, rows: Any) -> None:
        jobs = [(X.iloc[fitted], train.y[fitted], rows)]
        arguments = {"jobs": jobs, "classes": task.classes, "params": params}
        request = Request(student.question, arguments, FIT_SECONDS / 4, through=fit_entry)
        as_predictions(_ask(student, request), len(rows), task)

    student.last_call = f"`{student.question}`, fitted to some training rows and run on the others,"
    fit(train.frame, train.frame.iloc[new])
    if text := list(train.frame.select_dtypes("category")):
        X = train.frame.assign(**{n: train.frame[n].cat.add_categories(UNSEEN) for n in text})
        X.loc[X.index[new[0]], text] = UNSEEN
        try:
            fit(X, X.iloc[new])
        except (Failure, NoValue):
            return [f"Take care: it fails on {UNSEEN}, and the held-out rows may have one."]
    return []


def as_predictions(value: Plain, rows: int, task: Task) -> Floats:
    """Student code may have made these, so chances are made to add up to 1 here."""
    shape = (rows, task.classes) if task.classes > 2 else (rows,)
    if not isinstance(value, np.ndarray) or value.shape != shape:
        raise Failure(mistakes.BAD_PREDICTIONS, "does not give one prediction for each row")
    require((np.abs(value) < 1e100).all(), mistakes.BAD_PREDICTIONS, "predicts NaN or infinity")
    if not task.classes:
        return value.astype(float)
    chances: Floats = value.astype(float).clip(1e-300, 1)
    return chances / chances.sum(axis=1, keepdims=True) if task.classes > 2 else chances


def _ask(student: Student, request: Request) -> Plain:
    if problem := (reply := student.answers.ask(request)).problem:
        raise NoValue(problem)
    return reply.value


def _full_name(lightgbm: str) -> str:
    return f"lightgbm.sklearn.{lightgbm}"


def training_file(lab: Lab) -> Path:
    return next(path for path in lab.data if path.name == "train.csv")


@cache
def _training_set(path: Path) -> Table:
    return as_table(read_frame(path))


def _parameters_of(
    model: Plain, chosen: dict[str, Plain], wanted: str
) -> tuple[dict[str, Plain], list[str]]:
    """Unwrap searches and pipelines. `chosen` is what a search set, as for `set_params`."""
    if not isinstance(model, Estimator) or not model.classes:
        raise Failure(mistakes.NOT_LIGHTGBM, f"is {kind_of(model)}, not an `{wanted}(...)`")
    params, kind = model.params | chosen, model.classes[0][-80:]
    if _full_name(wanted) in model.classes:
        remarks = []
        if model.classes[0] != _full_name(wanted):
            remarks.append("Only the parameters of your subclass count, and none of its methods.")
        best = model.fitted.get("best_iteration_")
        if isinstance(best, int) and best > 0 and not chosen:
            params["num_iterations"] = best  # the name that overrides every alias
            remarks.append(f"Early stopping chose {best} trees, so the grader fits that many.")
        return params, remarks

    if SEARCH in model.classes:
        if "best_estimator_" in model.fitted:
            return _parameters_of(model.fitted["best_estimator_"], {}, wanted)
        best = model.fitted.get("best_params_")
        if not isinstance(best, dict):
            happened = "is a search with no `best_params_`: it was not fitted, did not finish in"
            raise Failure(mistakes.SEARCH_UNFINISHED, f"{happened} time, or has several scores")
        return _parameters_of(params.get("estimator"), best, wanted)

    if PIPELINE in model.classes and isinstance(pairs := params.get("steps"), list):
        steps = {str(p[0]): p[1] for p in pairs if isinstance(p, list) and len(p) == 2}
        steps = {name: chosen.get(name, step) for name, step in steps.items()}
        acting = [name for name, step in steps.items() if not isinstance(step, str | None)]
        happened = "is a Pipeline of several steps, and the grader would run only LightGBM"
        require(len(acting) == 1, mistakes.NOT_LIGHTGBM, happened)
        prefix = f"{acting[0]}__"
        own = {k.removeprefix(prefix): v for k, v in chosen.items() if k.startswith(prefix)}
        return _parameters_of(steps[acting[0]], own, wanted)

    raise Failure(mistakes.NOT_LIGHTGBM, f"is a `{kind}`, not LightGBM's `{wanted}`")


def read_interval(value: Plain) -> tuple[float, float]:
    ends: list[Any] = []
    if isinstance(value, np.ndarray) and value.size == 2:
        ends = value.ravel().tolist()
    elif isinstance(value, list):
        ends = [v.item() if isinstance(v, np.ndarray) and v.size == 1 else v for v in value]
    require(
        len(ends) == 2 and all(type(end) in (int, float) for end in ends),
        mistakes.NOT_AN_INTERVAL,
        f"is {kind_of(value)}, not two numbers `(low, high)`",
    )
    low, high = map(float, ends)
    shown = f"is ({low:.4g}, {high:.4g})"
    require(math.isfinite(low) and math.isfinite(high), NOT_FINITE, shown)
    require(max(low, high) > 0 or low == high == 0, mistakes.NEGATED, f"{shown}, which is below 0")
    require(low <= high, mistakes.REVERSED, f"{shown}, with the larger number first")
    require(low < high, mistakes.TOO_NARROW, f"{shown}, which has no width")
    return low, high
