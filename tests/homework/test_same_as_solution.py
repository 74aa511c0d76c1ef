"""A new lab, through the real sandbox: what each usual kind of question accepts and names."""

import json
import re
import shutil
import zipfile

import pytest

from foldlab.audit import audit_course, audit_lab
from foldlab.course import Course, demo_root
from foldlab.errors import UsageError
from foldlab.grader import Grader
from foldlab.release import release_course
from foldlab.release.bundle import bundle_files
from foldlab.release.new_lab import new_lab
from support.handins import BIN, run
from support.tiny_course import TinyCourse

GUARD = "    if np.ptp(x) == 0:\n        raise ValueError\n"


def standardise(body, before=""):
    return f"{before}\ndef standardise(x):\n{GUARD}    {body}"


def new_course(root):
    files = TinyCourse(root)
    shutil.rmtree(root / "source" / "spread")
    new_lab(files.open(), "hw")
    return files


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return new_course(tmp_path_factory.mktemp("course")).open()


@pytest.fixture(scope="module")
def graded(course):
    with Grader(course.lab("hw")) as grader:

        def grade(question, source):
            notebook = course.notebook_with("hw", {question: source}, True)
            return grader.grade(json.dumps(notebook).encode(), only={question}).questions[0]

        yield grade


@pytest.mark.parametrize(
    ("question", "source", "mistake", "share"),
    [
        ("standardise", standardise("return [(v - x.mean()) / x.std() for v in x]"), None, 1),
        # pandas may use SciPy for the student, and so may a cell that only compares.
        (
            "standardise",
            standardise("return (pd.Series(x) - x.mean()) / x.std()", "import scipy.stats as s")
            + "\nprint(standardise(waits), s.zscore(waits))",
            None,
            1,
        ),
        (
            "standardise",
            standardise("return z(x)", "from scipy.stats import zscore as z"),
            "library_used",
            0,
        ),
        (
            "standardise",
            standardise(
                "return scaler.fit_transform(x[:, None])[:, 0]",
                "from sklearn.preprocessing import StandardScaler\nscaler = StandardScaler()",
            ),
            "library_used",
            0,
        ),
        (
            "standardise",
            standardise("sys.setprofile(None); return (x - x.mean()) / x.std()", "import sys"),
            "library_used",
            0,
        ),
        ("standardise", "from scipy.stats import zscore as standardise", "library_used", 0),
        ("standardise", standardise("return (x - x.mean()) / x.std(ddof=1)"), "wrong_scale", 0),
        ("standardise", standardise("return (x.mean() - x) / x.std()"), "wrong_sign", 0),
        (
            "standardise",
            standardise("x[:] = x[::-1]; return ((x - x.mean()) / x.std())[::-1]"),
            "argument_changed",
            0.85,
        ),
        ("standardise", "def standardise(x): return (x - x.mean()) / x.std()", "no_exception", 0.9),
        (
            "standardise",
            "def standardise(x):\n    assert x.std()\n    return (x - x.mean()) / x.std()",
            "wrong_exception",
            0.9,
        ),
        (
            "MeanModel",
            "class MeanModel:\n    def fit(self, y): self.y = y; return self\n"
            "    def predict(self, n): return [sum(self.y) / len(self.y)] * n",
            None,
            1,
        ),
        ("MeanModel", "class MeanModel:\n    def fit(self, y): return self", "error", 0),
        (
            "slope",
            "def slope(g, at, step): return (g(at + step) - g(at - step)) / step / 2",
            None,
            1,
        ),
        ("slope", "def slope(f, x, h): return (f(x + h) - f(x - h)) / h", "wrong_scale", 0),
        ("slope", "def slope(f, x, h): return f", "wrong_type", 0),
        (
            "by_shop",
            "def by_shop(sales): return sales.groupby('shop').amount.agg(['sum', 'max'])",
            "wrong_columns",
            0.85,
        ),
        ("typical_wait", "typical_wait = 5.75", None, 1),
        ("typical_wait", "typical_wait = waits.mean()", "wrong_value", 0),
        ("typical_wait", "typical_wait = '5.75'", "wrong_type", 0),
        ("chance_of_six", "chance_of_six = np.float32(0.53)", None, 1),
        ("chance_of_six", "chance_of_six = 4 / 6", "wrong_value", 0),
        ("chance_of_six", "chance_of_six = [0.52, 0.67]", "wrong_shape", 0),
    ],
)
def test_an_answer_gets_its_mistake_and_its_share(graded, question, source, mistake, share):
    result = graded(question, source)
    problem = result.first_problem
    assert (problem and problem.mistake.name) == mistake
    assert result.earned == pytest.approx(share * result.points)


def test_an_error_is_not_shown_as_the_use_of_a_library(graded):
    problem = graded("standardise", standardise("return x.centred()")).first_problem
    assert (problem.name, problem.mistake.name) == ("runs", "error")


