"""An output folder with the rules of its lab: stored results and people's marks give grades."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from foldlab.batch.labs import other_labs
from foldlab.course import Course
from foldlab.course.digest import fingerprint
from foldlab.gradebook import GradebookOptions, LmsSheet, read_lms_sheet
from foldlab.lab import Lab
from foldlab.marks import Grade, History, LatePolicy, Sheet, final_grade, read_sheet
from foldlab.reports import Pages
from foldlab.store import Record, Store, split_plots
from foldlab.workers.job import failed


@dataclass(frozen=True)
class _Remembered:
    digest: str
    lab: Lab


class OutputFolder:
    sheet: Sheet  # once `read_marks` has been called

    def __init__(self, store: Store, course: Course, lab: str) -> None:
        self.store, self.out, self.history = store, store.out, History(store.out)
        self.read_course(course, lab)

    def read_course(self, course: Course, lab: str) -> None:
        settings, extra_days = course.lab_settings(lab), course.settings.extra_days
        self.course, self.checks = course, course.digest(lab)
        self.policy = LatePolicy(settings.deadline, settings.late_penalty_per_day, extra_days)
        self.lab = self._recall_lab(lab)
        self.pages = Pages(self.store, self.lab, self.checks)

    def read_marks(self, newcomers: Iterable[str] = (), unsure: Collection[str] = ()) -> None:
        self.sheet = read_sheet(self.store, self.lab, self.policy, self.history, newcomers, unsure)

    def read_gradebook(self, options: GradebookOptions) -> LmsSheet:
        return read_lms_sheet(options, self.lab, other_labs(self.course, self.lab.name))

    def grade_of(self, record: Record) -> Grade:
        entries = self.sheet.of(record.student)
        return final_grade(record, self.lab, entries, self.policy, self.checks)

    def add(self, record: Record) -> None:
        """Store what a worker has sent. Its page is written now, while the workers go on."""
        pictures: dict[str, bytes] = {}
        try:
            if record.result:
                plots, pictures = split_plots(record.result.plots)
                record = replace(record, result=replace(record.result, plots=()), plots=plots)
            self.pages.write_feedback(self.grade_of(record))
        except OSError:
            raise
        except Exception as error:  # a result that cannot be shown must not stop the class
            record = failed(record, error)
        self.store.save(record, pictures)

    def _recall_lab(self, name: str) -> Lab:
        """Reading a lab imports its checks, so a rerun recalls it instead.

        Its `solution` has the answers alone, model answers too. Its key is never stored.
        """
        course = self.course
        digest = fingerprint([self.checks, course.lab_settings(name).title, course.root])
        remembered = self.store.recall("lab", _Remembered)
        if remembered is None or remembered.digest != digest:
            answers = tuple(cell for cell in course.cells(name, "solved") if cell.question)
            remembered = _Remembered(digest, replace(course.lab(name), key="", solution=answers))
            self.store.remember("lab", remembered)
        return replace(remembered.lab, key=course.key)
