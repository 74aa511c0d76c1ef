import re

import pytest

from foldlab.audit import audit_course, audit_lab
from foldlab.errors import UsageError
from support.tiny_course import RIGHT, WRONG, TinyCourse, bank_text

pytestmark = pytest.mark.slow


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    return TinyCourse(tmp_path)


def test_a_sound_rubric_passes_also_under_another_key(tiny, capsys):
    assert audit_course(tiny.open(), keys=1, jobs=2)
    printed = capsys.readouterr().out
    assert re.search(r"wrong +values\[-1\] - values\[0\] +1/4 +order_matters +ok", printed)
    assert re.search("passed: 5 of 5 right.* 6 of 6 wrong.* 5 of 5 .*other keys", printed)
    assert "FAIL" not in printed and "note" not in printed


def test_each_kind_of_misjudgement_is_shown_with_its_feedback(tiny, capsys):
    tiny.append(
        "spread/hidden.py",
        '\n@check("spread", after=measures_sorted_values)\n'
        "def has_a_bug(student, rng):\n"
        '    """It divides by the answer."""\n'
        "    1 / student.call(values=np.array([1.0, 0.0, 1.0])).number()\n",
    )
    wrong = {RIGHT[0]: "error", "max(values)": "error", "values[-1] - values[0]": "order_matters"}
    tiny.write("spread/answers/spread.py", bank_text(["min(values)"], wrong))
    assert not audit_course(tiny.open(), jobs=1)
    printed = capsys.readouterr().out
    assert re.search(r'"min\(values\)": .*marked down\n +".+" \(failed\): `', printed)
    assert re.search(f'"{re.escape(RIGHT[0])}": .*full marks', printed)
    assert re.search(r'"max\(values\)": .*not_the_spread.*error', printed)
    assert '"values[-1] - values[0]": grader error\n     "It divides by the answer."' in printed
    assert "changes to the solution" in printed
    assert re.search('no wrong answer.*"It divides', printed)


@pytest.mark.parametrize("body", ["1 / 0", 'require(False, NOT_THE_SPREAD, "is not right")'])
def test_a_solution_that_fails_its_checks_is_reported_once(tiny, capsys, body):
    broken = f'@check("spread", points=1)\ndef broken(student, rng):\n    """Never."""\n    {body}'
    tiny.append("spread/public.py", f"\n{broken}\n")
    tiny.write("spread/answers/spread.py", bank_text(RIGHT[:1], WRONG))
    assert not audit_course(tiny.open(), keys=1, jobs=1)
    printed = capsys.readouterr().out
    assert printed.count("FAIL spread") == printed.count("the solution fails its checks") == 1
    assert "changes to the solution" not in printed and "note" not in printed


def test_the_solution_is_changed_where_the_labs_own_bank_is_small(tiny):
    tiny.write("second/spread.py", bank_text(RIGHT[:1], {}))
    tiny.write("spread/answers/spread.py", bank_text(RIGHT[1:], WRONG))
    course = tiny.open()
    [second] = audit_lab(course, "spread", bank=course.source / "second", jobs=1)
    [own] = audit_lab(course, "spread", jobs=1)
    assert second.passed and not second.mutants
    assert own.passed and own.mutants


def test_a_question_needs_no_bank(tiny):
    (tiny.root / "source/spread/answers/spread.py").unlink()
    [audit] = audit_lab(tiny.open(), "spread", jobs=1)
    assert audit.passed and audit.mutants


@pytest.mark.parametrize(
    ("question", "cause"), [("spred", "did you mean 'spread'"), ("choice_sign", "no answer")]
)
def test_an_audit_of_nothing_is_refused(tiny, question, cause):
    with pytest.raises(UsageError, match=cause):
        audit_course(tiny.open(), question=question)


def test_a_slip_that_also_costs_points_in_a_later_answer_fails_the_audit(tiny, capsys):
    tiny.append(
        "spread/lesson.py",
        '\n# %% question="radius"\ndef radius(values):\n'
        "    # BEGIN SOLUTION\n    return spread(values) / abs(2)\n    # END SOLUTION\n",
    )
    tiny.append(
        "spread/public.py",
        '\n@check("radius", points=1)\ndef halves(student, rng):\n    """It is half."""\n'
        '    require(student.call(values=[1, 5]).number() == 2, NOT_THE_SPREAD, "is not 2")\n',
    )
    spoils_the_rest = '# %% wrong="spoils abs" mistake="not_the_spread"\nabs = lambda x: 1\n'
    bank = bank_text([], {"max(values)": "not_the_spread"})
    tiny.write("second/spread.py", f"{bank}\n{spoils_the_rest}def spread(values): return 0")
    assert not audit_course(tiny.open(), bank=tiny.root / "source" / "second", jobs=1)
    printed = capsys.readouterr().out
    assert re.search('"spoils abs": .*radius', printed) and "1 of 2 whole" in printed
