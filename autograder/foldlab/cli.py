"""The `foldlab` command. Each subcommand imports what it needs, so that --help answers at once."""

import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from foldlab.errors import UsageError
from foldlab.text import escaped
from foldlab.workers import collect_garbage_less_often

if TYPE_CHECKING:
    from foldlab.course import Course

app = typer.Typer(
    help="Graded labs on cross-validation, and the autograder that marks them.",
    add_completion=False,
    pretty_exceptions_enable=False,
)

CourseOption = Annotated[
    Path | None,
    Option(
        "--course",
        metavar="COURSE",
        help="The course folder. Default: this folder if it is one, else the demo course.",
    ),
]
LabOption = Annotated[str | None, Option("--lab", metavar="LAB", help="Only this lab.")]
OutOption = Annotated[Path, Option("--out", metavar="DIR", file_okay=False, help="Where to write.")]
JobsOption = Annotated[
    int | None, Option("--jobs", metavar="N", min=1, help="Processes. Default: one per core.")
]


class Target(StrEnum):
    nbgrader = "nbgrader"
    otter = "otter"
    gradescope = "gradescope"


class Layout(StrEnum):
    canvas = "canvas"
    moodle = "moodle"
    blackboard = "blackboard"
    brightspace = "brightspace"
    nbgrader = "nbgrader"
    plain = "plain"
    single = "single"


LayoutOption = Annotated[
    Layout | None,
    Option(
        help="Who named the files: an LMS, `plain` (each is named after its student) or `single` "
        "(each PATH is one student's). Default: told from the names."
    ),
]


