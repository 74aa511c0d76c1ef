"""`submit()`: tries the saved file as the grader will, with the public checks."""

import time
from collections.abc import Iterator

from foldlab.explain.outline import outline
from foldlab.explain.words import count
from foldlab.grader import Grader
from foldlab.lab import Lab
from foldlab.notebook.display import Shown, paragraph, together
from foldlab.notebook.handout import find_handout, load_handout
from foldlab.notebook.kernel import Kernel
from foldlab.notebook.process import FreshPython
from foldlab.notebook.saved import Saved, find_saved, unsaved
from foldlab.results import NotebookResult, QuestionResult

_SAVE = "Save the notebook (Ctrl+S, or Cmd+S on a Mac), then run `submit()` again."


def try_submission(given: str | None) -> Shown:
    root, kernel = find_handout(), Kernel.current()
    lab = load_handout(root)
    saved = find_saved(given, lab, root, kernel)
    with Grader(lab, hidden=False, runner=FreshPython()) as grader:
        result = grader.grade(saved.data)
    return together(_receipt(lab, saved, result, unsaved(saved.notebook, lab, kernel)))


def _receipt(lab: Lab, saved: Saved, result: NotebookResult, changed: list[str]) -> Iterator[Shown]:
    answered = sum(question.attempted for question in result.questions)
    yield paragraph(
        f"`{saved.path.name}`, saved {_age(saved)}, answers {answered} of "
        f"{count(len(result.questions), 'question')}.",
        strong=True,
    )
    if saved.is_guess:
        yield paragraph(
            "This folder has several copies of the lab. "
            'If you mean another, name it: `submit("my notebook.ipynb")`.'
        )
    if not answered:
        yield paragraph(f"Warning: this file is still the blank starter. {_SAVE}", strong=True)
    elif changed:
        names = ", ".join(f"`{name}`" for name in changed)
        warning = f"Warning: the file looks unsaved. What you last ran differs from it in {names}."
        yield paragraph(f"{warning} {_SAVE}", strong=True)
    for question in result.questions:
        yield paragraph(_line(question, lab.question(question.name).hidden_points))
    for note in result.notes:
        yield paragraph(f"Note: {note}")
    if held := sum(question.hidden_points for question in lab.questions):
        yield paragraph(f"Hidden checks still hold {count(held, 'point')}.")
    when = "When that is put right, upload" if changed or not answered else "Upload"
    yield paragraph(f"Nothing has been sent. {when} this file: `{saved.path}`", strong=True)


def _line(result: QuestionResult, hidden_points: float) -> str:
    told = outline(result, hidden_points)
    line = f"{told.badge.sign} `{result.name}`: {told.badge.word}"
    if not result.attempted:
        return line
    if result.kind == "written":
        return f"{line}, {count(len(result.answer.split()), 'word')}"
    line += f", {told.score}" if told.score else ""
    return f"{line}. {told.lead.message} {told.cause}".rstrip() if told.lead else line


def _age(saved: Saved) -> str:
    minutes = int(time.time() - saved.path.stat().st_mtime) // 60
    if minutes < 1:
        return "just now"
    return f"{count(minutes, 'minute') if minutes < 120 else count(minutes // 60, 'hour')} ago"
