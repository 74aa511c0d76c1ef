"""A grading folder in memory, kept in step with the disk. It holds nothing that the disk lacks."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from foldlab.batch.folder import OutputFolder
from foldlab.batch.labs import claim_for_course
from foldlab.course import Course
from foldlab.errors import UsageError
from foldlab.marks import SHEET, Grade, SavedMeanwhile, Sheet
from foldlab.marks.entry import RUBRIC
from foldlab.marks.final import Decision, decide
from foldlab.marks.sheet import sheet_lock
from foldlab.store import Store


class Folder(OutputFolder):
    def __init__(self, out: Path, course: Course) -> None:
        store = Store(out)
        if not store.records:
            raise UsageError(f"{out}: holds no results; run `foldlab grade` first")
        claim_for_course(store, course)
        super().__init__(store, course, store.lab)
        self.generation = 0  # goes up when the results have changed
        self._grades: dict[str, Grade] = {}
        self._settings = course.root / "source" / "course.toml"
        self._results = out / "results"
        self._seen = {self._settings: _stamp(self._settings)}
        self.refresh()

    def grade(self, student: str) -> Grade:
        if student not in self._grades:
            self._grades[student] = self.grade_of(self.store.records[student])
        return self._grades[student]

    def decision(self, student: str, question: str) -> Decision:
        return decide(self.store.records[student], self.lab, question, self.sheet.of(student))

    def count_unpublished(self) -> int:
        """Students whose feedback, and so perhaps their grade and upload, is behind the marks."""
        grades = map(self.grade, self.store.records)
        return sum(not self.pages.has_current_feedback(grade) for grade in grades)

    def refresh(self) -> None:
        """Take in what `foldlab grade`, a spreadsheet or an editor has saved."""
        paths = (self._settings, self._results, self.out / SHEET)
        stamps = {path: _stamp(path) for path in paths}
        changed = {path for path in paths if self._seen.get(path, ()) != stamps[path]}
        if self._settings in changed:
            self.read_course(Course(self.course.root), self.lab.name)
        if self._settings in changed or (self._results in changed and self.store.reload()):
            self.generation += 1
            changed.add(self.out / SHEET)
        if self.out / SHEET in changed:
            self.read_marks()
            self._grades.clear()
        with sheet_lock(self.out):
            self.history.catch_up()
        self._seen = stamps

    @contextmanager
    def saving(self) -> Iterator[Sheet]:
        """What the block changes in the sheet is on disk when it ends, or else is forgotten."""
        path = self.out / SHEET
        with sheet_lock(self.out):
            self.refresh()
            try:
                yield self.sheet
                students = {student for student, _ in self.sheet.unsaved}
                self.sheet.save(self.history)
            except BaseException as error:
                if self.sheet.lines.is_changed:
                    self._seen.pop(path)
                if isinstance(error, SavedMeanwhile):
                    raise UsageError(f"another program saved {SHEET} just now; try again") from None
                raise
            stamp = _stamp(path)
            self._seen[path] = stamp if self.sheet.lines.is_as_on_disk() else ()
        for student in list(self._grades) if RUBRIC in students else students:
            self._grades.pop(student, None)


def _stamp(path: Path) -> tuple[int, ...]:
    try:
        status = path.stat()
    except FileNotFoundError:
        return (0,)
    return status.st_ino, status.st_size, status.st_mtime_ns
