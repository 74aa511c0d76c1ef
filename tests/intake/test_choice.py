"""Which file of a submission is graded, and the reason where none is, hostile archives too."""

import json
import os
import re
import stat
import zipfile
from pathlib import Path

import pytest

from foldlab.errors import UsageError
from foldlab.intake import latest_submissions, load_files, loading, open_download
from foldlab.intake.choice import choose_notebook
from foldlab.lab import Cell, Lab, Question
from support.downloads import write_folder, write_zip, zipped

STUB = "def {}():\n    raise NotImplementedError()"


def lab(name, *questions):
    starter = tuple(Cell("code", STUB.format(each), each) for each in questions)
    return Lab(name, name, tuple(Question(each, "code", 1) for each in questions), starter, Path())


LAB, OTHER = lab("spread", "low", "high"), lab("other", "mean", "median")


def notebook(*sources):
    cells = [{"cell_type": "code", "source": source} for source in sources]
    return json.dumps({"nbformat": 4, "cells": cells})


BLANK = notebook(*(cell.source for cell in LAB.starter))
HALF = notebook("def low():\n    return 1", LAB.starter[1].source)
FULL = notebook("def low():\n    return 1", "def high():\n    return 2")


def choices(path):
    with open_download([path], skip=lambda path: False) as download:
        return {
            each.student: choose_notebook(load_files(each.files), LAB, [LAB, OTHER])
            for each in latest_submissions(download.submissions, LAB.name)
        }


@pytest.fixture
def choose(tmp_path):
    return lambda files: choices(write_folder(tmp_path / "ann", files).parent)["ann"]


def test_takes_the_most_complete_notebook_and_says_so(choose):
    kit = {f"foldlab/module{number}.py": "def low(): return 1" for number in range(150)}
    choice = choose({"a.ipynb": FULL, "spread.ipynb": BLANK, "z.ipynb": HALF, **kit})
    assert choice.notebook.label == "ann/a.ipynb"
    assert re.search(r"ann/a\.ipynb.* 3 notebooks \(2 ", choice.notes[0])


@pytest.mark.parametrize("name", ["homework", "work.pdf", "work.ipynb.txt", "WORK.IPYNB"])
def test_knows_a_notebook_by_its_content(choose, name):
    assert choose({name: FULL, "other.txt": "Dear TA"}).notebook.label == f"ann/{name}"


def test_opens_zips_in_zips(choose):
    choice = choose({"outer.zip": zipped({"in/export.zip": zipped({"lab.ipynb": FULL})})})
    assert choice.notebook.label == "ann/outer.zip/in/export.zip/lab.ipynb"


def test_a_damaged_copy_beside_the_starter_is_not_a_zero(choose):
    choice = choose({"spread.ipynb": BLANK, "mine.ipynb": FULL[:40]})
    assert choice.notebook is None
    assert "mine.ipynb" in choice.problem


def nested(depth):
    return zipped({"in.zip": nested(depth - 1)} if depth > 1 else {"lab.ipynb": FULL})


def link():
    info = zipfile.ZipInfo("lab.ipynb")
    info.external_attr = (stat.S_IFLNK | 0o777) << 16
    return zipped({info: "../solution.ipynb"})


