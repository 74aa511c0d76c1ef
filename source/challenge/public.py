"""Is the entry valid? Nothing here says how good it is: that would be an oracle."""

from numpy.random import Generator

from foldlab.challenge.entry import read_entry, read_interval
from foldlab.checks import Credit, Student, check


@check("challenge_model")
def is_a_lightgbm_entry(student: Student, rng: Generator) -> Credit:
    """The entry is a LightGBM classifier that the grader can fit."""
    entry = read_entry(student.value(), student.lab)
    paste = "This is what the grader will fit. Paste it as your answer, and no search is run again:"
    return Credit(message=" ".join([*entry.remarks, paste, f"`{entry.literal(student.question)}`"]))


@check("challenge_interval")
def is_an_interval(student: Student, rng: Generator) -> Credit:
    """The interval is two log losses, the lower one first."""
    low, high = read_interval(student.value())
    paste = "Paste this as your answer, and no CV is run again:"
    return Credit(message=f"{paste} `{student.question} = ({low:.6g}, {high:.6g})`")
