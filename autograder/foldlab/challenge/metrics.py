"""Each metric as one value for each row. Their mean is the score, and their spread its noise."""

import numpy as np
from scipy.stats import rankdata

from foldlab.challenge.task import Task
from simulator.risk import CLIP, Floats, Ints, expected_losses


def row_scores(task: Task, y: Ints, predictions: Floats) -> Floats:
    """RMSE and AUC are no means over rows, so a row gets the score plus its influence on it."""
    if task.metric == "rmse":
        squares = (predictions - y) ** 2
        rmse = np.sqrt(squares.mean())
        return np.asarray(rmse + (squares - rmse**2) / (2 * rmse or 1))
    if task.metric == "log_loss" and task.classes == 2:
        return expected_losses(y.astype(float), predictions)
    chances = predictions if task.classes > 2 else np.column_stack([1 - predictions, predictions])
    if task.metric == "log_loss":
        return np.asarray(-np.log(chances[np.arange(len(y)), y].clip(CLIP, 1)))
    if task.metric == "accuracy":
        return np.asarray(chances.argmax(axis=1) == y, dtype=float)
    labels = range(task.classes) if task.classes > 2 else [1]
    return np.asarray(np.mean([_auc(y == label, chances[:, label]) for label in labels], axis=0))


def constant_predictions(task: Task, y: Ints, rows: int) -> Floats:
    """Of a model that ignores the features."""
    if task.classes <= 2:
        return np.full(rows, y.mean())
    return np.tile(np.bincount(y, minlength=task.classes) / len(y), (rows, 1))


def _auc(positive: Ints, chances: Floats) -> Floats:
    """By DeLong's method: each row's share of the other class that it is ranked rightly against."""
    if positive.all() or not positive.any():
        return np.full(len(positive), 0.5)
    below, rightly = rankdata(chances), np.empty(len(positive))
    rightly[positive] = (below[positive] - rankdata(chances[positive])) / (~positive).sum()
    rightly[~positive] = 1 - (below[~positive] - rankdata(chances[~positive])) / positive.sum()
    auc, share = rightly[positive].mean(), positive.mean()
    return np.asarray(auc + (rightly - auc) / np.where(positive, share, 1 - share))
