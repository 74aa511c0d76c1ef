"""The staff's entry. It follows the lesson's advice, by CV on the training set alone, so that
full marks never need a trick or a secret."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import Any

import lightgbm
import numpy as np
import pandas as pd
from sklearn.feature_selection import f_classif

from foldlab.challenge.plans import Plan, build
from foldlab.challenge.table import Folds, Table, as_table
from foldlab.challenge.task import Task
from foldlab.challenge.validation import cross_validate, plan_fitter
from simulator.boosting import FIXED

QUICK: dict[str, Any] = {"n_estimators": 40, "learning_rate": 0.2, "num_leaves": 6}
MOST_TREES = 1_000
PENALTIES = (0.1, 1.0, 10.0, 100.0)


@dataclass(frozen=True)
class Grid:
    """A search of LightGBM's parameters, one after another."""

    start: dict[str, Any]
    choices: dict[str, tuple[float, ...]]
    stumps_rate: float  # trees of two leaves need too many steps at a low rate
    patience: int

    def best(self, table: Table, folds: Folds, classes: int) -> dict[str, Any]:
        objective: dict[str, Any] = {"objective": "binary" if classes else "regression"}
        if classes > 2:
            objective = {"objective": "multiclass", "num_class": classes}

        def with_best_size(params: dict[str, Any]) -> tuple[float, dict[str, Any]]:
            """One run per fold scores every number of trees at once."""
            others = {name: value for name, value in params.items() if name != "n_estimators"}
            if others["num_leaves"] == 2:
                others["learning_rate"] = self.stumps_rate
            history: dict[str, Any] = lightgbm.cv(
                others | FIXED | objective,
                lightgbm.Dataset(table.X, table.y, categorical_feature=table.categorical or "auto"),
                num_boost_round=MOST_TREES,
                folds=folds,
                callbacks=[lightgbm.early_stopping(self.patience, verbose=False)],
            )
            curve = next(values for name, values in history.items() if name.endswith("-mean"))
            return min(curve), others | {"n_estimators": int(np.argmin(curve)) + 1}

        best = with_best_size(self.start)
        for name, values in self.choices.items():
            rivals = [with_best_size(best[1] | {name: value}) for value in values]
            best = min([best, *rivals], key=lambda rival: rival[0])
        return best[1]


GRID = Grid(
    start={"learning_rate": 0.1, "num_leaves": 4, "min_child_samples": 20},
    choices={"num_leaves": (2, 8, 16), "min_child_samples": (5, 60), "colsample_bytree": (0.5,)},
    stumps_rate=0.3,
    patience=30,
)


def find_reference(train: Table, task: Task, properties: Collection[str]) -> Plan:
    """Columns first, with a quick model, and then the parameters."""
    search = _Search(train, task)
    columns, plan = list(train.frame), Plan(QUICK)
    if "people" in properties:
        own = [name for name in columns if name.startswith("person")]
        pairs = product([name for name in columns if name not in own], own)
        plan = search.best(replace(plan, difference=pair) for pair in pairs)
    if "wide" in properties:
        plan = search.best(replace(plan, keep=k) for k in (5, 10, 20))
        strongest = np.argsort(-f_classif(train.X, train.y)[0])[:5]
        pairs_of_five = combinations([columns[i] for i in sorted(strongest)], 2)
        plan = search.best(replace(plan, difference=pair) for pair in pairs_of_five)
    if "levels" in properties:
        text = [columns[i] for i in train.categorical]
        plan = search.best(
            replace(plan, combination=pair, without=tuple(text), encode=True)
            for pair in combinations(text, 2)
        )
    if "drift" in properties:
        harmful = [c for c in columns if search.loss(Plan(QUICK, (c,))) < search.loss(plan)]
        plan = replace(plan, without=tuple(harmful[: len(columns) - 1]))
    if "own_text" in properties:
        plan = search.best([plan, replace(plan, encode=True)])
    plan = replace(plan, params=GRID.best(*search.after_steps(plan), task.classes))
    return or_linear(plan, train, task) if task.any_model else plan


def or_linear(trees: Plan, train: Table, task: Task) -> Plan:
    """The best linear model, unless the trees beat it by a standard error: their CV score is the
    best of many, and so is the more flattered."""
    search = _Search(train, task)
    linear = search.best(Plan(penalty=penalty) for penalty in PENALTIES)
    cv = cross_validate(plan_fitter(trees, search.task), train, search.task)
    return trees if cv.score + cv.row_se < search.loss(linear) else linear


class _Search:
    """It compares by log loss or RMSE, since accuracy and AUC move in noisy steps."""

    def __init__(self, train: Table, task: Task) -> None:
        self.train = train
        self.task = replace(task, metric="log_loss" if task.classes else "rmse")
        self._losses: dict[str, float] = {}

    def loss(self, plan: Plan) -> float:
        if (code := plan.code(self.task)) not in self._losses:
            fit = plan_fitter(plan, self.task)
            self._losses[code] = cross_validate(fit, self.train, self.task).score
        return self._losses[code]

    def best(self, plans: Iterable[Plan]) -> Plan:
        return min(plans, key=self.loss)

    def after_steps(self, plan: Plan) -> tuple[Table, Folds]:
        """Each fold's rows as its own fitted steps leave them, one fold below another."""
        X, y, folds = self.train.frame, self.train.y, self.train.folds()
        if not plan.steps(self.task):
            return self.train, folds
        parts: list[pd.DataFrame] = []
        stacked, start = [], 0
        np.random.seed(0)  # for TargetEncoder
        for fitted, scored in folds:
            steps = build(plan.code(self.task))[:-1]
            part = [steps.fit_transform(X.iloc[fitted], y[fitted]), steps.transform(X.iloc[scored])]
            parts += map(pd.DataFrame, part)
            rows = start + np.arange(len(fitted) + len(scored))
            stacked.append((rows[: len(fitted)], rows[len(fitted) :]))
            start += len(rows)
        labels = y[np.concatenate([np.concatenate(fold) for fold in folds])]
        return as_table(pd.concat(parts, ignore_index=True).assign(y=labels)), stacked
