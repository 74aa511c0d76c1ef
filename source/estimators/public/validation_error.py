"""Public checks of `validation_error`."""

from numpy.random import Generator

from foldlab.checks import (
    Credit,
    Mistake,
    Recorder,
    Rows,
    Student,
    Trace,
    check,
    require,
    rules,
    trace,
    traceable_rows,
)

SEVERAL_HOLDOUTS = Mistake(
    "several_holdouts", "More than one holdout", "How many splits does the question ask for?"
)
WRONG_HOLDOUT_SIZE = Mistake(
    "wrong_holdout_size", "Wrong holdout size", "Which part should `valid_fraction` measure?"
)


def trace_holdout(student: Student, data: Rows, fraction: float, seed: int) -> Trace:
    run = student.call(model=Recorder(), X=data.X, y=data.y, valid_fraction=fraction, seed=seed)
    return trace(run, data, single=True)


def is_one_holdout(traced: Trace, fraction: float) -> None:
    rules.holds_out(traced)
    count, size, wanted = len(traced.folds), len(traced.folds[0].scored), fraction * traced.n
    require(count == 1, SEVERAL_HOLDOUTS, f"averaged {count} holdouts", traced.diagram())
    if traced.times_scored.max() > 1:
        rules.scores_every_row_once(traced)
    happened = f"scored {size} rows, where {fraction} of {traced.n} is {wanted:.1f}"
    require(abs(size - wanted) <= 1 + 1e-9, WRONG_HOLDOUT_SIZE, happened, traced.diagram())
    rules.trains_on_the_rest(traced)


@check("validation_error")
def scores_a_holdout(student: Student, rng: Generator) -> None:
    """It fits the given model, and returns one number."""
    trace_holdout(student, traceable_rows(30, rng), 0.3, seed=0)


@check("validation_error", points=1.5, after=scores_a_holdout)
def holds_out_the_fraction(student: Student, rng: Generator) -> Credit:
    """The model is scored on the asked share of the rows, and fitted on all the others."""
    traced = trace_holdout(student, traceable_rows(30, rng), 0.3, seed=0)
    is_one_holdout(traced, 0.3)
    return Credit(figures=(traced.diagram(),))


@check("validation_error", points=1, after=scores_a_holdout)
def is_the_holdout_loss(student: Student, rng: Generator) -> None:
    """The result is the log loss on the rows that it scored."""
    rules.returns_the_loss(trace_holdout(student, traceable_rows(41, rng), 0.4, seed=1))
