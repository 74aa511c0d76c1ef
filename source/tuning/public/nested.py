"""Public checks of `nested_cv_error`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from foldlab.checks import (
    LOG_LOSS,
    Credit,
    Failure,
    Fingerprint,
    Mistake,
    Recorder,
    Rows,
    Student,
    Trace,
    check,
    mistakes,
    require,
    rules,
    traceable_rows,
)
from foldlab.checks.formulas import Fault, agrees, right_values, wrong_values
from foldlab.checks.narrowing import scoring_only
from foldlab.checks.partitions import partitions
from foldlab.checks.splits import Splits
from foldlab.checks.trace import Fold, all_folds

NOT_NESTED = Mistake(
    "not_nested",
    "The scored rows helped to choose",
    "When you choose the model for an outer fold, which rows may the choice look at?",
)
NO_OUTER_SCORE = Mistake(
    "no_outer_score",
    "Winner not refitted and scored",
    "Once a candidate has won, which rows is it fitted to, and which rows score it?",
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
INNER_SCORE = Mistake(
    "inner_score", "Returns the inner score", "Which of your scores played no part in a choice?"
)


@dataclass(frozen=True)
class Search:
    """One call: every fit that scored rows, and the value."""

    data: Rows
    k: int
    names: list[str]
    folds: Sequence[Fold]
    value: float

    def outer(self) -> Trace:
        """The outer folds, told from the other fits by the value that they give."""
        n = len(self.data)
        whole = [fold for fold in self.folds if len(np.union1d(fold.trained, fold.scored)) == n]
        runs = partitions(whole, range(n), self.k)
        if not runs:
            if whole:  # one of the usual rules may say what is wrong with them
                distinct = {frozenset(fold.scored.tolist()): fold for fold in whole}
                self._explain(Splits(n, list(distinct.values())))
            happened = f"did not score {self.k} outer folds, each after fitting to all other rows"
            raise Failure(NO_OUTER_SCORE, happened)
        for exactly in (True, False):
            # Close candidates may give one rounded value, so the winners get the benefit of it.
            if fitting := [run for run in runs if self._gives_the_value(run, exactly)]:
                return Trace(n, max(fitting, key=self._wins), self.data, LOG_LOSS, self.value, None)
        run = max(runs, key=self._wins)
        return Trace(n, run, self.data, LOG_LOSS, self.value, self._fault(run))

    def inner(self, outer: Fold) -> dict[str, list[float]]:
        """Each candidate's CV error within an outer fold's training rows, by every right route."""
        within = [scoring_only(f, outer.trained) for f in self.folds if _is_inside(f, outer)]
        usable = [f for f in within if len(f.trained) + len(f.scored) == len(outer.trained)]
        errors, floors = {}, {}
        for name in self.names:
            own = [fold for fold in usable if fold.fit.recorder.name == name]
            runs = partitions(own, outer.trained.tolist(), self.k)
            errors[name] = [error for run in runs for error in _errors(run)]
            if 0 < len(own) < self.k:
                floors[name] = sum(fold.losses.mean() for fold in own) / self.k
        # A search may abandon a candidate that could no longer win, even with no further loss.
        best = min((min(found) for found in errors.values() if found), default=np.inf)
        return errors | {name: [floor] for name, floor in floors.items() if floor >= best}

    def searches_inside(self, outer: Trace) -> None:
        for fold in outer.folds:
            if not any(_is_inside(other, fold) for other in self.folds):
                happened = "scored an outer fold with no search among its training rows alone"
                raise Failure(NOT_NESTED, happened, outer.diagram(caption="The outer folds."))
            for name, errors in self.inner(fold).items():
                happened = f"did not run {self.k}-fold CV of `{name}` inside each outer fold"
                require(errors, INNER_FOLDS, happened)
        for fold in self.folds:
            same = np.allclose(fold.fit.y, self.data.y[fold.trained])
            require(same, mistakes.LABELS_MISMATCHED, "trained on rows with other rows' labels")

    def scores_the_winners(self, outer: Trace) -> None:
        for fold in outer.folds:
            if not self._has_won(fold):
                errors = [round(errors[0], 3) for errors in self.inner(fold).values()]
                name = fold.fit.recorder.name
                happened = f"scored `{name}` on a fold where the inner CV errors were {errors}"
                raise Failure(WRONG_WINNER, happened)
        rules.returns_the_loss(outer)

    def _gives_the_value(self, run: Sequence[Fold], exactly: bool) -> bool:
        return any(agrees(self.value, right, exactly=exactly) for right in _errors(run))

    def _wins(self, run: Sequence[Fold]) -> int:
        return sum(map(self._has_won, run))

    def _has_won(self, fold: Fold) -> bool:
        """Under some right way of averaging, and allowing for float32."""
        errors = self.inner(fold)
        if not all(errors.values()):
            return False
        return min(errors[fold.fit.recorder.name]) <= min(map(max, errors.values())) + 1e-6

    def _fault(self, run: Sequence[Fold]) -> Fault:
        best = [min((e[0] for e in self.inner(f).values() if e), default=np.nan) for f in run]
        if any(agrees(self.value, value) for value in (float(np.mean(best)), min(best))):
            return Fault(INNER_SCORE, "made of the winners' inner errors")
        slips = wrong_values([(self.data.y[fold.scored], fold.output) for fold in run], LOG_LOSS)
        unexplained = Fault(mistakes.WRONG_VALUE, "not the log loss of its outer folds")
        return next((fault for value, fault in slips if agrees(self.value, value)), unexplained)

    def _explain(self, splits: Splits) -> None:
        rules.holds_out(splits)
        if splits.times_scored.max() == 1:
            rules.is_k_fold(splits, self.k)


def _errors(run: Sequence[Fold]) -> list[float]:
    return right_values([fold.losses for fold in run], LOG_LOSS.power)


def _is_inside(fold: Fold, outer: Fold) -> bool:
    trained = set(fold.trained.tolist())
    return trained < set(outer.trained.tolist()) and trained.isdisjoint(fold.scored.tolist())


def run_search(student: Student, data: Rows, count: int, k: int, seed: int) -> Search:
    return search_among(student, data, [Fingerprint(salt) for salt in range(count)], k, seed)


def search_among(
    student: Student, data: Rows, learners: Sequence[object], k: int, seed: int
) -> Search:
    names = [f"candidates[{place}]" for place in range(len(learners))]
    candidates = [Recorder(learner, name) for learner, name in zip(learners, names, strict=True)]
    run = student.call(candidates=candidates, X=data.X, y=data.y, k=k, seed=seed)
    value = run.number()
    folds = all_folds(run, data)
    # A model fitted to all rows may be an aside. It is the fault if no other could be scored.
    final = [fit for fit in run.fits if len(fit.X) == len(data) and fit.predictions]
    honest = any(len(fold.trained) + len(fold.scored) == len(data) for fold in folds)
    happened = "scored a model that it had fitted to all the rows"
    require(honest or not final, mistakes.FITTED_ON_ALL_ROWS, happened)
    return Search(data, k, names, folds, value)


@check("nested_cv_error")
def scores_the_candidates(student: Student, rng: Generator) -> None:
    """It fits the given candidates, and returns one number."""
    run_search(student, traceable_rows(80, rng), 2, k=2, seed=0)


@check("nested_cv_error", points=2, after=scores_the_candidates)
def searches_inside_each_fold(student: Student, rng: Generator) -> Credit:
    """Every candidate is cross-validated among each outer fold's training rows."""
    search = run_search(student, traceable_rows(79, rng), 2, k=3, seed=0)
    outer = search.outer()
    rules.is_k_fold(outer, 3)
    search.searches_inside(outer)
    return Credit(figures=(outer.diagram(caption="The outer folds."),))


@check("nested_cv_error", points=2, after=searches_inside_each_fold)
def scores_each_winner(student: Student, rng: Generator) -> None:
    """The result is the mean outer loss of each fold's own winner."""
    search = run_search(student, traceable_rows(90, rng), 3, k=3, seed=1)
    outer = search.outer()
    search.searches_inside(outer)
    search.scores_the_winners(outer)
