from numpy.random import Generator

from foldlab.checks import Student, check, mistakes, require


@check("double", points=1)
def doubles(student: Student, rng: Generator) -> None:
    """Twice 21 is 42."""
    require(student.call(x=21).number() == 42, mistakes.WRONG_VALUE, "is not 42")
