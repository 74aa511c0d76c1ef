"""The record that is kept beside a challenge's held-out set, and the marks that follow from it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from foldlab.challenge.files import RECORD
from foldlab.challenge.plans import Plan, with_imports
from foldlab.challenge.task import Task
from foldlab.errors import UsageError

FORMAT = 2
UNTUNED_SHARE = 0.25  # of the points, for the best rule of thumb
NOISE = 2  # paired standard errors within which a model is as good as the reference
BASELINES = {
    "default": "default LightGBM",
    "untuned": "the best untuned model",
    "reference": "the staff's reference",
}


@dataclass(frozen=True)
class Baseline:
    loss: float  # on the held-out rows; minus the score, where a higher score is better
    standard_error: float


@dataclass(frozen=True)
class Scale:
    """The held-out losses at which the model's marks change. Between them, marks are linear."""

    zero: float
    untuned: float | None  # the best rule of thumb's, if the marks are measured from it
    full: float

    def share(self, loss: float) -> float:
        import numpy as np  # here, because every command imports this module

        losses, shares = [self.full, self.zero], [1.0, 0.0]
        if self.untuned is not None and self.untuned < self.zero:
            losses.insert(1, self.untuned)
            shares.insert(1, UNTUNED_SHARE)
        return round(float(np.interp(loss, losses, shares)), 3)


@dataclass(frozen=True)
class Record:
    made_from: dict[str, str]  # digests of the key, the settings and the instructor's own data
    files: dict[str, str]  # digests of the two CSV files
    draw: int  # how many draws were passed over because tuning gained too little in them
    task: Task
    properties: list[str]  # of the data; the lesson explains only these
    plan: Plan  # the reference
    interval: list[float]  # and its interval
    baselines: dict[str, Baseline]  # "reference", "untuned", "default" and "constant"
    scale: Scale
    gain: float  # of the reference over where the marks start, in paired standard errors

    def share(self, loss: float) -> float:
        """Of the model's points, for this held-out loss."""
        return self.scale.share(loss)

    def baseline_scores(self) -> str:
        *others, last = (
            f"{self.task.sign * self.baselines[name].loss:.4g} for {title}"
            for name, title in BASELINES.items()
            if name in self.baselines
        )
        return f"{', '.join(others)} and {last}"

    def filled(self, source: str) -> str:
        """Staff code with the reference written in, as literals: it differs from key to key."""
        source = source.replace("REFERENCE_INTERVAL", repr(tuple(self.interval)))
        source = source.replace("REFERENCE_PARAMS", repr(self.plan.params))  # in format 1
        if "REFERENCE_MODEL" not in source:
            return source
        code = self.plan.code(self.task)
        return with_imports(source.replace("REFERENCE_MODEL", code), needed_by=code)


@dataclass(frozen=True)
class Format1Record(Record):
    """It has no "untuned" baseline and no properties."""

    reference_cv_se: float

    def share(self, loss: float) -> float:
        """The share of the gap that is closed, and everything within noise of the reference."""
        if loss <= self.scale.full:
            return 1.0
        gap = self.scale.zero - self.baselines["reference"].loss
        return (self.scale.zero - loss) / gap if loss < self.scale.zero else 0.0


_RECORD = TypeAdapter(Record)


def read_record(private: Path) -> Record:
    path = private / RECORD.name
    try:
        fields = json.loads(path.read_text(encoding="utf-8"))
        if (found := fields["format"]) not in (1, FORMAT):
            raise UsageError(f"{path}: format {found}, but this foldlab reads up to {FORMAT}")
        return _from_format_1(fields) if found == 1 else _RECORD.validate_python(fields)
    except FileNotFoundError:
        raise UsageError(f"{path}: not made yet; run `foldlab release` first") from None
    except (ValueError, KeyError, TypeError):
        raise UsageError(f"{path}: damaged; restore it from your copy") from None


def _from_format_1(fields: dict[str, Any]) -> Format1Record:
    baselines = {name: Baseline(**fields[name]) for name in ("reference", "default", "constant")}
    reference, default = baselines["reference"].loss, baselines["default"].loss
    gap_se = fields["gap_se"]  # the paired standard error of default minus reference
    return Format1Record(
        made_from=fields["made_from"],
        files=fields["files"],
        draw=fields["draw"],
        task=Task(),
        properties=[],
        plan=Plan(fields["reference_params"]),
        interval=fields["reference_interval"],
        baselines=baselines,
        scale=Scale(default, None, reference + NOISE * gap_se),
        gain=(default - reference) / gap_se if gap_se else 0.0,
        reference_cv_se=fields["reference_cv_se"],
    )
