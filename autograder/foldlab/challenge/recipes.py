"""Models that take no look at the data. None of them may earn much."""

from collections.abc import Collection
from typing import Any

from foldlab.challenge.plans import Plan


def _trees(trees: int, rate: float, leaves: int, **more: Any) -> dict[str, Any]:
    return {"n_estimators": trees, "learning_rate": rate, "num_leaves": leaves, **more}


BAGGING = {"subsample": 0.8, "subsample_freq": 1, "colsample_bytree": 0.8}
RULES_OF_THUMB = {
    "the first demo's reference": _trees(206, 0.05, 4, min_child_samples=50),
    "the demo's reference": _trees(91, 0.3, 2, min_child_samples=60),
    "many stumps": _trees(800, 0.3, 2),
    "depth 3": _trees(100, 0.1, 8, max_depth=3),
    "few trees": _trees(30, 0.1, 8),
    "slow, with bagging": _trees(150, 0.03, 15, **BAGGING),
    "large leaves and a penalty": _trees(100, 0.05, 15, min_child_samples=100, reg_lambda=10.0),
}


def untuned_plans(properties: Collection[str]) -> list[Plan]:
    plans = [Plan(params) for params in RULES_OF_THUMB.values()]
    if "wide" in properties:
        plans.append(Plan(_trees(100, 0.05, 15), keep=10))
    if "levels" in properties:
        plans.append(Plan(RULES_OF_THUMB["few trees"], encode=True))
    return plans
