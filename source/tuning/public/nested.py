"""Public checks of `nested_cv_error`."""

from dataclasses import replace
from functools import lru_cache
from itertools import groupby

import numpy as np
from numpy.random import Generator

from foldlab.checks import (
    Case,
    Credit,
    Failure,
    Fingerprint,
    Fold,
    Mistake,
    Rows,
    Trial,
    cv_question,
    draw_seed,
    mistakes,
    require,
    right_values,
    rounds,
    rules,
    traceable_rows,
)

NOT_NESTED = Mistake(
    "not_nested",
    "The scored rows helped to choose",
    "When you choose the model for an outer fold, which rows may the choice look at?",
)
NO_SEARCH = Mistake(
    "no_search", "No search", "Where does your code compare the candidates, and pick one?"
)
BEST_PLAIN_SCORE = Mistake(
    "best_plain_score",
    "Ordinary CV, with nothing nested",
    "Which rows are left to score the winner, once all of them have helped to choose it?",
)
INNER_SCORE = Mistake(
    "inner_score", "Returns the inner score", "Which of your scores played no part in a choice?"
)
INNER_FOLDS = Mistake(
    "inner_folds",
    "No k-fold CV inside",
    "Does every candidate get k inner folds, made of all the outer fold's training rows?",
)
WRONG_WINNER = Mistake(
    "wrong_winner",
    "Not the inner winner",
    "In each outer fold, which candidate has the lowest mean inner log loss?",
)
FEWEST_ROWS = 14  # a smaller fold may be consecutive by chance


class Rivals(Case):
    """Two candidates, each of which predicts about what one of the first two columns holds."""

    def __init__(self, rows: Rows, k: int, rng: Generator) -> None:
        data = Rows(np.column_stack([np.full((len(rows), 2), 0.5), rows.X]), rows.y)
        rivals = [Fingerprint(column, reach=0.2, column=column) for column in (0, 1)]
        super().__init__(data, model=rivals, k=k, seed=draw_seed(rng))


def contests(n: int, k: int, rng: Generator) -> list[Case]:
    rows, learners = traceable_rows(n, rng), map(Fingerprint, range(3 if k == 4 else 2))
    return [Case(rows, model=list(learners), k=k, seed=draw_seed(rng)), Rivals(rows, k, rng)]


@lru_cache(maxsize=8)  # several rules ask, for each outer fold of one trial
def inner_folds(trial: Trial, outer: Fold) -> list[Fold]:
    """The fits that trained on some of the rows outside an outer fold, and scored the others."""
    outside = np.ones(trial.n, dtype=bool)
    outside[outer.scored] = False
    inside = (fold for fold in trial.predictions if outside[fold.trained].all())
    held_out = (fold.only(outside[fold.scored]).held_out().asked_once() for fold in inside)
    return [fold for fold in held_out if len(fold.scored)]


@lru_cache(maxsize=8)
def inner_errors(trial: Trial, outer: Fold) -> dict[str, list[float]]:
    """Each candidate's k-fold CV error among the other rows, by every right way to average."""
    k, rows, folds = trial.case["k"], trial.n - len(outer.scored), inner_folds(trial, outer)
    folds = [fold for fold in folds if len(fold.trained) + len(fold.scored) == rows]
    errors, floors = {}, {}
    for name in (candidate.name for candidate in trial.case.models):
        own = [fold for fold in folds if fold.fit.recorder.name == name]
        whole = [r for r in rounds(own) if (len(r), sum(len(f.scored) for f in r)) == (k, rows)]
        errors[name] = [e for r in whole for e in right_values([f.outcome for f in r], trial.loss)]
        if 0 < len(own) < k:
            floors[name] = sum(fold.losses.mean() for fold in own) / k
    # A search may abandon a candidate that could no longer win, even with no further loss.
    best = min((min(found) for found in errors.values() if found), default=np.inf)
    return errors | {name: [floor] for name, floor in floors.items() if floor >= best}


