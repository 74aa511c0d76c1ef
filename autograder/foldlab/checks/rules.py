"""What honest splits obey. Each rule raises a failure that names the mistake and marks the rows."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import bdtr

from foldlab.checks import mistakes
from foldlab.checks.case import Trial
from foldlab.checks.rows import among, draw_seed
from foldlab.checks.splits import Splits
from foldlab.checks.tracing import Trace
from foldlab.checks.verdict import Failure, require

USUAL_SEEDS = (1, 42)  # `seed or 42` gives the seed 0 the folds of another


def holds_out(splits: Splits) -> None:
    """No row is scored by a model that trained on it."""
    leaked = [fold.leaked for fold in splits.folds]
    if not any(map(len, leaked)):
        return
    count = len(np.unique(np.concatenate(leaked)))
    on_all_rows = [len(np.unique(fold.trained)) == splits.n for fold in splits.folds]
    caption = "The marked rows were both trained on and scored."
    if len(on_all_rows) > 1 and all(on_all_rows):
        caption += " Each line is one scored fold; the training rows are the same for all."
    figure = splits.diagram(leaked, caption)
    if any(on_all_rows):
        happened = f"trained on all {splits.n} rows, so none that it scored was new to the model"
        raise Failure(mistakes.FITTED_ON_ALL_ROWS, happened, figure)
    happened = f"scored {_rows(count)} with a model that had trained on them"
    raise Failure(mistakes.SCORED_TRAINING_ROWS, happened, figure)


def scores_every_row_once(splits: Splits) -> None:
    times = splits.times_scored
    twice, never = np.flatnonzero(times > 1), np.flatnonzero(times == 0)
    if len(twice):
        marks = [np.intersect1d(twice, fold.scored) for fold in splits.folds]
        figure = splits.diagram(marks, "The marked rows were scored more than once.")
        happened = f"scored {_rows(len(twice))} more than once"
        raise Failure(mistakes.ROWS_SCORED_TWICE, happened, figure)
    if len(never):
        figure = splits.diagram([never] * len(splits.folds), "The marked rows were never scored.")
        happened = f"scored only {splits.n - len(never)} of the {splits.n} rows"
        raise Failure(mistakes.ROWS_DROPPED, happened, figure)


def trains_on_the_rest(splits: Splits) -> None:
    """Each fit trains once on every row that it does not score."""
    counts = [np.bincount(fold.trained, minlength=splits.n) for fold in splits.folds]
    repeated = [np.flatnonzero(count > 1) for count in counts]
    if most := max(map(len, repeated)):
        figure = splits.diagram(repeated, "The marked rows were trained on more than once.")
        happened = f"put {_rows(most)} into a training set more than once"
        raise Failure(mistakes.TRAINING_ROWS_REPEATED, happened, figure)
    unused = [
        np.flatnonzero((count == 0) & ~among(np.arange(len(count)), fold.scored))
        for count, fold in zip(counts, splits.folds, strict=True)
    ]
    if most := max(map(len, unused)):
        figure = splits.diagram(unused, "The marked rows were neither trained on nor scored.")
        happened = f"had a fold in which it neither trained on nor scored {_rows(most)}"
        raise Failure(mistakes.TRAINING_ROWS_MISSING, happened, figure)


def has_k_folds(splits: Splits, k: int) -> None:
    count = len(splits.folds)
    if count == 1 and k > 1:
        raise Failure(mistakes.FIRST_FOLD_ONLY, f"used one fold, not {k}", splits.diagram())
    if count != k:
        raise Failure(mistakes.WRONG_FOLD_COUNT, f"used {count} folds, not {k}", splits.diagram())


def has_even_folds(splits: Splits) -> None:
    """Fold sizes differ by at most 1."""
    sizes = [len(fold.scored) for fold in splits.folds]
    if max(sizes) - min(sizes) > 1:
        happened = f"made folds of {min(sizes)} to {max(sizes)} rows"
        raise Failure(mistakes.UNEVEN_FOLDS, happened, splits.diagram())


def trains_on_the_larger_part(splits: Splits) -> None:
    """Each model trains on the other folds, and is scored on one."""
    if splits.is_swapped:
        happened = "trained on one fold and scored all the others"
        raise Failure(mistakes.PARTS_SWAPPED, happened, splits.diagram())


def holds_out_each_row(splits: Splits) -> None:
    """Every row takes its turn at being held out, and is scored by a model that never saw it."""
    holds_out(splits)
    if len(splits.folds) == 1:
        happened = "scored only one fold, so the other rows never had their turn"
        raise Failure(mistakes.FIRST_FOLD_ONLY, happened, splits.diagram())
    if not splits.is_swapped:  # a slip, which `k_fold` charges
        scores_every_row_once(splits)


def k_fold(trial: Trial) -> None:
    """Every row is scored once, by a model that trained on the rest of k folds."""
    holds_out(trial)
    trains_on_the_larger_part(trial)
    is_k_fold(trial, trial.case["k"])


def is_k_fold(splits: Splits, k: int) -> None:
    """k folds, each scored by a model that trained on all the others."""
    holds_out(splits)
    has_k_folds(splits, k)
    scores_every_row_once(splits)
    trains_on_the_rest(splits)


def keeps_labels(traced: Trace) -> None:
    for fold in traced.folds:
        labels = traced.data.y[fold.trained]
        if np.array_equal(fold.fit.y, labels):
            continue
        wrong = ~np.isclose(fold.fit.y, labels, atol=1e-6)
        happened = f"trained the model on {_rows(int(wrong.sum()))} with another row's label"
        require(not wrong.any(), mistakes.LABELS_MISMATCHED, happened)


def returns_the_loss(traced: Trace) -> None:
    """The result is the number that the question asks for, on the rows that it scored."""
    if isinstance(traced, Trial):
        traced.run.number()
    keeps_labels(traced)
    if fault := traced.fault:
        happened = f"returned {traced.value:.4f}, which is {fault.description}"
        if np.isfinite(traced.right_value):
            happened += f". For the same fits and rows it should be {traced.right_value:.4f}"
        raise Failure(fault.mistake, happened)


def is_shuffled(splits: Splits, y: ArrayLike | None = None) -> None:
    """The folds do not follow the file's order, nor the order within each class of `y`.

    Use 50 rows or more and few folds: a shuffle then looks ordered less than once in 10⁸.
    """
    fold_of = np.full(splits.n, -1)
    for number, fold in enumerate(splits.folds):
        fold_of[fold.set_aside(splits.n)] = number
    shares = np.unique(fold_of, return_counts=True)[1] / splits.n
    if (parts := len(shares)) == 1:  # rows that were never split are in no order
        holds_out(splits)
    by_class = fold_of[np.argsort(y, kind="stable")] if y is not None else fold_of
    changes = min(np.count_nonzero(np.diff(f)) for f in (fold_of, by_class))
    in_blocks = changes <= 2 * parts
    in_turns = (fold_of[parts:] == fold_of[:-parts]).all()
    if in_blocks or in_turns:
        raise Failure(mistakes.NO_SHUFFLE, "split the rows in file order", splits.diagram())
    # After a shuffle, the number of such pairs that land in different folds is about binomial.
    turns = np.count_nonzero(fold_of[parts:] != fold_of[:-parts])
    for apart, pairs, which in (
        (changes, splits.n - 1, "neighbouring rows"),
        (turns, splits.n - parts, f"rows that lie {parts} apart"),
    ):
        if bdtr(apart, pairs, 1 - shares @ shares) < 1e-9:
            happened = f"kept {which} together, as no shuffle of single rows would"
            raise Failure(mistakes.NO_SHUFFLE, happened, splits.diagram())


def follows_the_seed(splits_for: Callable[[int], Splits], other_seed: int) -> None:
    """One seed gives one split, also the seed 0, and another seed gives another."""
    first = splits_for(0).grouping
    happened = "split the rows differently when it was called again with the same seed"
    require(splits_for(0).grouping == first, mistakes.SEED_IGNORED, happened)
    for seed in (other_seed, *USUAL_SEEDS):
        happened = "split the rows just as it does with `seed=0`"
        require(splits_for(seed).grouping != first, mistakes.SEED_IGNORED, happened)


def is_seeded(trace_with: Callable[[int], Trace], other_seed: int) -> None:
    """The folds are shuffled as the seed says, and one seed gives one value."""
    first: dict[int, Trace] = {}

    def shuffled_and_repeatable(seed: int) -> Trace:
        traced = trace_with(seed)
        is_shuffled(traced, traced.data.y)
        _is_the_same(first.setdefault(seed, traced), traced)
        return traced

    follows_the_seed(shuffled_and_repeatable, other_seed)


def seeded(trial: Trial) -> None:
    """The rows are shuffled, and the seed decides how."""
    is_seeded(*_by_seed(trial))


def seeded_folds(trial: Trial) -> None:
    """The rows are shuffled, and the seed decides the folds."""
    trial_for, other_seed = _by_seed(trial)

    def shuffled(seed: int) -> Trial:
        again = trial_for(seed)
        is_shuffled(again, again.data.y)
        return again

    follows_the_seed(shuffled, other_seed)


def repeatable(trial: Trial) -> None:
    """The same seed gives the same result."""
    for seed in (0, draw_seed(trial.rng)):
        _is_the_same(*(trial.again(seed=seed, pinned=False) for _ in range(2)))


def _by_seed(trial: Trial) -> tuple[Callable[[int], Trial], int]:
    """The trial for any seed, and an unusual seed: its own if possible, which saves a call."""
    own, call = trial.case["seed"], trial.student.last_call
    is_unusual = own not in (0, *USUAL_SEEDS)

    def trial_for(seed: int) -> Trial:
        if is_unusual and seed == own:
            trial.student.last_call = call
            return trial
        return trial.again(seed=seed, pinned=False)

    return trial_for, own if is_unusual else draw_seed(trial.rng)


def _is_the_same(first: Trace, second: Trace) -> None:
    same = np.isclose(first.value, second.value, rtol=1e-9, equal_nan=True)
    happened = "gave another result when it was called again with the same seed"
    require(same and first.grouping == second.grouping, mistakes.SEED_IGNORED, happened)


def _rows(count: int) -> str:
    return "1 row" if count == 1 else f"{count} rows"