def with_index_field(offset, value):
    """A zip whose index tells a lie about its one file."""
    data = bytearray(zipped({"lab.ipynb": FULL}))
    at = data.index(b"PK\x01\x02") + offset
    data[at : at + len(value)] = value
    return bytes(data)


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("report.pdf", b"%PDF-1.7", "report.pdf is not a notebook"),
        ("a.ipynb", notebook("def mean(): return 1"), "is the lab other, not spread"),
        ("a.ipynb", notebook("x = 1"), "has nothing of the lab spread"),
        ("a.ipynb", "", "a.ipynb"),
        ("a.zip", nested(1)[:-30], "is a damaged zip"),
        ("a.zip", nested(4), "deeper than the limit of 3 zips"),
        ("a.zip", link(), "symbolic link"),
        ("a.zip", with_index_field(8, b"\x01"), "protected by a password"),
        ("a.zip", with_index_field(16, b"\0\0\0\0"), "Bad CRC"),
        ("a.zip", with_index_field(24, b"\0\0\0\x7f"), "larger than the limit of 100 MB"),
        ("a.zip", with_index_field(24, b"\x09\0\0\0"), "cannot be read"),
        ("a.zip", zipped({"a.ipynb": FULL}, zipfile.ZIP_BZIP2), "another method"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_gives_the_reason(choose, name, content, reason):
    choice = choose({name: content})
    assert choice.notebook is None
    assert reason in choice.problem


def test_refuses_a_zip_with_too_long_a_list_of_files(choose):
    crowd = zipped({f"{number}{'x' * 60_000}": "" for number in range(90)})
    assert "too many files" in choose({"a.zip": crowd}).problem


def test_stops_opening_at_a_submissions_limit(choose):
    inner = zipped({f"{number}.ipynb": HALF for number in range(30)})
    choice = choose({"a.zip": zipped({f"{number}.zip": inner for number in range(30)})})
    assert "limit" in choice.notes[1]


def test_limits_hold_for_all_of_a_submissions_zips_together(choose, monkeypatch):
    monkeypatch.setattr(loading, "MAX_ZIPPED_FILES", 5)
    libraries = {f".venv/{number}.py": "" for number in range(9)}
    crowd = zipped(dict.fromkeys("abc", ""))
    choice = choose(
        {"a.zip": zipped({"a.ipynb": FULL, **libraries}), "b.zip": crowd, "c.zip": crowd}
    )
    [note] = choice.notes
    assert "ann/c.zip" in note and "b.zip" not in note and "limit of 5" in note


def test_follows_no_link_and_opens_no_pipe(tmp_path):
    write_folder(tmp_path, {"secret/solution.ipynb": FULL, "class/": ""})
    (tmp_path / "class/ann.ipynb").symlink_to(tmp_path / "secret/solution.ipynb")
    (tmp_path / "class/bob").symlink_to(tmp_path / "secret")
    os.mkfifo(tmp_path / "class/cy.ipynb")
    found = choices(tmp_path / "class")
    assert all("symbolic link" in found[student].problem for student in ("ann", "bob"))
    assert "regular file" in found["cy"].problem


def test_a_zips_names_stay_names(tmp_path):
    names = ["../../up.ipynb", "/abs.ipynb", "win\\lab.ipynb", "esc\x1b[2J.ipynb"]
    (tmp_path / "a/b").mkdir(parents=True)
    path = write_zip(tmp_path / "a/b/class.zip", dict.fromkeys(names, FULL))
    assert list(choices(path)) == ["abs", "esc\\x1b[2J", "up", "win"]
    assert [each for each in tmp_path.rglob("*") if each.is_file()] == [path]


def test_a_damaged_download_is_one_clear_line(tmp_path):
    (tmp_path / "class.zip").write_bytes(nested(1)[:-30])
    with pytest.raises(UsageError, match=r"class\.zip .*damaged"):
        choices(tmp_path / "class.zip")


@pytest.mark.parametrize(
    "names",
    [
        ("ann_701_9001_spread.ipynb", "ann_701_9002_helpers-1.py"),
        ("Ann_7_assignsubmission_file_spread.ipynb", "Ann_7_assignsubmission_file_helpers.py"),
        ("Ann_7_assignsubmission_file/spread.ipynb", "Ann_7_assignsubmission_file/helpers.py"),
        tuple(f"L_ann_attempt_2025-10-09-08-00-00_{name}" for name in ("a.ipynb", "helpers.py")),
        ("ann/work/spread.ipynb", "ann/work/helpers.py"),
        ("ann.ipynb", "helpers.py"),
    ],
    ids=lambda names: names[1],
)
def test_a_helper_module_travels_with_the_notebook_that_imports_it(tmp_path, names):
    helpers = "def low():\n    return 1\ndef high():\n    return 2\n"
    work = notebook("from helpers import high", "def low():\n    return 1")
    [choice] = choices(write_folder(tmp_path, {names[0]: work, names[1]: helpers})).values()
    assert choice.notebook.label == names[0]
    assert choice.modules == {"helpers.py": helpers.encode()}


def test_modules_keep_their_folders_and_leave_the_handout_behind(choose):
    packed = zipped({"tools/cv.py": "a = 1", "tools/__init__.py": "", "foldlab/lab.py": "b = 2"})
    choice = choose({"a.ipynb": FULL, "code.zip": packed})
    assert choice.modules == {"tools/cv.py": b"a = 1", "tools/__init__.py": b""}
