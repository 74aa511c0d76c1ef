import posixpath
import re
import signal
import subprocess
import sys
import tempfile
import zipfile
from functools import partial

import nbformat
import psutil
import pytest

from foldlab.errors import UsageError
from foldlab.release import release_course, solutions
from foldlab.release.bundle import notebook_bytes
from foldlab.release.proof import require_fair_marks
from foldlab.release.writing import replace_all
from support.classroom import wait_for
from support.tiny_course import KEY, TinyCourse

pytestmark = pytest.mark.slow

LESSON = "spread/lesson.py"
SHOWS_PATHS = "import foldlab, numpy\nprint(foldlab.__file__, numpy.__file__)"


def snapshot(root):
    files = (
        path for name in ("release", "solutions", "preview") for path in (root / name).rglob("*")
    )
    return {
        path.relative_to(root).as_posix(): path.read_bytes() for path in files if path.is_file()
    }


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    tiny = TinyCourse(tmp_path_factory.mktemp("a course"))
    tiny.edit(LESSON, "submit()", SHOWS_PATHS)
    release_course(tiny.open(), tiny.root)
    return snapshot(tiny.root)


@pytest.fixture
def tiny(tmp_path, first):
    """The same course in another folder, released already."""
    tiny = TinyCourse(tmp_path)
    tiny.edit(LESSON, "submit()", SHOWS_PATHS)
    replace_all(tmp_path, first)
    return tiny


def test_the_zip_is_the_released_folder(tiny, first):
    with zipfile.ZipFile(tiny.root / "release/spread.zip") as archive:
        zipped = {f"release/{name}": archive.read(name) for name in archive.namelist()}
    assert zipped == {name: data for name, data in first.items() if "release/spread/" in name}


def test_staff_get_outputs_without_paths_and_a_guide(first):
    text = first["solutions/spread.ipynb"].decode()
    printed = nbformat.reads(text, 4).cells[-1].outputs[0].text
    assert printed.startswith("foldlab/__init__.py <python>/")
    assert "Values in order give their spread" in text
    assert sys.prefix not in text and tempfile.gettempdir() not in text
    guide = first["solutions/spread-guide.md"].decode()
    assert "What does an outlier" in guide and "One outlier" in guide and "Give one point" in guide


def test_the_preview_has_the_lesson_and_real_verdicts_but_no_answer(first):
    pages = {name: data.decode() for name, data in first.items() if name.startswith("preview/")}
    assert "How far apart" in pages["preview/spread/lesson.html"]
    assert "Which two values matter?" in pages["preview/spread/class.html"]
    for name, page in pages.items():
        for secret in "in_order", "max(values)", "One outlier decides", "Give one point", KEY:
            assert secret not in page, name
        assert ("choice_sign" in page) == name.endswith("lesson.html")
        for link in re.findall(r'href="([^"#]+)', page):
            assert posixpath.normpath(posixpath.join(posixpath.dirname(name), link)) in pages, name


def test_only_what_changed_changes_and_prose_needs_no_kernel(tiny, first, monkeypatch):
    monkeypatch.delattr(solutions, "run_in_bundle")
    tiny.edit(LESSON, "Give one point", "Give a point")
    (tiny.root / "release/spread/left-over.txt").touch()
    release_course(tiny.open(), tiny.root)
    again = snapshot(tiny.root)
    assert {name for name in again if again[name] != first.get(name)} == {
        "solutions/spread-guide.md"
    }


@pytest.mark.parametrize(("file", "text"), [(LESSON, "x = 1\n"), ("spread/data/a.csv", "1\n")])
def test_outputs_of_other_code_or_data_are_not_kept(tiny, file, text):
    earlier = [tiny.root / "solutions/spread.ipynb"]
    assert solutions.with_earlier_outputs(solutions.solved_notebook(tiny.open(), "spread"), earlier)
    tiny.write(file, (tiny.read(file) if file == LESSON else "") + text)
    solved = solutions.solved_notebook(tiny.open(), "spread")
    assert solutions.with_earlier_outputs(solved, earlier) is None


@pytest.mark.parametrize("damage", ["", "[]", "{}", '{"nbformat": 4}', "<<<<<<< HEAD"])
def test_a_damaged_solved_notebook_is_made_again(tiny, damage):
    path = tiny.root / "solutions/spread.ipynb"
    path.write_text(damage)
    solved = solutions.solved_notebook(tiny.open(), "spread")
    assert solutions.with_earlier_outputs(solved, [path]) is None


@pytest.mark.parametrize(
    ("old", "new", "at", "cause"),
    [
        (
            "sorted(values)",
            "list(values)",
            'question="spread"',
            "fails the check ignores_the_order",
        ),
        ("# %%\nimport foldlab", '# %% needs="spread"\n1 / 0\nimport foldlab', "needs", "ZeroDiv"),
    ],
)
def test_a_failed_release_names_the_cell_and_keeps_the_last(tiny, first, old, new, at, cause):
    tiny.edit(LESSON, old, new)
    with pytest.raises(UsageError, match=cause) as error:
        release_course(tiny.open(), tiny.root)
    assert str(error.value).startswith(tiny.place(LESSON, at))
    assert snapshot(tiny.root) == first


def test_a_blank_notebook_that_earns_points_is_refused(tiny):
    course = tiny.open()
    handed_out = course.notebook_with("spread", {"choice_sign": 'choice_sign = "b"'}, False)
    with pytest.raises(UsageError, match="the untouched choice_sign counts as an answer"):
        require_fair_marks(course, "spread", notebook_bytes(handed_out))


def test_files_that_cannot_all_be_put_in_place_replace_none(tmp_path):
    replace_all(tmp_path, {"release/a/x": b"old"})
    (tmp_path / "solutions").write_text("a file, where a folder must go")
    with pytest.raises(FileExistsError):
        replace_all(tmp_path, {"release/a/x": b"new", "solutions/a.ipynb": b"new"})
    assert snapshot(tmp_path) == {"release/a/x": b"old"}


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        ("hidden.py", "np.ptp(values)", "np.spread(values)", r"hidden.py, line 15: .*'spread'"),
        ("hidden.py", "(student, rng)", "(student)", r"hidden.py, line 10: .*student, rng"),
        ("hidden.py", "=measures_sorted_values", "='name'", r"hidden.py, line 10: .*their names"),
        ("public.py", '"spread"', '"spred"', "no earlier check of spread but one of 'spred'"),
    ],
)
def test_a_faulty_check_gets_its_own_line_and_cause(tiny, file, old, new, said):
    tiny.edit(f"spread/{file}", old, new)
    with pytest.raises(UsageError, match=said):
        release_course(tiny.open(), tiny.root)


def test_ctrl_c_ends_a_running_kernel_and_keeps_the_last_release(tiny, first, tmp_path):
    started = tmp_path / "kernel-id"
    waits = f"import os, pathlib, time\npathlib.Path({str(started)!r}).write_text(str(os.getpid()))"
    tiny.edit(LESSON, SHOWS_PATHS, f"{waits}\ntime.sleep(3600)")
    command = [sys.executable, "-m", "foldlab", "release", "--course", tiny.root]
    heeds = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # background jobs ignore it
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=heeds) as run:
        try:
            wait_for(lambda: run.poll() is not None or (started.exists() and started.read_text()))
            run.send_signal(signal.SIGINT)
            errors = run.communicate(timeout=300)[1]
        finally:
            run.kill()
    assert run.returncode == 130 and "Traceback" not in errors
    assert not psutil.pid_exists(int(started.read_text()))
    assert snapshot(tiny.root) == first
