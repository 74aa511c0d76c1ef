"""An instructor's CSV file, in the forms that spreadsheets save: its cells, numbers and dates."""

import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path

import pandas as pd

from foldlab.sheets import Row, read_table

MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "?", ".", "-", "–", "—"}
SPREADSHEET_ERROR = r"#(?:[A-Z/0]+[!?]|#+)"
NUMBER = {
    ".": r"[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:[, ']\d{3})+)(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d{1,3})?%?",
    ",": r"[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:[. ']\d{3})+)(?:,\d*)?|,\d+)(?:[eE][+-]?\d{1,3})?%?",
}
DATE_FORMATS = [
    day + clock
    for day in (
        *(f"%d{s}%m{s}{year}" for s in "/.-" for year in ("%Y", "%y")),
        *(f"%m{s}%d{s}{year}" for s in "/-" for year in ("%Y", "%y")),
        *("%Y/%m/%d", "%d-%b-%Y", "%d-%b-%y", "%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y"),
    )
    for clock in ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
]


def same_name(name: str) -> str:
    return _tidy(name).casefold()


def read_cells(path: Path, known_column: str) -> tuple[pd.DataFrame, str]:
    """The cells as text, indexed by row, and the delimiter. The header has `known_column`."""

    def is_header(rows: Sequence[Row]) -> bool:
        names = [same_name(cell) for cell in rows[0].cells if cell]
        return same_name(known_column) in names and len(names) > 1

    table = read_table(path, is_header, f"the column {known_column!r}")
    header, body = [_tidy(cell) for cell in table.header.cells], table.body
    cells = [[_tidy(row.cell(column)) for column in range(len(header))] for row in body]
    return pd.DataFrame(cells, [row.number for row in body], header, dtype=object), table.delimiter


def _tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell).replace("\0", " ").split())


def filled(column: pd.Series) -> pd.Series:
    """The cells that are not a way of writing "missing"."""
    return column[~column.str.casefold().isin(MISSING)]


def bare_numbers(cells: pd.Series) -> pd.Series:
    """Without currency signs, and with every kind of minus written as a leading hyphen."""
    spellings = {cell: _bare(cell) for cell in cells.unique()}
    return cells.map(spellings).astype(object)


def _bare(cell: str) -> str:
    cell = re.sub(r" ?[$€£¥] ?| (?=%)|^'", "", cell).replace("−", "-").replace("’", "'")
    return re.sub(r"^\((.+)\)$|^(.+)-$", r"-\1\2", cell)


def is_number(bare: pd.Series, decimal: str) -> pd.Series:
    return bare.str.fullmatch(NUMBER[decimal]).astype(bool)


def to_number(bare: str, decimal: str) -> float:
    digits = re.sub(rf"[^\deE+\-{decimal}]", "", bare).replace(",", ".")
    return float(Decimal(digits) / 100 if bare.endswith("%") else Decimal(digits))


def date_readings(cells: pd.Series, date_format: str | None) -> dict[str, pd.Series]:
    """For each format that fits most cells: days since 1970, or NaN where it does not fit."""
    if not cells.head(20).str.contains(r"\d\D+\d").any():  # trying every format takes long
        return {}
    readings = {}
    for spelling in [date_format, "ISO8601"] if date_format else ["ISO8601", *DATE_FORMATS]:
        if _days(cells.head(20), spelling).notna().mean() > 0.25:
            days = _days(cells, spelling)
            if days.notna().mean() > 0.5:
                readings[spelling] = days
    return readings


def _days(cells: pd.Series, spelling: str) -> pd.Series:
    moments = pd.to_datetime(cells, format=spelling, errors="coerce", utc=True)
    return (moments - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)
