"""The files of one submission that may be a notebook, with zips opened within limits."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from foldlab.intake.files import MAX_FILE_BYTES, MEGABYTE, File, Refused, list_zip
from foldlab.intake.submissions import Submission

MAX_ZIP_DEPTH = 3
MAX_ZIP_INDEX_BYTES = 5 * MEGABYTE  # about 30,000 files
MAX_ZIPPED_FILES = 20_000  # in all of its zips, apart from hidden ones and installed libraries
MAX_OPENED_BYTES = 200 * MEGABYTE
MAX_OPENED_FILES = 100

_KIT_FOLDERS = {"foldlab", "simulator", "checks"}  # the code that came with the notebook
_ZIP_START = b"PK\x03\x04"
_NEVER_NOTEBOOKS = {".csv", ".pyc", ".png", ".jpg", ".jpeg", ".docx", ".xlsx", ".pptx", ".npz"}


@dataclass(frozen=True)
class Upload:
    """A file, read into memory so that it can travel to a worker."""

    label: str
    data: bytes | None = None  # None if it is plainly no notebook, or has a problem
    problem: str = ""
    submitted: datetime | None = None


class _Allowance:
    def __init__(self) -> None:
        self._bytes, self._files = MAX_OPENED_BYTES, MAX_OPENED_FILES
        self._listed = MAX_ZIPPED_FILES

    def read(self, file: File) -> bytes:
        if self._files == 0 or self._bytes < file.size <= MAX_FILE_BYTES:
            limit = f"{MAX_OPENED_FILES} notebooks, scripts and zips, or "
            raise Refused(
                f"is past a submission's limit of {limit}{MAX_OPENED_BYTES // MEGABYTE} MB"
            )
        if file.size <= MAX_FILE_BYTES:  # charged first, as a damaged file costs as much to read
            self._files -= 1
            self._bytes -= file.size
        return file.read()

    def list_zip(self, data: bytes) -> list[File]:
        files = list_zip(io.BytesIO(data), MAX_ZIP_INDEX_BYTES) if self._listed >= 0 else []
        self._listed -= len(files)
        if self._listed < 0:
            raise Refused(f"is past a submission's limit of {MAX_ZIPPED_FILES:,} zipped files")
        return files


def read_uploads(submission: Submission) -> tuple[Upload, ...]:
    allowance = _Allowance()
    return tuple(
        replace(upload, submitted=attempt.submitted)
        for attempt in submission.attempts
        for upload in _read(attempt.files, "", allowance)
    )


def opened(uploads: Iterable[Upload]) -> Iterator[Upload]:
    """The same, with every zip replaced by what it holds."""
    allowance = _Allowance()
    for upload in uploads:
        for inner in _unzipped(upload, allowance, depth=1):
            yield replace(inner, submitted=upload.submitted)


def _unzipped(upload: Upload, allowance: _Allowance, depth: int) -> Iterator[Upload]:
    if not upload.data or not upload.data.startswith(_ZIP_START):
        yield upload
        return
    try:
        if depth > MAX_ZIP_DEPTH:
            raise Refused(f"lies deeper than the limit of {MAX_ZIP_DEPTH} zips within each other")
        files = allowance.list_zip(upload.data)
    except Refused as error:
        yield Upload(upload.label, problem=str(error))
        return
    for inner in _read(files, f"{upload.label}/", allowance):
        yield from _unzipped(inner, allowance, depth + 1)


def _read(files: Iterable[File], prefix: str, allowance: _Allowance) -> Iterator[Upload]:
    # Notebooks go first, so that a heap of other files cannot use the allowance up.
    for file in sorted(files, key=lambda file: (file.suffix != ".ipynb", file.label)):
        is_kit = file.suffix in (".py", ".json") and _KIT_FOLDERS & set(file.parts[:-1])
        if not file.name or is_kit:
            continue
        try:
            yield Upload(prefix + file.label, allowance.read(file) if _may_count(file) else None)
        except Refused as error:
            yield Upload(prefix + file.label, problem=str(error))


def _may_count(file: File) -> bool:
    if file.suffix in _NEVER_NOTEBOOKS:
        return False
    if file.suffix in (".ipynb", ".py") or file.name.lower().endswith(".py.txt"):
        return True
    return file.head().lstrip(b"\xef\xbb\xbf \t\r\n").startswith((b"{", b"# %%", _ZIP_START))
