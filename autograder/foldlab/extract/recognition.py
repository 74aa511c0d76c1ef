"""Which lab a notebook belongs to, judged by its content."""

import re
from collections.abc import Iterable

from foldlab.extract.reading import Notebook
from foldlab.lab import Lab


def recognise(notebook: Notebook, labs: Iterable[Lab]) -> Lab | None:
    """The lab with the most questions that the notebook defines; None if no one lab leads."""
    code = "\n".join(cell.source for cell in notebook.cells if cell.kind == "code")
    text = "\n".join(cell.source for cell in notebook.cells if cell.kind == "markdown")
    names = {
        *re.findall(r"\bdef +(\w+)", code),
        *re.findall(r"^[ \t]*(\w+) *(?::[^=\n]{0,80})?=", code, flags=re.MULTILINE),
        *re.findall(r"\bwritten_\w+", text),
    }
    scored = [(sum(question.name in names for question in lab.questions), lab) for lab in labs]
    best = max((score for score, _ in scored), default=0)
    leaders = [lab for score, lab in scored if score == best]
    return leaders[0] if best and len(leaders) == 1 else None
