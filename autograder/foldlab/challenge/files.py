"""A challenge's files: where they are, and the digests that verify them."""

import hashlib
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

FOLDER = "challenge_data"
TRAIN = Path("public/train.csv")
HELDOUT = Path("private/heldout.csv")
RECORD = Path("private/record.json")


def as_csv(frame: "pd.DataFrame") -> str:
    return str(frame.to_csv(index=False, lineterminator="\n", float_format="%.15g"))


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def seed_for(key: str, purpose: str) -> int:
    return int(digest(f"challenge {purpose}:{key}"), 16)
