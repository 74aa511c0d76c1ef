"""The hidden checks: the step itself on other layouts, the seed, the true risk, and the keys."""

from dataclasses import replace

from numpy.random import Generator

from foldlab.checks import (
    MISCLASSIFICATION,
    Credit,
    Student,
    against_truth,
    check,
    choice,
    draw_seed,
    mistakes,
    require,
    rules,
    traceable_rows,
)
from foldlab.checks.splits import Splits
from foldlab.results import Series
from simulator.learners import LinearOdds

from ..public import CASES, obeys_both_rules
from ..public.case import Case
from ..public.files import Copies, Sorted
from .layouts import LAYOUTS, examine, require_exact_comparison
from .worlds import WORLDS, dataset, target

DATASETS = 5


@check(*CASES, points=1.5, after=obeys_both_rules)
def is_repaired_on_any_data(student: Student, rng: Generator) -> None:
    """On data laid out differently, each model gets just what the question asks for."""
    for draw in LAYOUTS[student.question]:
        examine(student, draw(rng), rng)
    if student.question == "duplicates_cv_error":
        require_exact_comparison(student, rng)


@check(*CASES, points=0.5, after=is_repaired_on_any_data)
def folds_follow_the_seed(student: Student, rng: Generator) -> None:
    """The folds are shuffled as the seed says."""
    case = CASES[student.question](rng)
    if isinstance(case, Sorted):  # a file can be in order without its labels showing it
        case = Case(traceable_rows(151, rng), case.k)
    if not isinstance(case, Copies):
        case = replace(case, k=2)  # the cheapest

    def splits_for(seed: int) -> Splits:
        splits = case.splits(case.cross_validate(student, seed))
        if not isinstance(case, Copies):
            rules.is_shuffled(splits, case.data.y)
        return splits

    if isinstance(case, Copies):
        traced = case.cross_validate(student, 0)
        if case.kept_copies(traced):  # grouped folds must repeat, but may ignore the seed
            repeats = case.splits(traced).grouping == splits_for(0).grouping
            require(repeats, mistakes.SEED_IGNORED, "made other folds when it was called again")
            return
    rules.follows_the_seed(splits_for, draw_seed(rng))


# This waits for no other check, so that a leak gets its picture too. A small leak, a dropped
# step or a lucky formula can also land, so the points for landing are the next check's.
@check(*CASES)
def lands_on_the_true_risk(student: Student, rng: Generator) -> Credit:
    """Over fresh datasets, the estimates land on the true risk."""
    world = WORLDS[student.question]
    cases, broken = zip(*(dataset(world, draw_seed(rng)) for _ in range(DATASETS)), strict=True)
    yours = [case.call(student, draw_seed(rng), world.learner()).number() for case in cases]
    beside = [Series("broken", broken)]
    return against_truth(yours, target(world), beside=beside, axis=cases[0].loss.name)


@check(*CASES, points=1, after=(is_repaired_on_any_data, lands_on_the_true_risk))
def lands_for_the_right_reason(student: Student, rng: Generator) -> None:
    """They land there because each is the loss on honest folds."""
    case = LAYOUTS[student.question][0](rng)
    rules.returns_the_loss(case.cross_validate(student, draw_seed(rng)))
    if case.loss is MISCLASSIFICATION:
        # So far every rate was near one half, where different formulas often tie.
        easy = CASES[student.question](rng)
        rules.returns_the_loss(easy.read(easy.call(student, draw_seed(rng), LinearOdds())))


CHOICES = [
    choice("choice_selection", answer="c", hint="Whose labels did the F statistics use?"),
    choice(
        "choice_screening",
        answer="a",
        hint="On which side of the true RMSE is the estimate, and which rows chose the columns?",
    ),
    choice(
        "choice_scaling",
        answer="d",
        hint="Would the training rows change if a validation row did? Does the plot show a gap?",
    ),
    choice("choice_encoding", answer="b", hint="Which labels go into a validation row's mean?"),
    choice(
        "choice_duplicates",
        answer="d",
        hint="Is a validation row new to the model, and on which side of the truth is the loss?",
    ),
    choice(
        "choice_sorted",
        answer="b",
        hint="Is any row on both sides? How do a fold's labels compare with its training rows'?",
    ),
]
