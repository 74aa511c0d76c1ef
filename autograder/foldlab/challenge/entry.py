"""Reads the two halves of an entry from plain evidence: a model's parameters, and an interval."""

import math
import textwrap
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from foldlab.challenge import mistakes
from foldlab.challenge.parameters import clean_parameters
from foldlab.challenge.record import TRAIN
from foldlab.challenge.table import Table, as_table, read_frame
from foldlab.checks import Failure, require
from foldlab.checks.mistakes import NOT_FINITE
from foldlab.checks.run import kind_of
from foldlab.lab import Lab
from foldlab.sandbox.evidence import Estimator, Plain

LIGHTGBM = "lightgbm.sklearn.LGBMClassifier"
SEARCH = "sklearn.model_selection._search.BaseSearchCV"
PIPELINE = "sklearn.pipeline.Pipeline"


@dataclass(frozen=True)
class Entry:
    params: dict[str, Any]
    remarks: list[str]

    def literal(self, name: str) -> str:
        """Code that makes the same entry, and needs no search."""
        arguments = "".join(f"{key}={value!r},\n" for key, value in self.params.items())
        return f"{name} = LGBMClassifier(\n{textwrap.indent(f'{arguments}verbose=-1,', '    ')}\n)"


def read_entry(value: Plain, lab: Lab) -> Entry:
    given, remarks = _parameters_of(value, {})
    params, more = clean_parameters(given, _training_set(training_file(lab)))
    return Entry(params, remarks + more)


def training_file(lab: Lab) -> Path:
    return next(path for path in lab.data if path.name == TRAIN.name)


@cache
def _training_set(path: Path) -> Table:
    return as_table(read_frame(path))


def _parameters_of(model: Plain, chosen: dict[str, Plain]) -> tuple[dict[str, Plain], list[str]]:
    """Unwrap searches and pipelines. `chosen` is what a search set, as for `set_params`."""
    if not isinstance(model, Estimator) or not model.classes:
        raise Failure(mistakes.NOT_LIGHTGBM, f"is {kind_of(model)}, not an `LGBMClassifier(...)`")
    params, kind = model.params | chosen, model.classes[0][-80:]
    if LIGHTGBM in model.classes:
        remarks = []
        if model.classes[0] != LIGHTGBM:
            remarks.append("Only the parameters of your subclass count, and none of its methods.")
        best = model.fitted.get("best_iteration_")
        if isinstance(best, int) and best > 0 and not chosen:
            params["num_iterations"] = best  # the name that overrides every alias
            remarks.append(f"Early stopping chose {best} trees, so the grader fits that many.")
        return params, remarks

    if SEARCH in model.classes:
        if "best_estimator_" in model.fitted:
            return _parameters_of(model.fitted["best_estimator_"], {})
        best = model.fitted.get("best_params_")
        if not isinstance(best, dict):
            happened = "is a search with no `best_params_`: it was not fitted, did not finish in"
            raise Failure(mistakes.SEARCH_UNFINISHED, f"{happened} time, or has several scores")
        return _parameters_of(params.get("estimator"), best)

    if PIPELINE in model.classes and isinstance(pairs := params.get("steps"), list):
        steps = {str(p[0]): p[1] for p in pairs if isinstance(p, list) and len(p) == 2}
        steps = {name: chosen.get(name, step) for name, step in steps.items()}
        acting = [name for name, step in steps.items() if not isinstance(step, str | None)]
        happened = "is a Pipeline of several steps, and the grader would run only LightGBM"
        require(len(acting) == 1, mistakes.NOT_LIGHTGBM, happened)
        prefix = f"{acting[0]}__"
        own = {k.removeprefix(prefix): v for k, v in chosen.items() if k.startswith(prefix)}
        return _parameters_of(steps[acting[0]], own)

    raise Failure(mistakes.NOT_LIGHTGBM, f"is a `{kind}`, not LightGBM's `LGBMClassifier`")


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
