"""A release, step by step. Nothing is written until every step has passed for every lab."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from threading import Event

from rich.console import Console

from foldlab.course import Course, demo_root
from foldlab.course.text import under
from foldlab.release.bundle import bundle_files, notebook_bytes, zip_bytes
from foldlab.release.privacy import require_nothing_private
from foldlab.release.writing import replace_all

Bundle = dict[str, bytes]


def release_course(
    course: Course,
    out: Path,
    lab: str | None = None,
    jobs: int | None = None,
    *,
    with_preview: bool = True,
) -> None:
    """Write `out`/release, `out`/solutions and `out`/preview, for one lab or for all."""
    # Imported here, so that `bundle_files` and `init` do not wait for numpy and Jupyter.
    from foldlab.release import advice, preview, solutions
    from foldlab.release.proof import require_fair_marks

    console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)

    @contextmanager
    def step(name: str, title: str) -> Iterator[None]:
        with console.status(f"{name}: {title}"):
            yield
        console.print(f"ok  {name}: {title}")

    # The quick steps come first for every lab, so that a slip shows at once.
    names = course.select(lab)
    for name in names:
        with step(name, "read the lesson and its checks"):
            asked = [question.name for question in course.lab(name).questions]
        if dropped := [q for q in course.whole_lesson(name).by_role("question") if q not in asked]:
            console.print(f"    {name}: left out, or in need of what is: {', '.join(dropped)}")
        if given := course.lesson(name).by_role("given"):
            console.print(
                f"    {name}: handed out solved, as later cells use it: {', '.join(given)}"
            )
    bundles: dict[str, Bundle] = {}
    for name in names:
        for note in course.make_data(name):
            console.print(f"    {name}: {note}")
        with step(name, "build the student's folder, with nothing private in it"):
            bundles[name] = bundle_files(course, name)
            require_nothing_private(course, name, bundles[name])
        for note in advice.near_solutions(course, name, bundles[name]):
            console.print(f"    {name}: in the student's zip, {note}")

    files: dict[str, bytes] = {}
    runs, proofs = {}, {}
    with _kernels(jobs) as (kernels, stop):
        for name, bundle in bundles.items():
            with step(name, "the solution earns every point, and the blank notebook none"):
                samples = preview.notebooks_to_grade(course, name) if with_preview else []
                proofs[name] = require_fair_marks(course, name, bundle[f"{name}.ipynb"], *samples)
            files |= {f"release/{name}/{file}": content for file, content in bundle.items()}
            files[f"release/{name}.zip"] = archive = zip_bytes(name, bundle)
            files[f"solutions/{name}-guide.md"] = solutions.marking_guide(course, name).encode()

            solved, path = solutions.solved_notebook(course, name), f"solutions/{name}.ipynb"
            earlier = [root / path for root in (out, course.root, demo_root())]
            if reused := solutions.with_earlier_outputs(solved, earlier):
                with step(name, "keep the solved notebook's outputs, as its code is unchanged"):
                    files[path] = notebook_bytes(reused)
            else:
                runs[name] = kernels.submit(
                    solutions.with_new_outputs, course, name, solved, archive, stop
                )
        for name, run in runs.items():
            with step(name, "run the solved notebook in the unzipped student's folder"):
                files[f"solutions/{name}.ipynb"] = notebook_bytes(run.result())

    for name in names:
        ran = files[f"solutions/{name}.ipynb"]
        for note in advice.undescribed_plots(course, name, ran):
            console.print(f"    {name}: {note}")
        if with_preview:
            with step(name, "make the preview"):
                pages = preview.lab_pages(course, name, ran, proofs[name])
            files |= under(f"preview/{name}", pages)
            files["preview/index.html"] = preview.index_page(course, out / "preview", files)

    replace_all(out, files)
    console.print(f"For students: {', '.join(str(out / 'release' / f'{n}.zip') for n in names)}")
    if with_preview:
        console.print(f"To show a colleague: {out / 'preview' / 'index.html'}")
    console.print(f"For staff only: {out / 'solutions'}")


@contextmanager
def _kernels(jobs: int | None) -> Iterator[tuple[ThreadPoolExecutor, Event]]:
    """Threads that each wait for one kernel. A failure, or Ctrl-C, ends them all."""
    pool, stop = ThreadPoolExecutor(jobs or os.cpu_count()), Event()
    try:
        yield pool, stop
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
