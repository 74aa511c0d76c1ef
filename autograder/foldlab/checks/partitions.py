"""Finds k-fold runs among a call's fits, for values that are no plain mean of one run."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from foldlab.checks.trace import Fold

MAX_PARTITIONS = 5_000


def partitions(folds: Sequence[Fold], rows: Iterable[int], k: int) -> list[tuple[Fold, ...]]:
    """Each choice of k folds that between them score `rows` once, in the order of fitting."""
    scored = [frozenset(fold.scored.tolist()) for fold in folds]

    def covers(left: frozenset[int], parts: int) -> Iterator[tuple[int, ...]]:
        if not left and not parts:
            yield ()
        elif left and parts:
            first = min(left)
            for place, some in enumerate(scored):
                if first in some and some <= left:
                    yield from ((place, *rest) for rest in covers(left - some, parts - 1))

    found = islice(covers(frozenset(rows), k), MAX_PARTITIONS)
    return [tuple(folds[place] for place in sorted(places)) for places in found]
