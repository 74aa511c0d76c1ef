"""Which of an analysis's scores a reported number is, and which rows lie behind each."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean

import numpy as np

from foldlab.leaks.evidence import Rows, Score, Trace
from foldlab.leaks.findings import Scoring
from foldlab.leaks.scores import rows_of

EXACT = 1e-9
MOST_FOLDS = 50  # of a loop, whose mean may be the reported number


def keep_only(reported: float, scores: list[Score]) -> bool:
    """If the scores behind a number are found, take it that no other score is read."""
    loops = _loops(scores)
    behind = _exactly(abs(reported), loops) or _rounded(abs(reported), loops)
    for score in scores:
        score.is_read &= not behind or score.time in behind
    return bool(behind)


def _exactly(reported: float, loops: list[list[Score]]) -> set[int]:
    """The times of a score, or of a loop's consecutive scores, whose mean is the number."""
    behind: set[int] = set()
    for loop in loops:
        values = np.abs([score.value for score in loop])
        for start in range(len(loop)):
            following = values[start : start + MOST_FOLDS]
            means = np.cumsum(following) / np.arange(1, len(following) + 1)
            for count in np.flatnonzero(abs(means - reported) < EXACT)[:1] + 1:
                behind.update(score.time for score in loop[start : start + count])
    return behind


def _rounded(reported: float, loops: list[list[Score]]) -> set[int]:
    """Many means round to one number, so only that of a whole loop counts, and only if alone."""
    places = next((places for places in range(2, 9) if round(reported, places) == reported), 9)
    means = (abs(fmean(score.value for score in loop)) for loop in loops)
    found = [
        loop for loop, mean in zip(loops, means, strict=True) if round(mean, places) == reported
    ]
    return {score.time for score in found[0]} if len(found) == 1 else set()


def scorings(trace: Trace) -> tuple[Scoring, ...]:
    found = []
    for loop in _loops(trace.scores):
        place = loop[0].place
        splits = [split for score in loop for split in score.splits]
        rows = rows_of(splits)
        if tables := [table for table in trace.tables if np.isin(rows, table).all()]:
            pairs = (
                (_places(each.trained, tables[0]), _places(each.scored, tables[0]))
                for each in splits
            )
            found.append(Scoring(place, tuple(pairs), len(tables[0])))
        else:
            found.append(Scoring(place, (), 0))
    return tuple(found)


def _loops(scores: Iterable[Score]) -> list[list[Score]]:
    loops: dict[int, list[Score]] = defaultdict(list)
    for score in scores:
        if score.is_read:
            loops[score.loop].append(score)
    return list(loops.values())


def _places(rows: Rows, table: Rows) -> Rows:
    order = np.argsort(table)
    return order[np.searchsorted(table, rows, sorter=order)]
