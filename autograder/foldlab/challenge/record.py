"""Where a challenge's files are, and the record that is kept beside its held-out set."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from foldlab.errors import UsageError

FORMAT = 1
FOLDER = "challenge_data"
TRAIN = Path("public/train.csv")
HELDOUT = Path("private/heldout.csv")
RECORD = Path("private/record.json")


@dataclass(frozen=True)
class Baseline:
    loss: float  # on the held-out rows
    standard_error: float


@dataclass(frozen=True)
class Record:
    made_from: dict[str, str]  # digests of the key, the settings and the instructor's own data
    files: dict[str, str]  # digests of the two CSV files
    draw: int  # how many worlds were passed over because tuning gained too little in them
    reference_params: dict[str, Any]
    reference_interval: list[float]
    reference_cv_se: float  # the standard error of the reference's CV estimate
    reference: Baseline
    default: Baseline
    constant: Baseline  # always predicts the training set's share of ones
    gap_se: float  # the paired standard error of default minus reference

    @property
    def gap(self) -> float:
        return self.default.loss - self.reference.loss

    def filled(self, source: str) -> str:
        """Staff code with the reference written in, as literals: it differs from key to key."""
        low, high = self.reference_interval
        source = source.replace("REFERENCE_PARAMS", repr(self.reference_params))
        return source.replace("REFERENCE_INTERVAL", repr((low, high)))

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT, **asdict(self)}, indent=1) + "\n"


def read_record(private: Path) -> Record:
    path = private / RECORD.name
    try:
        fields = json.loads(path.read_text(encoding="utf-8"))
        if (found := fields.pop("format")) != FORMAT:
            raise UsageError(f"{path}: format {found}, but this foldlab reads format {FORMAT}")
        baselines = {
            name: Baseline(**fields[name]) for name in ("reference", "default", "constant")
        }
        return Record(**fields | baselines)
    except FileNotFoundError:
        raise UsageError(f"{path}: not made yet; run `foldlab release` first") from None
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise UsageError(f"{path}: damaged ({error}); restore it from your copy") from None
