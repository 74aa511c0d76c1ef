"""A program written against an earlier release keeps working: its commands, imports and labs."""

import ast
import json
import re
import shutil

import pytest
import typer

from foldlab import checks
from foldlab.cli import app
from foldlab.course import find_course
from foldlab.extract import read_notebook
from foldlab.extract.letters import other_option_order
from support.command import foldlab
from support.released import LABS, grades

DESCRIBE = """
import json, typer
from foldlab import checks
from foldlab.cli import app
from foldlab.course import find_course
course, commands = find_course(None), typer.main.get_command(app).commands
labs = map(course.lab, course.lab_names)
print(json.dumps({
    "flags": {name: [o for p in c.params for o in p.opts] for name, c in commands.items()},
    "questions": {lab.name: {q.name: q.points for q in lab.questions} for lab in labs},
    "vocabulary": checks.__all__,
}))
"""


@pytest.fixture(scope="module")
def offered(release):
    """What that release says of itself."""
    return json.loads(release.python("-c", DESCRIBE))


@pytest.fixture(scope="module")
def questions(offered):
    """{lab: {question: points}}"""
    return offered["questions"]


def test_every_command_keeps_its_flags(offered):
    commands = typer.main.get_command(app).commands
    for name, flags in offered["flags"].items():
        assert set(flags) <= {flag for each in commands[name].params for flag in each.opts}


def test_every_question_keeps_its_name(questions):
    course = find_course(None)
    for lab, points in questions.items():
        assert points.keys() <= {question.name for question in course.lab(lab).questions}


def test_all_that_the_labs_imported_is_still_there(release, offered):
    wanted = {
        (node.module, alias.name)
        for path in [*release.root.glob("source/**/*.py"), *release.root.glob("simulator/*.py")]
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.ImportFrom) and not node.level
        if node.module.startswith(("foldlab", "simulator"))
        for alias in node.names
    }
    wanted |= {("foldlab.checks", name) for name in offered["vocabulary"]}
    assert len(wanted) > 50
    for module, name in sorted(wanted):
        exec(f"from {module} import {name}", {})


def test_every_rule_and_mistake_that_the_labs_named_is_still_there(release):
    code = "".join(path.read_text(encoding="utf-8") for path in release.root.glob("source/**/*.py"))
    named = set(re.findall(r"\b(rules|mistakes)\.(\w+)", code))
    assert len(named) > 20
    assert [each for each in named if not hasattr(getattr(checks, each[0]), each[1])] == []


@pytest.mark.slow
@pytest.mark.parametrize("lab", LABS)
def test_a_copied_lab_gives_its_solution_full_marks(release, questions, lab, tmp_path):
    (tmp_path / "solved.ipynb").write_text(release.solved(lab))
    foldlab("grade", "solved.ipynb", "--out", "out", "--course", release.root, cwd=tmp_path)
    row = grades(tmp_path / "out")["solved"]
    automatic = {n: p for n, p in questions[lab].items() if not n.startswith("written_")}
    assert {name: float(row[name]) for name in automatic} == automatic
    assert float(row["max_total"]) == sum(questions[lab].values())


@pytest.mark.long
@pytest.mark.parametrize("lab", LABS)
def test_a_copied_lab_still_tells_right_from_wrong(release, lab, tmp_path):
    """On the first two right and wrong answers of each bank. `audit` exits 1 if it misjudges."""
    for bank in (release.root / "source" / lab / "answers").glob("*.py"):
        cells = bank.read_text(encoding="utf-8").split("\n# %% ")[1:]
        kinds = ([c for c in cells if c.startswith(kind)][:2] for kind in ("right", "wrong"))
        sample = "".join(f"# %% {cell}\n" for some in kinds for cell in some)
        (tmp_path / bank.name).write_text(sample, encoding="utf-8")
    where = ["--course", release.root, "--lab", lab, "--bank", tmp_path, "--jobs", 1]
    assert "Audit passed" in foldlab("audit", *where, cwd=release.root.parent).stdout


@pytest.mark.long
def test_a_copied_lab_can_be_released_again(course):
    foldlab("release", "--lab", "estimators", "--jobs", 1, cwd=course)
    assert (course / "release" / "estimators.zip").stat().st_size > 10_000


@pytest.mark.parametrize("lab", ["estimators", "leakage", "splits", "tuning"])
def test_letters_in_its_notebooks_are_not_marked_by_a_new_keys_order_in_silence(
    release, lab, tmp_path
):
    notebook = read_notebook((release.root / "solutions" / f"{lab}.ipynb").read_bytes())
    demo = find_course(None)
    assert not other_option_order(notebook, demo.lab(lab))
    shutil.copytree(demo.source, tmp_path / "source")
    (tmp_path / "source/key.txt").write_text("a new course's key")
    assert other_option_order(notebook, find_course(tmp_path).lab(lab))
