"""More workers, more students, and a second run, on the demo's class as Canvas hands it over."""

import shutil
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from benchmarks.classes import grade_into
from benchmarks.table import Row
from foldlab.course import Course
from foldlab.demo import simulate_class
from foldlab.demo.canvas import canvas_id, write_download

SLOW_LAB, QUICK_LAB = "tuning", "estimators"
SECTION, CLASS, MOOC = 150, 300, 3000


def workers(course: Course, work: Path) -> Iterator[Row]:
    download = _download(course, SLOW_LAB, SECTION, work)
    one, two = (grade_into(work / f"{n}", course, SLOW_LAB, download, "--jobs", n) for n in (1, 2))
    measured = (
        f"{two.wall:.0f} s against {one.wall:.0f} s of wall time, "
        f"and {two.cpu:.0f} s against {one.cpu:.0f} s of CPU time"
    )
    yield Row(f"2 workers against 1, {SECTION} submissions", measured, one.wall / two.wall, 1.8)


def scale(course: Course, work: Path) -> Iterator[Row]:
    small, large = (_download(course, QUICK_LAB, size, work) for size in (CLASS, MOOC))
    two = grade_into(work / "two", course, QUICK_LAB, small, "--jobs", 2, memory=True)
    again = grade_into(work / "two", course, QUICK_LAB, small, "--jobs", 2)
    measured = f"{again.wall:.1f} s against {two.wall:.0f} s of wall time"
    share = 100 * again.wall / two.wall
    yield Row("Running again with nothing changed", measured, share, at_most=3, unit="%")

    many = grade_into(work / "many", course, QUICK_LAB, large, "--jobs", 2, memory=True)
    each, each_of_many = two.wall / CLASS, many.wall / MOOC
    measured = f"{each_of_many:.3f} s against {each:.3f} s of wall time"
    name = f"Time per submission, {MOOC:,} against {CLASS}"
    yield Row(name, measured, each_of_many / each, at_most=1.1)
    for size, cost in ((CLASS, two), (MOOC, many)):
        name = f"Peak memory, {size:,} submissions"
        yield Row(name, "2 workers", cost.peak_mb, at_most=1500, unit=" MB")
    yield _class_page(work / "many" / "class.html")


def _download(course: Course, lab: str, size: int, work: Path) -> Path:
    students = simulate_class(course, lab, size, course.root / "solutions" / f"{lab}.ipynb")
    path = work / f"class-of-{size}.zip"  # a bare number would read as one student's id
    write_download(path, course.lab(lab), students)
    return path


def _class_page(path: Path) -> Row:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        began = time.monotonic()
        page.goto(path.as_uri())
        page.get_by_role("searchbox").fill(canvas_id(MOOC))
        expect(page.locator("#rows tr:visible")).to_have_count(1)
        seconds = time.monotonic() - began
    name = f"Opening `class.html` of {MOOC:,} in Chromium, and finding a student"
    return Row(name, f"{path.stat().st_size / 2**20:.1f} MB", seconds, at_most=5, unit=" s")
