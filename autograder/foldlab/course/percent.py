"""Files in jupytext's percent format, with each cell's line and its marker validated."""

import ast
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from foldlab.course.text import CURLY_ADVICE, CURLY_QUOTES, error_at, read_text, unknown
from foldlab.errors import UsageError

MARKER = re.compile(r"\s*#\s*%%(\s|$)")
# Without its space, jupytext would take this marker for a cell magic and merge two cells.
CRAMPED_MARKER = re.compile(r"\s*#\s*%%(\[|\w+=)|\s*#\s*%\s+(\[markdown\]|\w+=\")")
LAYOUT = {"lines_to_next_cell", "cell_marker", "region_name"}  # jupytext's own records

PLAIN_OPTION = re.compile(r' (\w+)=("[^"\\]*"|(?:0|[1-9][0-9]*)(?:\.[0-9]+)?)')
PLAIN_MARKER = re.compile(rf"# %%( \[markdown\])?(?:{PLAIN_OPTION.pattern})*")
OTHER_MARKER = re.compile(r"(?m)^\s*#\s*(%%|In\[|<codecell>)")
# A comment that jupytext may take for a magic, a shell command, `help?` or an escaped marker.
SPECIAL_COMMENT = re.compile(
    r"(?m)^\s*#[#\s]*?(?:[%!?+]|\w+ *= *[%!]|[^\s#]\S*\?\s*$"
    r"|(?:cat|cd|copy|cp|echo|[dl]dir|ls|mkdir|mv|ren|rm|rmdir)(?!\S))"
)
Parsed = tuple[Any, str, dict[str, Any]]  # a cell's kind, source and options


@dataclass(frozen=True)
class SourceCell:
    path: Path
    line: int  # of the `# %%` marker; the source starts on the next
    kind: Literal["code", "markdown"]
    source: str
    options: Mapping[str, Any]

    def error(self, cause: str, offset: int = 0) -> UsageError:
        return error_at(self.path, self.line + offset, cause)


def read_cells(path: Path, allowed: Mapping[str, tuple[type, ...]]) -> list[SourceCell]:
    """A file's cells. `allowed` gives the options that a marker may have, and their types."""
    lines = read_text(path).splitlines()
    for number, line in enumerate(lines, 1):
        if CRAMPED_MARKER.match(line):
            raise error_at(path, number, "a cell marker starts with `# %% `, space included")
    markers = [number for number, line in enumerate(lines, 1) if MARKER.match(line)]
    if not markers:
        raise error_at(path, 1, "the file has no cells; start each with a `# %%` line")
    _refuse_code(path, lines[: markers[0] - 1])

    cells = []
    after = 0
    parsed = _plain_cells(lines, markers, allowed) or _jupytext_cells(lines[markers[0] - 1 :])
    for kind, source, options in parsed:
        at = next((number for number in markers if number > after), markers[-1])
        after = at + len(source.splitlines())  # a `# %%` within a string starts no cell
        cell = SourceCell(path, at, kind, source.rstrip(), options)
        if kind == "raw":
            raise cell.error("a cell is code or [markdown], not raw")
        _validate(cell, lines[at - 1], allowed)
        cells.append(cell)
    return cells


def _plain_cells(lines: list[str], markers: list[int], allowed: Collection[str]) -> list[Parsed]:
    """Empty if any cell needs jupytext, whose import would slow the start of every `grade`."""
    cells = []
    for start, end in zip(markers, [*markers[1:], len(lines) + 1], strict=True):
        marker, source = lines[start - 1], "\n".join(lines[start : end - 1])
        options = {name: ast.literal_eval(value) for name, value in PLAIN_OPTION.findall(marker)}
        plain = PLAIN_MARKER.fullmatch(marker)
        if not plain or options.keys() - allowed or OTHER_MARKER.search(source):
            return []
        if is_markdown := bool(plain[1]):
            if re.search(r"(?m)^[^#\n]", source):
                return []
            source = re.sub(r"(?m)^# ?", "", source)
        is_open = any(source.count(quotes) % 2 for quotes in ('"""', "'''", "```", "~~~"))
        if is_open or SPECIAL_COMMENT.search(source):
            return []
        cells.append(("markdown" if is_markdown else "code", source, options))
    return cells


def _jupytext_cells(lines: list[str]) -> list[Parsed]:
    import jupytext

    return [
        (node.cell_type, node.source, {k: v for k, v in node.metadata.items() if k not in LAYOUT})
        for node in jupytext.reads("\n".join(lines), fmt="py:percent").cells
    ]


def _refuse_code(path: Path, preamble: list[str]) -> None:
    """Above the first cell, a comment or a docstring is a note for staff; code would be lost."""
    cause = "this is above the first `# %%`, so it belongs to no cell"
    try:
        body = ast.parse("\n".join(preamble)).body
    except SyntaxError as error:
        raise error_at(path, error.lineno or 1, cause) from None
    for node in body:
        if not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
            raise error_at(path, node.lineno, cause)


def _validate(cell: SourceCell, marker: str, allowed: Mapping[str, tuple[type, ...]]) -> None:
    for key, value in cell.options.items():
        if key in ("incorrectly_encoded_metadata", "title"):  # what jupytext could not read
            if any(quote in marker for quote in CURLY_QUOTES):
                raise cell.error(CURLY_ADVICE)
            raise cell.error(f'cannot read {value!r}; a marker takes [markdown] and name="value"')
        if key not in allowed:
            raise cell.error(unknown("cell option", key, allowed))
        if type(value) not in allowed[key] or value == "":
            wanted = "text in quotes" if str in allowed[key] else "a number"
            raise cell.error(f"{key} must be {wanted}")
