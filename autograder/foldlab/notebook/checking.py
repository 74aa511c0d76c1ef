"""`check()`: the public checks on one answer, in the notebook's own process."""

import os
from collections import Counter
from dataclasses import replace
from difflib import get_close_matches

from foldlab.charging import called_answers, with_causes
from foldlab.checks.loading import load_checks
from foldlab.checks.marking import mark
from foldlab.errors import UsageError
from foldlab.explain import question_html, question_text
from foldlab.extract.starter import read_starter
from foldlab.lab import Lab, Question
from foldlab.notebook.display import Shown, paragraph, together
from foldlab.notebook.handout import find_handout, load_handout
from foldlab.notebook.kernel import Kernel

_hints_asked: Counter[str] = Counter()


def check_answer(asked: object, *, insist: bool = False) -> Shown:
    """With `insist`, a problem is raised as an AssertionError: how other graders hear of it."""
    insist |= "NBGRADER_VALIDATING" in os.environ  # it counts a cell as passed unless it raises
    lab, kernel = load_handout(find_handout()), Kernel.current()
    question = _question(asked, lab)
    name = question.name
    if question.kind == "written":
        return paragraph(f"A person marks `{name}`. `submit()` shows whether your answer is found.")
    value = kernel.namespace.get(name)
    if name in read_starter(lab.starter).functions and not (value is None or callable(value)):
        shown = paragraph(
            f"`{name}` is now a value ({type(value).__name__}), and no longer a function. "
            "Give that value another name, then run the function's cell again."
        )
        if insist:
            raise AssertionError(shown.text)
        return shown
    checks = load_checks(lab.folder, hidden=False, modules=lab.modules)
    planner = kernel.planner(lab)
    (result,) = mark(lab, checks, kernel, planner.answers, only={name})
    if result.attempted and result.first_problem:
        called = mark(lab, checks, kernel, planner.answers, called_answers(planner, lab, name))
        result = with_causes({each.name: each for each in (*called, result)}, planner, lab)[name]
    if not result.attempted:
        why = _why_blank(name, lab, kernel)
        result = replace(result, checks=tuple(replace(c, message=why) for c in result.checks))
    text = question_text(result, question.hidden_points)
    if insist and result.first_problem:
        raise AssertionError(text)
    shown = Shown(text, question_html(result, question.hidden_points))
    if result.first_problem and question.hints:
        offer = f'Stuck? `check("{name}", hint=True)` gives a hint, which costs nothing.'
        return together([shown, paragraph(offer)])
    return shown


def next_hint(asked: object) -> Shown:
    """The earlier hints come again, since a cell that is run again loses its old output."""
    question = _question(asked, load_handout(find_handout()))
    hints = question.hints
    if not hints:
        return paragraph(f"`{question.name}` has no hints.")
    _hints_asked[question.name] += 1
    given = hints[: _hints_asked[question.name]]
    lines = [f"Hint {number} of {len(hints)}: {hint}" for number, hint in enumerate(given, 1)]
    is_last = len(given) == len(hints)
    lines.append("That is the last hint." if is_last else "Run this again for the next hint.")
    return together(map(paragraph, lines))


def _question(asked: object, lab: Lab) -> Question:
    names = [question.name for question in lab.questions]
    name = asked.strip() if isinstance(asked, str) else getattr(asked, "__name__", "")
    if name in names:
        return lab.question(name)
    if close := get_close_matches(str(name).lower(), names, n=1):
        raise UsageError(f'There is no question `{name}`. Did you mean `check("{close[0]}")`?')
    listed = ", ".join(f"`{name}`" for name in names)
    raise UsageError(f"`check` takes a question's name, in quotes. This lab has {listed}.")


def _why_blank(name: str, lab: Lab, kernel: Kernel) -> str:
    given = read_starter(lab.starter).first
    own = [other for other in kernel.namespace if other not in given]
    if close := get_close_matches(name, own, n=1, cutoff=0.85):
        return f"You have defined `{close[0]}`, but the grader looks for `{name}`."
    if name not in kernel.namespace:
        return f"`{name}` is not defined yet. Run the cell that defines it."
    return f"`{name}` is still the starter code. Write your answer, run its cell, then check again."
