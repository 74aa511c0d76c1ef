"""Walk what was given on the command line, and find out whose each file is."""

import re
import tempfile
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath
from typing import IO

from foldlab.errors import UsageError
from foldlab.intake import plain
from foldlab.intake.canvas import with_feedback_file, without_earlier_uploads
from foldlab.intake.files import (
    MEGABYTE,
    Entries,
    File,
    Refused,
    disk_file,
    entries_of,
    inside,
    list_folder,
    list_zip,
)
from foldlab.intake.layouts import Named, named_by_an_lms, named_by_each_system
from foldlab.intake.people import Known, could_be
from foldlab.intake.submission import Submission, grouped
from foldlab.text import escaped

MAX_INDEX_BYTES = 50 * MEGABYTE  # of a download's list of files: about 300,000 of them
MAX_INNER_DOWNLOADS = 50  # zips that are searched for an LMS's names; others are one student's

_DOWNLOAD_NAME = re.compile(r"(submissions|submitted|inbound)([ _-]*\(?\d{1,2}\)?)?(\.zip)?", re.I)
# What staff call a download that they have renamed. Students call theirs lab.zip, or by their name.
_RENAMED_DOWNLOAD = re.compile(
    r"([\W\d_]*(download|canvas|moodle|late|resubmission|regrade|first|second|third)s?)+[\W\d_]*",
    re.IGNORECASE,
)
_LIKE_AN_ID = re.compile(r"[a-z]?\d{3,}|.+@.+\..+", re.IGNORECASE)
_LIKE_A_DATE = re.compile(r"20\d\d([01]\d[0-3]\d)?")
_HOLDS_A_CLASS = (
    "This looks like a download of several students' files. If it is, give it as a path of its "
    "own, and delete this result."
)


@dataclass
class Download:
    submissions: list[Submission] = field(default_factory=list)  # every attempt, in the order given
    notices: list[str] = field(default_factory=list)  # of files that are in no submission


@contextmanager
def open_download(
    paths: Sequence[Path],
    skip: Callable[[Path], bool],
    known: Known | None = None,
    lab_names: Collection[str] = (),
    layout: str | None = None,
) -> Iterator[Download]:
    """The files can be read inside the block. `skip` leaves out parts of a folder.

    `layout` is an LMS, "plain" (each entry is a student's) or "single" (each path is).
    """
    with ExitStack() as stack:
        walk = _Walk(stack, skip, known or {}, lab_names, layout)
        found = walk.paths(paths)
        if not found:
            raise UsageError(f"{', '.join(map(str, paths))}: found no submissions")
        attempts = [_merged(parts) for parts in grouped(found, _occasion)]
        yield Download(_tell_namesakes_apart(attempts), list(dict.fromkeys(walk.notices)))


