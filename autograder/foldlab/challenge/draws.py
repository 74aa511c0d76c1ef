"""One training set with its held-out set, as `release` tries them before it keeps any."""

from dataclasses import dataclass
from io import StringIO
from pathlib import Path

import pandas as pd

from foldlab.challenge.assessment import Assessment
from foldlab.challenge.files import HELDOUT, TRAIN, as_csv
from foldlab.challenge.losses import standard_error
from foldlab.challenge.metrics import constant_predictions, row_scores
from foldlab.challenge.plans import Plan
from foldlab.challenge.record import Baseline
from foldlab.challenge.table import Folds, Table, read_both
from foldlab.challenge.task import Task
from foldlab.challenge.validation import heldout_predictions, plan_fitter
from simulator.risk import Floats

Frames = tuple[pd.DataFrame, pd.DataFrame]


@dataclass(frozen=True)
class Draw:
    number: int
    texts: dict[Path, str]  # of the two CSV files
    train: Table
    heldout: Table
    task: Task

    @classmethod
    def of(cls, number: int, frames: Frames, task: Task) -> "Draw":
        """Read back from the text, so that staff measure just what the grader will read."""
        train, heldout = map(as_csv, frames)
        tables = read_both(StringIO(train), StringIO(heldout))
        return cls(number, {TRAIN: train, HELDOUT: heldout}, *tables, task)

    def assess(self, plan: Plan, folds: Folds | None = None) -> Assessment:
        fit = plan_fitter(plan, self.task)
        predictions = heldout_predictions(fit, self.train, self.heldout)
        return Assessment(fit, False, self.train, self.heldout, self.task, predictions, folds)

    def constant_losses(self) -> Floats:
        """On each held-out row, of a model that ignores the features."""
        predictions = constant_predictions(self.task, self.train.y, len(self.heldout.y))
        return self.task.sign * row_scores(self.task, self.heldout.y, predictions)

    def baseline(self, losses: Floats) -> Baseline:
        return Baseline(float(losses.mean()), standard_error(losses, self.heldout.units))
