"""docs/cv-questions.md lists all of the vocabulary, and nothing that is gone."""

import ast
import inspect
import re

import numpy as np

from foldlab import checks
from foldlab.checks import Mistake, Student, mistakes, rules
from foldlab.checks.losses import AVERAGES
from foldlab.course import demo_root
from support.in_process import marked

ROOT = demo_root()
PAGE = (ROOT / "docs/cv-questions.md").read_text(encoding="utf-8")
WORDS, MISTAKES = PAGE.partition("\n## The vocabulary\n")[2].split("\n### Mistakes\n")


def functions_of(owner):
    module = inspect.getmodule(owner).__name__
    found = inspect.getmembers(owner, inspect.isfunction)
    return {name for name, each in found if each.__module__ == module and name[0] != "_"}


def test_the_lists_have_an_item_for_each_word():
    leading_names = "".join(re.findall(r"^- ((?:`[^`]+`(?:,| and)?\s+)+)", WORDS, re.MULTILINE))
    assert set(re.findall(r"`(\w[\w.]*)[^`]*`", leading_names)) == {
        *checks.__all__,
        *(f"student.{name}" for name in functions_of(Student)),
        *(f"rules.{name}" for name in functions_of(rules)),
    }


def test_the_last_list_has_each_common_mistake():
    common = {name: each for name, each in vars(mistakes).items() if isinstance(each, Mistake)}
    assert all(name == each.name.upper() for name, each in common.items())
    assert sorted(re.findall(r"`([a-z_]+)`", MISTAKES)) == sorted(name.lower() for name in common)


def test_no_mistake_is_worded_while_an_answer_is_marked():
    """Follow-through shows a mistake's title and hint from a run that had a solution in it."""
    files = [*ROOT.glob("source/**/*.py"), *ROOT.glob("autograder/**/*.py")]
    computed = [
        path.name
        for path in files
        if "Mistake(" in (code := path.read_text(encoding="utf-8"))
        for node in ast.walk(ast.parse(code))
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "Mistake"
        if not all(isinstance(part, ast.Constant) for part in node.args) or node.keywords
    ]
    # From the question's name and the author's hint, and from the words that `release` stored.
    assert sorted(computed) == ["choices.py", "experiment.py"]


def test_the_recipes_are_those_of_the_example_course():
    recipes = re.findall(r"```python from=(\S+)\n(.*?)```", PAGE, re.DOTALL)
    assert len(recipes) == 3
    for path, code in recipes:
        assert code in (ROOT / path).read_text(encoding="utf-8")


def test_each_way_of_averaging_is_listed():
    assert re.findall(r'^\| `"(\w+)"` \|', PAGE, re.MULTILINE) == list(AVERAGES)


def test_a_trial_and_a_fold_have_the_listed_shapes():
    trials = []

    def keeps(trial):
        """It is kept."""
        trials.append(trial)

    def case(n, k, rng):
        return checks.Case(checks.traceable_rows(n, rng), k=k, seed=0)

    code = "from sklearn.model_selection import cross_val_score as cv\n"
    code += (
        "def f(model, X, y, k, seed): return -cv(model, X, y, cv=k, scoring='neg_log_loss').mean()"
    )
    marked(checks.cv_question("f", points=1, case=case, teaches=keeps), code)
    names = {"trial": trials[0], "fold": trials[0].folds[0]}
    names |= {"n": 60, "t": 40, "s": 20, "columns": 4, "folds": 3}
    rows = re.findall(r"^\| (`(?:trial|fold)\..*?) \| `(\(.*?\))` \|", PAGE, re.MULTILINE)
    assert len(rows) == 9
    for attributes, shape in rows:
        for attribute in re.findall(r"`(.*?)`", attributes):
            assert np.shape(eval(attribute, names)) == eval(shape, names), attribute
