"""CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable

Value = str | float | None

# A spreadsheet that splits on another separator than ours starts a cell after each of these.
_FORMULA_START = re.compile(r"(^|[,;\t\r\n])(?=[\s\"]*[=+\-@])")


def number_text(value: float) -> str:
    return f"{round(value, 6) + 0.0:.6f}".rstrip("0").rstrip(".")


def cell_text(value: Value) -> str:
    """None is an empty cell, and text never starts a formula."""
    if value is None:
        return ""
    return _FORMULA_START.sub(r"\1'", value) if isinstance(value, str) else number_text(value)


def csv_text(rows: Iterable[Iterable[Value]], delimiter: str = ",", newline: str = "\r\n") -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator=newline)
    writer.writerows([cell_text(value) for value in row] for row in rows)
    return text.getvalue()
