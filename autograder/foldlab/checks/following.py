"""Recognises rows after a preprocessing step has changed them, without knowing the step."""

from functools import lru_cache

import numpy as np
from scipy.spatial.distance import cdist

from foldlab.checks.rows import UNKNOWN, Rows, in_order
from simulator.risk import Floats, Ints

FEWEST_VALUES = 6  # fewer values than this fit some column by chance
FEWEST_RANKED_COLUMNS = 8  # in fewer, two rows are often ranked alike
COLUMNS_ASKED = 5  # enough to outvote a value that was clipped to another row's
NEAR = 1e-5  # of a column's range: room for float32


def follow_rows(data: Rows, X: Floats, training: Floats) -> Ints:
    """Which row of `data` each row of `X` was made from, or UNKNOWN.

    `X` is a table that reached a model, and `training` the table that this model was fitted to.
    """
    unchanged = _by_unchanged_values(data, X)
    # In a table of a row or two, a rescaled value may equal some cell by chance.
    if UNKNOWN in unchanged or (
        len(X) < FEWEST_VALUES and UNKNOWN in _by_unchanged_values(data, training)
    ):
        for follow in (_by_rescaled_columns, _by_ranks):
            if UNKNOWN not in (rows := follow(data.X, X, training)):
                return rows
    return unchanged


def _by_unchanged_values(data: Rows, X: Floats) -> Ints:
    """For steps that keep, add or fill in cells: a value that only one cell has names its row."""
    values, owners, observed = _cells(data)
    given = X.astype(np.float32).astype(float)
    at = np.minimum(values.searchsorted(given), len(values) - 1)
    return _vote(np.where(values[at] == given, owners[at], UNKNOWN), observed)


@lru_cache(maxsize=2)
def _cells(data: Rows) -> tuple[Floats, Ints, Ints]:
    """The values in order, the one row that holds each, and how many values each row has."""
    cells = data.X.astype(np.float32).ravel()
    order = np.argsort(cells)
    values = cells[order]
    tied = np.concatenate([[False], values[1:] == values[:-1], [False]])
    alone = np.isfinite(values) & ~tied[1:] & ~tied[:-1]
    owners = np.where(alone, order // data.X.shape[1], UNKNOWN)
    return values.astype(float), owners, np.isfinite(data.X).sum(axis=1)


def _by_rescaled_columns(source: Floats, X: Floats, training: Floats) -> Ints:
    """For steps that shift and stretch: a column's uneven gaps survive that, and name the rows."""
    named, columns = [], []
    for place, values in enumerate(X.T[:COLUMNS_ASKED]):
        # A step that was fitted anew on these rows has rescaled them in a way of their own.
        for sample in (training[:, place], values):
            rows, column = _undo_rescaling(source, place, sample, values)
            if np.mean(rows != UNKNOWN) > 0.5:
                named.append(rows)
                columns.append(column)
                break
        agreed = len(named) == 2 and (named[0] == named[1]).all() and UNKNOWN not in named[0]
        if agreed and np.isfinite(source).all():
            return named[0]
    if not named:
        return np.full(len(X), UNKNOWN)
    return _vote(np.column_stack(named), np.isfinite(source[:, columns]).sum(axis=1))


def _by_ranks(source: Floats, X: Floats, training: Floats) -> Ints:
    """For steps that keep each column's order: a row that was high in a column still is."""
    if not FEWEST_RANKED_COLUMNS <= X.shape[1] == source.shape[1]:
        return np.full(len(X), UNKNOWN)
    distances = cdist(_ranks(X, training), _ranks(source, source))
    nearest, second = np.sort(distances, axis=1)[:, :2].T
    return np.where(nearest < 0.8 * second, distances.argmin(axis=1), UNKNOWN)


def _vote(named: Ints, observed: Ints) -> Ints:
    """One row for each line of `named`, which holds the rows that a prepared row's cells name.

    A gap may be filled with another row's value, such as a median. So the row wins that has the
    largest share of its `observed` cells there, and of two such rows the one named less elsewhere.
    """
    highest = named.max(axis=1)
    if ((named == highest[:, None]) | (named == UNKNOWN)).all():  # no line is in doubt
        return np.asarray(highest)
    votes = np.zeros((len(named), len(observed)))
    lines, cells = np.nonzero(named != UNKNOWN)
    np.add.at(votes, (lines, named[lines, cells]), 1)
    shares = votes / observed.clip(min=1)
    winners = (shares * (1 - 1e-6 * np.count_nonzero(votes, axis=0))).argmax(axis=1)
    return np.where(votes.any(axis=1), winners, UNKNOWN)


def _undo_rescaling(source: Floats, place: int, sample: Floats, values: Floats) -> tuple[Ints, int]:
    """Find a line that carries `sample` into some column, most likely the one at `place`.

    Gives the rows to which that line carries `values`, and the column.
    """
    sample, width = np.unique(sample[np.isfinite(sample)]), source.shape[1]
    if len(sample) >= FEWEST_VALUES:
        # On this scale the sample runs from 0 to 1, so the line is given by its two ends.
        sample, values = ((v - sample[0]) / (sample[-1] - sample[0]) for v in (sample, values))
        for column in ((place + step) % width for step in range(width)):
            marks = source[:, column].astype(float)
            for start, end in _possible_ends(marks.tobytes(), sample.astype(float).tobytes()):
                return _nearest(marks, start + (end - start) * values), column
    return np.full(len(values), UNKNOWN), place


@lru_cache(maxsize=4 * COLUMNS_ASKED)  # a fit's training rows are the sample for all its tables
def _possible_ends(mark_bytes: bytes, sample_bytes: bytes) -> Floats:
    """The pairs of marks between which every value of the sample falls on a mark."""
    marks, sample = np.frombuffer(mark_bytes), np.frombuffer(sample_bytes)
    distinct = np.unique(marks[np.isfinite(marks)])
    pairs = distinct[_pairs_apart(len(distinct), len(sample) - 1)]
    for some in (sample[[len(sample) // 2]], sample):  # one value rules out most pairs quickly
        if len(pairs):
            restored = pairs[:, :1] + np.diff(pairs) * some
            pairs = pairs[(_nearest(marks, restored) != UNKNOWN).all(axis=1)]
    return np.asarray(pairs)


@lru_cache(maxsize=32)
def _pairs_apart(n: int, gap: int) -> Ints:
    """The pairs of places below n that are at least `gap` apart, both ways: a line may fall."""
    pairs = np.transpose(np.triu_indices(n, gap))
    return np.vstack([pairs, pairs[:, ::-1]])


def _nearest(marks: Floats, values: Floats) -> Ints:
    order, midpoints = in_order(marks.tobytes())
    rows, span = order[midpoints.searchsorted(values)], marks[order[-1]] - marks[order[0]]
    return np.where(np.abs(marks[rows] - values) <= NEAR * span, rows, UNKNOWN)


def _ranks(X: Floats, among: Floats) -> Floats:
    """From -1 for a value below all those in its column of `among`, to 1 above all."""
    ranks: Floats = np.nan_to_num(np.sign(X[:, None] - among)).mean(axis=1)
    return ranks
