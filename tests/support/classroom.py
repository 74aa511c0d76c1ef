"""A class that hands in the tiny course's lab, and the TA who grades it."""

import csv
import json
import subprocess
import sys
import time

from foldlab.batch import grade
from support.downloads import write_folder
from support.tiny_course import TinyCourse

RIGHT = "max(values) - min(values)"
SORTED_ONLY = "values[-1] - values[0]"  # 1 of 4 points
TRAPPED = "77.0"


def notebook(body=RIGHT, prose=None, plot=None):
    """`spread` is worth 4 points, `choice_sign` 1 and `written_outliers` 2."""
    code = {"cell_type": "code", "source": f"def spread(values):\n    return {body}"}
    code["outputs"] = [{"output_type": "display_data", "data": {"image/png": plot}}] if plot else []
    cells = [code, {"cell_type": "code", "source": "choice_sign = 'b'"}]
    if prose:
        prompt = "**Written answer `written_outliers`**\n\nWhat does an outlier do to the spread?"
        cells += [{"cell_type": "markdown", "source": text} for text in (prompt, prose)]
    return json.dumps({"nbformat": 4, "cells": cells})


def read_rows(path):
    with path.open(newline="", encoding="utf-8-sig") as stream:
        return list(csv.DictReader(stream))


def wait_for(condition):
    give_up = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.02)


class Classroom:
    def __init__(self, root):
        self.course = TinyCourse(root / "course")
        self.inbox, self.out = root / "inbox", root / "out"

    def hand_in(self, files):
        return write_folder(self.inbox, files)

    def grade(self, *paths, **options):
        options = {"jobs": 1, **options}
        grades = grade(paths or [self.inbox], self.out, self.course.open(), **options)
        return {each.record.student: each for each in grades}

    def start(self, *options, python=()):
        """The command itself, in a process group of its own."""
        where = ["--out", self.out, "--course", self.course.root]
        command = [sys.executable, *python, "-m", "foldlab", "grade", self.inbox, *where, *options]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.Popen(command, text=True, start_new_session=True, **pipes)

    def rows(self):
        return {row["student"]: row for row in read_rows(self.out / "grades.csv")}

    def stored(self):
        return {path.name: path.stat().st_mtime_ns for path in self.out.glob("results/[!.]*.json")}

    def type_in(self, *lines):
        with (self.out / "marks.csv").open("a", encoding="utf-8") as stream:
            stream.writelines(f"{line}\n" for line in lines)

    def set_trap(self, *lines):
        """Run these lines in the grading process whenever it meets the answer TRAPPED."""
        body = "".join(f"        {line}\n" for line in ("import os, pathlib, time", *lines))
        self.course.edit(
            "spread/public.py", "    require(np", f"    if found == 77:\n{body}    require(np"
        )

    def hold_at_trap(self):
        """The grader writes its process id into the returned file, and waits until that is gone.

        It does so once.
        """
        held, sprung = self.out.with_name("held"), self.out.with_name("sprung")
        self.set_trap(
            f"held, sprung = pathlib.Path({str(held)!r}), pathlib.Path({str(sprung)!r})",
            "if not sprung.exists():",
            "    sprung.write_text(str(os.getpid()))",
            "    held.hardlink_to(sprung)",
            "    while held.exists(): time.sleep(0.05)",
        )
        return held
