import re
from xml.etree import ElementTree

from hypothesis import given, settings
from hypothesis import strategies as st

from foldlab.explain import estimates, rows
from foldlab.results import EstimatePlot, RowDiagram, Series
from support.made_up import DIAGRAM, PLOT

quick = settings(derandomize=True, max_examples=60, deadline=None, database=None)
finite = st.floats(allow_nan=False, allow_infinity=False)


def elements(svg, tag):
    return ElementTree.fromstring(svg).findall(f"{{http://www.w3.org/2000/svg}}{tag}")


def test_the_text_diagram_shows_each_row_and_explains_only_the_signs_in_use():
    assert rows.text(DIAGRAM).splitlines() == [
        "  row  0    5",
        "fit 1  oo---U",
        "fit 2  --oooU",
        "(- trained on   o scored   U a marked row, unused)",
    ]
    assert rows.description(DIAGRAM).endswith("Faulty rows: 5.")


def test_every_fault_is_crossed_out_so_that_colour_is_not_needed():
    def crosses(line):
        paths = elements(rows.svg(RowDiagram(("fit",), (line,))), "path")
        return sum(path.get("d").count("M") for path in paths if "l" in path.get("d"))

    assert crosses("tsbu") == 0
    assert crosses("TSBUUt") == 5 + 4  # and one for each kind in the legend


def test_dots_lie_on_the_right_side_of_the_true_risk():
    paths = elements(estimates.svg(PLOT), "path")
    line = next(path for path in paths if "dasharray" in path.get("style"))
    dots = next(path for path in paths if path.get("d").count("h0") == 3)
    truth = float(re.match(r"M([\d.]+)", line.get("d"))[1])
    assert [float(x) > truth for x in re.findall(r"M([\d.]+)", dots.get("d"))] == [0, 0, 1]
    assert "yours: mean 0.540" in estimates.text(PLOT)


@quick
@given(st.lists(st.tuples(st.text(), st.text("tsbuTSBU", max_size=70)), max_size=5))
def test_any_diagram_is_well_formed(fits):
    diagram = RowDiagram(tuple(label for label, _ in fits), tuple(line for _, line in fits))
    assert len(elements(rows.svg(diagram), "text")) > len(fits)
    assert len(rows.text(diagram).split("\n")) == len(fits) + 2


@quick
@given(st.text(), st.lists(finite, max_size=5), finite)
def test_any_finite_estimates_are_drawn_inside_the_sheet(label, values, truth):
    plot = EstimatePlot((Series(label, tuple(values)),), truth)
    for path in elements(estimates.svg(plot), "path"):
        assert all(0 <= float(x) <= estimates.WIDTH for x in re.findall(r"M(\S+)", path.get("d")))
    assert "true risk" in estimates.text(plot)
