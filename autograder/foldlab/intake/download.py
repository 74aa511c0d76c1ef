"""Walk what was given on the command line, and find out whose each file is."""

import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO

from foldlab.errors import UsageError
from foldlab.intake import layouts
from foldlab.intake.attempt import Attempt, Children, children_of, inside
from foldlab.intake.files import (
    MEGABYTE,
    File,
    Refused,
    disk_file,
    list_folder,
    list_zip,
    printable,
)
from foldlab.intake.naming import named_attempts

MAX_INDEX_BYTES = 50 * MEGABYTE  # of a download's list of files: about 300,000 of them
MAX_INNER_DOWNLOADS = 50  # zips that are searched for an LMS's names; others are one student's

_EXTENSIONS = re.compile(
    r"(?<=.)(\.(ipynb|py|zip|json|txt|pdf|html?|docx?|odt|rtf|r?md|png|jpe?g|rar|7z|tar|t?gz))+$",
    re.IGNORECASE,
)
_NOBODYS = re.compile(
    r"readme(\..*)?|requirements\.txt|index\.html|.*\.(csv|tsv|xlsx?|ods|toml|ya?ml|log)",
    re.IGNORECASE,
)
_WORK = (".ipynb", ".zip")
_OTTER_EXPORT = re.compile(r".*_\d{4}_\d\d_\d\dT\d\d_\d\d_\d\d_\d{6}\.zip")
# What lies beside the notebook in an Otter export, and in the folder that students were given.
_ONE_STUDENT = {("__zip_filename__",), ("checks", "lab.json")}


@dataclass
class Download:
    attempts: list[Attempt] = field(default_factory=list)  # in the order of the paths
    skipped: list[str] = field(default_factory=list)  # files that are no student's


@contextmanager
def open_download(paths: Sequence[Path], skip: Callable[[Path], bool]) -> Iterator[Download]:
    """The attempts' files can be read inside the block. `skip` leaves out parts of a folder."""
    with ExitStack() as stack:
        walk = _Walk(stack)
        download = Download()
        for path in paths:
            found = walk.path(path, skip)
            download.attempts += found.attempts
            download.skipped += found.skipped
        yield download


class _Walk:
    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._zips_left = MAX_INNER_DOWNLOADS

    def path(self, path: Path, skip: Callable[[Path], bool]) -> Download:
        if not path.exists():
            raise UsageError(f"{path}: no such file or folder")
        real = path.resolve()
        source = printable(str(real))
        if real.is_dir():
            files = list(list_folder(real, skip))
            if _is_one_students(files):
                return _single(source, files)
            return self._folder(files, source, nested=False)
        file = disk_file(real, (printable(path.name),))
        parent = printable(str(path.absolute().parent))
        if file.suffix == ".zip" and not named_attempts({file.name: [file]}, nested=False):
            try:
                files = list_zip(self._stack.enter_context(real.open("rb")), MAX_INDEX_BYTES)
            except Refused as error:
                raise UsageError(f"{path} {error}") from error
            if found := self._zipped_class(files, source):
                return found
        return self._folder([file], parent, nested=False)

    def _zipped_class(self, files: list[File], source: str) -> Download | None:
        """None if the zip is one student's."""
        if _is_one_students(files) or _OTTER_EXPORT.fullmatch(source):
            return None
        found = self._folder(files, source, nested=False)
        if len(found.attempts) != 1 or found.attempts[0].lms:
            return found
        # Zipping a class's folder puts that folder around everything.
        [only] = found.attempts
        inner = inside(only.files)
        if not inner and only.files[0].suffix == ".zip":
            return self._inner_zip(only.files[0], source, plain=True) or found
        if _is_one_students(inner):
            return None if _is_bundle_name(only, inner) else found
        unwrapped = self._folder(inner, f"{source}/{only.student}", nested=False)
        is_wrapper = len(unwrapped.attempts) > 1 or only.student == Path(source).stem
        return unwrapped if is_wrapper and unwrapped.attempts else found

    def _folder(self, files: list[File], source: str, nested: bool) -> Download:
        children = children_of(files)
        if layouts.GRADESCOPE_METADATA in children:
            attempts = layouts.gradescope_attempts(children, source)
            return Download([replace(attempt, source=source) for attempt in attempts])
        named = named_attempts(children, nested)
        found = Download([replace(attempt, source=source) for attempt in named.values()])
        others = {entry: held for entry, held in children.items() if entry not in named}
        rest = [file for held in others.values() for file in held]
        is_submitted = layouts.is_nbgrader_submitted(Path(source).name, rest)
        self._unnamed(others, source, is_submitted, found)
        return found

    def _unnamed(self, children: Children, source: str, nbgrader: bool, found: Download) -> None:
        for entry, held in children.items():
            inner = inside(held)
            if inner and nbgrader:
                attempts = layouts.nbgrader_attempts(entry, held)
                found.attempts += [replace(attempt, source=source) for attempt in attempts]
            elif not inner and _NOBODYS.fullmatch(entry):
                found.skipped.append(entry)
            elif within := self._download_within(held, f"{source}/{entry}"):
                found.attempts += within.attempts
                found.skipped += within.skipped
            else:
                student = entry if inner else _EXTENSIONS.sub("", entry)
                found.attempts.append(Attempt(student, tuple(held), source=source))

    def _download_within(self, held: list[File], source: str) -> Download | None:
        """A folder or a zip is one student's, unless an LMS's download lies inside it."""
        if inner := inside(held):
            found = None if _is_one_students(inner) else self._folder(inner, source, nested=True)
        else:
            found = self._inner_zip(held[0], source) if held[0].suffix == ".zip" else None
        named = [attempt for attempt in found.attempts if attempt.lms] if found else []
        # A student's plot_5_100_trees.png fits Canvas's pattern too.
        has_work = any(file.suffix in _WORK for attempt in named for file in attempt.files)
        return found if found and has_work and 2 * len(named) > len(found.attempts) else None

    def _inner_zip(self, file: File, source: str, plain: bool = False) -> Download | None:
        # A real zip hardly shrinks when it is zipped again.
        is_bomb = file.size > 20 * (file.packed_size or file.size) + MEGABYTE
        if is_bomb or file.problem or not self._zips_left:
            return None
        self._zips_left -= 1
        try:
            files = list_zip(self._seekable(file), MAX_INDEX_BYTES)
        except (Refused, PermissionError):
            return None  # it becomes a student's, whose row gives the reason
        if _is_one_students(files):
            return None
        found = self._folder(files, source, nested=True)
        return None if plain and len(found.attempts) < 2 else found

    def _seekable(self, file: File) -> IO[bytes]:
        if file.packed_size is None:
            return self._stack.enter_context(file.open())
        copy = self._stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        copy.writelines(file.chunks())
        return copy


def _is_one_students(files: list[File]) -> bool:
    return any(file.parts in _ONE_STUDENT for file in files)


def _is_bundle_name(attempt: Attempt, inner: list[File]) -> bool:
    """Is the folder still called what the lab is called, and so no student's name?"""
    return any(file.parts == (f"{attempt.student}.ipynb",) for file in inner)


def _single(source: str, files: list[File]) -> Download:
    folder = Path(source)
    held = tuple(replace(file, parts=(folder.name, *file.parts)) for file in files)
    return Download([Attempt(folder.name, held, source=str(folder.parent))])
