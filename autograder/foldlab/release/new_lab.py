"""A new lab in a course: small, working, and with one question of each usual kind."""

import re
import shlex
from pathlib import Path

from foldlab.course import Course
from foldlab.course.course import LAB_NAME
from foldlab.errors import UsageError
from foldlab.release.bundle import template
from foldlab.release.writing import write_files

FILES = ("lesson.py", "public.py", "hidden.py")


def new_lab(course: Course, name: str) -> None:
    if not LAB_NAME.fullmatch(name) or len(name) > 60:
        raise UsageError(f"{name}: name a lab with at most 60 letters, digits, - and _")
    folder = course.source / name
    if taken := [path for path in course.source.iterdir() if path.name.lower() == name.lower()]:
        raise UsageError(f"{taken[0]}: already exists; give the new lab another name")
    title = " ".join(re.findall(r"[A-Za-z]+|\d+", name))  # "homework1" is "Homework 1"
    title = title[0].upper() + title[1:]
    texts = {file: template(f"new-lab/{file}.txt").replace("LAB_TITLE", title) for file in FILES}
    write_files(folder, {file: text.encode() for file, text in texts.items()})
    options = f"--lab {name}"
    if course.root != Path.cwd().resolve():
        options += f" --course {shlex.quote(str(course.root))}"
    print(
        f"Made {folder}. Ask your questions in lesson.py, and declare their checks in public.py\n"
        f"and hidden.py. It works as it is:\n  foldlab audit {options}\n  foldlab release {options}"
    )
