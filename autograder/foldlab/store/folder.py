"""The output folder: its lock, and what is kept under results/."""

import base64
import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout

from foldlab.errors import UsageError
from foldlab.results import SavedPlot
from foldlab.store.codec import encode, load
from foldlab.store.files import write_file
from foldlab.store.record import Record, StoredPlot

T = TypeVar("T")

_MEMOS = "results/run"
_PLOTS = "results/plots"
_LONGEST_STEM = 50  # letters, of up to four bytes each
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


class Store:
    def __init__(self, out: Path) -> None:
        self.out = out
        self.records: dict[str, Record] = {}
        self.damaged: list[Path] = []
        self._stems: set[str] = set()
        self._loaded: dict[tuple[Path, int, int], Record | None] = {}
        self.reload()

    def reload(self) -> bool:
        """Read the results that another process has saved. Returns whether there were any."""
        before, self._loaded = self._loaded, {}
        self.records.clear()
        self.damaged.clear()
        for path in sorted(self.out.glob("results/[!.]*.json")):
            status = path.stat()
            key = (path, status.st_ino, status.st_mtime_ns)
            record = self._loaded[key] = before.get(key) or load(Record, path)
            if record and record.stem == path.stem:
                self.records[record.student] = record
                self._stems.add(record.stem.casefold())
            else:
                self.damaged.append(path)
        return before.keys() != self._loaded.keys()

    @property
    def lab(self) -> str:
        """The name of the lab that the results are of. There must be one."""
        return next(iter(self.records.values())).lab

    def damage_notices(self) -> list[str]:
        stems = {record.stem for record in self.records.values()}
        return [
            f"results/{path.name} is damaged: grade that submission again, or delete the file."
            for path in self.damaged
            if path.stem not in stems
        ]

    def claim_stem(self, student: str) -> str:
        """A file name for this student that is nobody else's, even where case is ignored."""
        if student in self.records:
            return self.records[student].stem
        return unique_stem(student, self._stems)

    def save(self, record: Record, plots: Mapping[str, bytes]) -> None:
        """The record goes last: once it is there, so is everything that it refers to."""
        for path, picture in plots.items():
            if not (self.out / path).exists():
                write_file(self.out / path, picture)
        write_file(self.out / "results" / f"{record.stem}.json", encode(record))
        self.records[record.student] = record

    def drop_unused_plots(self) -> None:
        used = {plot.path for record in self.records.values() for plot in record.plots}
        for path in self.out.glob(f"{_PLOTS}/*"):
            if f"{_PLOTS}/{path.name}" not in used:
                path.unlink()

    def recall(self, name: str, kind: type[T]) -> T | None:
        """What an earlier run noted for the next one."""
        return load(kind, self.out / _MEMOS / f"{name}.json")

    def remember(self, name: str, memo: object) -> None:
        write_file(self.out / _MEMOS / f"{name}.json", encode(memo))


@contextmanager
def open_store(out: Path) -> Iterator[Store]:
    """The operating system holds the lock, so it ends with the process, however that ends."""
    out.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(out / ".lock").acquire(blocking=False)
    except Timeout:
        raise UsageError(f"{out}: another `foldlab grade` is using this folder") from None
    with lock:
        yield Store(out)


def is_output_folder(folder: Path) -> bool:
    return os.access(folder / _MEMOS / "lab.json", os.F_OK)


def split_plots(plots: Iterable[SavedPlot]) -> tuple[tuple[StoredPlot, ...], dict[str, bytes]]:
    """References, and the pictures by path. A picture that a whole class shares is kept once."""
    references, pictures = [], {}
    for plot in plots:
        picture = base64.b64decode(plot.base64)
        extension = plot.media_type.removeprefix("image/")
        path = f"{_PLOTS}/{hashlib.sha256(picture).hexdigest()[:32]}.{extension}"
        references.append(StoredPlot(plot.cell, path, plot.before, plot.pasted))
        pictures[path] = picture
    return tuple(references), pictures


def unique_stem(student: str, taken: set[str]) -> str:
    """A safe name for a student's files, which joins those that are `taken`."""
    stem = re.sub(r"[^\w .,@+()'-]|^[ .-]|[ .]$", "_", student)[:_LONGEST_STEM]
    if stem != student or stem.casefold() in taken or _WINDOWS_DEVICE.fullmatch(stem):
        stem = f"{stem.replace('.', '_')}~{hashlib.sha256(student.encode()).hexdigest()[:10]}"
    taken.add(stem.casefold())
    return stem
