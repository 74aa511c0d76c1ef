"""Hidden checks of `household_ids`."""

from numpy.random import Generator

from foldlab.checks import Student, check

from ..public.households import ROW_ORDER, finds_the_households, rand_table, require_also


@check("household_ids", points=0.25, after=finds_the_households)
def takes_rows_in_any_order(student: Student, rng: Generator) -> None:
    """It finds the households in a shuffled part of the table."""
    table = rand_table(student, whole=True).dropna().sample(3000, random_state=rng)
    require_also(student, table, ROW_ORDER, "in shuffled order")
