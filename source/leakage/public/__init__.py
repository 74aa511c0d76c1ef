"""The public checks: the fault is gone, and the number is the loss on the answer's own folds."""

from collections.abc import Callable, Mapping

from numpy.random import Generator

from foldlab.checks import Student, check, draw_seed, rules

from .case import Case, StepCase
from .columns import Screening, Selection
from .encoding import Encoding
from .files import Copies, Sorted
from .probe import require_refitted, require_sealed
from .scaling import Scaling

CASES: Mapping[str, Callable[[Generator], Case]] = {
    "selection_cv_error": Selection.draw,
    "screening_cv_rmse": Screening.draw,
    "scaling_cv_error": Scaling.draw,
    "encoding_cv_error": Encoding.draw,
    "duplicates_cv_error": Copies.draw,
    "sorted_cv_error": Sorted.draw,
}


@check(*CASES, points=1)
def obeys_both_rules(student: Student, rng: Generator) -> None:
    """It cross-validates as asked, and obeys both rules."""
    case, seed = CASES[student.question](rng), draw_seed(rng)
    traced = case.cross_validate(student, seed)
    if isinstance(case, StepCase):
        require_refitted(traced)
        # The last fold is the one that anything kept from earlier folds can reach.
        require_sealed(student, case, seed, traced, traced.folds[-1], rng)


@check(*CASES, points=1, after=obeys_both_rules)
def returns_its_loss(student: Student, rng: Generator) -> None:
    """The result is the loss on the validation rows."""
    case = CASES[student.question](rng)
    rules.returns_the_loss(case.cross_validate(student, draw_seed(rng)))
