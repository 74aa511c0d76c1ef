"""A submitted file's bytes, as cells and saved plots."""

import base64
import json
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

from foldlab.extract.program import shorten
from foldlab.extract.scripts import script_cells
from foldlab.lab import Cell
from foldlab.results import SavedPlot

LARGE_BYTES = 20_000_000  # worth a note
MAX_BYTES = 100_000_000
MAX_JSON_CONTAINERS = 2_000_000  # each costs the parser some 70 bytes of memory
MAX_CELLS = 2_000
MAX_CODE = 500_000  # characters
MAX_CODE_LINES = 10_000  # a semicolon counts as a line
MAX_LINES = 30_000  # with the Markdown
MAX_PLOTS = 40
MAX_PLOT = 1_500_000  # characters of base64
MAX_PLOTS_TOGETHER = 8_000_000

_SIGNATURES: dict[Literal["image/png", "image/jpeg"], bytes] = {
    "image/png": b"\x89PNG\r\n\x1a\n",
    "image/jpeg": b"\xff\xd8\xff",
}
_LOOKALIKES = {
    b"%PDF": "a PDF",
    b"PK\x03\x04": "a zip archive or an Office document",
    b"<": "a web page",
    b"{\\rtf": "a rich text document",
}
_PYTHON = re.compile(r"^(def \w+\(|import \w|from [\w.]+ import |\w+ *= *\S)", re.MULTILINE)


class Unreadable(Exception):
    """The file is no notebook, or is past a limit. The message says which."""


@dataclass(frozen=True)
class Notebook:
    cells: tuple[Cell, ...]
    plots: tuple[SavedPlot, ...] = ()
    notes: tuple[str, ...] = ()  # what was worked around to read it


def read_notebook(data: bytes) -> Notebook:
    """Read an .ipynb file or a .py export. The content decides which, never the name."""
    if len(data) > MAX_BYTES:
        raise Unreadable(f"the file is larger than {MAX_BYTES // 1_000_000} MB")
    start = data[:1000].removeprefix(BOM_UTF8).lstrip()
    for signature, kind in _LOOKALIKES.items():
        if start.startswith(signature):
            raise Unreadable(f"the file is {kind}, not a notebook")
    text = data.decode("utf-8-sig", errors="replace")
    if not text or text.isspace():
        raise Unreadable("the file is empty")
    if "\0" in text[:1000]:
        raise Unreadable("the file is not UTF-8 text, so it is not a notebook")
    notebook = _from_json(text) if start.startswith((b"{", b"[")) else _from_script(text)
    code = [cell.source for cell in notebook.cells if cell.kind == "code"]
    if sum(map(len, code)) > MAX_CODE:
        raise Unreadable(f"the notebook has more than {MAX_CODE:,} characters of code")
    if sum(source.count("\n") + source.count(";") + 1 for source in code) > MAX_CODE_LINES:
        raise Unreadable(f"the notebook has more than {MAX_CODE_LINES:,} lines of code")
    if sum(cell.source.count("\n") for cell in notebook.cells) > MAX_LINES:
        raise Unreadable(f"the notebook has more than {MAX_LINES:,} lines")
    notes = list(notebook.notes)
    if data.startswith(BOM_UTF8):
        notes.append("The file starts with a byte order mark, which was ignored.")
    if len(data) > LARGE_BYTES:
        notes.append(f"The file has {len(data) // 1_000_000} MB; saved output is not graded.")
    return replace(notebook, notes=tuple(notes))


def _from_script(text: str) -> Notebook:
    if len(text) > 4 * MAX_CODE:
        raise Unreadable(f"the file is not JSON, and has more than {4 * MAX_CODE:,} characters")
    text = _text(text)
    if not _PYTHON.search(text):
        raise Unreadable("the file is neither a notebook nor Python code")
    cells = script_cells(text)
    _limit_cells(len(cells))
    return Notebook(cells, notes=("The file is a Python script, and was read as a notebook.",))


