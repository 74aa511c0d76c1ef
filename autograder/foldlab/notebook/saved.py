"""Finds the file that the running notebook is saved in, and whether it is up to date."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice, takewhile
from pathlib import Path

from foldlab.errors import UsageError
from foldlab.extract import Notebook, Unreadable, read_notebook, recognise
from foldlab.extract.planning import Planner
from foldlab.extract.reading import MAX_CODE, SavedRun
from foldlab.extract.starter import read_starter
from foldlab.extract.steps import read_steps
from foldlab.lab import Cell, Lab
from foldlab.notebook.kernel import UNKNOWN_CODE, Kernel

MAX_MODULES = 500
_NOT_THE_STUDENTS = {"foldlab", "simulator", "checks", "site-packages", "node_modules"}


@dataclass(frozen=True)
class Saved:
    path: Path
    data: bytes
    notebook: Notebook
    is_guess: bool = False  # one of several that could be this notebook


def known_path(given: str | None, kernel: Kernel, suffixes: Collection[str]) -> Path | None:
    """The file that the student named, or that Jupyter, VS Code or Python says is running."""
    if given is not None:
        path = Path(str(given))
        return path if path.suffix or path.is_file() else Path(f"{path}.ipynb")
    variables = map(kernel.namespace.get, ("__vsc_ipynb_file__", "__file__"))
    for told in filter(None, (*variables, os.environ.get("JPY_SESSION_NAME"))):
        for path in (Path(told), Path(Path(told).name)):  # Jupyter's word can predate a move
            if path.suffix in suffixes and path.is_file():
                return path
    return None


def find_saved(given: str | None, lab: Lab, root: Path, kernel: Kernel) -> Saved:
    if path := known_path(given, kernel, (".ipynb",)):
        return _read(path)
    candidates = []
    folders = {Path.cwd().resolve(), root.resolve()}
    if not any(root.glob("*.ipynb")):  # the set-up cell unpacked the lab beside the notebook
        folders.add(root.resolve().parent)
    for path in sorted(path for folder in folders for path in folder.glob("*.ipynb")):
        try:
            saved = _read(path)
        except UsageError:
            continue
        if recognise(saved.notebook, [lab]):
            candidates.append(saved)
    if not candidates:
        raise UsageError(
            "No saved copy of this notebook was found in this folder. Save it here, "
            'or give its path: `submit("my notebook.ipynb")`.'
        )
    best = min(
        candidates,
        key=lambda saved: (
            len(_differing(saved.notebook, lab, kernel)),
            -saved.path.stat().st_mtime,
        ),
    )
    return replace(best, is_guess=len(candidates) > 1)


def own_files(folder: Path) -> Iterator[Path]:
    """The student's files in a folder and below it, by their paths from there, nearest first."""
    folders = [folder]
    for home in folders:  # which grows, one level after another
        with suppress(OSError):
            for path in sorted(home.iterdir()):
                if path.name in _NOT_THE_STUDENTS or path.name.startswith("."):
                    continue
                if path.is_dir():
                    folders.append(path)
                elif path.is_file() and os.access(path, os.R_OK):
                    yield path.relative_to(folder)


def modules_beside(folder: Path) -> dict[str, bytes]:
    """The student's .py files in a folder and just below it."""
    near = takewhile(lambda path: len(path.parts) <= 3, own_files(folder))
    return {
        path.as_posix(): (folder / path).read_bytes()
        for path in islice((path for path in near if path.suffix == ".py"), MAX_MODULES)
        if (folder / path).stat().st_size <= MAX_CODE
    }


def differences(notebook: Notebook, lab: Lab, kernel: Kernel) -> tuple[list[str], list[str]]:
    """The names whose code in the file is not what last ran: the surely unsaved, and the rest.

    The file is behind where it has no code of the student's, or code that ran before the present
    one, or a cell from before the last run. Other code may have been saved and not run again.
    """
    starter, (steps, _) = read_starter(lab.starter), read_steps(notebook.cells)
    ran = [_shapes(code) for code in kernel.history]
    unsaved, edited = list[str](), list[str]()
    for name in _differing(notebook, lab, kernel):
        own = [s for s in steps if name in s.effects.now.writes and starter.is_own(s, name)]
        is_behind = not own or any(own[-1].shape in shapes for shapes in ran)
        if own and (count := notebook.runs.get(own[-1].statement.cell, SavedRun()).count):
            # An edit leaves the cell's `In [n]` as it is, so that tells which run the file knows.
            is_behind = not (0 < count < len(ran) and _shapes(kernel.code_of(name)) <= ran[count])
        (unsaved if is_behind else edited).append(name)
    return unsaved, edited


def _differing(notebook: Notebook, lab: Lab, kernel: Kernel) -> list[str]:
    """The answers, and their helpers, that the running notebook has and the file does not."""
    in_file = Planner(notebook, lab).answers
    steps, _ = read_steps(notebook.cells)
    shapes = {step.shape for step in steps}
    used = {name for step in steps for name in step.effects.later.reads}
    computed = {name for step in steps if not step.is_safe for name in step.effects.now.writes}
    # Code inside an `if` or a `try` is no statement of its own, so it cannot be compared.
    nested = {name for step in steps for name in step.effects.defines - step.effects.binds}
    # What a star import or `%run` brought from a module is not in the notebook, saved or not.
    running = [
        name
        for name in kernel.planner(lab).answers
        if name in in_file or not kernel.is_from_file(name)
    ]
    differing = [name for name in running if name not in in_file]
    for name in [*running, *sorted(used & kernel.namespace.keys())]:
        code = kernel.code_of(name)
        is_function = code.startswith(("def ", "@")) and name not in nested
        is_literal = name in running and name not in computed and not code.endswith(UNKNOWN_CODE)
        if (is_function or is_literal) and _shapes(code) - shapes:
            differing.append(name)
    return list(dict.fromkeys(differing))


def _shapes(code: str) -> set[str]:
    return {step.shape for step in read_steps((Cell("code", code),))[0]}


def read_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise UsageError(f"`{path}` cannot be opened: {error.strerror}.") from None


def _read(path: Path) -> Saved:
    data = read_file(path)
    try:
        return Saved(path.resolve(), data, read_notebook(data))
    except Unreadable as error:
        raise UsageError(f"The grader could not read `{path}`: {error}.") from None
