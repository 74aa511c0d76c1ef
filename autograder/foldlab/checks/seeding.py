"""The seed's rule for answers that draw more than their folds: copies, or an inner split."""

from collections.abc import Callable
from math import isclose

from foldlab.checks import mistakes, rules
from foldlab.checks.definition import require
from foldlab.checks.trace import Trace


def is_seeded(trace_with: Callable[[int], Trace], other_seed: int) -> None:
    """The folds are shuffled as the seed says, and one seed gives one value."""
    values: dict[int, float] = {}

    def shuffled_and_repeatable(seed: int) -> Trace:
        traced = trace_with(seed)
        rules.is_shuffled(traced, traced.data.y)
        same = isclose(values.setdefault(seed, traced.value), traced.value)
        happened = "gave another result when it was called again with the same seed"
        require(same, mistakes.SEED_IGNORED, happened)
        return traced

    rules.follows_the_seed(shuffled_and_repeatable, other_seed)
