"""Where a lab's data are. This is on the path of every regrade, so it reads none of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from foldlab.challenge.record import FOLDER, RECORD, TRAIN
from foldlab.challenge.settings import SEARCH_SECONDS
from foldlab.course.settings import LabSettings
from foldlab.course.text import files_under
from foldlab.errors import UsageError


@dataclass(frozen=True)
class LabData:
    """These become `Lab.data`, `Lab.private_data` and `Lab.settings`, and enter the digest."""

    files: tuple[Path, ...] = ()
    private: Path | None = None
    settings: Mapping[str, object] = field(default_factory=dict)


def find_data(root: Path, lab: str, settings: LabSettings) -> LabData:
    own = _own_files(root / "source" / lab / "data")
    if settings.challenge is None:
        return LabData(own)
    folder = root / FOLDER
    budget = {"statement_seconds": SEARCH_SECONDS}
    return LabData((folder / TRAIN, *own), folder / RECORD.parent, budget)


def _own_files(folder: Path) -> tuple[Path, ...]:
    files = tuple(files_under(folder))
    for path in files:
        if path.parent != folder:
            raise UsageError(f"{path.parent}: a lab's data/ takes files, but no folders")
    return files
