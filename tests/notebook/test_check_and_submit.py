"""In a real IPython shell, in a folder whose name has a space and an accent."""

import json
import random
import sys
from dataclasses import replace
from types import ModuleType

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

from foldlab.checks import student
from foldlab.lab import Package
from foldlab.notebook import submission
from foldlab.notebook.handout import handout_json, load_handout
from foldlab.notebook.saved import modules_beside
from foldlab.packages import installed_packages
from foldlab.release.writing import write_files
from support.small_lab import SOLVED, STARTER, notebook, small_lab


@pytest.fixture
def lab(tmp_path, monkeypatch):
    lab = small_lab(tmp_path / "my labé" / "checks")
    (lab.folder / "hidden.py").unlink()
    (lab.folder / "lab.json").write_text(handout_json(lab))
    monkeypatch.chdir(lab.folder.parent)
    monkeypatch.delenv("JPY_SESSION_NAME", raising=False)
    return lab


@pytest.fixture
def run(lab, monkeypatch):
    """Run cells, and give what the last one showed."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # IPython takes it
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))

    def run(*sources, form="text/plain"):
        for source in sources:
            with capture_output() as captured:
                shell.run_cell(source, store_history=True).raise_error()
        return "".join(output.data[form] for output in captured.outputs)

    run("import numpy as np\nfrom foldlab import check, submit")
    yield run
    shell.cleanup()
    InteractiveShell.clear_instance()


def test_the_handout_holds_nothing_private(lab):
    text = handout_json(replace(lab, private_data=lab.folder / "private"))
    assert not any(
        secret in text for secret in ("secret-key", "Smaller folds", "my lab", "private")
    )
    loaded = load_handout(lab.folder.parent)
    assert loaded.starter == lab.starter and loaded.points == lab.points and not loaded.key


def test_a_right_answer_passes_and_hears_of_the_hidden_points(run):
    said = run(SOLVED["spread"], "check('spread')")
    assert "✓ spread: passed" in said and "hold 1 point" in said
    assert "passed" in run("check(spread)", form="text/html")


@pytest.mark.parametrize("name", ["surprise", "spread", "choice_folds"])
def test_a_blank_answer_never_passes(run, name):
    assert "not defined yet" in run(f"check('{name}')")
    said = run(STARTER[name].source, f"check('{name}')")  # spread's would pass its public check
    assert "not attempted" in said and "still the starter" in said and "passed" not in said


def test_repairing_only_a_helper_is_an_attempt(run):
    repair = "def ends(values): return min(values), max(values)"
    assert "passed" in run(STARTER["spread"].source, repair, "check('spread')")


def test_a_choice_is_recorded_and_not_judged(run):
    assert run("choice_folds = 'a'", "check('choice_folds')") == run(
        "choice_folds = 'b'", "check('choice_folds')"
    )


def test_typos_get_a_suggestion(run):
    assert 'check("smallest_fold")' in run("check('smalest_fold')")
    assert "`surprise`, `" in run("check(3)")
    assert "<i>" not in run("check('<i>smallest_fold')", form="text/html")
    assert "defined `smalest_fold`" in run("def smalest_fold(): 0", "check('smallest_fold')")


def test_a_function_that_was_replaced_by_its_value(run):
    assert "now a value" in run(SOLVED["spread"], "spread = spread([1])", "check('spread')")


def test_the_first_cause_is_named(run):
    wrong = "def smallest_fold(n, k): return 0"
    said = run(wrong, SOLVED["largest_training_set"], "check('largest_training_set')")
    assert "calls `smallest_fold`" in said


def test_an_endless_loop_is_stopped_at_its_line(run, monkeypatch):
    monkeypatch.setattr(student, "CPU_SECONDS", 0.2)
    said = run("def spread(values):\n    while True: values = 0", "check('spread')")
    assert "spread: timed out" in said and "while True" in said


def test_the_random_state_is_left_alone(run):
    before = np.random.get_state()[1].copy(), random.getstate()
    run("import random\ndef spread(values): np.random.seed(1); random.random()", "check('spread')")
    assert (np.random.get_state()[1] == before[0]).all() and random.getstate() == before[1]


def test_without_the_labs_files_check_says_what_to_do(run, lab):
    (lab.folder / "lab.json").unlink()
    assert "Unzip" in run("check('spread')")


def save(lab, name="small.ipynb", **changes):
    path = lab.folder.parent / name
    path.write_bytes(notebook(**changes))
    return path


def test_submit_needs_a_readable_file(run, lab):
    assert "No saved copy" in run("submit()")
    assert "cannot be opened" in run("submit('nothing')")
    assert "cannot be opened" in run("submit(3)")
    save(lab).write_text("{")
    assert "cut short" in run("submit('small.ipynb')")


def test_in_colab_submit_does_not_mistake_the_blank_file_for_the_notebook(run, lab, monkeypatch):
    save(lab, solved=False)
    monkeypatch.setitem(sys.modules, "google.colab", ModuleType("google.colab"))
    assert "Download .ipynb" in run("submit()")


def test_submit_warns_of_the_blank_starter(run, lab):
    save(lab, solved=False)
    said = run(SOLVED["spread"], "submit()")
    assert "blank starter" in said and "answers 0 of 7" in said


@pytest.mark.slow
def test_submit_tries_the_saved_file_and_names_it(run, lab):
    path = save(lab, "my copy (1).ipynb", written_last="")
    save(lab, solved=False)
    said = run(*(SOLVED[name] for name in ("surprise", "spread", "choice_folds")), "submit()")
    assert "answers 6 of 7" in said and "Warning" not in said and "several copies" in said
    assert "✓ `surprise`: passed" in said and "○ `written_last`: not attempted" in said
    assert said.endswith(f"`{path}`") and "Upload" in said


@pytest.mark.slow
def test_submit_sees_what_only_the_kernel_has(run, lab, monkeypatch):
    """The file is unsaved, and one answer needs a variable whose cell was deleted."""
    path = save(lab, surprise=SOLVED["surprise"].removeprefix("eps = 1e-15"))
    monkeypatch.setenv("JPY_SESSION_NAME", str(path))
    edited = "def spread(values): return np.ptp(values)"
    earlier = SOLVED["spread"], SOLVED["choice_folds"]
    said = run(*earlier, SOLVED["surprise"], edited, "choice_folds = 'a'", "submit()")
    assert "looks unsaved" in said and "in `spread`, `choice_folds`." in said
    assert "✓ `surprise`" not in said and "'eps'" in said


@pytest.mark.slow
@pytest.mark.parametrize(("count", "is_unsaved"), [(2, False), (None, False), (40, True)])
def test_submit_tells_an_unsaved_file_from_a_cell_that_was_not_run_again(
    run, lab, count, is_unsaved, monkeypatch
):
    """The cell ran as `In [2]`. The file has other code, from after that run or from before it."""
    monkeypatch.setattr(submission, "FreshPython", lambda: None)  # the warm sandbox is quicker
    path = save(lab, solved=False, spread=SOLVED["spread"])
    saved = json.loads(path.read_text())
    saved["cells"][10]["execution_count"] = count
    path.write_text(json.dumps(saved))
    said = run("def spread(values): return 0", "submit()")
    assert ("looks unsaved" in said) == is_unsaved
    assert ("differs" in said) != is_unsaved and "ran in `spread`" in said


def test_submit_shows_how_each_written_answer_ends_on_disk(run, lab):
    save(lab, solved=False, written_why="word " * 50 + "and <i>then")
    said = run("submit()", form="text/html")
    assert "52 words" in said and "word and &lt;i&gt;then”" in said and "saved just now" not in said
    assert "<b>○ <code>written_last</code>: not attempted" in said and "BLANK" in said


def with_packages(lab, *packages):
    (lab.folder / "lab.json").write_text(handout_json(replace(lab, packages=packages)))


@pytest.mark.slow
def test_submit_warns_of_packages_and_names_the_modules_to_upload(run, lab):
    with_packages(lab, *installed_packages(["PyYAML"])[2:], Package("numpy", "1.0.4", ("numpy",)))
    (lab.folder.parent / "mine.py").write_text("import rich, yaml\nwidth = lambda v: rich and 3")
    (lab.folder.parent / "unused.py").write_text("import seaborn")
    uses = "import mine, made\ndef spread(values): return made and mine.width(values)"
    save(lab, spread=["%%writefile made.py\nx = 1", uses], last=["import os, typer as t"])
    said = run("submit()")
    assert "✓ `spread`: passed" in said
    assert "answers import `rich`," in said and "lacks `typer`." in said
    assert f"numpy 1.0.4 (you have {np.__version__})" in said
    assert "with `mine.py`," in said


def test_a_lab_unpacked_beside_the_notebook_holds_none_of_the_students_modules(tmp_path):
    own = ["mine.py", "lab/helpers.py", "src/tools/folds.py"]
    others = ["lab/foldlab/grader.py", "lab/simulator/risk.py", ".venv/a.py", "a/b/c/d.py", "a.csv"]
    write_files(tmp_path, dict.fromkeys([*own, *others], b""))
    assert list(modules_beside(tmp_path)) == own


def test_in_colab_submit_still_warns_of_packages(run, lab, monkeypatch):
    with_packages(lab, Package("Python", "3.1"))
    monkeypatch.setitem(sys.modules, "google.colab", ModuleType("google.colab"))
    said = run("import rich", "submit()")
    assert "lacks `rich`" in said and "Python 3.1 (you have 3." in said


@pytest.mark.slow
def test_submit_survives_a_crash_and_a_loop(run, lab, monkeypatch):
    monkeypatch.setattr(student, "CPU_SECONDS", 0.5)
    save(
        lab,
        surprise="import os\n" + SOLVED["surprise"].replace("\n", "\neps = os._exit(1)\n", 1),
        spread="def spread(values):\n    print('é', flush=True)\n    while True: values = 0",
    )
    said = run("submit()")
    assert "✓ `surprise`: passed" in said and "it ended Python" in said
    assert "… `spread`: timed out" in said and "line 3" in said