def _say_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"foldlab {version('foldlab')}")
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[
        bool, Option("--version", callback=_say_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


@app.command()
def demo(
    out: OutOption = Path("foldlab-demo"),
    students: Annotated[
        int | None,
        Option(metavar="N", min=1, help="The size of each class. Default: 2 to 20, by the lab."),
    ] = None,
    lab: LabOption = None,
) -> None:
    """Release the demo course, simulate a class, grade it, and say where the reports are."""
    from foldlab.demo import run

    _warn_of_public_key()
    run(out, students, lab)


@app.command()
def init(
    course: Annotated[Path, Argument(metavar="COURSE", help="A new or empty folder.")],
) -> None:
    """Make a course folder with its own secret key."""
    from foldlab.release.init import init_course

    init_course(course)


@app.command()
def new(
    lab: Annotated[str, Argument(metavar="LAB", help="The name of its folder.")],
    course: Annotated[
        Path, Option("--course", metavar="COURSE", help="The course folder.")
    ] = Path(),
) -> None:
    """Add a small, working lab to a course, with one question of each usual kind."""
    from foldlab.release.new_lab import new_lab

    new_lab(_open_course(course), lab)


@app.command()
def release(course: CourseOption = None, lab: LabOption = None, jobs: JobsOption = None) -> None:
    """Build release/ for students and solutions/ for staff, from source/."""
    from foldlab.release import release_course

    release_course(_open_course(course), course or Path(), lab, jobs)


@app.command()
def audit(
    course: CourseOption = None,
    lab: LabOption = None,
    question: Annotated[str | None, Option(metavar="NAME", help="Only this question.")] = None,
    bank: Annotated[
        Path | None,
        Option(metavar="PATH", exists=True, help="Grade this <question>.py, or a folder of them."),
    ] = None,
    keys: Annotated[
        int, Option(metavar="N", min=0, help="Also grade the right answers under N other keys.")
    ] = 0,
    jobs: JobsOption = None,
) -> None:
    """Test the checks on a bank of right and wrong answers, or on changes to the solution."""
    from foldlab.audit import audit_course

    if not audit_course(_open_course(course), lab, question, bank, keys, jobs):
        raise typer.Exit(1)


@app.command()
def grade(
    paths: Annotated[list[Path], Argument(metavar="PATH...", help="Notebooks, folders or zips.")],
    out: OutOption,
    lab: Annotated[
        str | None, Option("--lab", metavar="LAB", help="Default: told from the notebooks.")
    ] = None,
    course: CourseOption = None,
    jobs: JobsOption = None,
    run_all: Annotated[
        bool, Option("--run-all", help="Run every cell, not only what the answers need.")
    ] = False,
    gradebook: Annotated[
        Path | None, Option(metavar="CSV", help="A Canvas or Moodle sheet to fill in.")
    ] = None,
    column: Annotated[
        str | None, Option(metavar="TITLE", help="The gradebook column to fill.")
    ] = None,
    groups: Annotated[
        Path | None, Option(metavar="CSV", help="Canvas's roster of who is in which group.")
    ] = None,
    layout: LayoutOption = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Grade on this Dask cluster.")
    ] = None,
    unconfined: Annotated[
        bool, Option("--unconfined", help="Run students' code where no sandbox is available.")
    ] = False,
) -> None:
    """Grade submissions, and write grades.csv, feedback pages and a class report."""
    from foldlab.batch import grade

    grade(
        paths,
        out,
        _open_course(course),
        lab,
        jobs,
        run_all,
        gradebook,
        scheduler,
        unconfined,
        column=column,
        groups=groups,
        layout=layout.value if layout else None,
    )


@app.command()
def totals(
    folders: Annotated[list[Path], Argument(metavar="DIR...", help="Each lab's grading folder.")],
    out: Annotated[Path, Option("--out", metavar="CSV", dir_okay=False, help="Where to write.")],
) -> None:
    """Join the labs' grades into one sheet, with a row for each student."""
    from foldlab.batch.terminal import say_totals
    from foldlab.gradebook.totals import write_totals

    say_totals(out, write_totals(folders, out))


@app.command()
def mark(
    folder: Annotated[Path, Argument(metavar="DIR", help="What `foldlab grade` wrote.")],
    course: CourseOption = None,
    port: Annotated[
        int | None,
        Option(metavar="N", min=0, max=65535, help="Default: 8642, or any that is free."),
    ] = None,
) -> None:
    """Mark written answers, and settle what needs a person, in the browser."""
    from foldlab.marking import mark

    mark(folder, _open_course(course), port)


@app.command()
def review(
    paths: Annotated[
        list[Path], Argument(metavar="PATH...", help="Notebooks, scripts, folders or zips.")
    ],
    out: OutOption,
    data: Annotated[
        Path | None,
        Option(metavar="FOLDER", exists=True, file_okay=False, help="Files that everyone reads."),
    ] = None,
    jobs: JobsOption = None,
    seconds: Annotated[
        int, Option(metavar="N", min=1, max=86_400, help="CPU time for one analysis, in all.")
    ] = 300,
    layout: LayoutOption = None,
    unconfined: Annotated[
        bool, Option("--unconfined", help="Run students' code where no sandbox is available.")
    ] = False,
) -> None:
    """Run any analyses, find where their scores leak, and rank them. It needs no course."""
    from foldlab.batch.reviewing import review

    review(paths, out, data, jobs, seconds, layout.value if layout else None, unconfined)


@app.command()
def export(
    target: Annotated[Target, Argument(help="The tool to export for.")],
    out: OutOption,
    lab: LabOption = None,
    course: CourseOption = None,
) -> None:
    """Write the labs as nbgrader, Otter or Gradescope assignments that give the same scores."""
    from foldlab.exports import export

    export(target.value, out, _open_course(course), lab)


def _open_course(path: Path | None) -> "Course":
    from foldlab.course import demo_root, find_course

    course = find_course(path)
    if course.root == demo_root():
        _warn_of_public_key()
    elif course.is_demo:  # the example course, or a copy of it
        advice = "Before a release for a real class, put 30 or more random characters there."
        typer.echo(f"{course.source / 'key.txt'}: this key is public. {advice}", err=True)
    return course


def _warn_of_public_key() -> None:
    advice = "For a real class, name its folder with --course, or make one with `foldlab init`."
    typer.echo(f"This course's key is public, as it is the demo course's. {advice}", err=True)


def main() -> None:
    # Work is spread over processes, and results must not depend on the number of cores.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    collect_garbage_less_often()
    try:
        sys.exit(app(sys.argv[1:] or ["--help"], prog_name="foldlab", standalone_mode=False))
    except typer.TyperException as error:
        problem = error.format_message()
    except UsageError as error:
        problem = str(error)
    except OSError as error:
        if error.filename is None:
            raise
        problem = f"{error.filename}: {error.strerror}"
    line = escaped(" ".join(problem.split()))
    typer.echo(f"foldlab: {line}", err=True)
    sys.exit(2)
