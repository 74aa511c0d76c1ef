"""Scored rows shaped the training data, or a step was fitted anew on them."""

import operator
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from foldlab.leaks.evidence import Effect, Score, Split, Step
from foldlab.leaks.runs import NoAnswer, Runs
from foldlab.leaks.scores import Leak, Report, rows_of, share, strips

MOST_SPLITS = 30  # that one rerun watches
FEWEST_TO_HALVE = 8

_SHAPED = Leak(
    "step",
    "Scored rows shaped the training data",
    repair="Split first. Fit the step on the training rows alone, and apply it unchanged to the "
    "scored rows. A `Pipeline` of the step and the model does that, in each fold too.",
    matter="The step does not use the labels. A scaler or an imputer like this rarely moves a "
    "score by much, unless the rows are few or hold outliers.",
)
_REFITTED = Leak(
    "step",
    "A step was fitted anew on the scored rows",
    repair="Keep what the step learned from the training rows, and apply that to the scored rows: "
    "`transform`, not `fit_transform`, or the training rows' own means.",
    matter="The scored rows are prepared otherwise than the training rows, and otherwise than a "
    "single new row could be. The score can be off in either direction.",
)
_USES_LABELS = (
    "The step uses the labels, so the scored rows' answers reach the model. With many columns or "
    "rare categories, that can decide the whole score."
)
_FILTER_INSIDE = "Split first, and work out the filter's limits from the training rows alone."
_RESAMPLE_INSIDE = "Resample the training rows only, and score on the other rows as they are."
# Operations whose name would tell the analysis's author nothing.
_UNNAMED = {"", "getattr", "setattr", "take", "each", "as_it_is", "array", "DataFrame"}
_UNNAMED |= vars(operator).keys() - {"concat"}

Group = list[tuple[Score, Split]]  # they score the same rows, and so share their reruns


def find_steps(report: Report, runs: Runs) -> None:
    for group in _groups(report):
        try:
            _probe(report, runs, group)
        except NoAnswer as reason:
            report.doubts.append(f"The score at {group[0][0].place} could not be tested: {reason}.")


def _groups(report: Report) -> Iterator[Group]:
    """Of a loop over folds, only the first and the last are tried."""
    loops: dict[int, dict[int, tuple[Score, Split]]] = defaultdict(dict)
    for score, split in report.held_out:
        if score.is_read:
            loops[score.loop][score.time] = score, split  # its last fold
    by_rows: dict[bytes, dict[tuple[int, int], tuple[Score, Split]]] = defaultdict(dict)
    ends = set()
    for loop in loops.values():
        keys = [np.unique(split.scored).tobytes() for _, split in loop.values()]
        ends |= {keys[0], keys[-1]}
        for key, (score, split) in zip(keys, loop.values(), strict=True):
            by_rows[key].setdefault((split.fit, split.predicted), (score, split))
    for found in (each.values() for key, each in by_rows.items() if key in ends):
        # Only rows that no watched model trains on can be disturbed.
        apart = [(score, split) for score, split in found if not share(split.scored, split.trained)]
        rest = [(score, split) for score, split in found if share(split.scored, split.trained)]
        yield from map(_thinned, filter(None, (apart, rest)))


