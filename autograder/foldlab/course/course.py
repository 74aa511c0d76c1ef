"""A course folder. Each lab is read when it is first needed, so a broken one stops no other."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from importlib.metadata import PackageNotFoundError
from pathlib import Path
from typing import TYPE_CHECKING

from foldlab.course.bank import BankAnswer, read_answers
from foldlab.course.digest import ENGINE_ROOT, engine_digest, fingerprint
from foldlab.course.lesson import Lesson, read_lesson
from foldlab.course.modules import course_modules, lab_modules
from foldlab.course.notebooks import Version, as_notebook, lesson_cells
from foldlab.course.questions import check_files, read_questions, with_choice_prompt
from foldlab.course.settings import KeyPath, LabSettings, load_settings, setting_error
from foldlab.course.teaching import read_prediction, with_shown_letters
from foldlab.course.text import files_under, read_text, unknown
from foldlab.errors import UsageError
from foldlab.extensions import LabData
from foldlab.lab import Cell, Lab, Package
from foldlab.packages import installed_packages

if TYPE_CHECKING:
    from nbformat import NotebookNode

DEMO_KEY = "public-demo-key"
LAB_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*")  # it appears in file names and commands


class Course:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.source = self.root / "source"
        folders = sorted(path.parent.name for path in self.source.glob("[!.]*/lesson.py"))
        self.settings = load_settings(self.source / "course.toml", folders)
        self.title = self.settings.title
        ordered = dict.fromkeys([*self.settings.order, *folders])
        self.lab_names = tuple(name for name in ordered if name not in self.settings.leave_out)
        self.key = read_text(self.source / "key.txt").strip()
        if not self.key:
            raise UsageError(f"{self.source / 'key.txt'}: the course's secret key is empty")
        self.is_demo = self.key == DEMO_KEY
        self._lessons: dict[str, Lesson] = {}
        self._labs: dict[str, Lab] = {}

    @cached_property
    def packages(self) -> tuple[Package, ...]:
        """What answers may import, at the versions that are installed here."""
        try:
            return installed_packages(self.settings.packages)
        except PackageNotFoundError as error:
            advice = "install it beside foldlab, and give the name by which pip knows it"
            raise self._error(["packages"], f"{error.name} is not installed; {advice}") from None

    def select(self, lab: str | None) -> tuple[str, ...]:
        """The labs that a `--lab` option stands for."""
        if lab is None:
            if not self.lab_names:
                raise UsageError(f"{self.source}: there is no lab here (a folder with a lesson.py)")
            return self.lab_names
        if lab in self.settings.leave_out:
            raise self._error(["leave_out"], f"{lab} is left out of this course")
        if lab not in self.lab_names:
            raise UsageError(f"{self.source}: {unknown('lab', lab, self.lab_names)}")
        return (lab,)

    def lab_settings(self, name: str) -> LabSettings:
        self.select(name)
        return self.settings.labs.get(name) or LabSettings()

    def lab(self, name: str) -> Lab:
        if name not in self._labs:
            self._labs[name] = self._read_lab(name)
        return self._labs[name]

    def lesson(self, name: str) -> Lesson:
        """The lesson's source, without the questions that this course leaves out."""
        settings = self.lab_settings(name)
        possible = settings.extension.properties if settings.extension else frozenset()
        properties = self._data(name).properties
        return self.whole_lesson(name).for_data(properties, possible).without(settings.leave_out)

    def make_data(self, name: str) -> list[str]:
        """Make the data of a lab that generates its own. Returns what to tell the instructor."""
        settings = self.lab_settings(name)
        if not (settings.extension and settings.extension_name):
            return []
        self._labs.pop(name, None)  # its notebook may depend on the data
        table = getattr(settings, settings.extension_name)
        lesson = read_text(self.source / name / "lesson.py")
        return settings.extension.make_data(self.root, self.key, table, lesson)

    def cells(self, name: str, version: Version) -> tuple[Cell, ...]:
        lab = self.lab(name)
        points = {question.name: question.points for question in lab.questions}
        cells = lesson_cells(
            name, self.lab_settings(name), self.lesson(name), points, version, self.packages
        )
        if version != "solved":
            return cells
        return tuple(replace(c, source=self._with_reference(name, c.source)) for c in cells)

    def notebook(self, name: str, solved: bool) -> "NotebookNode":
        return self.notebook_with(name, {}, solved)

    def notebook_with(
        self, name: str, answers: Mapping[str, str], base_solved: bool
    ) -> "NotebookNode":
        """The solved or the blank notebook, with these answers in their questions' cells."""
        cells = self.cells(name, "solved") if base_solved else self.lab(name).starter
        if strangers := answers.keys() - {cell.question for cell in cells}:
            raise KeyError(f"{name} has no question {min(strangers)}")
        filled = (replace(c, source=answers.get(c.question or "", c.source)) for c in cells)
        return as_notebook(name, filled)

    def bank(self, name: str, path: Path | None = None) -> list[BankAnswer]:
        """The lab's own answers/, or those in another file or folder, in question order."""
        path = path or self.source / name / "answers"
        found = [path] if path.is_file() else [p for p in files_under(path) if p.suffix == ".py"]
        known = self.whole_lesson(name).by_role("question")
        for file in found:
            if file.stem not in known:
                cause = (
                    f"a bank file is named after its question: {unknown('name', file.stem, known)}"
                )
                raise UsageError(f"{file}: {cause}")
        asked = self.lesson(name).by_role("question")
        properties = self._data(name).properties
        files = [file for question in asked for file in found if file.stem == question]
        bank = [answer for file in files for answer in read_answers(file, properties)]
        orders = self.whole_lesson(name).orders
        bank = [
            replace(a, source=with_shown_letters(a.source, orders.get(a.question, "")))
            for a in bank
        ]
        return [replace(a, source=self._with_reference(name, a.source)) for a in bank]

    def digest(self, name: str) -> str:
        """Of everything that can change a grade. It parses nothing and imports no library."""
        settings, folder = self.lab_settings(name), self.source / name
        files = [path for path in files_under(folder) if folder / "answers" not in path.parents]
        chosen = [settings.points, settings.leave_out]
        return fingerprint([self._common_digest(name), chosen], files)

    def question_digests(self, name: str) -> dict[str, str]:
        """Of what can change each question's result. No wording of the lesson is part of that."""
        from foldlab.course.question_digests import question_digests  # it imports the checks

        return question_digests(self.lab(name), self._common_digest(name))

    def _common_digest(self, name: str) -> str:
        settings, folder = self.lab_settings(name), self.source / name
        data = self._data(name)
        read = {folder / "lesson.py", *files_under(folder / "answers")}
        read.update(check_files(folder, "public"), check_files(folder, "hidden"))
        files = [path for path in files_under(folder) if path not in read]
        files += [path for path in data.files if path.is_file() and path not in files]
        files += course_modules(self.source)
        if settings.extension:
            settings.extension.require_data(self.root)
        if data.private:
            files += files_under(data.private)
        apart = {"title", "deadline", "late_penalty_per_day", "url", "points", "leave_out"}
        graded = settings.model_dump(exclude=apart)
        facts = [name, self.key, graded, dict(data.settings), self.packages, engine_digest()]
        return fingerprint(facts, files)

    def whole_lesson(self, name: str) -> Lesson:
        self.select(name)
        if name not in self._lessons:
            if not LAB_NAME.fullmatch(name):
                advice = "name a lab's folder with letters, digits, - and _ only"
                raise UsageError(f"{self.source / name}: {advice}")
            lesson = read_lesson(self.source / name / "lesson.py")
            # The demo's key is public, so an order drawn from it would hide nothing.
            self._lessons[name] = lesson if self.is_demo else lesson.ordered_by(self.key)
        return self._lessons[name]

    def _data(self, name: str) -> LabData:
        """Where they are. This is on the path of every regrade, so it reads none of them."""
        folder, extension = self.source / name / "data", self.lab_settings(name).extension
        own = files_under(folder)
        if nested := [path.parent for path in own if path.parent != folder]:
            raise UsageError(f"{nested[0]}: a lab's data/ takes files, but no folders")
        made = extension.find_data(self.root) if extension else LabData()
        return replace(made, files=(*made.files, *own))

    def _with_reference(self, name: str, source: str) -> str:
        """Where a solution depends on generated data, staff code only has names for it."""
        extension = self.lab_settings(name).extension
        return extension.fill_solution(self.root, source) if extension else source

    def _read_lab(self, name: str) -> Lab:
        settings = self.lab_settings(name)
        self._validate_choices(name, settings)
        folder, lesson = self.source / name, self.lesson(name)
        modules, private_modules = lab_modules(folder)
        every = read_questions(
            folder, self.whole_lesson(name), settings.points, modules + private_modules
        )
        questions = tuple(q for q in every if q.name in lesson.by_role("question"))
        title = settings.title or lesson.title
        points = {question.name: question.points for question in questions}
        starter = lesson_cells(name, settings, lesson, points, "blank", self.packages)
        solved = lesson_cells(name, settings, lesson, points, "solved", self.packages)
        data = self._data(name)
        return Lab(
            name=name,
            title=title,
            questions=tuple(with_choice_prompt(each, starter) for each in questions),
            starter=starter,
            folder=folder,
            data=data.files,
            private_data=data.private,
            settings=data.settings,
            key=self.key,
            solution=tuple(cell for cell in solved if cell.kind == "code"),
            packages=self.packages,
            modules=modules,
            private_modules=private_modules,
            predictions=tuple(map(read_prediction, lesson.by_role("predict").values())),
        )

    def _validate_choices(self, name: str, settings: LabSettings) -> None:
        known = self.whole_lesson(name).by_role("question")
        keys = ["labs", name, "leave_out"]
        named = [(keys, question) for question in settings.leave_out]
        named += [(["labs", name, "points", question], question) for question in settings.points]
        for place, question in named:
            if question not in known:
                raise self._error(place, unknown("question", question, known))
        if not self.lesson(name).by_role("question"):
            raise self._error(keys, "this leaves the lab without a question")

    def _error(self, keys: KeyPath, cause: str) -> UsageError:
        return setting_error(self.source / "course.toml", keys, cause)


def demo_root() -> Path:
    """The wheel carries the demo course beside the package; an editable install has the tree."""
    bundled = ENGINE_ROOT.with_name("foldlab_course")
    return bundled if bundled.is_dir() else ENGINE_ROOT.parents[1]


def find_course(path: Path | None) -> Course:
    """The course at `path`. Without one: the current folder if it is a course, else the demo."""
    if path is None:
        return Course(Path.cwd() if _is_course(Path.cwd()) else demo_root())
    if not _is_course(path):
        raise UsageError(f"{path}: not a course folder (no source/course.toml); see `foldlab init`")
    return Course(path)


def _is_course(folder: Path) -> bool:
    return (folder / "source" / "course.toml").is_file()
