"""A lab that is quick to mark, and notebooks for it that are damaged in chosen ways."""

import json

from foldlab.lab import Cell, Lab, Question

PUBLIC = '''\
import numpy as np

from foldlab.checks import Mistake, check, require

WRONG = Mistake("wrong", "Wrong value", "What should it be?")


@check("surprise", points=1)
def is_finite_at_zero(student, rng):
    """The surprise is -log q, with q at least 1e-15."""
    found = student.call(q=np.array([0.0, 0.5])).number()
    require(np.isclose(found, -np.log([1e-15, 0.5]).mean()), WRONG, f"returned {found}")


@check("smallest_fold", points=1)
def rounds_down(student, rng):
    """The smallest fold has n // k rows."""
    require(student.call(n=23, k=4).number() == 5, WRONG, "was not 5")


@check("largest_training_set", points=1)
def leaves_out_the_smallest_fold(student, rng):
    """The largest training set leaves out the smallest fold."""
    require(student.call(n=23, k=4).number() == 18, WRONG, "was not 18")


@check("spread", points=1)
def is_a_distance(student, rng):
    """Values in order give their spread."""
    require(student.call(values=[1.0, 2.0, 4.0]).number() == 3, WRONG, "was not 3")
'''

HIDDEN = '''\
from foldlab.checks import check, choice, require

from .public import WRONG


@check("spread", points=1)
def ignores_the_order(student, rng):
    """The order makes no difference."""
    require(student.call(values=[2.0, 4.0, 1.0]).number() == 3, WRONG, "was not 3")


key = choice("choice_folds", answer="b", hint="Look again.")
'''

STUB = 'def {}:\n    """Fill this in."""\n    # YOUR CODE HERE\n    raise NotImplementedError()'
PLACEHOLDER = "*Write your answer here.*"

# Each cell has a handle, by which a test replaces it or puts cells after it.
STARTER = {
    "title": Cell("markdown", "# A small lab\n\nFolds, and what is left when one is taken out."),
    "imports": Cell(
        "code",
        "import matplotlib.pyplot as plt\nimport numpy as np\n\nfrom foldlab import check, submit",
    ),
    "surprise": Cell("code", STUB.format("surprise(q)"), "surprise"),
    "check": Cell("code", 'check("surprise")'),
    "smallest_fold": Cell("code", STUB.format("smallest_fold(n, k)"), "smallest_fold"),
    "largest_training_set": Cell(
        "code", STUB.format("largest_training_set(n, k)"), "largest_training_set"
    ),
    "experiment": Cell(
        "code",
        "rng = np.random.default_rng(0)\nsizes = []\nfor k in range(2, 6):\n"
        "    n = int(rng.integers(10, 99))\n    sizes.append(largest_training_set(n, k))",
    ),
    "prompt": Cell("markdown", "**Written answer `written_why`**\n\nWhy do the sizes grow with k?"),
    "written_why": Cell("markdown", PLACEHOLDER, "written_why"),
    "section": Cell("markdown", "## Repairs\n\nThe next function is wrong for unsorted values."),
    "spread": Cell(
        "code",
        "def ends(values):\n    return values[0], values[-1]\n\n\n"
        'def spread(values):\n    """From end to end."""\n'
        "    low, high = ends(values)\n    return high - low",
        "spread",
    ),
    "choice_folds": Cell("code", "choice_folds = None", "choice_folds"),
    "last prompt": Cell("markdown", "**Written answer `written_last`**\n\nWhat did you learn?"),
    "written_last": Cell("markdown", PLACEHOLDER, "written_last"),
    "submit": Cell("code", "submit()"),
}
SOLVED = {
    "surprise": "eps = 1e-15\n\n\ndef surprise(q):\n    return -np.log(np.clip(q, eps, 1)).mean()",
    "smallest_fold": "def smallest_fold(n, k):\n    return n // k",
    "largest_training_set": "def largest_training_set(n, k):\n    return n - smallest_fold(n, k)",
    "spread": "def spread(values):\n    return max(values) - min(values)",
    "choice_folds": 'choice_folds = "b"',
    "written_why": "Each fold is smaller.",
    "written_last": "Plenty.",
}
QUESTIONS = (
    Question("surprise", "code", 1),
    Question("smallest_fold", "code", 1),
    Question("largest_training_set", "code", 1),
    Question("written_why", "written", 2, guide="Smaller folds leave more rows."),
    Question("spread", "code", 2, hidden_points=1),
    Question("choice_folds", "choice", 1, hidden_points=1),
    Question("written_last", "written", 1),
)
FULL_MARKS = {q.name: q.points for q in QUESTIONS if q.kind != "written"}


def small_lab(folder):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "public.py").write_text(PUBLIC)
    (folder / "hidden.py").write_text(HIDDEN)
    return Lab("small", "A small lab", QUESTIONS, tuple(STARTER.values()), folder, key="secret-key")


def cells(*, solved=True, first=(), last=(), **changes):
    """A change is a cell's new source, or a list of cells (code, if only a source is given)."""
    sources = {**(SOLVED if solved else {}), **changes}
    found = list(first)
    for handle, cell in STARTER.items():
        change = sources.get(handle, cell.source)
        found += change if isinstance(change, list) else [Cell(cell.kind, change)]
    return [Cell("code", c) if isinstance(c, str) else c for c in [*found, *last]]


def document(cell_list):
    code = {"outputs": [], "execution_count": None}
    return {
        "nbformat": 4,
        "nbformat_minor": 4,
        "metadata": {},
        "cells": [
            {"cell_type": cell.kind, "metadata": {}, "source": cell.source.splitlines(True)}
            | (dict(code) if cell.kind == "code" else {})
            for cell in cell_list
        ],
    }


def as_bytes(cell_list):
    return json.dumps(document(cell_list), indent=1).encode()


def notebook(**changes):
    return as_bytes(cells(**changes))


def marks(result):
    return {q.name: q.earned for q in result.questions if q.kind != "written"}


def question(result, name):
    return next(q for q in result.questions if q.name == name)
