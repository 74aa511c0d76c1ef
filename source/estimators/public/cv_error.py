"""Public checks of `cv_error`."""

from numpy.random import Generator

from foldlab.checks import (
    Credit,
    Recorder,
    Rows,
    Student,
    Trace,
    check,
    rules,
    trace,
    traceable_rows,
)


def trace_cv(student: Student, data: Rows, k: int, seed: int) -> Trace:
    return trace(student.call(model=Recorder(), X=data.X, y=data.y, k=k, seed=seed), data)


@check("cv_error")
def scores_folds(student: Student, rng: Generator) -> None:
    """It fits the given model, and returns one number."""
    trace_cv(student, traceable_rows(60, rng), k=2, seed=0)


@check("cv_error", points=2, after=scores_folds)
def holds_out_every_row_once(student: Student, rng: Generator) -> Credit:
    """Every row is scored once, by a model that trained on all the other folds."""
    traced = trace_cv(student, traceable_rows(59, rng), k=3, seed=0)
    rules.is_k_fold(traced, 3)
    return Credit(figures=(traced.diagram(),))


@check("cv_error", points=2, after=scores_folds)
def averages_the_folds(student: Student, rng: Generator) -> None:
    """The result is the mean log loss over those folds."""
    rules.returns_the_loss(trace_cv(student, traceable_rows(80, rng), k=4, seed=1))
