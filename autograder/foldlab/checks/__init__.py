"""The words that a lab's checks are written in: arrange, call, judge."""

from foldlab.checks import mistakes, rules
from foldlab.checks.choices import choice
from foldlab.checks.definition import Credit, Failure, check, require
from foldlab.checks.losses import LOG_LOSS, MISCLASSIFICATION, RMSE
from foldlab.checks.rows import Rows, draw_seed, traceable_rows
from foldlab.checks.run import Run
from foldlab.checks.student import Student, errors_mean, may_fail
from foldlab.checks.trace import Trace, trace
from foldlab.checks.truth import Target, against_truth
from foldlab.results import Mistake
from foldlab.sandbox.recorder import Fingerprint, Recorder, RegressionRecorder

__all__ = [
    "LOG_LOSS",
    "MISCLASSIFICATION",
    "RMSE",
    "Credit",
    "Failure",
    "Fingerprint",
    "Mistake",
    "Recorder",
    "RegressionRecorder",
    "Rows",
    "Run",
    "Student",
    "Target",
    "Trace",
    "against_truth",
    "check",
    "choice",
    "draw_seed",
    "errors_mean",
    "may_fail",
    "mistakes",
    "require",
    "rules",
    "trace",
    "traceable_rows",
]
