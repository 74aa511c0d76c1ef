"""A graded folder of the tiny course, and markers who work on it."""

import json
import re
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from http.client import HTTPConnection
from urllib.parse import urlsplit

from foldlab.batch.folder import OutputFolder
from foldlab.batch.publish import publish_again
from foldlab.results import NotebookResult, QuestionResult
from foldlab.store import Digests, Record, Store
from support.classroom import read_rows
from support.made_up import answered, checked
from support.tiny_course import TinyCourse

QUESTION, PEOPLE = "written_outliers", "needs-a-person"
GUIDE = "# - **0.5**: it grows.\n# - **1.5**: a single value is enough.\n#\n# Ask for no formula."
ANSWERS = {
    "ann": "One outlier makes the spread grow.",
    "bob": "Medians ignore rare values entirely.",
    "cyd": "One outlier makes the spread grow a lot.",
    "dee": "Medians ignore rare values, mostly.",
}


class GradedFolder:
    """Its results are made up, so no sandbox is needed. The code earns 5 points."""

    def __init__(self, root, answers=ANSWERS, settings=""):
        self.course, self.out = TinyCourse(root / "course"), root / "out"
        guide = re.search(r"# Give one point.*", self.course.read("spread/lesson.py"))[0]
        self.course.edit("spread/lesson.py", guide, GUIDE)
        policy = "deadline = 2027-02-05 23:59:00-08:00\nlate_penalty_per_day = 0.1\n"
        self.course.append("course.toml", f"[labs.spread]\n{policy}{settings}")
        self.store = Store(self.out)
        self.checks = OutputFolder(self.store, self.course.open(), "spread").checks
        for student, answer in answers.items():
            self.hand_in(student, answer)

    def hand_in(self, student, answer, review="", pictures=None, **fields):
        results = (
            answered(
                checked(points=4), name="spread", answer="def spread(values): ...", review=review
            ),
            replace(answered(checked(points=1), name="choice_sign"), kind="choice"),
            QuestionResult(QUESTION, "written", 2, answer=answer),
        )
        record = Record(
            student,
            f"{student.title()} Surname",
            self.store.claim_stem(student),
            "spread",
            f"{student}_lab.ipynb",
            NotebookResult("spread", results),
            digests=Digests(answer, self.checks),
        )
        self.store.save(replace(record, **fields), pictures or {})

    def totals(self):
        """As the files alone give them. Those that are not final are None."""
        grades = publish_again(self.out, self.course.open()).grades
        return {g.record.student: g.total if g.status == "graded" else None for g in grades}

    def marks(self, question=QUESTION):
        rows = read_rows(self.out / "marks.csv")
        return {row["student"]: row for row in rows if row["question"] == question and row["mark"]}

    @contextmanager
    def served(self):
        where = [self.out, "--course", self.course.root, "--port", "0"]
        command = [sys.executable, "-m", "foldlab", "mark", *where]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        ) as process:
            try:
                line = process.stdout.readline()
                assert "http://" in line, line + process.stdout.read()
                yield Server(process, re.search(r"http://\S+", line)[0])
            finally:
                process.kill()


class Server:
    def __init__(self, process, address):
        self.process, self.address = process, address
        self.port, self.token = urlsplit(address).port, address.rpartition("=")[2]

    def request(self, path, body=None, **headers):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=120)
        try:
            connection.request("POST" if body else "GET", path, body, headers)
            response = connection.getresponse()
            return response.status, response.read().decode()
        finally:
            connection.close()

    def api(self, **fields):
        body = json.dumps({"marker": "Ada", "tab": "one", **fields})
        return json.loads(self.request(f"/{self.token}/api", body)[1])
