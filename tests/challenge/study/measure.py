"""What recipes, students and intervals earn on one key's data, by the grader's own rules."""

import time
from dataclasses import asdict
from functools import partial

import numpy as np
from sklearn.model_selection import GroupKFold, KFold, StratifiedKFold, TimeSeriesSplit

from challenge.study.students import Careless, Follower, run_lesson, without_choosing
from foldlab.challenge.assessment import Assessment
from foldlab.challenge.files import FOLDER, HELDOUT, RECORD, TRAIN
from foldlab.challenge.intervals import interval_mistake
from foldlab.challenge.plans import Plan, build
from foldlab.challenge.record import read_record
from foldlab.challenge.table import read_both
from foldlab.challenge.validation import heldout_predictions
from foldlab.course import demo_root
from simulator.boosting import fit_entry
from support.challenge_data import new_course

# Rules of thumb that `release` does not know.
OTHER_RECIPES = [
    {"n_estimators": 1200, "learning_rate": 0.15, "num_leaves": 2},
    {"n_estimators": 500, "learning_rate": 0.05, "num_leaves": 6, "colsample_bytree": 0.5},
    {"n_estimators": 250, "learning_rate": 0.02, "num_leaves": 8, "min_child_samples": 40},
    {"n_estimators": 50, "learning_rate": 0.1, "num_leaves": 3},
    {"n_estimators": 200, "learning_rate": 0.05, "max_depth": 4, "extra_trees": True},
    {"n_estimators": 60, "learning_rate": 0.05, "num_leaves": 63, "reg_alpha": 1.0},
]
TRIVIAL = {"n_estimators": 1, "learning_rate": 0.001}


def timed(function):
    began = time.process_time()
    return function(), round(time.process_time() - began, 1)


def around(losses, errors=1.645):
    margin = errors * losses.std(ddof=1) / np.sqrt(len(losses))
    return losses.mean() - margin, losses.mean() + margin


def other_right_folds(train, seed):
    X, y = train.X, train.y
    if train.in_time_order:
        sizes = (5, None), (10, len(y) // 20), (3, len(y) // 6)
        return [TimeSeriesSplit(k, test_size=size).split(X) for k, size in sizes]
    shuffled = {"shuffle": True, "random_state": seed}
    if train.groups is not None:
        splitters = GroupKFold(5, **shuffled), GroupKFold(10), GroupKFold(4, **shuffled)
        return [splitter.split(X, groups=train.groups) for splitter in splitters]
    splitters = KFold(5, **shuffled), KFold(10, **shuffled), StratifiedKFold(5)
    return [splitter.split(X, y) for splitter in splitters]


def repeated_middles(model):
    middles = np.linspace(*model.right_range, 500)
    repeated = [round(middle, 5) for middle in middles if model.repeats(middle)]
    return repeated[0], repeated[-1]


def measure(root, key, options="", turn=0):
    """`turn` counts the family's earlier keys. To save time, only the first two have a careless
    student, and the other right ways to fold take turns."""
    course = new_course(root, key, options)
    _, making_seconds = timed(lambda: course.make_data("challenge"))
    record = read_record(root / FOLDER / RECORD.parent)
    train, heldout = read_both(root / FOLDER / TRAIN, root / FOLDER / HELDOUT)
    family, task = record.properties[0], record.task
    lesson, lesson_seconds = timed(lambda: run_lesson(course))

    def assess(model):
        fit = partial(fit_entry, model, classes=2)
        predictions = heldout_predictions(fit, train, heldout)
        return Assessment(fit, hasattr(model, "steps"), train, heldout, task, predictions)

    def share(model):
        return round(record.share(model.score), 3)

    def verdict(interval, model, typed=False):
        mistake = interval_mistake(interval, model, typed=typed)
        return mistake and mistake.name

    def best_of(plans):
        return max(share(assess(build(plan.code(task)))) for plan in plans)

    np.random.seed(1)
    (entry, follower_losses), following_seconds = timed(Follower(lesson, family).entry)
    follower, starter = assess(entry), assess(lesson.lightgbm(**lesson.candidates[lesson.best]))
    demo = read_record(demo_root() / FOLDER / RECORD.parent)

    as_asked = [
        verdict(np.round(around(losses, errors), 3), model, typed=True)
        for model, losses in [(follower, follower_losses), (starter, lesson.by_fold[lesson.best])]
        for errors in (1.645, 2.13)
    ]
    losses = lesson.cv_losses(entry, list(other_right_folds(train, seed=turn + 1)[turn % 3]))
    other_folds = [verdict(around(losses, errors), follower) for errors in (1.645, 2.13)]
    wrong_folds = []
    if not train.independent_rows:
        for splitter in KFold(5, shuffle=True, random_state=7), StratifiedKFold(5):
            losses = lesson.cv_losses(entry, list(splitter.split(train.X, train.y)))
            wrong_folds.append(verdict(around(losses), follower))
    trivial = assess(lesson.lightgbm(**TRIVIAL))

    found = {
        "key": key,
        "family": family,
        "draw": record.draw,
        "seconds": {"data": making_seconds, "follower": lesson_seconds + following_seconds},
        "reference": record.plan.params | {"loss": round(record.baselines["reference"].loss, 4)},
        "shares": {
            "default": record.share(record.baselines["default"].loss),
            "demo": best_of([Plan(demo.plan.params)]),
            "known recipes": record.share(record.baselines["untuned"].loss),
            "other recipes": best_of(map(Plan, OTHER_RECIPES)),
            "every hinted column": share(assess(without_choosing(lesson, family))),
            "starter search": share(starter),
            "follower": share(follower),
        },
        "losses": {"follower": round(follower.score, 4)},
        "scale": asdict(record.scale),
        "forecasts": {"follower": round(follower.cv.score, 4)},
        "intervals": {
            "as asked": as_asked,
            "other right folds": other_folds,
            "wrong folds": wrong_folds,
            "careless": [],
            "the demo's": [verdict(demo.interval, follower, typed=True)],
            "0.55 to 0.65": [verdict((0.55, 0.65), follower, typed=True)],
            "trivial": [verdict(around(lesson.cv_losses(lesson.constant)), trivial)],
        },
        # With these, any other key's interval or any guess can be judged afterwards.
        "interval": record.interval,
        "accepted": {
            "typed": repeated_middles(follower),
            "computed": follower.right_range,
            "widest": follower.widest,
        },
    }
    if turn < 2:
        entry, losses = Careless(lesson, family).entry()
        careless = assess(entry)
        found["shares"]["careless"] = share(careless)
        found["losses"]["careless"] = round(careless.score, 4)
        found["forecasts"]["careless"] = round(losses.mean(), 4)
        found["intervals"]["careless"].append(verdict(around(losses), careless))
    return found
