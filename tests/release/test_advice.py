"""What `release` tells an author, what its preview prints, and when it reruns a solved notebook."""

import json

import pytest

from foldlab.course import Course, demo_root
from foldlab.release import advice, bundle_files, preview, solutions
from support.tiny_course import TinyCourse

LESSON = "spread/lesson.py"
SOLUTION = """\
    in_order = sorted(float(value) for value in values if value == value)
    gaps = [later - earlier for earlier, later in zip(in_order, in_order[1:])]
    return sum(gaps)
"""
RENAMED = SOLUTION.replace("in_order", "ranked").replace("gaps", "steps").replace("value", "x")


@pytest.fixture
def tiny(tmp_path):
    tiny = TinyCourse(tmp_path)
    old = "    in_order = sorted(values)\n    return in_order[-1] - in_order[0]\n"
    tiny.edit(LESSON, old, SOLUTION)
    return tiny


def notes(tiny):
    course = tiny.open()
    return list(advice.near_solutions(course, "spread", bundle_files(course, "spread")))


def test_a_lesson_that_gives_nothing_away_gets_no_note(tiny, tmp_path):
    assert notes(tiny) == []
    assert notes(TinyCourse(tmp_path / "with a solution of two short lines")) == []


@pytest.mark.parametrize(
    ("file", "text", "place"),
    [
        (LESSON, f"\n# %%\ndef width(xs):\n{RENAMED}", "width in the cell at line"),
        ("spread/public.py", f"\ndef width(xs):\n{RENAMED}", "width in checks/public.py"),
        (
            LESSON,
            "\n# %% [markdown]\n" + "".join(f"# {x}\n" for x in f"```\n{RENAMED}```".split("\n")),
            "the cell at line",
        ),
    ],
)
def test_a_renamed_solution_is_found_wherever_students_can_read_it(tiny, file, text, place):
    tiny.append(file, text)
    [note] = notes(tiny)
    assert note.startswith(place) and note.endswith("close to the solution of spread")


@pytest.mark.parametrize("below", ["", '\n# %% [markdown] description="Line"\n# It rises.\n'])
def test_a_plot_without_a_description_is_listed(tiny, below):
    tiny.append(LESSON, f"\n# %%\ndraw()\n{below}")
    ran = {"cells": [{"source": ["draw()"], "outputs": [{"data": {"image/png": ""}}]}]}
    found = list(advice.undescribed_plots(tiny.open(), "spread", json.dumps(ran).encode()))
    assert len(found) == (not below)


@pytest.mark.parametrize(("world", "is_stale"), [("risk", True), ("drift", False)])
def test_only_a_world_that_the_lab_imports_outdates_its_outputs(
    monkeypatch, tmp_path, world, is_stale
):
    course, files = Course(demo_root()), solutions.simulator_files()
    before = solutions.solved_notebook(course, "estimators").metadata
    [original] = [path for path in files if path.stem == world]
    edited = tmp_path / original.name
    edited.write_bytes(original.read_bytes() + b"# edited\n")
    files[files.index(original)] = edited
    monkeypatch.setattr(solutions, "simulator_files", lambda: files)
    assert (solutions.solved_notebook(course, "estimators").metadata != before) == is_stale


VARIABLE = '\n# %% question="widest"\n# BEGIN SOLUTION\nwidest = 7.25\n# END SOLUTION\n'


@pytest.mark.parametrize(
    ("before", "code", "is_shown"),
    [("", "print(7.25)", True), ("", "print(choice_sign)", False), (VARIABLE, "widest", False)],
)
def test_the_preview_prints_nothing_that_may_be_an_answer(
    tiny, monkeypatch, before, code, is_shown
):
    tiny.append(LESSON, f"{before}\n# %%\n{code}\n")
    if before:
        near = 'from foldlab.checks import near\nwidest = near("widest", 7.25, within=1, points=1)'
        tiny.append("spread/hidden.py", f"\n{near}\n")
    solved = tiny.open().notebook("spread", solved=True)
    solved.cells[-1].outputs = [{"text": "what it printed"}]
    monkeypatch.setattr(preview, "sample_pages", lambda *_: {})
    pages = preview.lab_pages(tiny.open(), "spread", json.dumps(solved).encode(), [])
    assert (b"what it printed" in pages["lesson.html"]) == is_shown
