"""`foldlab grade`, from the paths that were given to grades.csv. `grade` takes each step once."""

import errno
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from foldlab.batch import terminal
from foldlab.batch.folder import OutputFolder
from foldlab.batch.labs import choose_lab, claim_for_course, outlines, refuse_other_lab
from foldlab.batch.plan import make_plan
from foldlab.batch.publish import publish, remember_run
from foldlab.course import Course
from foldlab.errors import UsageError
from foldlab.explain.words import count
from foldlab.gradebook import GradebookOptions, known_students, refuse_mismatch
from foldlab.intake import by_student, load_files, open_download
from foldlab.marks import Grade, SavedMeanwhile
from foldlab.store import Record, is_output_folder, open_store
from foldlab.workers.job import Batch, Job
from foldlab.workers.pool import Pool

_RESUME = "what is finished is kept, and the same command goes on from there"


def grade(
    paths: Sequence[Path],
    out: Path,
    course: Course,
    lab: str | None = None,
    jobs: int | None = None,
    run_all: bool = False,
    gradebook: Path | None = None,
    scheduler: str | None = None,
    unconfined: bool = False,
    column: str | None = None,
    groups: Path | None = None,
    layout: str | None = None,
) -> list[Grade]:
    """The grades of everyone in `out`, from this run and from earlier ones."""
    if (column is not None or groups) and not gradebook:
        raise UsageError(f"{'--groups' if groups else '--column'} needs --gradebook")
    to_fill = GradebookOptions(gradebook, column, groups) if gradebook else None
    course.select(lab)
    target = out.resolve()
    if any(path.resolve() == target for path in paths):
        raise UsageError(f"{out}: holds the submissions; give --out a folder of its own")

    def is_ours(path: Path) -> bool:
        return path == target or is_output_folder(path)

    known = known_students(gradebook) if gradebook else {}
    with _saying_how_to_resume(out), ExitStack() as stack:
        # 1. Whose is each file?
        opened = open_download(paths, is_ours, known, course.lab_names, layout)
        download = stack.enter_context(opened)
        attempts = by_student(download.submissions)
        store = stack.enter_context(open_store(out))
        claim_for_course(store, course)
        newcomers = {each: given for each, given in attempts.items() if each not in store.records}
        pool = stack.enter_context(closing(Pool(1 if scheduler else jobs)))
        pool.prepare(len(newcomers))

        # 2. Read the lab and the sheets. A mistake in one is reported now, not after the grading.
        folder = OutputFolder(store, course, choose_lab(store, course, lab, download.submissions))
        name, lms_sheet = folder.lab.name, folder.read_gradebook(to_fill) if to_fill else None
        if lms_sheet:
            refuse_mismatch(lms_sheet, out, (each.lms for each in download.submissions))
        # The sheet may be a backup, with rows for students who have no result here yet.
        unsure = {each for each, given in newcomers.items() if len({g.digest() for g in given}) > 1}
        folder.read_marks(newcomers, unsure)

        # 3. Which attempt counts, and does it need grading?
        plan = make_plan(folder, attempts, run_all)
        if store.records and lab is None and len(plan.new) > max(1, len(attempts) // 2):
            refuse_other_lab(store, course, name, plan.new)
        # Rows are tied to the stored results before those change. Failing that, the history has it.
        if folder.sheet.path.exists():
            with suppress(SavedMeanwhile, PermissionError):
                folder.sheet.save(folder.history)
        for record in plan.updated:
            store.save(record, {})

        # 4. Grade, and store each result as it comes.
        if plan.jobs:
            terminal.say(f"Grading {count(len(plan.jobs), 'submission')} of {name}...")
            pool.prepare(len(plan.jobs))
            private = (course.root, out, *paths)
            batch = Batch(course.lab(name), outlines(course), run_all, unconfined, private)
            todo = (replace(job, files=load_files(job.files)) for job in plan.jobs)
            records = _on_cluster(batch, todo, scheduler) if scheduler else pool.grade(batch, todo)
            with closing(records), terminal.progress_bar(len(plan.jobs)) as advance:
                for record in records:
                    folder.add(record)
                    advance()
            store.drop_unused_plots()

        # 5. Join the results with people's marks, and write the sheets and pages.
        notices = [*plan.notices, *store.damage_notices(), *download.notices]
        remember_run(store, to_fill, notices)
        published = publish(folder, lms_sheet, notices)
    terminal.say_published(out, folder.lab, published, len(plan.jobs))
    return published.grades


def _on_cluster(batch: Batch, jobs: Iterable[Job], address: str) -> Generator[Record, None, None]:
    try:
        from foldlab.workers.cluster import grade_on_cluster
    except ModuleNotFoundError as error:
        raise UsageError("--scheduler needs Dask: pip install 'dask[distributed]'") from error
    return grade_on_cluster(batch, jobs, address)


@contextmanager
def _saying_how_to_resume(out: Path) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        terminal.say(f"Stopped: {_RESUME}.")
        raise
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise UsageError(f"{error.filename or out}: {error.strerror}; {_RESUME}") from error
