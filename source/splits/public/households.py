"""Public checks of `household_ids`, on the RAND data."""

from functools import cache
from pathlib import Path

import pandas as pd
from numpy.random import Generator

from foldlab.checks import Failure, Mistake, Student, check, errors_mean, require

SHARED = ["site", "coins", "idp", "income", "educdec"]
PERSON_SPLIT = Mistake(
    "person_split",
    "One person in several households",
    "Does any column that you use change from one year of a person's to the next?",
)
HOUSEHOLD_SPLIT = Mistake(
    "household_split",
    "A household with several ids",
    "Does any column that you use differ between a parent and a child?",
)
HOUSEHOLDS_MERGED = Mistake(
    "households_merged",
    "Different households share an id",
    "Can two rows that differ in one of the five columns still get the same id?",
)
GAPS = Mistake(
    "missing_values", "Rows with a gap", "What does your code do where `educdec` is missing?"
)
ROW_ORDER = Mistake(
    "row_order",
    "The ids depend on the order of the rows",
    "Is the first id that of the table's first row, whatever its index and its neighbours?",
)


@cache  # once for a class: answers get copies
def _read(path: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    table = pd.read_csv(path)
    return table, table[table["zper"] // 100 % 6 == 0].dropna().reset_index(drop=True)


def rand_table(student: Student, *, whole: bool = False) -> pd.DataFrame:
    """Unless `whole`, a sixth of the people, with no gaps. Relatives' ids lie close together."""
    everyone, some = _read(next(path for path in student.lab.data if path.name == "randhie.csv"))
    return everyone if whole else some


def ids_for(student: Student, table: pd.DataFrame) -> list[object]:
    wanted = f"one id for each of the {len(table):,} rows"
    return student.call(table=table).sequence(wanted, len(table))


def require_households(student: Student, table: pd.DataFrame) -> None:
    rows = table[["zper", *SHARED]].assign(id=list(map(str, ids_for(student, table))))
    rows = rows.drop_duplicates()
    for keys, mistake, who in (
        (["zper"], PERSON_SPLIT, "people"),
        (SHARED, HOUSEHOLD_SPLIT, "households"),
    ):
        count = (rows.groupby(keys)["id"].nunique() > 1).sum()
        require(not count, mistake, f"gave several ids to {count:,} of the {who}")
    count = rows.drop_duplicates([*SHARED, "id"])["id"].duplicated().sum()
    require(not count, HOUSEHOLDS_MERGED, f"gave another household's id to {count:,} of them")


def require_also(student: Student, table: pd.DataFrame, mistake: Mistake, how: str) -> None:
    """For a table that differs in one way, which any failure is then put down to."""
    with errors_mean(mistake, how):
        try:
            require_households(student, table)
        except Failure as failure:
            raise Failure(mistake, f"{how} {failure.happened}") from failure


@check("household_ids")
def gives_each_row_an_id(student: Student, rng: Generator) -> None:
    """It returns one id for each row."""
    ids_for(student, rand_table(student))


@check("household_ids", points=1.5, after=gives_each_row_an_id, teaches=True)
def finds_the_households(student: Student, rng: Generator) -> None:
    """Two rows have the same id just when they belong to the same household."""
    require_households(student, rand_table(student))


@check("household_ids", points=0.25, after=finds_the_households)
def copes_with_gaps(student: Student, rng: Generator) -> None:
    """It finds the households in the whole table, gaps included."""
    require_also(student, rand_table(student, whole=True), GAPS, "(gaps included)")
