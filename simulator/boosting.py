"""How the grader fits a challenge entry. It lives here so that a confined process can run it."""

from typing import Any

import numpy as np
from lightgbm import LGBMClassifier
from numpy.typing import NDArray

# The same parameters give the same model on every run. Left to itself, LightGBM picks row-wise or
# column-wise histograms by timing them.
FIXED: dict[str, Any] = {
    "n_jobs": 1,
    "random_state": 0,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}


def fit_and_predict(
    params: dict[str, Any],
    categorical: list[int],
    jobs: list[tuple[NDArray[Any], NDArray[Any], NDArray[Any]]],
) -> NDArray[np.float64]:
    """For each (X, y, new rows): fit on X and y, and give the new rows' chances of label 1."""
    predictions = []
    for X, y, new_rows in jobs:
        model = LGBMClassifier(**params, **FIXED)
        model.fit(X, y, categorical_feature=categorical or "auto")
        predictions.append(np.asarray(model.booster_.predict(new_rows, num_threads=1)))
    return np.concatenate(predictions)
