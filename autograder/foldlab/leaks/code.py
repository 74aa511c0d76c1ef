"""An analysis as statements to run, and its lines as text to quote."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from foldlab.extract import read_notebook
from foldlab.extract.program import Program, shorten
from foldlab.extract.splitting import split_cell
from foldlab.extract.typography import plain_code
from foldlab.leaks.evidence import Place

LONGEST_LINE = 200


@dataclass(frozen=True)
class Code:
    statements: list[tuple[str, int, int]]  # source, cell and line
    lines: Mapping[Place, str]

    def quoted(self, place: Place) -> Place:
        """With its text. Nothing is taken on the word of the analysis's process but numbers."""
        text = self.lines.get(place := replace(place, code=""))
        if text is None:
            return replace(place, file="")
        return replace(place, code=shorten(text, LONGEST_LINE))


def read_code(data: bytes | Program, files: Mapping[str, bytes]) -> Code:
    """Raises `Unreadable`. A script has no cells: its lines are counted as in the file."""
    if isinstance(data, Program):
        statements = [(each.source, each.cell, each.line) for each in data.statements if each.line]
        texts = [("", *each) for each in statements]
    else:
        cells = enumerate(read_notebook(data).cells, 1)
        texts = [("", cell.source, number, 1) for number, cell in cells if cell.kind == "code"]
        if not (text := _text(data)).lstrip().startswith(("{", "[")):
            texts = [("", plain_code(text), 0, 1)]
        statements = [
            (piece.source, cell, piece.line)
            for _, source, cell, _ in texts
            for piece in split_cell(source).pieces
        ]
    texts += [(name, _text(file), 0, 1) for name, file in files.items() if name.endswith(".py")]
    lines = {
        Place(file, cell, number): line
        for file, source, cell, first in texts
        for number, line in enumerate(source.split("\n"), first)
    }
    return Code(statements, lines)


def _text(data: bytes) -> str:
    return data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n").replace("\r", "\n")
