"""Honest and dishonest intervals on the challenge data of 30 keys, judged by the grader's rule.

`python tests/support/interval_study.py` runs the full study and prints the table in
docs/challenge.md. The test suite runs it with one model and one fold seed, and its costlier
parts on every fifth key.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import stats
from sklearn.model_selection import KFold, StratifiedKFold

from foldlab.challenge.losses import row_losses
from foldlab.challenge.making import simulated_draws
from foldlab.challenge.scoring import cross_validate, cv_standard_error, interval_verdict
from foldlab.challenge.settings import ChallengeSettings
from foldlab.challenge.table import as_table
from simulator.boosting import fit_and_predict

KEYS = 30
TUNED = {"num_leaves": 4, "n_estimators": 25, "learning_rate": 0.35}
OVERFITTED = {"n_estimators": 20, "learning_rate": 0.4}
SEARCH = [TUNED | {"min_child_samples": rows} for rows in (5, 10, 20, 35, 50, 70, 100, 140)]
Z = stats.norm.ppf(0.95)


@dataclass(frozen=True)
class Outcome:
    mistake: str | None
    covers: bool
    width: float  # this and the next are in standard errors, as the bands are
    distance: float  # from the middle to the grader's CV


def study(full):
    """The outcomes for each kind of interval."""
    outcomes = defaultdict(list)
    for key in range(KEYS):
        for kind, outcome in _one_key(key, full):
            outcomes[kind].append(outcome)
    return outcomes


def _one_key(key, full):
    train, heldout = map(as_table, next(simulated_draws(f"study {key}", ChallengeSettings())))
    rng = np.random.default_rng(key)

    def losses_on(params, fitted, table, rows=slice(None)):
        job = train.X[fitted], train.y[fitted], table.X[rows]
        return row_losses(table.y[rows], fit_and_predict(params, [], [job]))

    def folds(params, splitter):
        return [losses_on(params, a, train, b) for a, b in splitter.split(train.X, train.y)]

    @cache
    def graded(*items):
        params = dict(items)
        return losses_on(params, slice(None), heldout), cross_validate(
            params, train, fit_and_predict
        )

    stand_in = graded(*TUNED.items())[1]  # for the reference
    least_se = max(stand_in.fold_se, stand_in.row_se)

    def judge(params, low, high):
        losses, cv = graded(*params.items())
        mistake, _ = interval_verdict((low, high), losses, train, heldout, least_se, lambda: cv)
        se = max(cv_standard_error(losses, train, heldout), least_se)
        distance = abs((low + high) / 2 - cv.loss) / se
        return Outcome(
            mistake and mistake.name, low <= losses.mean() <= high, (high - low) / se, distance
        )

    def splitter(k, kind=KFold):
        return kind(k, shuffle=True, random_state=int(rng.integers(2**31)))

    thorough = full or key % 5 == 0
    plans = [(TUNED, splitter(k)) for k in ((5, 10) if thorough else (5,))]
    if full:
        plans += [(TUNED, splitter(5)) for _ in range(4)] + [(TUNED, splitter(5, StratifiedKFold))]
        plans += [(OVERFITTED, splitter(5)), (OVERFITTED, splitter(10))]
    for params, how in plans:
        kind = f"honest: {'tuned' if params is TUNED else 'overfitted'}, {how.n_splits} folds"
        for interval in _honest(folds(params, how), rng):
            yield kind, judge(params, *interval)
    if full:
        how = splitter(5)
        tried = [(params, folds(params, how)) for params in SEARCH]
        winner, its_folds = min(tried, key=lambda each: np.concatenate(each[1]).mean())
        for interval in _honest(its_folds, rng):
            yield "honest: the best of a search", judge(winner, *interval)

    for margin in 0.1, 0.5:
        yield "absurdly wide", judge(TUNED, stand_in.loss - margin, stand_in.loss + margin)
    if not thorough:
        return
    own = losses_on(OVERFITTED, slice(None), train)
    for margin in Z * stats.sem(own), 0.05:
        yield "training error", judge(OVERFITTED, own.mean() - margin, own.mean() + margin)


def _honest(folds, rng):
    """By z and by t from the folds' spread, by the rows' standard error, and by bootstrap."""
    means, rows = [fold.mean() for fold in folds], np.concatenate(folds)
    t = stats.t.ppf(0.95, len(means) - 1)
    for margin in Z * stats.sem(means), t * stats.sem(means), Z * stats.sem(rows):
        yield rows.mean() - margin, rows.mean() + margin
    yield np.quantile(rng.choice(rows, (200, len(rows))).mean(axis=1), [0.05, 0.95])


if __name__ == "__main__":
    print("| Interval | Tried | Full marks | Cover | Width, in SE | Off our CV, in SE |")
    for kind, found in sorted(study(full=True).items()):
        widths, distances = [o.width for o in found], [o.distance for o in found]
        print(
            f"| {kind} | {len(found)} | {sum(o.mistake is None for o in found)}"
            f" | {np.mean([o.covers for o in found]):.0%} | {min(widths):.1f} to {max(widths):.1f}"
            f" | {min(distances):.1f} to {max(distances):.1f} |"
        )