def chooses_inside(trial: Trial) -> Credit:
    """Each outer fold is scored by a model that was chosen and fitted without its rows."""
    rules.holds_out(trial)
    figure, outer_training = trial.diagram(), trial.n - trial.n // trial.case["k"]
    is_inner = all(len(f.trained) + len(f.scored) <= outer_training for f in trial.folds)
    happened = "made its result from the inner folds, whose scores chose the winners"
    require(not is_inner or (trial.times_scored == 1).all(), INNER_SCORE, happened, figure)
    if len(trial.case.models) > 1:
        if not any(inner_folds(trial, fold) for fold in trial.folds):
            _is_more_than_plain_cv(trial)
        happened = "scored an outer fold with no search among the other rows alone"
        require(all(inner_folds(trial, f) for f in trial.folds), NOT_NESTED, happened, figure)
    if isinstance(trial.case, Rivals):
        _ignores_the_scored_rows(trial)
    return Credit(figures=(trial.diagram(caption="The outer folds."),))


def _is_more_than_plain_cv(trial: Trial) -> None:
    """For an answer with no inner folds: it may only have cross-validated each candidate once."""
    names = [fold.fit.recorder.name for fold in trial.predictions]
    tried = [name for name, _ in groupby(names)]
    require(len(tried) > 1, NO_SEARCH, f"tried only `{tried[0]}`")
    if len(tried) == len(set(tried)) and len(set(map(names.count, tried))) == 1:
        counted = {fold.fit.recorder.name for fold in trial.folds}
        require(len(counted) == 1, NO_SEARCH, "made its result from several candidates' CV errors")
        raise Failure(BEST_PLAIN_SCORE, "ran ordinary CV of each candidate, and used one's score")


def _ignores_the_scored_rows(trial: Trial) -> None:
    """Make a fold's winner do badly on that fold and its rival well. It must still win."""
    first, X = trial.folds[0], trial.data.X.copy()
    sign = 1 if first.fit.recorder is trial.case.models[0] else -1
    X[first.scored, :2] += sign * np.outer(trial.data.y[first.scored] - 0.5, [-0.55, 0.55])
    for fold in trial.again(data=Rows(X, trial.data.y)).folds:
        if set(fold.scored) == set(first.scored):
            happened = "chose another winner for an outer fold when only its own rows changed"
            require(fold.fit.recorder is first.fit.recorder, NOT_NESTED, happened)


def has_k_folds_twice(trial: Trial) -> None:
    """There are k outer folds, and every candidate gets k inner folds in each."""
    k = trial.case["k"]
    rules.k_fold(trial)
    for outer in trial.folds if len(trial.case.models) > 1 else ():
        for name, errors in inner_errors(trial, outer).items():
            require(errors, INNER_FOLDS, f"did not run {k}-fold CV of `{name}` in each outer fold")


def shuffles_inside(trial: Trial) -> None:
    """The inner folds are shuffled too."""
    for outer in trial.folds:
        for fold in inner_folds(trial, outer):
            # Taken class by class, so that stratified folds in file order show too.
            rows = np.union1d(fold.trained, fold.scored)
            is_scored, y = np.isin(rows, fold.scored), trial.data.y[rows]
            is_block = all((np.diff(np.flatnonzero(is_scored[y == c])) == 1).all() for c in (0, 1))
            happened = "cut its inner folds from the rows in file order"
            require(not is_block or len(fold.scored) < FEWEST_ROWS, mistakes.NO_SHUFFLE, happened)


def scores_the_winners(trial: Trial) -> None:
    """Each outer fold scores its own inner winner."""
    for outer in trial.folds:
        rules.keeps_labels(replace(trial, folds=inner_folds(trial, outer)))
        errors = inner_errors(trial, outer)
        if all(errors.values()):  # otherwise there is no winner, which the folds' check charges
            shown, name = [round(each[0], 3) for each in errors.values()], outer.fit.recorder.name
            happened = f"scored `{name}` on a fold where the inner CV errors were {shown}"
            # Under some right way to average, and allowing for float32.
            has_won = min(errors[name]) <= min(map(max, errors.values())) + 1e-6
            require(has_won, WRONG_WINNER, happened)


question = cv_question(
    "nested_cv_error",
    points=7.5,
    case=contests,
    teaches=chooses_inside,
    also=[has_k_folds_twice, shuffles_inside],
    value=[scores_the_winners, rules.returns_the_loss],
    unrepaired=[NO_SEARCH, BEST_PLAIN_SCORE],
    rows=120,
)
