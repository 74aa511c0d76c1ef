"""`foldlab demo`: grade a simulated class for each lab of the bundled course, and release it."""

import multiprocessing
import os
import shlex
import shutil
import signal
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from io import StringIO
from multiprocessing.pool import AsyncResult
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.table import Column, Table

from foldlab.batch.terminal import progress_display, say
from foldlab.course import Course, demo_root
from foldlab.demo.classes import HEADINGS, SimulatedClass
from foldlab.errors import UsageError
from foldlab.release import release_course
from foldlab.store import write_file
from foldlab.workers.pool import cores

# So that it all takes two minutes on two cores: a submission of some labs costs seconds to grade.
CLASS_SIZES = {"estimators": 20, "challenge": 10, "project": 2}
USUAL_SIZE = 8
_ANALYSES = Path(__file__).parent / "analyses"

Row = tuple[str, ...]


def run(out: Path, students: int | None = None, lab: str | None = None) -> None:
    if (out / "source" / "course.toml").exists():
        cause = "is a course, whose release/ the demo would replace"
        raise UsageError(f"{out}: {cause}; give --out a folder of its own")
    course = Course(demo_root())
    # A results folder keeps everyone it has seen, so a class of another size gets its own.
    folder = out / (f"class-of-{students}" if students else "graded")
    first, *others = (
        SimulatedClass(name, students or CLASS_SIZES.get(name, USUAL_SIZE), folder)
        for name in course.select(lab)
    )

    say(f"Grading a simulated class of {first.size} in {first.lab}...")
    with redirect_stdout(StringIO()):
        course.make_data(first.lab)
        rows = [first.grade(course, jobs=None)]
    say(f"Ready to open in a browser: {first.graded / 'class.html'}")
    say(f"Releasing the {'labs, and grading the others' if others else 'lab'}...")
    rows += _release_and_grade(out, lab, others)
    for script in _ANALYSES.glob("*.py.txt"):
        write_file(out / "analyses" / script.stem, script.read_text(encoding="utf-8"))

    _say_table(rows)
    say(f"Each class's page:   {folder / 'LAB' / 'class.html'}")
    say(f"What students get:   {out / 'release'}")
    say("Next, mark the written answers in your browser:")
    say(_command("mark", first.graded))
    say("Or find the leaks in three free-form analyses:")
    say(_command("review", out / "analyses", "--out", out / "review"))


def _release_and_grade(out: Path, lab: str | None, classes: Sequence[SimulatedClass]) -> list[Row]:
    """Side by side, and the last lab first, because the later ones take longer."""
    size = min(cores(), 1 + len(classes))
    pool = multiprocessing.get_context("spawn").Pool(size, _prepare_worker)
    with pool, progress_display() as progress:
        release = pool.apply_async(_release, (out, lab))
        grading = {each: pool.apply_async(_grade, (each,)) for each in reversed(classes)}
        release_bar = progress.add_task("release", total=None)
        bars = {each: progress.add_task(each.lab, total=each.size) for each in classes}
        running: list[AsyncResult[Any]] = [release, *grading.values()]
        while running:
            running[0].wait(0.5)
            for finished in [each for each in running if each.ready()]:
                finished.get()  # raises what the worker raised
                running.remove(finished)
            if release.ready():
                progress.update(release_bar, total=1, completed=1)
            for each, bar in bars.items():
                progress.update(bar, completed=each.count_graded())
        return [grading[each].get() for each in classes]


def _prepare_worker() -> None:
    signal.signal(signal.SIGINT, lambda *_: None)  # on Ctrl-C the main process kills us
    sys.stdout = sys.stderr = StringIO()


def _release(out: Path, lab: str | None) -> None:
    release_course(Course(demo_root()), out, lab, with_preview=False)


def _grade(simulated: SimulatedClass) -> Row:
    return simulated.grade(Course(demo_root()), jobs=1)


def _say_table(rows: Sequence[Row]) -> None:
    numbers = (Column(heading, justify="right") for heading in HEADINGS[1:])
    table = Table(HEADINGS[0], *numbers, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*row)
    Console().print("", table, "")


def _command(*arguments: object) -> str:
    """`make demo` leaves foldlab in .venv, which is not on the PATH."""
    installed = Path(sys.executable).with_name("foldlab")
    needs_path = installed.exists() and not shutil.which("foldlab")
    is_below = installed.is_relative_to(Path.cwd())
    path = os.path.relpath(installed) if is_below else installed
    return "  " + shlex.join(map(str, [path if needs_path else "foldlab", *arguments]))
