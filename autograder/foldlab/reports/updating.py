"""An output folder's pages. Each is rendered again only if what it shows may have changed."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from foldlab.copies import Pair
from foldlab.course.digest import code_digest, fingerprint
from foldlab.extensions import extension_of
from foldlab.lab import Lab
from foldlab.marks import Grade
from foldlab.reports.staff import write_class_pages
from foldlab.reports.student import feedback_page
from foldlab.store import Store, encode, write_file


@dataclass(frozen=True)
class _ClassPages:
    digest: str


class Pages:
    def __init__(self, store: Store, lab: Lab, checks: str) -> None:
        """`checks` is the digest of the lab's checks and lesson."""
        self._store, self._lab = store, lab
        self._made_with = [checks, lab.title, code_digest("explain", "marks", "reports")]

    def write_feedback(self, grade: Grade) -> str:
        """Returns the page's stamp."""
        path, stamp = self._store.out / grade.record.feedback_path, self._stamp(grade)
        if not _ends_with(path, stamp):
            write_file(path, feedback_page(self._lab, grade) + stamp)
        return stamp

    def has_current_feedback(self, grade: Grade) -> bool:
        return _ends_with(self._store.out / grade.record.feedback_path, self._stamp(grade))

    def write_for_staff(
        self,
        grades: Sequence[Grade],
        stamps: Sequence[str],
        notices: Sequence[str],
        pairs: Sequence[Pair],
    ) -> None:
        """`stamps` are those of the grades' feedback pages."""
        store, extension = self._store, extension_of(self._lab)
        own = extension.class_files if extension else ()
        patterns = ("*.html", "similar.csv", "marking/*", *own)

        def state() -> _ClassPages:
            files = sorted(path for pattern in patterns for path in store.out.glob(pattern))
            written = [(path.name, path.stat().st_mtime_ns) for path in files]
            return _ClassPages(fingerprint([stamps, notices, repr(pairs), written]))

        if store.recall("class", _ClassPages) != state():
            write_class_pages(store.out, self._lab, grades, notices, pairs)
            store.remember("class", state())

    def _stamp(self, grade: Grade) -> str:
        """A page ends with the digest of what it was made from, so the two cannot part."""
        # The record's digests stand for its result, except that a grader error may come and go.
        record = encode(replace(grade.record, result=None))
        questions = [
            vars(each) | {"question": "", "result": "", "raw": each.raw} for each in grade.questions
        ]
        made_from = vars(grade) | {"record": record, "questions": questions}
        return f"\n<!-- {fingerprint([made_from, self._made_with])} -->\n"


def _ends_with(path: Path, stamp: str) -> bool:
    if not path.is_file() or path.stat().st_size < len(stamp):
        return False
    with path.open("rb") as stream:
        stream.seek(-len(stamp), os.SEEK_END)
        return stream.read() == stamp.encode()
