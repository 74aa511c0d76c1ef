"""A lab's worked solution, for tests of what its lesson claims."""

import ast
from pathlib import Path

import numpy as np
from scipy.stats import norm

from foldlab.course import find_course

ROOT = Path(__file__).parents[2]


def definitions(lab, *variables):
    """The solved notebook's imports, functions, classes and named variables: no experiments."""
    starts = ("import ", "from ", "def ", "class ", *(f"{name} =" for name in variables))
    namespace = {}
    for cell in find_course(ROOT).notebook(lab, solved=True).cells:
        for node in ast.parse(cell.source).body if cell.cell_type == "code" else ():
            if (code := ast.unparse(node)).startswith(starts):
                exec(code, namespace)
    return namespace


def chance_outside(band, values, count):
    """How often a mean of `count` such values leaves the band: as a normal, or with their skew."""
    low, high = band
    mean = norm(np.mean(values), np.std(values, ddof=1) / np.sqrt(count))
    resampled = np.random.default_rng(0).choice(values, (200_000, count)).mean(axis=1)
    return max(mean.cdf(low) + mean.sf(high), np.mean((resampled < low) | (resampled > high)))
