"""Public checks of `choose_model`."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.random import Generator

from foldlab.checks import (
    Case,
    Credit,
    Fingerprint,
    Mistake,
    Rows,
    Run,
    Splits,
    Student,
    check,
    mistakes,
    require,
    rules,
    trace_choice,
    traceable_rows,
)

CANDIDATE_SKIPPED = Mistake(
    "candidate_skipped", "A candidate was not tried", "Does your loop reach every candidate?"
)
CHOSE_THE_WORST = Mistake(
    "chose_the_worst", "Chose the highest error", "Is a higher number better here, or worse?"
)
WRONG_INDEX = Mistake(
    "wrong_index", "Not the winner's index", "How do you keep track of the best one so far?"
)
DIFFERENT_FOLDS = Mistake(
    "different_folds",
    "Candidates on different folds",
    "If each candidate gets its own folds, what else can decide the contest?",
)


def deciding_folds(student: Student, case: Case, *, new_rows_only: bool = True) -> Iterator[Splits]:
    """For each candidate that was tried, the folds that had a say in the choice."""
    run = case.call(student)
    require(run.fits, mistakes.MODEL_UNUSED, "never fitted any of the candidates")
    tried = dict.fromkeys(fit.recorder.name for fit in run.fits if fit.predictions)
    require(tried, mistakes.MODEL_UNUSED, "never asked a candidate for a prediction")
    return (trace_choice(run, case.data, n, new_rows_only=new_rows_only) for n in sorted(tried))


def shared_folds(splits: Sequence[Splits]) -> Splits:
    same = len({own.grouping for own in splits}) == 1
    require(same, DIFFERENT_FOLDS, "scored two candidates on different folds")
    return splits[0]


def tied(data: Rows, k: int, seed: int) -> Case:
    """Two candidates so close that any fold can decide between them."""
    return Case(data, model=[Fingerprint(salt, reach=0.01) for salt in (1, 2)], k=k, seed=seed)


def index_of(run: Run, count: int) -> int:
    index = run.number()
    happened = f"returned {index:.4g}, which is no index into {count} candidates"
    require(index.is_integer(), mistakes.WRONG_TYPE, happened)
    require(0 <= index < count, WRONG_INDEX, happened)
    return int(index)


@check("choose_model")
def tries_candidates(student: Student, rng: Generator) -> None:
    """It runs, and uses the given candidates."""
    deciding_folds(student, tied(traceable_rows(60, rng), k=2, seed=0))


@check("choose_model", points=2, after=tries_candidates, teaches=True)
def cross_validates_each(student: Student, rng: Generator) -> Credit:
    """Candidates are judged by cross-validation, on rows that they did not train on."""
    case = tied(traceable_rows(60, rng), k=3, seed=0)
    splits = list(deciding_folds(student, case, new_rows_only=False))
    for own in splits:
        rules.holds_out_each_row(own)
    return Credit(figures=(splits[0].diagram(caption="The fits of one candidate."),))


@check("choose_model", points=0.5, after=tries_candidates)
def uses_the_same_k_folds(student: Student, rng: Generator) -> None:
    """All candidates meet the same k folds."""
    splits = list(deciding_folds(student, tied(traceable_rows(71, rng), k=4, seed=0)))
    for own in splits:
        rules.trains_on_the_larger_part(own)
        rules.is_k_fold(own, 4)
    shared_folds(splits)


@check("choose_model", points=0.7, after=tries_candidates)
def finds_the_winner_anywhere(student: Student, rng: Generator) -> None:
    """It returns the index of a candidate that is best on every fold, wherever that stands."""
    # Each candidate predicts one column: the first is mostly right, and the third mostly wrong.
    rows = traceable_rows(60, rng)
    columns = 0.5 + np.outer(rows.y - 0.5, [0.6, 0, -0.6])
    data = Rows(np.column_stack([columns, rows.X]), rows.y)
    picks = []
    for order in ([0, 1, 2], [2, 0, 1], [1, 2, 0], [0, 2, 1]):
        candidates = [Fingerprint(reach=0.1, column=column) for column in order]
        run = Case(data, model=candidates, k=2, seed=0).call(student)
        for name in (f"candidates[{place}]" for place in range(3)):
            require(run.of_model(name).fits, CANDIDATE_SKIPPED, f"never fitted `{name}`")
        picks.append((index_of(run, 3), order))
    always_worst = all(order[index] == 2 for index, order in picks)
    for index, order in picks:
        happened = f"returned {index}, where `candidates[{order.index(0)}]` was best on every fold"
        require(order[index] == 0, CHOSE_THE_WORST if always_worst else WRONG_INDEX, happened)
