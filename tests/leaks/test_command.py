"""`foldlab review` and `review()`, as staff and students use them."""

import csv
import io
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from foldlab.course import Course, demo_root
from foldlab.leaks import review_analysis
from foldlab.release.bundle import bundle_files, zip_bytes
from foldlab.release.kernel import run_in_bundle
from support.analyses import FILES
from support.browser import chromium, lowest_contrast, new_page, pictures_are_drawn
from support.command import foldlab

OPENING = """\
import pandas as pd
from sklearn.model_selection import cross_val_score
from sklearn.tree import DecisionTreeClassifier
df = pd.read_csv("../input/people.csv")"""
ENCODE = 'df["rate"] = df.groupby("town").bought.transform("mean")  # <b>=1+1</b>'
FEATURES = 'df.select_dtypes("number").drop(columns="bought")'
SCORE = f"cross_val_score(DecisionTreeClassifier(), {FEATURES}, df.bought).mean()"


def notebook(*cells):
    return nbformat.writes(
        new_notebook(cells=[new_markdown_cell("# Hi"), *map(new_code_cell, cells)])
    )


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.fixture(scope="module")
def reviewed(tmp_path_factory):
    home = tmp_path_factory.mktemp("class")
    (home / "data").mkdir()
    (home / "data" / "people.csv").write_bytes(FILES["people.csv"])
    own = OPENING.replace("../input/people", "tables/copies")
    project = {
        "project/main.py": f"{own}\nfrom tools import score\nprint(score(df))",
        "project/tools.py": f"{OPENING}\ndef score(df):\n    return {SCORE}",
        "project/tables/copies.csv": FILES["data/copies.csv"],
    }
    download = {
        "annlee_101_9001_project.ipynb": notebook(OPENING, SCORE),
        "bobray_102_9002_project.ipynb": notebook(OPENING, ENCODE, SCORE),
        "cydfox_103_9003_project.zip": zipped(project),
        "deekim_104_9004_project.py": f"{OPENING.replace('people', 'absent')}\n{SCORE}",
        "evenoh_105_9005_project.pdf": "%PDF-1.4",
    }
    (home / "submissions.zip").write_bytes(zipped(download))
    done = foldlab(
        "review", "submissions.zip", "--out", "out", "--data", "data", "--jobs", 1, cwd=home
    )
    return home / "out", done.stdout


def test_a_download_gets_a_row_for_each_student(reviewed):
    out, printed = reviewed
    with (out / "review.csv").open(encoding="utf-8-sig") as table:
        rows = list(csv.DictReader(table))
    assert list(rows[0]) == ["student", "name", "status", "kinds", "notes"]
    assert [(row["student"], row["status"], row["kinds"]) for row in rows] == [
        ("101", "clean", ""),
        ("102", "leaks", "step"),
        ("103", "leaks", "overlap"),
        ("104", "unknown", ""),
        ("105", "unknown", ""),
    ]
    assert "cell 3, line 1" in rows[1]["notes"] and "absent.csv" in rows[3]["notes"]
    assert "--data" in printed


def test_the_class_is_ranked_and_a_finding_is_drawn(reviewed):
    with chromium() as browser:
        page = new_page(browser)
        page.goto((reviewed[0] / "index.html").as_uri())
        ids = page.locator("#rows td:nth-child(2)")
        assert ids.all_inner_texts() == ["102", "103", "104", "105", "101"]
        page.get_by_role("searchbox").fill("step")
        page.locator("#rows tr:visible a").click()
        text = page.locator("main").inner_text()
        assert "<b>=1+1</b>" in text and "cell 4, line 1" in text and "labels shuffled" in text
        assert pictures_are_drawn(page.locator("main"))
        assert lowest_contrast(page.locator("main")) >= 4.5


def test_the_output_folder_may_not_be_the_submissions(tmp_path):
    done = foldlab("review", ".", "--out", ".", cwd=tmp_path, check=False)
    assert done.returncode == 2 and "--out" in done.stderr


def test_a_slow_analysis_keeps_what_was_found_and_is_never_clean(sandbox):
    for middle, status in ((ENCODE, "leaks"), ("", "unknown")):
        data = notebook(OPENING, middle, SCORE, "while True:\n    pass").encode()
        review = review_analysis(data, sandbox, FILES, seconds=1.6)
        assert review.status == status and "out of time" in review.doubts[0]


def test_an_analysis_that_ends_python_is_unknown(sandbox):
    review = review_analysis(
        notebook(OPENING, SCORE, "import os; os._exit(0)").encode(), sandbox, FILES
    )
    assert review.status == "unknown"


def test_a_student_reviews_their_notebook_and_none_of_their_files_change(tmp_path):
    for folder in ("input", "work"):
        (tmp_path / folder).mkdir()
    (source := tmp_path / "input" / "people.csv").write_bytes(FILES["people.csv"])
    overwrite = (
        f"df.to_csv({str(source)!r})\nimport pathlib\npathlib.Path({str(source)!r}).write_text('')"
    )
    call = "from foldlab import review\nreview()"
    (tmp_path / "work" / "mine.ipynb").write_text(notebook(OPENING, ENCODE, overwrite, SCORE, call))
    running = new_notebook(cells=[new_code_cell(call)])
    NotebookClient(running, timeout=600, startup_timeout=300).execute(cwd=tmp_path / "work")
    [shown] = running.cells[0].outputs
    assert "mine.ipynb" in shown.data["text/plain"] and "step:" in shown.data["text/plain"]
    assert "<img" in shown.data["text/html"]
    assert source.read_bytes() == FILES["people.csv"]


@pytest.mark.slow
def test_a_review_needs_only_the_students_zip_and_the_oldest_libraries():
    staff_only = ["pydantic", "typer", "rich", "jupytext", "nbgrader", "landlock", "pyseccomp"]
    start = (
        f"import sys; sys.modules.update(dict.fromkeys({staff_only})); "
        f"sys.path.insert(0, {str(Path(sys.prefix, 'older-libraries'))!r}); "
        "sys.dont_write_bytecode = False"  # or the kernel and the review would each compile them
    )
    older_form = "df = df.append(df[:0])"
    bundle = bundle_files(Course(demo_root()), "estimators") | {
        "sitecustomize.py": start.encode(),
        "people.csv": FILES["people.csv"],
        "mine.ipynb": notebook(OPENING, older_form, ENCODE, "df = df.dropna()", SCORE).encode(),
    }
    asking = new_notebook(cells=[new_code_cell("from foldlab import review\nreview('mine')")])
    [shown] = run_in_bundle("estimators", zip_bytes("estimators", bundle), asking).cells[0].outputs
    assert "Enters at: cell 4, line 1" in shown.data["text/plain"]
    assert "Not known" not in shown.data["text/plain"]
