"""Where a lab's data are. This is on the path of every regrade, so it reads none of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from foldlab.course.settings import LabSettings
from foldlab.course.text import files_under


@dataclass(frozen=True)
class LabData:
    """These become `Lab.data`, `Lab.private_data` and `Lab.settings`, and enter the digest."""

    files: tuple[Path, ...] = ()
    private: Path | None = None
    settings: Mapping[str, object] = field(default_factory=dict)


def find_data(root: Path, lab: str, settings: LabSettings) -> LabData:
    return LabData(files=tuple(files_under(root / "source" / lab / "data")))
