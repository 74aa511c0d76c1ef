"""A static site with no solution in it: each lesson with its plots, and sample reports."""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from foldlab.course import Course
from foldlab.errors import UsageError
from foldlab.lab import Cell
from foldlab.release.sample_class import FIRST_FEEDBACK, mistaken_notebook, sample_pages
from foldlab.reports.pages import render
from foldlab.results import NotebookResult

TEMPLATES = Path(__file__).parent / "templates"
DESCRIPTION = re.compile(r"<details>\n<summary>(.*?)</summary>(.*)</details>", re.DOTALL)
TELLS_AN_ANSWER = re.compile(r"\b(check|submit|review)\(|\bchoice_\w")


@dataclass(frozen=True)
class Block:
    kind: str  # "markdown", "description", "code", "answer", "plot" or "printed"
    content: str
    title: str = ""


def notebooks_to_grade(course: Course, name: str) -> list[bytes]:
    """For the sample reports, besides the solved and the blank one."""
    return [mistaken_notebook(course, name)] if _is_plain(course, name) else []


def _is_plain(course: Course, name: str) -> bool:
    """What the reports of a lab with data of its own say can be the answer for those data."""
    return course.lab_settings(name).extension is None


def lab_pages(
    course: Course, name: str, solved: bytes, proofs: Sequence[NotebookResult]
) -> dict[str, bytes]:
    pages = sample_pages(course, name, proofs) if _is_plain(course, name) else {}
    page = render(
        TEMPLATES / "preview-lesson.html",
        title=course.lab(name).title,
        course=course.title,
        blocks=list(_blocks(course, name, solved)),
        feedback=FIRST_FEEDBACK if pages else "",
        colours=Markup(_colours()),
    )
    return pages | {"lesson.html": page.encode()}


def index_page(course: Course, folder: Path, new_files: Collection[str]) -> bytes:
    """Of the labs that this release or an earlier one has a preview of."""

    def exists(path: str) -> bool:
        return f"{folder.name}/{path}" in new_files or (folder / path).exists()

    labs = [
        (name, _title(name, course), exists(f"{name}/class.html"))
        for name in course.lab_names
        if exists(f"{name}/lesson.html")
    ]
    template = TEMPLATES / "preview-index.html"
    return render(template, title=course.title, labs=labs, feedback=FIRST_FEEDBACK).encode()


def _title(name: str, course: Course) -> str:
    try:
        return course.lab_settings(name).title or course.whole_lesson(name).title
    except UsageError:  # a lab that is being edited must not stop the release of another
        return name


def _blocks(course: Course, name: str, solved: bytes) -> Iterator[Block]:
    """All text and code are the student's notebook's. Only outputs come from the solved one."""
    lab = course.lab(name)
    with_printed = not any(map(_asks_for_a_value, lab.starter))
    cells = list(zip(lab.starter, json.loads(solved)["cells"], strict=True))[1:]
    for (cell, ran), (below, _) in zip(cells, [*cells[1:], cells[-1]], strict=True):
        if cell.kind == "markdown":
            folded = DESCRIPTION.fullmatch(cell.source)
            title = Markup(folded[1]).unescape() if folded else ""
            yield (
                Block("description", folded[2], title) if folded else Block("markdown", cell.source)
            )
            continue
        code = Markup(highlight(cell.source, PythonLexer(), HtmlFormatter(nowrap=True)))
        yield Block("answer" if cell.question else "code", code)
        if cell.question or TELLS_AN_ANSWER.search(cell.source):
            continue
        described = DESCRIPTION.fullmatch(below.source)
        for output in ran["outputs"]:
            data = output.get("data", {})
            if "image/png" in data:
                title = Markup(described[1]).unescape() if described else "A plot"
                yield Block("plot", "".join(data["image/png"]).strip(), title)
            elif with_printed and (text := output.get("text") or data.get("text/plain")):
                yield Block("printed", "".join(text))


def _asks_for_a_value(cell: Cell) -> bool:
    """Any cell of such a lab may print the answer. What a function returns is not its code."""
    if cell.kind != "code" or not cell.question or cell.question.startswith("choice_"):
        return False
    return not re.search(rf"(?m)^(def|class) {cell.question}\b", cell.source)


def _colours() -> str:
    light, dark = (
        "\n".join(HtmlFormatter(style=style).get_token_style_defs("pre"))
        for style in ("default", "github-dark")
    )
    return f"{light}\n@media screen and (prefers-color-scheme: dark) {{\n{dark}\n}}"
