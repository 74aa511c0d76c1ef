import json
import os
import subprocess
import sys

import nbformat
import pytest

from foldlab.errors import UsageError
from foldlab.grader import Grader
from support.tiny_course import LESSON, TinyCourse

SOURCE = "spread/lesson.py"
BEGIN, END = "    # BEGIN SOLUTION\n", "    # END SOLUTION\n"
CHOICE = "from foldlab.checks import choice\nsign = choice('choice_sign', answer='b', hint='?')\n"


@pytest.fixture
def tiny(tmp_path):
    return TinyCourse(tmp_path)


def answers(notebook):
    cells = (cell for cell in notebook.cells if "foldlab" in cell.metadata)
    return {cell.metadata.foldlab.question: cell.source for cell in cells}


def test_questions_get_their_points_from_checks_and_markers(tiny):
    lab = tiny.open().lab("spread")
    assert lab.title == "Spread"
    assert [(q.name, q.kind, q.points, q.hidden_points) for q in lab.questions] == [
        ("spread", "code", 4, 3),
        ("choice_sign", "choice", 1, 1),
        ("written_outliers", "written", 2, 0),
    ]


def test_students_get_stubs_and_staff_get_solutions(tiny):
    course = tiny.open()
    blank, solved = (course.notebook("spread", solved) for solved in (False, True))
    nbformat.validate(blank)
    assert answers(blank)["spread"].endswith(
        '"\n    # YOUR CODE HERE\n    raise NotImplementedError()'
    )
    assert answers(blank)["choice_sign"] == "# choice_sign: 1 point\nchoice_sign = None"
    assert answers(solved)["choice_sign"] == '# choice_sign: 1 point\nchoice_sign = "b"'
    assert answers(blank)["written_outliers"] == "*Write your answer here.*"
    assert answers(solved)["written_outliers"].startswith("One outlier")
    assert "Colab" in blank.cells[0].source
    assert "Give one point" not in str(blank) + str(solved)
    assert [cell.id for cell in blank.cells] == [cell.id for cell in solved.cells]
    assert answers(course.notebook_with("spread", {"spread": "x"}, True)) == answers(solved) | {
        "spread": "x"
    }


def test_course_toml_retitles_reweighs_and_leaves_out(tiny):
    tiny.append(
        "course.toml",
        "[labs.spread]\ntitle = 'Lab \\1'\nleave_out = ['choice_sign']\n"
        "points = { spread = 10, written_outliers = 0.5 }\n",
    )
    lab = tiny.open().lab("spread")
    assert [(q.points, q.hidden_points) for q in lab.questions] == [(10, 7.5), (0.5, 0)]
    text = "\n".join(cell.source for cell in lab.starter)
    assert "# Lab \\1\n" in text and "spread: 10 points" in text and "(0.5 points)" in text
    assert "choice_sign" not in text and "never negative" not in text


def test_a_question_goes_with_one_that_it_needs(tiny):
    tiny.edit(SOURCE, 'prompt="written_outliers"', 'prompt="written_outliers" needs="spread"')
    tiny.append("course.toml", "[labs.spread]\nleave_out = ['spread']\n")
    lab = tiny.open().lab("spread")
    assert [question.name for question in lab.questions] == ["choice_sign"]
    assert "Write your answer" not in str(lab.starter)


def test_a_lesson_saved_on_windows_gives_the_same_lab(tiny):
    expected = tiny.open().lab("spread")
    tiny.write(SOURCE, "\ufeff" + LESSON.replace("\n", "\r\n"))
    assert tiny.open().lab("spread") == expected


@pytest.mark.parametrize(
    ("old", "new", "at", "cause"),
    [
        (END, "", "    # BEGIN", "has no `# END SOLUTION`"),
        (BEGIN, "", "    # END", "has no `# BEGIN SOLUTION`"),
        (END, BEGIN + END, "    # BEGIN", "inside the SOLUTION region of line 13"),
        (END, "    # END STARTER\n", "    # END", "inside the SOLUTION region"),
        (BEGIN, "    # BEGIN SOLUTON\n", "SOLUTON", "not a valid marker"),
        (BEGIN, "    # BEIGN SOLUTION\n", "BEIGN", "not a valid marker"),
        (BEGIN, "    # begin solution\n", "begin", "not a valid marker"),
        (BEGIN, "    x = 1  # BEGIN SOLUTION\n", "x = 1", "on its own line"),
        ('# %% question="spread"', "# %%", "    # BEGIN", "outside a code cell marked question"),
        ("# How far", "# BEGIN SOLUTION now\n# How far", "now", "belong in a code cell"),
        ('check("spread")', '# %% question="other"\nother = 1', '"other"', "no `# BEGIN SOLUTION`"),
        ('question="spread"', 'questoin="spread"', "questoin", "did you mean 'question'?"),
        ('question="spread"', "question=spread", "=spread", "cannot read"),
        ('question="spread"', "question=“spread”", "“", "curly quotes"),
        ('question="spread"', "question=3", "=3", "text in quotes"),
        ('question="spread"', 'question="total"', "total", "column of grades.csv"),
        ('question="spread"', 'question="a b"', "a b", "no Python name"),
        ('question="spread"', 'question="spread" points=1', "points=1", "only a written answer"),
        ('%% question="spread"', '%%question="spread"', "%%q", "space included"),
        ('question="choice_sign"', 'question="spread"', 'question="spread', "already on line 10"),
        ('needs="choice_sign"', 'needs="choice_sing"', "choice_sing", "did you mean 'choice_sign'"),
        ('check("spread")', 'check("spred")', None, "did you mean 'spread'"),
        (" points=2", "", 'question="written', "needs its points"),
        (' guide="written_outliers"', "", 'question="written', 'guide="written_outliers"'),
        ("**Written answer", "**Answer", "**Answer", "starts with its label"),
        ("# # Spread", "# Spread", None, "title"),
        ("# %% [markdown]\n", "import os\n# %% [markdown]\n", "import os", "belongs to no cell"),
    ],
)
def test_a_bad_marker_gets_its_line_and_cause(tiny, old, new, at, cause):
    tiny.edit(SOURCE, old, new)
    with pytest.raises(UsageError) as error:
        tiny.open().lab("spread")
    assert str(error.value).startswith(tiny.place(SOURCE, at) if at else str(tiny.root))
    assert cause in str(error.value)


