"""A course of one small lab, for tests that edit its files."""

from foldlab.course import Course

KEY = "5f0c1d2e3a4b5c6d7e8f"

SETTINGS = """\
format = 1
title = "Tiny"
"""

LESSON = '''\
# %% [markdown]
# # Spread
#
# How far apart are some numbers?

# %%
from foldlab import check, submit


# %% question="spread"
def spread(values):
    """The distance from the smallest value to the largest."""
    # BEGIN SOLUTION
    in_order = sorted(values)
    return in_order[-1] - in_order[0]
    # END SOLUTION


# %%
check("spread")

# %% [markdown] needs="choice_sign"
# A spread is (a) always negative, or (b) never negative.

# %% question="choice_sign"
# BEGIN STARTER
choice_sign = None
# END STARTER
# BEGIN SOLUTION
choice_sign = "b"
# END SOLUTION

# %%
check("choice_sign")

# %% [markdown] prompt="written_outliers"
# **Written answer `written_outliers`**
#
# What does an outlier do to the spread?

# %% [markdown] question="written_outliers" points=2
# One outlier decides the spread alone, however many ordinary values there are beside it.

# %% [markdown] guide="written_outliers"
# Give one point for saying that it grows, and one for saying that a single value is enough.

# %%
submit()
'''

PUBLIC = '''\
import numpy as np

from foldlab.checks import Mistake, check, require

NOT_THE_SPREAD = Mistake("not_the_spread", "Not the spread", "Which two values matter?")


@check("spread", points=1)
def measures_sorted_values(student, rng):
    """Values in order give their spread."""
    values = np.sort(rng.normal(size=7))
    found = student.call(values=values).number()
    require(np.isclose(found, np.ptp(values)), NOT_THE_SPREAD, f"returned {found:.3f}")
'''

HIDDEN = '''\
import numpy as np

from foldlab.checks import Mistake, check, choice, require

from .public import measures_sorted_values

ORDER_MATTERS = Mistake("order_matters", "Order matters", "Is the first value the smallest?")


@check("spread", points=3, after=measures_sorted_values)
def ignores_the_order(student, rng):
    """The order of the values makes no difference."""
    values = np.sort(rng.normal(size=9))[::-1].copy()
    found = student.call(values=values).number()
    require(np.isclose(found, np.ptp(values)), ORDER_MATTERS, f"returned {found:.3f}")


sign = choice("choice_sign", answer="b", hint="Which end is larger?")
'''

RIGHT = [
    "max(values) - min(values)",
    "values.max() - values.min()",
    "float(abs(min(values) - max(values)))",
    "max(a - b for a in values for b in values)",
    "(values - values.min()).max()",
]
WRONG = {
    "max(values)": "not_the_spread",
    "min(values) - max(values)": "not_the_spread",
    "values[-1] - values[0]": "order_matters",
    "None": "no_return",
    "values": "wrong_type",
    "1 / 0": "error",
}


def bank_text(right, wrong):
    markers = {body: f'right="{body}"' for body in right}
    markers |= {body: f'wrong="{body}" mistake="{mistake}"' for body, mistake in wrong.items()}
    cell = "# %% {}\ndef spread(values):\n    return {}\n"
    return "\n\n".join(cell.format(marker, body) for body, marker in markers.items())


class TinyCourse:
    def __init__(self, root):
        self.root = root
        self.write("course.toml", SETTINGS)
        self.write("key.txt", KEY)
        self.add_lab("spread")

    def add_lab(self, name):
        self.write(f"{name}/lesson.py", LESSON)
        self.write(f"{name}/public.py", PUBLIC)
        self.write(f"{name}/hidden.py", HIDDEN)
        self.write(f"{name}/answers/spread.py", bank_text(RIGHT, WRONG))

    def write(self, name, text):
        path = self.root / "source" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())

    def read(self, name):
        return (self.root / "source" / name).read_text(encoding="utf-8")

    def append(self, name, text):
        self.write(name, self.read(name) + text)

    def edit(self, name, old, new):
        assert old in self.read(name)
        self.write(name, self.read(name).replace(old, new, 1))

    def place(self, name, text):
        """How an error message names the last line of this file that holds the text."""
        lines = self.read(name).split("\n")
        line = max(number for number, line in enumerate(lines, 1) if text in line)
        return f"{(self.root / 'source' / name).resolve()}, line {line}: "

    def open(self):
        return Course(self.root)
