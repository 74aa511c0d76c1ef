"""Earlier releases, taken from git, and run as users run them."""

import csv
import io
import json
import os
import subprocess
import sys
import tarfile
from pathlib import Path

ROOT = Path(__file__).parents[2]
RELEASES = ["d77961a"]  # one commit for each version of the stored formats
LABS = ["estimators", "leakage", "challenge", "splits", "tuning"]


def python(*words, cwd, path=()):
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(map(str, [*path, os.environ["PYTHONPATH"]])),
        "HOME": str(cwd),
    }
    command = [sys.executable, *map(str, words)]
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


class Release:
    def __init__(self, commit, root):
        archive = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True)
        assert archive.returncode == 0, f"these tests need a clone that holds commit {commit}"
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(root, filter="data")
        self.root = root
        assert str(root) in self.python("-c", "import foldlab; print(foldlab.__file__)")

    def python(self, *words, cwd=None):
        return python(*words, cwd=cwd or self.root, path=[self.root / "autograder", self.root])

    def foldlab(self, *words, cwd=None):
        return self.python("-m", "foldlab", *words, cwd=cwd)

    def solved(self, lab, handed_out=None, **changed):
        """The notebook that was handed out, with that release's solutions or `changed` ones."""
        answers = {
            question_of(cell): cell["source"]
            for cell in read_json(self.root / "solutions" / f"{lab}.ipynb")["cells"]
        }
        notebook = read_json(handed_out or self.root / "release" / lab / f"{lab}.ipynb")
        for cell in notebook["cells"]:
            if question := question_of(cell):
                cell["source"] = changed.get(question, answers[question])
        return json.dumps(notebook)


def question_of(cell):
    return cell["metadata"].get("foldlab", {}).get("question")


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def read_sheet(path):
    with path.open(newline="", encoding="utf-8-sig") as stream:
        return list(csv.DictReader(stream))


def grades(folder):
    return {row["student"]: row for row in read_sheet(folder / "grades.csv")}
