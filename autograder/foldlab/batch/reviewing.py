"""`foldlab review`: look for leaks in every submission, with no course."""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from foldlab.batch import terminal
from foldlab.errors import UsageError
from foldlab.explain.leaks import review_text
from foldlab.explain.words import count
from foldlab.intake import Submission, latest_submissions, open_download
from foldlab.intake.files import MEGABYTE
from foldlab.intake.projects import open_project
from foldlab.leaks import SECONDS, Review, review_analysis
from foldlab.reports.reviews import INDEX, TABLE, Reviewed, write_review_index, write_review_page
from foldlab.sandbox.evidence import SandboxError
from foldlab.sandbox.host import Sandbox
from foldlab.store import unique_stem

MOST_DATA_BYTES = 200 * MEGABYTE
MOST_ANALYSES = 8  # of one submission, each with its own time


def review(
    paths: Sequence[Path],
    out: Path,
    data: Path | None = None,
    jobs: int | None = None,
    seconds: float = SECONDS,
    layout: str | None = None,
    unconfined: bool = False,
) -> list[Reviewed]:
    target, given = out.resolve(), [path.resolve() for path in paths]
    if target in given:
        raise UsageError(f"{out}: holds the submissions; give --out a folder of its own")
    shared = _data_files(data, target) if data else {}

    def is_left_out(path: Path) -> bool:
        return path == target or (data is not None and path == data.resolve() and path not in given)

    with open_download(paths, is_left_out, layout=layout) as download:
        submissions = latest_submissions(download.submissions, None)
        out.mkdir(parents=True, exist_ok=True)
        terminal.say(f"Reviewing {count(len(submissions), 'submission')}...")
        taken: set[str] = set()
        # The work is done in the sandbox's processes, so threads are enough to keep cores busy.
        pool = ThreadPoolExecutor(jobs or os.cpu_count())
        with (
            Sandbox(unconfined, private=[out, *paths]) as sandbox,
            terminal.progress_bar(len(submissions), "Reviewing") as advance,
        ):
            try:
                futures = [
                    pool.submit(
                        _review_submission,
                        each,
                        unique_stem(each.student, taken),
                        sandbox,
                        shared,
                        seconds,
                    )
                    for each in submissions
                ]
                for future in as_completed(futures):
                    write_review_page(out, future.result())
                    advance()
            finally:
                pool.shutdown(wait=False, cancel_futures=True)
    everyone = [future.result() for future in futures]
    write_review_index(out, everyone, download.notices)
    _say_summary(out, everyone, download.notices)
    return everyone


def _review_submission(
    submission: Submission, stem: str, sandbox: Sandbox, shared: Mapping[str, bytes], seconds: float
) -> Reviewed:
    project = open_project(submission)
    reviews = {}
    for analysis in project.analyses[:MOST_ANALYSES]:
        files = {**project.files_beside(analysis), **shared}
        try:
            reviews[analysis.label] = review_analysis(analysis.read(), sandbox, files, seconds)
        except UsageError:
            raise
        except (SandboxError, ValueError, LookupError) as error:  # it must not stop the class
            reviews[analysis.label] = Review(doubts=(f"The review failed: {error}.",))
    problems = [f"Not read: {problem}." for problem in project.problems]
    if rest := project.analyses[MOST_ANALYSES:]:
        problems.append(
            f"Not reviewed: {count(len(rest), 'file')} past the limit of {MOST_ANALYSES}."
        )
    if problems or not reviews:
        reviews[""] = Review(
            doubts=tuple(problems or ["The submission holds no notebook or script."])
        )
    notes = tuple(filter(None, (submission.doubt, *submission.notes)))
    return Reviewed(submission.student, submission.name, stem, reviews, notes)


def _data_files(folder: Path, out: Path) -> dict[str, bytes]:
    paths = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not path.resolve().is_relative_to(out)
        if not any(part.startswith(".") for part in path.relative_to(folder).parts)
    ]
    if sum(path.stat().st_size for path in paths) > MOST_DATA_BYTES:
        raise UsageError(f"{folder}: holds more than the limit of {MOST_DATA_BYTES // MEGABYTE} MB")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _say_summary(out: Path, everyone: Sequence[Reviewed], notices: Sequence[str]) -> None:
    if len(everyone) == 1:
        for file, each in everyone[0].reviews.items():
            for line in filter(None, [file, *review_text(each).split("\n")]):
                terminal.say(line)
    else:
        terminal.say_statuses(each.whole.status for each in everyone)
    for notice in notices:
        terminal.say(notice)
    if lacking := sum(
        any(one.doubts and one.lacks_file for one in each.reviews.values()) for each in everyone
    ):
        terminal.say(
            f"A file is missing for {lacking}. Put the data in a folder, and name it with --data."
        )
    terminal.say(f"Start at {out / INDEX}")
    terminal.say(f"Table:   {out / TABLE}")
