"""What can be measured of one model: its held-out score, and what each kind of CV says."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from foldlab.challenge import mistakes
from foldlab.challenge.losses import standard_error
from foldlab.challenge.metrics import row_scores
from foldlab.challenge.table import Folds, Table
from foldlab.challenge.task import Task
from foldlab.challenge.validation import CrossValidation, Fitter, cross_validate
from foldlab.results import Mistake
from simulator.risk import Floats

# In standard errors of the model's CV score. A textbook 90% interval is 3.3 wide.
WIDEST = 9
SAME_FOLDS = 0.15  # what other versions of the libraries can change, on the same folds
OTHER_FOLDS = 0.4  # and the least that is allowed for other folds
FOLD_NOISE, LEAST_FOLD_NOISE = 3, 2  # paired standard errors between two right ways to fold
Z, T = 1.645, 2.132  # standard errors to each end of a 90% interval from five folds


@dataclass(frozen=True, eq=False)
class Assessment:
    """A CV is run only when it is first needed."""

    fit: Fitter
    has_steps: bool
    train: Table
    heldout: Table
    task: Task
    predictions: Floats  # for the held-out rows
    folds: Folds | None = None  # the question's, unless they are `train.folds()`

    @cached_property
    def scores(self) -> Floats:
        return row_scores(self.task, self.heldout.y, self.predictions)

    @property
    def losses(self) -> Floats:
        return self.task.sign * self.scores

    @property
    def score(self) -> float:
        return float(self.scores.mean())

    @cached_property
    def heldout_se(self) -> float:
        return standard_error(self.scores, self.heldout.units)

    @property
    def scaled_se(self) -> float:
        """What the held-out rows suggest for a CV score's standard error."""
        return self.heldout_se * float(np.sqrt(len(self.heldout.y) / len(self.train.y)))

    @property
    def se(self) -> float:
        return max(self.cv.row_se, self.scaled_se)

    @property
    def surprise_se(self) -> float:
        """Of the difference between the held-out score and the CV score."""
        return float(np.hypot(self.se, self.heldout_se))

    @property
    def se_within_labels(self) -> float:
        """Stratified folds remove the spread between the labels, so only the rest sets a floor."""
        scores, y = self.scores, self.heldout.y
        if self.task.classes:
            scores = scores - (np.bincount(y, weights=scores) / np.bincount(y))[y]
        return float(scores.std() / np.sqrt(len(self.train.y)))

    @cached_property
    def cv(self) -> CrossValidation:
        return cross_validate(self.fit, self.train, self.task, self.folds)

    @cached_property
    def other_cv(self) -> CrossValidation:
        return cross_validate(self.fit, self.train, self.task, self.train.other_folds())

    def repeats(self, middle: float) -> bool:
        """Whether CV on the question's own folds gives this, up to rounding and seeds."""
        room = SAME_FOLDS * self.se + rounding(middle)
        if min(abs(middle - score) for score in (self.cv.score, self.cv.by_fold.mean())) <= room:
            return True
        low, high = self.seed_range
        return low - room <= middle <= high + room

    @cached_property
    def seed_range(self) -> tuple[float, float]:
        """Where CV on the same folds can land with other seeds in the model."""
        scores, noise = [self.cv.score], 0.0
        for seed in 1, 2:
            other = cross_validate(partial(self.fit, seed=seed), self.train, self.task)
            scores.append(other.score)
            changes = self.cv.values - other.values
            noise = max(noise, standard_error(changes, self.train.units[self.cv.rows]))
            if not changes.any():  # it has no random part
                break
        return min(scores) - FOLD_NOISE * noise, max(scores) + FOLD_NOISE * noise

    @cached_property
    def right_range(self) -> tuple[float, float]:
        """Where CV with other seeds or another number of folds can land."""
        rows, first, second = np.intersect1d(self.cv.rows, self.other_cv.rows, return_indices=True)
        changes = self.cv.values[first] - self.other_cv.values[second]
        noise = standard_error(changes, self.train.units[rows])
        low, high = sorted([self.cv.score, self.other_cv.score])
        below = above = OTHER_FOLDS * self.se + FOLD_NOISE * noise
        if not self.train.independent_rows:  # and at most halfway to what shuffled folds say
            least = max(OTHER_FOLDS * self.se, LEAST_FOLD_NOISE * noise)
            if self.shuffled < low:
                below = min(below, max((low - self.shuffled) / 2, least))
            elif self.shuffled > high:
                above = min(above, max((self.shuffled - high) / 2, least))
        return low - below, high + above

    @cached_property
    def shuffled(self) -> float:
        return cross_validate(self.fit, self.train, self.task, self.train.shuffled_folds()).score

    @cached_property
    def consecutive(self) -> list[CrossValidation]:
        return [
            cross_validate(self.fit, self.train, self.task, folds)
            for folds in self.train.consecutive_folds(stratified=bool(self.task.classes))
        ]

    @property
    def widest(self) -> float:
        """Five folds can differ by more than the rows suggest: by luck, or because of drift."""
        folded = [self.cv, self.other_cv] if self.train.in_time_order else [self.cv]
        return max(WIDEST * self.se, *(1.1 * 2 * T * cv.fold_se for cv in folded))

    @cached_property
    def careless(self) -> dict[Mistake, float]:
        """What each way of validating wrongly would have said."""
        train = self.train
        own_rows = self.fit([(train.frame, train.y, train.frame)])
        found = {mistakes.TRAINING_SCORE: row_scores(self.task, train.y, own_rows).mean()}
        if not train.independent_rows:
            trap = mistakes.FUTURE_IN_FOLDS if train.in_time_order else mistakes.GROUPS_SPLIT
            found[trap] = self.shuffled
        if self.has_steps:
            outside = partial(self.fit, steps_on=(train.frame, train.y))
            found[mistakes.STEPS_OUTSIDE] = cross_validate(outside, train, self.task).score
        return found


def rounding(score: float) -> float:
    """The most that keeping three digits changes."""
    return float(10 ** np.floor(np.log10(abs(score) or 1)) / 200)
