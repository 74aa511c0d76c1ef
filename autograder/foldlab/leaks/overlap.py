"""Scored rows, their copies, or rows synthesised from them, were trained on."""

from dataclasses import replace

import numpy as np

from foldlab.leaks.evidence import Place, Rows, Score, Split
from foldlab.leaks.scores import Leak, Report, is_held_out, rows_of, share, strips

STRAY_ROWS = 2
STRAY_SHARE = 0.05  # of the scored rows may have an identical row in the source data, for a note
LARGE_SHARE = 0.2

_TRAINED_ON = Leak(
    "overlap",
    "Scored rows were trained on",
    repair="Fit on the training rows alone, and score on rows that the fit never saw, or use "
    "cross-validation. Refit on all rows only after the last score.",
)
_COPIED = Leak(
    "overlap",
    "Copies of scored rows were trained on",
    repair="Split first, and then oversample or copy only the training rows. Under "
    "cross-validation, put the sampler in an `imblearn.pipeline.Pipeline`, which does that in each "
    "fold.",
)
_IDENTICAL = replace(
    _COPIED,
    repair="Drop the copies before you split, with `drop_duplicates`, or keep each row's copies on "
    "one side, with `GroupKFold`.",
)


def find_overlaps(report: Report) -> None:
    for score in report.trace.scores:
        if score.is_read:
            for split in score.splits:
                if not _is_a_training_score(report, split) and _judge(report, score, split):
                    break


def _is_a_training_score(report: Report, split: Split) -> bool:
    """One that stands beside a held-out score, and so misleads nobody."""
    if is_held_out(split):
        return False
    held_out = [each for score, each in report.held_out if score.is_read]
    own = [each for each in held_out if each.fit == split.fit]
    if own:
        return all(share(each.scored, split.scored) < 1 for each in own)
    if share(split.trained, split.scored) < 1:  # only some of the training rows
        return False
    if any(share(split.trained, each.scored) == 1 for each in held_out):  # fitted on a test set
        return False
    return bool(held_out) and (
        share(split.scored, split.trained) == 1
        or any(share(split.scored, each.trained) == 1 for each in held_out)
    )


def _judge(report: Report, score: Score, split: Split) -> bool:
    total, shared = len(split.scored), _shared(split)
    if len(shared) > STRAY_ROWS or len(shared) == total:
        if (step := split.copying) and is_held_out(split):
            evidence = (
                f"`{step.name}` copied or synthesised rows before the split, so {len(shared):,} of "
                f"the {total:,} scored rows have their original or a copy among the training rows."
            )
            _add(report, score, split, step.place, evidence, _COPIED)
        else:
            which = f"{len(shared):,} of the" if len(shared) < total else "All"
            evidence = f"{which} {total:,} scored rows are among the model's training rows."
            _add(report, score, split, split.place, evidence, _TRAINED_ON)
        return True
    originals = report.trace.originals
    if rows_of([split]).max() < len(originals):
        merged = replace(split, trained=originals[split.trained], scored=originals[split.scored])
        shared = _shared(merged)
        if len(shared) > max(STRAY_ROWS, STRAY_SHARE * total):
            evidence = (
                f"The data hold identical rows, so {len(shared):,} of the {total:,} scored rows "
                "have an exact copy among the training rows."
            )
            _add(report, score, merged, report.trace.loading or split.place, evidence, _IDENTICAL)
            return True
    if len(shared):
        report.notes.append(
            "A few scored rows are identical to a training row. They are too few to matter."
        )
    return False


def _shared(split: Split) -> Rows:
    return split.scored[np.isin(split.scored, split.trained)]


def _add(
    report: Report, score: Score, split: Split, place: Place, evidence: str, leak: Leak
) -> None:
    part, picture = share(split.scored, split.trained), strips(split, _shared(split))
    leak = replace(
        leak,
        matter=f"For {part:.0%} of the scored rows, the score rewards memory. The more flexible "
        "the model, the more that flatters it.",
    )
    report.add(leak, place, score, evidence, "high" if part >= LARGE_SHARE else "medium", picture)