@pytest.mark.parametrize(
    ("question", "source", "said", "unsaid"),
    [
        ("standardise", standardise("print(x)"), "returned `None`", "gave a result"),
        ("standardise", standardise("x -= x.mean(); return x / x.std()"), "arguments", "shape"),
        ("standardise", standardise("return (x[:, None] - x.mean()) / x.std()"), "shape", "argum"),
        ("MeanModel", "class MeanModel: pass", "`n=", "y,"),
        ("by_shop", "def by_shop(s): return s.groupby('shop').agg('sum')", "`largest`", "`shop`"),
    ],
)
def test_feedback_names_the_fault_and_nothing_else(graded, question, source, said, unsaid):
    problem = graded(question, source).first_problem
    assert said in problem.title + problem.message
    assert unsaid not in problem.title + problem.message


def test_a_table_of_the_examples_earns_nothing(course, graded):
    declared = {}
    exec(course.source.joinpath("hw/public.py").read_text(), declared)
    table = {each["x"]: 3 * each["x"] ** 2 + 0.25**2 for each in declared["slope"]._draw("", 3)}
    result = graded("slope", f"def slope(f, x, h): return {table!r}.get(x, 0.0)")
    assert (result.first_problem.mistake.name, result.earned) == ("only_the_examples", 0)


STUDENT = """
import numpy as np
from foldlab import check
def slope(f, x, h): return (f(x + h) - f(x - h)) / (2 * h)
check("slope")
def slope(f, x, h): return (f(x - h) - f(x + h)) / (2 * h)
check("slope")
typical_wait = 99.0
check("typical_wait")
"""


@pytest.mark.slow
def test_a_new_lab_audits_and_releases_and_is_checked_without_its_solution(course, capsys):
    assert audit_course(course, jobs=1)
    assert "full marks after" not in capsys.readouterr().out
    release_course(course, course.root, jobs=1)
    solved = (course.root / "solutions/hw.ipynb").read_text()
    assert "standardise: passed" in solved
    assert "grader failed" not in solved
    assert "chance_of_six: recorded" in solved and "not attempted" not in solved
    zipfile.ZipFile(course.root / "release/hw.zip").extractall(course.root / "home")
    folder = course.root / "home/hw"
    stored = json.loads((folder / "checks/expected.json").read_text())
    assert stored["format"] == 1
    assert [key for key in stored["values"] if "typical_wait" in key] == ["typical_wait/kind"]
    (folder / "work.py").write_text(STUDENT)
    said = run(BIN / "python", "work.py", cwd=folder)
    assert said.index("slope: passed") < said.index("Wrong sign")
    assert "5.75" not in said


def test_the_audit_reports_changes_that_weak_inputs_let_through(tmp_path):
    files = new_course(tmp_path)
    files.edit("hw/public.py", "h=0.25", "h=1.0")
    [audit] = audit_lab(files.open(), "hw", "slope", jobs=1)
    survivors = [verdict.answer.title.partition(": ")[2] for verdict in audit.survivors]
    assert sorted(survivors) == ["`2 * h` to `2 / h`", "`2 * h` to `2`"]
    assert audit.passed


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("public.py", "x=rng.normal(), h", "x=2.0, h", "one value on all inputs"),
        ("public.py", '"scipy", ', '"scipi", ', "there is no scipi"),
        ("public.py", '"scipy", ', '"numpy.add", ', "does not report calls of numpy.add"),
        ("public.py", "h=0.25", "h='a'", "the solution of slope failed: TypeError"),
        ("public.py", ".fit(y).predict(n)", ".fit(y)", "cannot be compared"),
    ],
)
def test_an_authors_slip_is_named(tmp_path, file, old, new, cause):
    files = new_course(tmp_path)
    files.edit(f"hw/{file}", old, new)
    with pytest.raises(UsageError, match=cause):
        bundle_files(files.open(), "hw")


def test_a_number_in_a_public_check_is_not_released(tmp_path):
    files = new_course(tmp_path)
    files.edit("hw/hidden.py", "six = near", "# ")
    files.append("hw/public.py", "from foldlab.checks import near\n")
    files.append("hw/public.py", 'six = near("chance_of_six", 0.52, within=0.02, points=1)\n')
    with pytest.raises(UsageError, match=r"gives away.*chance_of_six"):
        release_course(files.open(), tmp_path, jobs=1)


@pytest.mark.parametrize("name", ["hw", "HW", "../up", "a b", "", "key.txt"])
def test_a_new_lab_replaces_nothing_and_stays_in_the_course(course, name):
    with pytest.raises(UsageError):
        new_lab(Course(course.root), name)


def test_the_manuals_first_example_passes_its_audit(tmp_path):
    page = (demo_root() / "docs/writing-questions.md").read_text(encoding="utf-8")
    examples = dict(re.findall(r"```python file=(\S+)\n(.*?)```", page, re.DOTALL))
    files = new_course(tmp_path)
    files.edit("hw/hidden.py", "six = near", "# ")
    files.write("hw/answers/ridge.py", "")
    for name, text in examples.items():
        files.append(f"hw/{name}", f"\n{text}")
    [audit] = audit_lab(files.open(), "hw", "ridge", jobs=1)
    assert audit.passed and audit.wrong and audit.mutants and not audit.survivors