def _from_json(text: str) -> Notebook:
    # nbformat's reader is slow and stops at faults that do not matter here: only sources count.
    if text.count("[") + text.count("{") > MAX_JSON_CONTAINERS and _too_many_containers(text):
        raise Unreadable(f"the file has more than {MAX_JSON_CONTAINERS:,} JSON lists and objects")
    try:
        document = json.loads(text, strict=False)
    except RecursionError:
        raise Unreadable("the file's JSON is nested too deeply") from None
    except ValueError as error:
        raise Unreadable(f"the notebook is damaged or cut short ({error})") from None
    if not isinstance(document, dict) or not {"cells", "worksheets"} & document.keys():
        raise Unreadable("the file is JSON, but not a notebook: it has no cells")
    sheets = [document] if "cells" in document else _objects(document["worksheets"])
    raw = [cell for sheet in sheets for cell in _objects(sheet.get("cells"))]
    _limit_cells(len(raw))
    return Notebook(tuple(map(_cell, raw)), tuple(_plots(raw)), tuple(_oddities(document, raw)))


def _oddities(document: dict[str, Any], cells: list[dict[str, Any]]) -> Iterator[str]:
    if "cells" not in document:
        yield "The notebook is in an old format (nbformat 3), and was read all the same."
    elif not {"nbformat", "metadata"} <= document.keys() or any(
        not {"cell_type", "metadata", "source"} <= cell.keys() for cell in cells
    ):
        yield "The notebook lacks fields that Jupyter writes, and was read all the same."
    match document:
        case {"metadata": {"kernelspec": {"name": str(kernel)}}} if kernel != "python3":
            name = shorten(_text(kernel), 40)
            yield f"The notebook asks for the kernel `{name}`; the grader's Python was used."


def _too_many_containers(text: str) -> bool:
    """Brackets inside strings, as in a long printout of arrays, do not count."""
    bare = re.sub(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?', "", text, flags=re.DOTALL)
    return bare.count("[") + bare.count("{") > MAX_JSON_CONTAINERS


def _limit_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise Unreadable(f"the notebook has more than {MAX_CELLS:,} cells")


def _objects(value: object) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _text(value: object) -> str:
    if isinstance(value, list):
        value = "".join(line for line in value if isinstance(line, str))
    if not isinstance(value, str):
        return ""
    # JSON can hold half of a surrogate pair, which nothing downstream could write out.
    return value.replace("\r\n", "\n").replace("\r", "\n").encode(errors="replace").decode()


def _cell(raw: dict[str, Any]) -> Cell:
    is_code = raw.get("cell_type", "code") == "code"
    cell = Cell("code" if is_code else "markdown", _text(raw.get("source", raw.get("input"))))
    match raw:
        case {"metadata": {"foldlab": {"question": str(question)}}}:
            return replace(cell, question=question)
    return cell


def _plots(cells: list[dict[str, Any]]) -> Iterator[SavedPlot]:
    count = size = 0
    for number, cell in enumerate(cells, 1):
        for output in _objects(cell.get("outputs")):
            plot = _plot(number, output)
            if plot and size + len(plot.base64) <= MAX_PLOTS_TOGETHER:
                count, size = count + 1, size + len(plot.base64)
                yield plot
                if count == MAX_PLOTS:
                    return


def _plot(cell: int, output: dict[str, Any]) -> SavedPlot | None:
    data = output["data"] if isinstance(output.get("data"), dict) else output  # nbformat 4 or 3
    for media_type, signature in _SIGNATURES.items():
        text = _text(data.get(media_type, data.get(media_type.removeprefix("image/"))))
        text = text.replace("\n", "")
        try:
            if len(text) <= MAX_PLOT and base64.b64decode(text, validate=True).startswith(
                signature
            ):
                return SavedPlot(cell, media_type, text)
        except ValueError:
            continue
    return None