@dataclass
class _Walk:
    stack: ExitStack
    skip: Callable[[Path], bool]
    known: Known
    lab_names: Collection[str]
    layout: str | None
    notices: list[str] = field(default_factory=list)
    zips_left: int = MAX_INNER_DOWNLOADS

    def paths(self, paths: Sequence[Path]) -> list[Submission]:
        if missing := [path for path in paths if not path.exists()]:
            raise UsageError(f"{missing[0]}: no such file or folder")
        found = []
        # Files from one folder are read together, so that `class/*` gives what `class` gives.
        for given in grouped(paths, lambda path: self._home(path) or object()):
            if home := self._home(given[0]):
                files = [file for path in given for file in self._as_entry(path)]
                found += self._level(files, escaped(str(home)))
            else:
                found += self._container(given[0])
        return found

    def _home(self, path: Path) -> Path | None:
        """The folder of which `path` is one entry; None if it may hold a class itself."""
        name = escaped(path.name)
        is_container = path.is_dir() or name.lower().endswith(".zip")
        if is_container and self.layout != "single":
            systems = named_by_each_system({name: [File((name,))]}, self.known)
            if not any(systems.values()):
                return None
        return path.absolute().parent

    def _as_entry(self, path: Path) -> list[File]:
        name = escaped(path.name or path.resolve().name)
        if path.is_dir():
            return list(list_folder(path.resolve(), self.skip, (name,)))
        return [disk_file(path.resolve(), (name,))]

    def _container(self, path: Path) -> list[Submission]:
        real = path.resolve()
        source, is_zip = escaped(str(real)), not real.is_dir()
        try:
            if is_zip:
                files = list_zip(self.stack.enter_context(real.open("rb")), MAX_INDEX_BYTES)
            else:
                files = list(list_folder(real, self.skip))
        except Refused as error:
            raise UsageError(f"{path} {error}") from error
        if self.layout is None and self._is_one_students(files, source, is_zip):
            entry = entries_of(self._as_entry(path))
            return plain.submissions(entry, escaped(str(real.parent)))
        zipped = real.stat().st_mtime if is_zip else 0.0
        found = [replace(each, zipped=zipped) for each in self._level(files, source, is_zip)]
        if is_zip and not self.layout:
            found = _with_doubt_of_sender(escaped(real.name), found)
        if self.layout == "plain" or not self.layout or any(each.lms for each in found):
            return found
        raise UsageError(f"{path}: no name in it is one that {self.layout} gives")

    def _is_one_students(self, files: list[File], source: str, is_zip: bool) -> bool:
        """Is this zip or folder one student's, and not a class's?"""
        name = PurePath(source).name
        if plain.is_a_handout(files, name) or (is_zip and plain.is_one_lab(files, self.lab_names)):
            return not self._named(files, source) or self._is_an_id(name)
        if not self._is_an_id(name):
            return False
        by_lms = {each.student for each in _all(self._named(files, source))}
        is_listed = plain.student_of(name).casefold() in self.known
        if len(by_lms) < 2 and (is_listed or plain.count_notebooks(files) < 2):
            return True
        if not is_listed and (self.known or _LIKE_A_DATE.fullmatch(plain.student_of(name))):
            return False
        raise UsageError(
            f"{source}: is named like one student's, but holds what may be several students' "
            "files; say which with --layout single, or with --layout and the LMS or `plain`"
        )

    def _is_an_id(self, name: str) -> bool:
        student = plain.student_of(name)
        return student.casefold() in self.known or bool(_LIKE_AN_ID.fullmatch(student))

    def _level(self, files: list[File], source: str, is_zip: bool = False) -> list[Submission]:
        """The submissions in a download's top level."""
        entries = entries_of(files)
        if self.layout == "single":
            return plain.submissions(entries, source)
        named = self._named(files, source)
        entries, nobodys = plain.without_nobodys(entries, keep=named)
        if nobodys:
            self.notices.append(f"Skipped, as no student's: {', '.join(nobodys)}.")
        if named:
            others = {entry: held for entry, held in entries.items() if entry not in named}
            by_lms = [replace(each, source=source) for each in _all(named)]
            return by_lms + plain.submissions(others, source)
        if is_zip and (inner := self._wrapped(entries, source)):
            return self._level(inner, f"{source}/{next(iter(entries))}", is_zip)
        return self._plain_level(entries, source)

    def _named(self, files: list[File], source: str) -> Named:
        if self.layout == "plain":
            return {}
        entries = entries_of(files)
        # A student may have uploaded a spreadsheet, so one that an LMS named is not nobody's.
        fitting = set[str]().union(*named_by_each_system(entries, self.known).values())
        entries, _ = plain.without_nobodys(entries, keep=fitting)
        return named_by_an_lms(entries, source, self.known, self.layout)

    def _wrapped(self, entries: Entries, source: str) -> list[File]:
        """Zipping a class's folder, or a zip, puts that around everything. What is in it?"""
        if len(entries) != 1:
            return []
        [(entry, held)] = entries.items()
        inner = self._inside(held)
        is_same = plain.student_of(entry) == PurePath(source).stem
        if not inner or self._is_one_students(inner, f"{source}/{entry}", is_zip=True):
            return []
        is_class = plain.count_notebooks(inner) > 1 or self._students_in(entry, inner, source)
        return inner if is_class or is_same else []

    def _plain_level(self, entries: Entries, source: str) -> list[Submission]:
        """Each entry is one student's, unless the folder is one in which downloads were kept."""
        contents = {entry: self._inside(held) for entry, held in entries.items()}
        sizes = {
            entry: self._students_in(entry, files, source) for entry, files in contents.items()
        }
        downloads = [entry for entry in entries if sizes[entry] and _DOWNLOAD_NAME.fullmatch(entry)]
        rest = {entry: held for entry, held in entries.items() if entry not in downloads}
        if all(sizes[entry] > 1 and not self._is_an_id(entry) for entry in rest):
            downloads, rest = list(entries), {}
        found = [
            submission
            for entry in downloads
            for submission in self._level(contents[entry], f"{source}/{entry}", is_zip=True)
        ]
        if helped := plain.with_helpers(rest, source):
            return [*found, helped]
        if not self.layout and any(named_by_each_system(rest, self.known).values()):
            self.notices.append(
                f"{PurePath(source).name}: each file or folder was taken as one student's, named "
                "after it. If an LMS named them, say which with --layout, in a new --out folder."
            )
        return found + [
            replace(each, doubt=_HOLDS_A_CLASS) if sizes[each.files[0].parts[0]] > 1 else each
            for each in plain.submissions(rest, source)
        ]

    def _students_in(self, entry: str, files: list[File], source: str) -> int:
        """How many students an LMS's names give in one entry, or in the one folder inside it."""
        for level in (files, inside(files) if len(entries_of(files)) == 1 else []):
            with suppress(UsageError):  # a student's file must not stop the class
                named = _all(self._named(level, f"{source}/{entry}"))
                # A student's plot_5_100_trees.png fits Canvas's pattern too.
                if any(plain.count_notebooks(each.files) for each in named):
                    return len({each.student for each in named})
        return 0

    def _inside(self, held: list[File]) -> list[File]:
        """What a folder or a zip holds. A zip that cannot be opened is a student's, who is told."""
        file = held[0]
        if len(file.parts) > 1:
            return inside(held)
        # A real zip hardly shrinks when it is zipped again.
        is_bomb = file.size > 20 * (file.packed_size or file.size) + MEGABYTE
        if file.suffix != ".zip" or is_bomb or file.problem or not self.zips_left:
            return []
        self.zips_left -= 1
        try:
            return list_zip(self._seekable(file), MAX_INDEX_BYTES)
        except (Refused, PermissionError):
            return []

    def _seekable(self, file: File) -> IO[bytes]:
        if file.packed_size is None:
            return self.stack.enter_context(file.open())
        copy = self.stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        copy.writelines(file.chunks())
        return copy