@pytest.mark.parametrize(
    ("file", "old", "new", "where", "at", "cause"),
    [
        ("public", "import numpy", "import nunpy", "public", "nunpy", "No module named 'nunpy'"),
        ("hidden", "rng):", "rng)", "hidden", "def ignores", "SyntaxError"),
        (
            "hidden",
            '"choice_sign"',
            '"choice_sine"',
            "hidden",
            "sine",
            "did you mean 'choice_sign'",
        ),
        ("hidden", "sign = choice", "choice", "lesson", 'question="choice', "has no check"),
        ("hidden", "def ignores_the_order", "def measures_sorted_values", "hidden", "def ", "two"),
        ("public", '"""Values', 'pass  # """', "public", "@check", "needs a docstring"),
    ],
)
def test_a_bad_check_gets_its_line_and_cause(tiny, file, old, new, where, at, cause):
    tiny.edit(f"spread/{file}.py", old, new)
    with pytest.raises(UsageError) as error:
        tiny.open().lab("spread")
    assert str(error.value).startswith(tiny.place(f"spread/{where}.py", at))
    assert cause in str(error.value)


def test_a_bad_bank_gets_its_place_and_cause(tiny):
    tiny.edit("spread/answers/spread.py", ' mistake="error"', ' right="both"')
    with pytest.raises(UsageError) as error:
        tiny.open().bank("spread")
    assert str(error.value).startswith(tiny.place("spread/answers/spread.py", 'wrong="1 / 0"'))
    tiny.write("spread/answers/spred.py", "")
    with pytest.raises(UsageError, match=r"spred\.py: .*did you mean 'spread'"):
        tiny.open().bank("spread")


def test_a_broken_lab_stops_no_other(tiny):
    tiny.write("broken/lesson.py", "nonsense(")
    assert tiny.open().lab_names == ("broken", "spread")
    assert tiny.open().lab("spread").points == 7


@pytest.mark.parametrize(
    ("file", "added", "changes"),
    [
        ("course.toml", "[labs.spread]\ntitle = 'x'\ndeadline = 2027-01-01 12:00:00Z", False),
        ("spread/answers/spread.py", "\n", False),
        ("course.toml", "[labs.spread.points]\nspread = 5", True),
        ("course.toml", "[labs.spread]\nleave_out = ['spread']", True),
        ("key.txt", "0", True),
        ("spread/lesson.py", "x = 1\n", True),
        ("spread/public.py", "x = 1\n", True),
        ("spread/hidden.py", "x = 1\n", True),
        ("spread/data/values.csv", "2\n", True),
    ],
)
def test_the_digest_follows_what_can_change_a_grade(tiny, file, added, changes):
    tiny.write("spread/data/values.csv", "1\n")
    before = tiny.open().digest("spread")
    tiny.append(file, added)
    assert (tiny.open().digest("spread") != before) == changes


@pytest.mark.slow
def test_the_digest_needs_no_heavy_library(tiny):
    script = (
        "import sys; from foldlab.course import find_course; find_course(None).digest('spread');"
        "print({'numpy', 'nbformat', 'jupytext', 'nbgrader'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tiny.root) == b"set()\n"


@pytest.mark.parametrize(
    ("answer", "statuses"),
    [
        ("def spread(values):\n    return 1", ["passed"]),
        ("spread = list(range(10**6))", ["passed"]),
        ("spread = np.vectorize(undefined)", ["student_error"]),
        (None, ["not_attempted"]),
    ],
)
def test_a_student_sees_an_answer_whose_checks_are_all_hidden_as_given(tiny, answer, statuses):
    tiny.write("spread/hidden.py", tiny.read("spread/public.py") + CHOICE)
    tiny.write("spread/public.py", "")
    course = tiny.open()
    notebook = course.notebook_with("spread", {"spread": answer} if answer else {}, False)
    with Grader(course.lab("spread"), hidden=False) as public:
        [result] = public.grade(json.dumps(notebook).encode(), only={"spread"}).questions
    assert ([check.status for check in result.checks], result.earned) == (statuses, 0)


def test_an_edit_that_keeps_a_files_size_and_time_is_still_read(tiny, monkeypatch):
    """Python would take it for the file that its bytecode was made from."""
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    earned = []
    for letter in "ba":
        tiny.edit("spread/hidden.py", 'answer="b"', f'answer="{letter}"')
        os.utime(tiny.root / "source/spread/hidden.py", (10**9, 10**9))
        notebook = json.dumps(tiny.open().notebook_with("spread", {}, True)).encode()
        with Grader(tiny.open().lab("spread")) as grader:
            [result] = grader.grade(notebook, only={"choice_sign"}).questions
        earned.append(result.earned)
    assert earned == [1, 0]
