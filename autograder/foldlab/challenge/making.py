"""The release step that makes a challenge's data once, and from then on only verifies it."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from foldlab.challenge import choosing
from foldlab.challenge.draws import Draw
from foldlab.challenge.files import FOLDER, HELDOUT, RECORD, TRAIN, as_csv, digest, seed_for
from foldlab.challenge.format1 import choosing as format1
from foldlab.challenge.own_data import read_own_data, split
from foldlab.challenge.record import Format1Record, Record, read_record
from foldlab.challenge.settings import ChallengeSettings
from foldlab.challenge.task import Task
from foldlab.errors import UsageError
from foldlab.release.writing import replace_all

OWN_DATA = "own data"
OWN_DRAWS = 3
ANEW = (
    f"To make new data, move {FOLDER}/ away and release again;"
    " students who have the old training set will then need the new one"
)


def ensure_data(root: Path, key: str, settings: ChallengeSettings, lesson: str = "") -> list[str]:
    """Make the course's challenge data unless it is there. Returns what to tell the instructor."""
    folder = root / FOLDER
    record = _stored_record(folder)
    is_format_1 = isinstance(record, Format1Record) if record else "REFERENCE_PARAMS" in lesson
    # Format 1's lesson calls its solution REFERENCE_PARAMS, and today's REFERENCE_MODEL.
    if record and ("REFERENCE_MODEL" if is_format_1 else "REFERENCE_PARAMS") in lesson:
        raise UsageError(f"{folder}: made for another version of the lesson. {ANEW}")
    rules = format1 if is_format_1 else choosing

    made_from = {"key": digest(f"record:{key}"), "settings": digest(rules.settings_text(settings))}
    notes: list[str] = []
    if settings.csv is None:
        task, parts = Task(any_model=settings.models == "any"), rules.simulated_draws(key, settings)
    else:
        frame, task, notes = read_own_data(root / settings.csv, settings, format1=is_format_1)
        made_from[OWN_DATA] = digest(as_csv(frame))
        rng = np.random.default_rng(seed_for(key, "split"))
        parts = (
            split(frame, task, settings, rng) for _ in range(1 if settings.time else OWN_DRAWS)
        )

    if record:
        _require_unchanged(folder, record, made_from)
    else:
        draws = (Draw.of(number, frames, task) for number, frames in enumerate(parts))
        _write(root, made_from, *rules.choose(draws, key, settings))
        record = read_record(folder / RECORD.parent)
    return [*notes, _summary(record), *filter(None, [rules.warning(record)])]


def _stored_record(folder: Path) -> Record | None:
    if not any(path.is_file() for path in folder.glob("*/[!.]*")):
        return None
    for path in TRAIN, HELDOUT, RECORD:
        if not (folder / path).is_file():
            raise UsageError(f"{folder / path}: missing; restore it from your copy. {ANEW}")
    return read_record(folder / RECORD.parent)


def _require_unchanged(folder: Path, record: Record, made_from: dict[str, str]) -> None:
    for path in TRAIN, HELDOUT:
        # Read as text, so that a checkout with other line endings still matches.
        text = (folder / path).read_text(encoding="utf-8", errors="replace")
        if record.files.get(path.as_posix()) != digest(text):
            raise UsageError(f"{folder / path}: changed since it was made; restore it. {ANEW}")
    for name in made_from | record.made_from:
        if made_from.get(name) != record.made_from.get(name):
            what = f"{name}, or a setting for reading it," if name == OWN_DATA else name
            raise UsageError(
                f"{folder}: the challenge's {what} changed after this data was made;"
                f" undo that to keep the data. {ANEW}"
            )


def _write(root: Path, made_from: dict[str, str], draw: Draw, measured: dict[str, Any]) -> None:
    digests = {path.as_posix(): digest(text) for path, text in draw.texts.items()}
    origin = {"made_from": made_from, "files": digests, "draw": draw.number}
    record = {"format": measured["format"]} | origin | measured
    texts = draw.texts | {RECORD: f"{json.dumps(record, indent=1, default=asdict)}\n"}
    replace_all(root, {f"{FOLDER}/{path}": text.encode() for path, text in texts.items()})


def _summary(record: Record) -> str:
    family = "".join(f" ({name})" for name in record.properties[:1])
    return (
        f"Challenge data{family}: held-out {record.task.metric_name} {record.baseline_scores()},"
        f" which gains {record.gain:.1f} paired standard errors."
    )
