"""The reported score is the best of several on the same rows, or those rows stopped training."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import numpy as np

from foldlab.leaks.evidence import Place, Rows, Score
from foldlab.leaks.findings import Weight
from foldlab.leaks.scores import NEARLY_ALL, Leak, Report, is_held_out, rows_of, share, strips

# Taking the best of fewer candidates is comparing a few models.
FEWEST_SETTINGS = 4  # of one kind of model
FEWEST_MODELS = 7  # of any kinds
MANY = 20  # candidates
FEW_ROWS = 200
_AXIS = re.compile(r"[xy](lim|ticks)\b|\.axis\(")  # the largest score may only set the end of one

_CHOSEN = Leak(
    "choice",
    "The scored rows chose the model",
    repair="Set a test set aside first, choose on the other rows, and score the winner on the test "
    "set once. With few rows, use nested cross-validation: `cross_val_score(search, X, y)`.",
    matter="The best of several noisy scores is partly luck, which new rows will not repeat.",
)
_STOPPED = Leak(
    "choice",
    "The scored rows stopped the training",
    repair="Stop on a part of the training rows, and keep the scored rows for the score alone.",
    matter="The training stopped where these rows happened to look best. That flatters the score "
    "a little, and more where the rows are few.",
)


@dataclass(frozen=True)
class _Choice:
    place: Place
    candidates: list[Score]
    values: list[float]
    reported: Score | None  # the score that shows the winner, if there is one
    how: str
    best: float = math.nan

    @property
    def is_read(self) -> bool:
        return any(each and each.is_read for each in (self.reported, *self.candidates))

    @property
    def search(self) -> set[object]:
        """Equal for two runs of one search, on whatever rows."""
        return {(each.place, each.model, each.settings) for each in self.candidates}

    @property
    def rows(self) -> Rows:
        return rows_of(split for score in self.candidates for split in score.splits)


def find_choices(report: Report) -> None:
    choices = [*_searches(report), *_picks(report), *_sweeps(report)]
    choices.sort(key=lambda each: each.candidates[0].time)
    tested: list[tuple[_Choice, Rows]] = []  # each that a real test followed, and all its rows
    untested: list[_Choice] = []
    for choice in choices:
        began = min(split.fit for score in choice.candidates for split in score.splits)
        if tests := report.untouched(choice.rows, began):
            tested.append((choice, np.union1d(choice.rows, tests[0].scored)))
        else:
            untested.append(choice)
    for choice in untested:
        if choice.reported and choice.is_read and not _is_tested_elsewhere(report, choice, tested):
            _add(report, choice, choice.reported)
    _find_early_stopping(report)


def _is_tested_elsewhere(
    report: Report, choice: _Choice, tested: list[tuple[_Choice, Rows]]
) -> bool:
    """A search on all rows, beside a nested estimate of that same search."""
    first = choice.candidates[0]
    if any(each.is_nested and each.model == first.model for each in report.trace.scores):
        return True
    scored = _scored(*choice.candidates)
    is_first_report = choice.reported in choice.candidates
    return any(
        other.search == choice.search or (is_first_report and other.candidates[0].time < first.time)
        for other, rows in tested
        if share(rows, scored) > NEARLY_ALL
    )


def _scored(*scores: Score) -> Rows:
    return np.concatenate([split.scored for score in scores for split in score.splits])


def _searches(report: Report) -> Iterator[_Choice]:
    for search in report.trace.scores:
        if search.is_search and len(search.tried) != 1:
            later = (
                each
                for each in report.trace.scores
                if search.time in each.tuned_by
                and not each.is_search
                and any(map(is_held_out, each.splits))
                and share(_scored(each), _scored(search))
            )
            reported = next(later, search if search.is_read else None)
            how = f"The search chose among {len(search.tried):,} settings"
            how = how if search.tried else f"`{search.model}` chose a setting of the scored model"
            place = search.splits[0].place
            yield _Choice(place, [search], search.tried, reported, how, search.value)


def _picks(report: Report) -> Iterator[_Choice]:
    held_out = {score.time: score for score, _ in report.held_out}
    for pick in report.trace.picks:
        scores = [held_out[time] for time in pick.scores if time in held_out]
        if not scores or (len(scores) == 1 and scores[0].is_search):
            continue
        if _are_one_estimate(scores, pick.is_sort) or _AXIS.search(pick.place.code):
            continue
        count = min(len(pick.values), _rivals(scores)) if len(scores) > 1 else len(pick.values)
        is_tuning = count >= FEWEST_SETTINGS * len({each.model for each in scores})
        if is_tuning or (count >= FEWEST_MODELS and not pick.is_sort):
            how = (
                f"The code took the best of {count:,} scores"
                if len(scores) > 1
                else "The code took the best point of a curve"
            )
            winner = _winner(report, scores, pick.taken)
            yield _Choice(pick.place, scores, pick.values, winner, how, pick.best)


def _rivals(scores: list[Score]) -> int:
    """Four metrics of one model count once. One metric at four of its thresholds counts four."""
    repeats = Counter((score.splits[0].fit, score.loop) for score in scores)
    by_fit = {fit: count for (fit, _), count in reversed(repeats.most_common())}
    return sum(by_fit.values())


def _are_one_estimate(scores: list[Score], is_sort: bool) -> bool:
    """Scores of folds or sites, or of repeated splits that are only put in order, are no rivals."""
    parts = [np.unique(_scored(score)) for score in scores]
    is_apart = len(np.unique(np.concatenate(parts))) == sum(map(len, parts))
    is_repeated = len({each.tobytes() for each in parts}) == len(parts)
    return len(scores) > 1 and (is_apart or (is_repeated and is_sort))


def _winner(report: Report, candidates: list[Score], taken: Collection[int] = ()) -> Score:
    """The score of the winner when it is fitted again, or else the line that scored them all."""
    last = candidates[-1]
    settings = {(c.model, c.settings) for c in candidates if c.time in taken or not taken}
    again = [
        each
        for each in report.trace.scores
        if each.time > last.time
        and each.loop != last.loop
        and (each.model, each.settings) in settings
        and any(is_held_out(split) and split.fit > last.time for split in each.splits)
    ]
    return again[0] if again else last


def _sweeps(report: Report) -> Iterator[_Choice]:
    """A loop over settings, whose winner somebody read off a plot and typed in below."""
    loops: dict[tuple[int, str, bytes], list[Score]] = defaultdict(list)
    for score in report.trace.scores:
        if (score.is_read or score.is_search) and is_held_out(score.splits[0]):
            loops[score.loop, score.model, np.sort(score.splits[0].scored).tobytes()].append(score)
    for scores in loops.values():
        before = {each.settings for each in report.trace.scores if each.time < scores[0].time}
        winner = _winner(report, scores)
        count = len({each.settings for each in scores})
        if count > FEWEST_SETTINGS and winner not in scores and winner.settings not in before:
            how = f"The code tried {count:,} settings, and one of them was then kept,"
            yield _Choice(scores[0].place, scores, [each.value for each in scores], winner, how)


def _add(report: Report, choice: _Choice, reported: Score) -> None:
    if any(each.kind == "choice" and score is reported for each, score in report.findings):
        return
    values, matter = tuple(filter(math.isfinite, choice.values)), _CHOSEN.matter
    split = reported.splits[0]
    if len(values) > 1:
        low, middle, high = np.quantile(values, [0, 0.5, 1])
        matter += f" The candidates ran from {low:.3g} to {high:.3g}, around {middle:.3g}."
    report.add(
        replace(_CHOSEN, matter=matter),
        choice.place,
        reported,
        f"{choice.how} on the rows that this score uses, and no score on untouched rows follows.",
        "medium" if len(choice.values) >= MANY else _weight(_scored(reported)),
        () if len(values) > 1 else strips(split, split.scored, ("Chose", split.scored)),
        values,
        value=choice.best if reported in choice.candidates else reported.value,
    )


def _weight(scored: Rows) -> Weight:
    return "medium" if len(scored) < FEW_ROWS else "low"


def _find_early_stopping(report: Report) -> None:
    for score, split in report.held_out:
        if not score.is_read or share(split.scored, split.stopped_on) < 0.5:
            continue
        if report.untouched(np.union1d(split.trained, split.stopped_on), split.fit):
            continue
        evidence = (
            f"Early stopping watched the {len(split.scored):,} rows that were then scored, and no "
            "score on untouched rows follows."
        )
        picture = strips(split, split.stopped_on, ("Stopped on", split.stopped_on))
        report.add(_STOPPED, split.place, score, evidence, _weight(split.scored), picture)
