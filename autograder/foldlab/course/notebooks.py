"""A lesson's cells as students and staff see them, and those cells as a Jupyter notebook."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Literal, cast

from foldlab.course.lesson import HEADING, Lesson, label_of
from foldlab.course.regions import split_regions
from foldlab.lab import Cell

if TYPE_CHECKING:
    from nbformat import NotebookNode

Version = Literal["solved", "blank", "marked"]

BLANK_ANSWER = "*Write your answer here.*"
FIRST_CELL = """\
> **This notebook needs the other files in `{lab}.zip`.** On your own computer, unzip it and open
> the notebook from inside that folder.
>
> **Uploaded only the notebook, to Colab or a similar service?** Upload `{lab}.zip` as well (in
> Colab: the folder icon on the left). Then run `!unzip -qn {lab}.zip` and `%cd {lab}` in a new
> cell, and go on from the top. To hand in, download the notebook as `.ipynb`."""
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def lesson_cells(
    lab: str, title: str, lesson: Lesson, points: Mapping[str, float], version: Version
) -> tuple[Cell, ...]:
    cells = [Cell("markdown", FIRST_CELL.format(lab=lab))]
    opening = next(cell for cell in lesson.cells if cell.kind == "markdown")
    for cell in lesson.cells:
        if "guide" in cell.options:
            continue
        source: str = getattr(split_regions(cell), version)
        question = cell.options.get("question")
        if cell is opening:
            source = HEADING.sub(lambda _: f"# {title}", source, count=1)
        if asked := cell.options.get("prompt"):
            label = label_of(asked)
            source = source.replace(label, f"{label} ({points_text(points[asked])})", 1)
        elif question and cell.kind == "code":
            source = f"# {question}: {points_text(points[question])}\n{source}"
        elif question and version != "solved":
            source = BLANK_ANSWER
        cells.append(Cell(cell.kind, source, question))
    return tuple(cells)


def points_text(points: float) -> str:
    return f"{points:g} point{'' if points == 1 else 's'}"


def as_notebook(lab: str, cells: Iterable[Cell]) -> "NotebookNode":
    """The same cells always give the same ids, and an edit changes only its own cell's."""
    import nbformat  # here, because a regrade needs no notebook

    nodes = []
    repeats: Counter[str] = Counter()
    for cell in cells:
        name = cell.question or cell.source
        repeats[name] += 1
        node: dict[str, object] = {
            "id": hashlib.sha256(f"{repeats[name]} {name}".encode()).hexdigest()[:12],
            "cell_type": cell.kind,
            "metadata": {"foldlab": {"question": cell.question}} if cell.question else {},
            "source": cell.source,
        }
        if cell.kind == "code":
            node |= {"execution_count": None, "outputs": []}
        nodes.append(node)
    metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}, "foldlab": {"lab": lab}}
    notebook = {"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": nodes}
    return cast("NotebookNode", nbformat.from_dict(notebook))
