"""The one world of format 1, the search for its reference, and its record."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd

from foldlab.challenge.assessment import Z
from foldlab.challenge.draws import Draw, Frames
from foldlab.challenge.files import FOLDER, seed_for
from foldlab.challenge.format1.intervals import folds_of
from foldlab.challenge.losses import standard_error
from foldlab.challenge.plans import Plan
from foldlab.challenge.record import Record
from foldlab.challenge.reference import Grid
from foldlab.challenge.settings import ChallengeSettings
from foldlab.challenge.table import LABEL
from foldlab.errors import UsageError
from simulator.secret_world import N_FEATURES, SecretWorld

MOST_DRAWS = 8
REQUIRED_GAIN = 10  # paired standard errors by which the reference must beat the default
GRID = Grid(
    start={
        "learning_rate": 0.05,
        "num_leaves": 4,
        "min_child_samples": 20,
        "colsample_bytree": 1.0,
        "reg_lambda": 0.0,
    },
    choices={
        "num_leaves": (2, 8, 16, 32),
        "min_child_samples": (5, 50, 100),
        "colsample_bytree": (0.3, 0.6),
        "reg_lambda": (10.0,),
    },
    stumps_rate=0.05,
    patience=40,
)


def settings_text(settings: ChallengeSettings) -> str:
    """What the record has a digest of."""
    for name in "family", "models", "metric", "marks_from":
        if getattr(settings, name):
            raise UsageError(
                f"course.toml: `{name}` needs today's challenge lab. Copy source/challenge/ from a"
                f" new `foldlab init`, and move {FOLDER}/ away"
            )
    sizes = dict(zip(("train_rows", "heldout_rows"), settings.sizes, strict=True))
    return json.dumps(sizes, separators=(",", ":"))


def simulated_draws(key: str, settings: ChallengeSettings) -> Iterator[Frames]:
    names = [f"x{i}" for i in range(N_FEATURES)]
    for draw in range(MOST_DRAWS):
        world = SecretWorld(seed_for(key, f"world {draw}"))
        frames = []
        for part, rows in zip(("train", "heldout"), settings.sizes, strict=True):
            X, y = world.simulate(rows, seed_for(key, f"{part} {draw}"))
            frames.append(pd.DataFrame(X, columns=names).assign(**{LABEL: y}))
        yield frames[0], frames[1]


def choose(
    draws: Iterable[Draw], key: str, settings: ChallengeSettings
) -> tuple[Draw, dict[str, Any]]:
    """The first draw in which tuning gains enough, or of own data the first; and its record."""
    for draw in draws:
        folds = folds_of(draw.train)
        params = GRID.best(draw.train, folds, classes=2)
        reference, default = draw.assess(Plan(params), folds), draw.assess(Plan())
        gap = default.score - reference.score
        gap_se = standard_error(default.scores - reference.scores, draw.heldout.units)
        if settings.csv is not None or (gap > 0 and gap >= REQUIRED_GAIN * gap_se):
            cv = reference.cv
            return draw, {
                "format": 1,
                "reference_params": params,
                "reference_interval": [max(0, round(cv.score + z * cv.se, 5)) for z in (-Z, Z)],
                "reference_cv_se": cv.se,
                "reference": draw.baseline(reference.scores),
                "default": draw.baseline(default.scores),
                "constant": draw.baseline(draw.constant_losses()),
                "gap_se": gap_se,
            }
    raise UsageError(
        f"course.toml: in {MOST_DRAWS} worlds, tuning never gained {REQUIRED_GAIN} standard errors;"
        " use more `heldout_rows`, or `train_rows` nearer to 2000"
    )


def warning(record: Record) -> str:
    if record.gain >= REQUIRED_GAIN:
        return ""
    return (
        f"Warning: tuning gains too little on this data, where {REQUIRED_GAIN} standard errors are"
        " wanted. Marks for the model will be partly luck, and an untuned one may earn them all."
        " Fewer `train_rows` or more held-out rows usually help."
    )