def _thinned(group: Group) -> Group:
    """The first of each loop, and others at even intervals."""
    firsts = {score.loop: (score, split) for score, split in reversed(group)}
    chosen = [*firsts.values(), *group[:: -(len(group) // MOST_SPLITS + 1)]]
    return sorted({each[1].number: each for each in chosen}.values(), key=lambda each: each[0].time)


def _probe(report: Report, runs: Runs, group: Group) -> None:
    splits = [split for _, split in group]
    effects = _effects(runs, splits, "trained")
    shaped = {number: effect for number, effect in effects.items() if effect.changed}
    by_labels = _effects(runs, splits, "trained", ("labels",)) if shaped else {}
    is_apart = any(split.predicted != split.fit for split in splits)  # not in `cross_val_score`
    tries_refits = is_apart and len(shaped) < len(splits)
    tries_refits &= len(splits[0].scored) >= FEWEST_TO_HALVE
    refits = _effects(runs, splits, "scored") if tries_refits else {}
    for score, split in group:
        unmoved = Effect(number := split.number)
        refit, labelled = refits.get(number, unmoved), by_labels.get(number, unmoved)
        if labelled.step:  # it may come after a slighter step, which `shaped` names
            _add_shaped(report, score, split, labelled, uses_labels=True)
        if number in shaped:
            uses_labels = bool(labelled.changed and not labelled.step)
            _add_shaped(report, score, split, shaped[number], uses_labels)
        elif refit.changed or split.predicts_by_batch or split.resampling:
            _add_refitted(report, score, split, refit)
        elif split.learning:  # a selector, say, whose choice the disturbance did not flip
            _add_shaped(report, score, split, unmoved, uses_labels=False)
        elif number not in effects or (tries_refits and number not in refits):
            report.doubts.append(
                f"The score at {score.place} could not be tested: with other values in the scored "
                "rows, the code fails, takes too long or does not repeat."
            )


def _effects(
    runs: Runs, splits: list[Split], side: str, ways: tuple[str, ...] = ("far", "near")
) -> dict[int, Effect]:
    """Extreme values move means and rankings, and ordinary ones move medians and modes."""
    effects: dict[int, Effect] = {}
    changed: dict[int, Effect] = {}
    for how in ways:
        if len(changed) < len(splits):
            effects |= {each.split: each for each in runs.probe(splits, how, side)} | changed
            changed = {number: each for number, each in effects.items() if each.changed}
    return effects


def _name(step: Step) -> str:
    return "The code up to this line" if step.name in _UNNAMED else f"`{step.name}`"


def _add_shaped(
    report: Report, score: Score, split: Split, effect: Effect, uses_labels: bool
) -> None:
    step = effect.step or split.learning or Step(split.place, "", split.scored)
    used = step.rows if len(step.rows) else rows_of([split])
    seen = int(np.isin(split.scored, used).sum()) or len(split.scored)
    leak, evidence = _SHAPED, f"{_name(step)} used {seen:,} scored rows"
    if effect.is_filter:
        leak = replace(leak, repair=_FILTER_INSIDE)
        evidence += f": with other values in them, {effect.changed:,} other rows pass or fail anew."
    elif effect.changed:
        which = f"{effect.changed:,} of" if effect.changed < effect.watched else "all"
        watched = "that were watched " * (effect.watched < len(split.trained))
        evidence += (
            f": with other values in them, {which} {effect.watched:,} training rows {watched}"
            "reached the model changed."
        )
    else:
        evidence += ", and what it learned was applied to the training rows."
    picture = strips(split, split.scored, ("Step used", np.union1d(used, split.scored)))
    if uses_labels or step.has_labels:
        report.add(replace(leak, matter=_USES_LABELS), step.place, score, evidence, "high", picture)
    else:
        report.add(leak, step.place, score, evidence, "low", picture)


def _add_refitted(report: Report, score: Score, split: Split, effect: Effect) -> None:
    leak, step = _REFITTED, effect.step or Step(split.place, "")
    if effect.changed:
        evidence = (
            f"{_name(step)} learned from the scored rows: with other values in half of them, "
            f"{effect.changed:,} of the other {effect.watched:,} reached the model changed."
        )
    elif split.resampling:
        leak, step = replace(leak, repair=_RESAMPLE_INSIDE), split.resampling
        evidence = f"{_name(step)} was run on the scored rows, and changed their mix of classes."
    else:
        evidence = (
            "A step inside this model gives a row another prediction when other rows come with it."
        )
    picture = strips(split, split.scored, ("Step used", split.scored))
    report.add(leak, step.place, score, evidence, "high" if step.has_labels else "medium", picture)
