"""A plain file is read without jupytext, and must give the cells that jupytext gives."""

from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foldlab.course import demo_root, lesson, percent
from foldlab.errors import UsageError

MARKERS = [
    *["# %%", "# %% [markdown]", '# %% question="a"', '# %% [markdown] guide="b" points=1.5'] * 4,
    *('# %% needs="k=5, {x} [md]"', "# %% points=2 points=3", "# %% points=02", "# %% [md]"),
    *('# %% language="html"', '# %% {"question": "a"}', "#%%", "# %% [raw]", '# %% needs="\\""'),
]
USUAL = ["", "", "x = 1", "# text", "#", "# # Title", "#  indented ", "    # a = 'b", '"""a"""']
UNUSUAL = [
    *("# %time x", "    # !ls", "# x = !ls", "# cd data", "# len?", "# # Why?", "# # +", "#?x"),
    *('"""', "'''", '# """', "# ```", "# ~~~", "# In[1]:", "# %%% part", " ", "# #!x", "%time"),
]
CELLS = st.tuples(
    st.sampled_from(MARKERS), st.lists(st.sampled_from(USUAL * 8 + UNUSUAL), max_size=4)
)


def outcome(path):
    try:
        return percent.read_cells(path, lesson.OPTIONS)
    except UsageError as error:
        return str(error)


def by_jupytext(path):
    with patch.object(percent, "_plain_cells", return_value=[]):
        return outcome(path)


@pytest.mark.parametrize(
    "lab", sorted(p.parent.name for p in demo_root().glob("source/*/lesson.py"))
)
def test_each_lesson_is_plain(lab):
    path = demo_root() / "source" / lab / "lesson.py"
    with patch.object(percent, "_jupytext_cells", side_effect=AssertionError):
        plain = outcome(path)
    assert plain == by_jupytext(path)


@settings(derandomize=True, deadline=None, max_examples=200, database=None)
@given(cells=st.lists(CELLS, min_size=1, max_size=3))
def test_any_file_gives_the_same_cells_or_the_same_error(tmp_path_factory, cells):
    path = tmp_path_factory.getbasetemp() / "percent.py"
    path.write_text("\n".join(line for marker, body in cells for line in (marker, *body)))
    assert outcome(path) == by_jupytext(path)
