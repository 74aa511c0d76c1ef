"""The row diagram: a line for each fit, a square for each row of the data."""

from collections import defaultdict

from foldlab.explain.canvas import LETTER_WIDTH, MARGIN, NARROW, label, path, sheet, short
from foldlab.results import RowDiagram

MEANINGS = {"t": "trained on", "s": "scored", "b": "trained on and scored", "u": "unused"}
SIGNS = {"t": "-", "s": "o", "b": "8", "u": "."}
GRID_WIDTH = 620
LEGEND_SQUARE = 14

Corners = dict[str, list[tuple[float, float]]]  # the squares of each letter, by top left corner


def svg(diagram: RowDiagram, narrow: bool = False) -> str:
    """The narrow form has each label above its line, which leaves the whole width to the rows."""
    labels = [short(text) for text in diagram.labels]
    columns = max(map(len, diagram.lines), default=0)
    pitch = max(4, min(18, (NARROW - 2 * MARGIN if narrow else GRID_WIDTH) // max(columns, 1)))
    above = 17 if narrow else 0
    line_height = above + max(pitch + 2, 0 if narrow else 16)
    left = MARGIN + (0 if narrow else round(LETTER_WIDTH * max(map(len, ["row", *labels]))) + 8)
    top = MARGIN + 16

    shapes = [label(left, top - 6, "row 0") if narrow else label(left - 8, top - 6, "row", "end")]
    step = 5 if pitch >= (12 if narrow else 8) else 10 if narrow and pitch >= 6 else 20
    for column in range(step if narrow else 0, columns, step):
        shapes.append(label(left + column * pitch + pitch / 2 - 1, top - 6, str(column), "middle"))
    corners: Corners = defaultdict(list)
    for position, (text, line) in enumerate(zip(labels, diagram.lines, strict=True)):
        y = top + position * line_height + above
        beside = label(left - 8, y + pitch / 2 + 3, text, "end")
        shapes.append(label(left, y - 4, text) if narrow else beside)
        for column, letter in enumerate(line):
            corners[letter].append((left + column * pitch, y))
    shapes += _squares(corners, pitch - (1 if narrow and pitch < 8 else 2))

    width = max(left + columns * pitch + MARGIN, 320)
    x, y = float(MARGIN), top + len(labels) * line_height + 8
    for letter, meaning in _legend(diagram):
        needed = LEGEND_SQUARE + 18 + LETTER_WIDTH * len(meaning)
        if x + needed > width:
            x, y = MARGIN, y + 20
        shapes += _squares({letter: [(x, y)]}, LEGEND_SQUARE)
        shapes.append(label(x + LEGEND_SQUARE + 5, y + 11, meaning))
        x += needed
    return sheet(width, y + LEGEND_SQUARE + MARGIN, shapes)


def text(diagram: RowDiagram) -> str:
    labels = [short(text) for text in diagram.labels]
    width = max(map(len, ["row", *labels]))
    columns = max(map(len, diagram.lines), default=0)
    ruler = "".join(f"{column:<5}" for column in range(0, columns, 5))
    signs = str.maketrans(SIGNS)
    lines = [f"{'row':>{width}}  {ruler}".rstrip()]
    lines += [
        f"{name:>{width}}  {line.translate(signs)}"
        for name, line in zip(labels, diagram.lines, strict=True)
    ]
    key = "   ".join(f"{letter.translate(signs)} {meaning}" for letter, meaning in _legend(diagram))
    return "\n".join([*lines, f"({key})"])


def description(diagram: RowDiagram) -> str:
    faulty = sorted({row for line in diagram.lines for row, c in enumerate(line) if c.isupper()})
    verdict = f"Faulty rows: {', '.join(map(str, faulty))}." if faulty else "No row is faulty."
    return f"Diagram of the rows that each fit trained on and scored. {verdict}"


def _legend(diagram: RowDiagram) -> list[tuple[str, str]]:
    used = set("".join(diagram.lines))
    faults = {letter.upper(): f"a marked row, {meaning}" for letter, meaning in MEANINGS.items()}
    return [(letter, meaning) for letter, meaning in (MEANINGS | faults).items() if letter in used]


def _squares(corners: Corners, side: int) -> list[str]:
    """Pale for trained, solid for scored, half of each for both; a fault is crossed out."""
    square = f"h{side}v{side}h-{side}z"
    half = f"m{side} 0v{side}h-{side}z"
    inset = round(side / 4, 1)
    arm = round(side - 2 * inset, 1)
    cross = f"m{inset} {inset}l{arm} {arm}m0 -{arm}l-{arm} {arm}"

    def draw(letters: str, shape: str) -> str:
        return "".join(f"M{x:g} {y:g}{shape}" for c in letters for x, y in corners.get(c, ()))

    bold = "stroke-width:1.8;stroke-linecap:round"
    return [
        path(draw("tbT", square), fill="pale"),
        path(draw("s", square) + draw("b", half), fill="strong"),
        path(draw("u", square), stroke="rule"),
        path(draw("S", square), fill="fault"),
        path(draw("B", square), fill="wash"),
        path(draw("TBU", square), stroke="fault"),
        path(draw("B", half), fill="fault", more="opacity:.35"),
        path(draw("TBU", cross), stroke="fault", more=bold),
        path(draw("S", cross), stroke="paper", more=bold),
    ]
