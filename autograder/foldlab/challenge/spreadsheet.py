"""An instructor's CSV file, in the forms that spreadsheets save: its cells, numbers and dates."""

import csv
import io
import re
import unicodedata
from decimal import Decimal
from pathlib import Path

import pandas as pd

from foldlab.errors import UsageError

MOST_BYTES = 50_000_000
DELIMITERS = ",;\t|"
TITLE_LINES = 20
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
    """The cells as text, indexed by line, and the delimiter. The header has `known_column`."""
    try:
        if path.stat().st_size > MOST_BYTES:
            raise UsageError(f"{path}: larger than the limit of {MOST_BYTES // 10**6} MB")
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise UsageError(f'{path}: not UTF-8 text; save it as "CSV UTF-8"') from None
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None

    lines = io.StringIO(text).readlines()
    start, delimiter = _find_header(path, lines, known_column)
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
    rows: dict[int, list[str]] = {}
    line = start + 1
    try:
        for row in reader:
            rows[line] = [_tidy(cell) for cell in row]
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise UsageError(f"{path}, line {line}: a stray or unclosed quote ({error})") from None

    header = rows.pop(start + 1)
    rows = {line: row for line, row in rows.items() if any(row) and row != header}
    for line, row in rows.items():
        if any(row[len(header) :]):
            raise UsageError(
                f"{path}, line {line}: {len(row)} cells, but the header has {len(header)};"
                f" is a value with {delimiter!r} in it not quoted?"
            )
        rows[line] = (row + [""] * len(header))[: len(header)]
    return pd.DataFrame(list(rows.values()), list(rows), header, dtype=object), delimiter


def _tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell).replace("\0", " ").split())


def _find_header(path: Path, lines: list[str], known_column: str) -> tuple[int, str]:
    for start, line in enumerate(lines[:TITLE_LINES]):
        for delimiter in DELIMITERS:
            cells = [same_name(cell).strip('"') for cell in line.split(delimiter)]
            if same_name(known_column) in cells and sum(map(bool, cells)) > 1:
                return start, delimiter
    first = lines[0].strip()[:80] if lines else ""
    raise UsageError(f"{path}: no header has the column {known_column!r}; line 1 is {first!r}")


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
