"""Data laid out unlike the notebook's, and the full verdict on what an answer did with it."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np
from numpy.random import Generator

from foldlab.checks import Failure, Rows, Student, draw_seed, require, traceable_rows
from foldlab.checks.rows import UNKNOWN
from foldlab.checks.trace import Fold

from ..public import faults
from ..public.case import Case, StepCase
from ..public.columns import Screening, Selection
from ..public.encoding import Encoding
from ..public.files import Copies, Sorted
from ..public.probe import marked, require_sealed
from ..public.scaling import Scaling
from .means import encoding_flaw
from .steps import Flaw, scaling_flaw, selection_flaw

FAMILY = 30  # of 83 records: more than one of four folds can hold


def lookalikes(rng: Generator) -> Copies:
    """Two families of records that any shortcut to comparing whole rows takes for copies."""
    records = traceable_rows(83, rng, columns=14)
    X, y = np.round(records.X * 1024) / 1024, np.arange(83) % 2  # these add up exactly
    close, mixed = np.arange(FAMILY), FAMILY + np.arange(FAMILY)
    X[close] = X[0]
    X[close, -1] = (1 + close) * 1e-8
    X[mixed] = X[FAMILY]
    X[mixed, :-1] = rng.permuted(np.tile(np.arange(13) / 8, (FAMILY, 1)), axis=1)
    # Most of a family shares a label, in case the shortcut includes it; no fold is left with one.
    usual = np.arange(FAMILY) % 6 != 3
    y[close], y[mixed] = ~usual, usual
    return Copies.of(Rows(X, y), 5, 4, rng, (close[usual], mixed[usual]))


def require_exact_comparison(student: Student, rng: Generator) -> None:
    """Records that differ in the twelfth digit, which float32 and printing both lose.

    The trace cannot tell them apart either. But no fold can hold them all, so every fit has some.
    """
    X, y = traceable_rows(83, rng).X, np.arange(83) % 2
    X[:FAMILY] = X[0] * (1 + 1e-12 * np.arange(FAMILY))[:, None]
    y[:FAMILY] = np.arange(FAMILY) % 6 != 3
    data = Rows(X, y)
    happened = "took records that differ only in the twelfth digit for copies of one"
    for fit in Case(data, 4).call(student, draw_seed(rng)).fits:
        rows = data.find(fit.X)
        if fit.predictions and UNKNOWN not in rows:
            require(((rows < FAMILY) & (fit.y == 1)).any(), faults.RECORDS_MERGED, happened)


def with_a_flag(rng: Generator) -> Scaling:
    """A column of 0s and 1s is standardised like any other."""
    case = Scaling.draw(rng, n=83, columns=13, k=4)
    case.data.X[:, 5] = rng.permutation(np.arange(83) % 2)
    return case


def _narrow_and_wide(kind: type[Selection]) -> list[Callable[[Generator], Case]]:
    return [
        partial(kind.draw, n=83, columns=13, keep=7, k=4),
        # Among many columns of like strength, a statistic that is only near the right one errs.
        partial(kind.draw, n=103, columns=100, keep=30, k=5),
        partial(kind.draw, n=47, columns=1050, keep=3, k=2),
    ]


LAYOUTS: Mapping[str, Sequence[Callable[[Generator], Case]]] = {
    "selection_cv_error": _narrow_and_wide(Selection),
    "screening_cv_rmse": _narrow_and_wide(Screening),
    "scaling_cv_error": [with_a_flag],
    "encoding_cv_error": [partial(Encoding.draw, n=89, columns=12, k=4)],
    "duplicates_cv_error": [lookalikes, partial(Copies.draw, most=1, k=2)],
    "sorted_cv_error": [partial(Sorted.draw, n=83, k=4, first=1)],
}


def examine(student: Student, case: Case, rng: Generator) -> None:
    """Call the answer, and require that every fold's model got just what it should."""
    seed = draw_seed(rng)
    traced = case.cross_validate(student, seed)
    if isinstance(case, StepCase):
        for fold in traced.folds:
            if flaw := _flaw(case, fold):
                # A step that is wrong because it leaks is better reported as a leak.
                require_sealed(student, case, seed, traced, fold, rng)
                figure = marked(traced, fold, flaw.rows, flaw.marks)
                raise Failure(flaw.mistake, flaw.happened, figure)


def _flaw(case: StepCase, fold: Fold) -> Flaw | None:
    if isinstance(case, Selection):
        return selection_flaw(case, fold)
    if isinstance(case, Scaling):
        return scaling_flaw(case, fold)
    assert isinstance(case, Encoding)
    return encoding_flaw(case, fold)