def _all(named: Named) -> list[Submission]:
    return [submission for submissions in named.values() for submission in submissions]


def _with_doubt_of_sender(zip_name: str, found: list[Submission]) -> list[Submission]:
    """`dee.zip` with one student's work may be a late download, or an email from Dee."""
    sender, inside_it = plain.student_of(zip_name), [each for each in found if each.lms] or found
    if len({each.student for each in inside_it}) != 1:
        return found
    student, name = inside_it[0].student, inside_it[0].name
    is_theirs = sender == student or (name and could_be(name, sender))
    if is_theirs or _DOWNLOAD_NAME.fullmatch(zip_name) or _RENAMED_DOWNLOAD.fullmatch(sender):
        return found
    doubt = (
        f"{zip_name} was taken as a download of {student}'s work, by the names inside it. If "
        "another student sent it, delete their file in results/, grade the earlier download again, "
        "and grade the zip with --layout single."
    )
    return [replace(each, doubt=each.doubt or doubt) for each in found]


def _occasion(part: Submission) -> Hashable:
    """What the files of one attempt have in common."""
    return part.student, part.source, part.lms, part.submitted, part.flagged_late, part.assignment


def _merged(parts: list[Submission]) -> Submission:
    newest = max(parts, key=lambda part: part.serial or 0)
    files = dict.fromkeys(file for part in parts for file in part.files)
    doubt = next((part.doubt for part in parts if part.doubt), "")
    merged = replace(newest, files=tuple(files), doubt=doubt)
    if merged.lms != "canvas":
        return merged
    return with_feedback_file(without_earlier_uploads(merged, parts), parts)


def _tell_namesakes_apart(attempts: list[Submission]) -> list[Submission]:
    """ann/lab.ipynb and bob/lab.ipynb, each alone in its folder, are ann's and bob's."""
    in_source = Counter(attempt.source for attempt in attempts)
    with_id = Counter(attempt.student for attempt in attempts)
    alone = Counter(
        each.student for each in attempts if not each.lms and in_source[each.source] == 1
    )
    renamed = []
    for attempt in attempts:
        is_shared = alone[attempt.student] == with_id[attempt.student] > 1
        if is_shared and not _LIKE_AN_ID.fullmatch(attempt.student):
            folders = [each.source for each in attempts if each.student == attempt.student]
            attempt = replace(attempt, student=_distinct_part(attempt.source, folders))
        renamed.append(attempt)
    return renamed


def _distinct_part(path: str, paths: list[str]) -> str:
    """The last part of `path` that the others do not all share; failing that, all of it."""
    for depth in range(1, len(PurePath(path).parts)):
        parts = [PurePath(each).parts[-depth:][0] for each in paths]
        if len(set(parts)) == len(set(paths)):
            return PurePath(path).parts[-depth].removesuffix(".zip")
    return path
