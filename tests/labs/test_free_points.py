"""The bundled lessons give no point away, and leave no student without help."""

import re
from collections import Counter
from functools import cache, partial

import pytest

from foldlab.course import Course, demo_root
from foldlab.options import read_options
from foldlab.release import advice, bundle_files

COURSE = Course(demo_root())
every_lab = pytest.mark.parametrize("lab", COURSE.lab_names)
bundle_of = cache(partial(bundle_files, COURSE))


def choices(lab):
    """The options of each choice, and the place of the right one."""
    solved = {cell.question: cell.source for cell in COURSE.cells(lab, "solved")}
    for question in COURSE.lab(lab).questions:
        if question.kind == "choice":
            options = read_options(question.prompt)
            letter = re.search(rf'{question.name} = "(\w)"', solved[question.name])[1]
            yield list(options.values()), list(options).index(letter)


def winnings(asked, measure):
    """The points of "take the nth by this measure", for each n. Ties are settled by lot."""
    points = Counter()
    for options, right in asked:
        values = [measure(options, at) for at in range(len(options))]
        ranks = [rank for rank, value in enumerate(sorted(values)) if value == values[right]]
        for rank in ranks:
            points[rank] += 1 / len(ranks)
    return points


MEASURES = {
    "characters": lambda options, at: len(options[at]),
    "words": lambda options, at: len(options[at].split()),
    "position": lambda options, at: at,
}


@pytest.mark.parametrize("measure", MEASURES)
def test_no_rule_of_length_or_position_beats_guessing(measure):
    """Guessing gets a quarter. A rule may be lucky, by less than one standard deviation."""
    by_lab = {lab: list(choices(lab)) for lab in COURSE.lab_names}
    for lab, asked in [*by_lab.items(), ("all", [c for each in by_lab.values() for c in each])]:
        points = winnings(asked, MEASURES[measure])
        allowed = max(2, len(asked) / 4 + (len(asked) * 3 / 16) ** 0.5)
        assert max(points.values(), default=0) <= allowed, (lab, points)


@every_lab
def test_options_are_of_like_length_and_ordered_by_the_key(lab):
    for options, _ in choices(lab):
        assert max(map(len, options)) <= 1.4 * min(map(len, options)), options
    names = {question.name for question in COURSE.lab(lab).questions if question.kind == "choice"}
    assert COURSE.lesson(lab).by_role("options").keys() == names


@every_lab
def test_every_question_has_hints_and_every_plot_a_description(lab):
    assert [question.name for question in COURSE.lab(lab).questions if not question.hints] == []
    solved = (COURSE.root / "solutions" / f"{lab}.ipynb").read_bytes()
    assert list(advice.undescribed_plots(COURSE, lab, solved)) == []


@every_lab
def test_nothing_in_the_zip_is_close_to_a_solution(lab):
    assert list(advice.near_solutions(COURSE, lab, bundle_of(lab))) == []


def test_only_the_lab_that_imports_the_cv_helpers_gets_them():
    helpers = "simulator/helpers/quick_cv.py"
    assert [lab for lab in COURSE.lab_names if helpers in bundle_of(lab)] == ["tuning"]
