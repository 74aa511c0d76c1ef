"""The scores of a first run, and what the three kinds of leak all ask about their rows."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from foldlab.leaks.evidence import NO_ROWS, Place, Rows, Score, Split, Trace
from foldlab.leaks.findings import Finding, Kind, Strip, Weight

BINS = 120
NEARLY_ALL = 0.9


@dataclass(frozen=True)
class Leak:
    """What is said of one form of leak, wherever it is found."""

    kind: Kind
    title: str
    repair: str
    matter: str = ""


@dataclass
class Report:
    """What the search for each kind adds to."""

    trace: Trace
    findings: list[tuple[Finding, Score]] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @cached_property
    def held_out(self) -> list[tuple[Score, Split]]:
        return [(s, split) for s in self.trace.scores for split in s.splits if is_held_out(split)]

    def add(
        self,
        leak: Leak,
        place: Place,
        score: Score,
        evidence: str,
        weight: Weight,
        picture: tuple[Strip, ...],
        candidates: tuple[float, ...] = (),
        value: float | None = None,  # if it is not the score's own
    ) -> None:
        if leak.kind != "choice" and self._is_excused(score, weight):
            self.notes.append(
                f"The step at {place} comes before the folds of a validation, and may flatter "
                "that. Go by the score on the other rows."
            )
            return
        if leak.kind != "choice" and len(score.splits) > 1:
            evidence = f"{evidence.removesuffix('.')} (counted in one fold)."
        what = leak.kind, leak.title, place, score.place, score.value if value is None else value
        finding = Finding(*what, evidence, weight, leak.matter, leak.repair, picture, candidates)
        self.findings.append((finding, score))

    def _is_excused(self, score: Score, weight: Weight) -> bool:
        """A real test stands beside a validation that only guides a choice, or is hardly flawed."""
        guides = score.is_search or any(score.time in pick.scores for pick in self.trace.picks)
        return (guides or weight == "low") and bool(self.untouched(rows_of(score.splits), after=-1))

    def untouched(self, touched: Rows, after: int) -> list[Split]:
        """Scores of models of the `touched` rows, predicted after a time, for other rows."""
        return [
            split
            for score, split in self.held_out
            if score.is_read
            and split.predicted > after
            and share(split.scored, touched) < NEARLY_ALL
            and share(split.trained, touched)
        ]


def share(rows: Rows, among: Rows) -> float:
    return float(np.isin(rows, among).mean()) if len(rows) else 0.0


def is_held_out(split: Split) -> bool:
    """At least in part: not a score on training rows, nor on all rows."""
    return share(split.scored, split.trained) < 1 and share(split.trained, split.scored) < 1


def rows_of(splits: Iterable[Split]) -> Rows:
    parts = {id(rows): rows for split in splits for rows in (split.trained, split.scored)}
    return np.unique(np.concatenate([NO_ROWS, *parts.values()]))


def strips(split: Split, at_fault: Rows, *more: tuple[str, Rows]) -> tuple[Strip, ...]:
    """The rows of a split, ordered so that the scored ones come last, and those at fault first."""
    lines = {**dict(more), "Trained on": split.trained, "Scored": split.scored}
    rows = np.unique(np.concatenate(list(lines.values())))
    is_scored, is_at_fault = np.isin(rows, split.scored), np.isin(rows, at_fault)
    order = np.lexsort((~is_at_fault, ~np.isin(rows, split.trained) & ~is_scored, is_scored))

    def binned(flags: NDArray[np.bool_]) -> tuple[float, ...]:
        parts = np.array_split(flags[order], min(BINS, len(rows)))
        return tuple(round(float(part.mean()), 2) for part in parts)

    return tuple(
        Strip(
            label,
            len(own),
            binned(np.isin(rows, own)),
            binned(np.isin(rows, own) & is_at_fault),
        )
        for label, own in lines.items()
    )
