"""The labs as assignments of other tools. In each folder, `build` writes and the rest grades."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from foldlab.errors import UsageError

if TYPE_CHECKING:
    from foldlab.course import Course


def export(target: str, out: Path, course: "Course", lab: str | None) -> None:
    if out.resolve() == course.root or any(
        out.resolve().is_relative_to(course.root / folder) for folder in ("release", "source")
    ):
        advice = "choose a folder of its own, outside release/ and source/"
        raise UsageError(f"{out}: an export holds hidden checks and the key; {advice}")
    labs = course.select(lab)
    for name in labs:
        course.digest(name)  # refuses a lab whose data have not been made, before any is written
    # Imported by name, because each tool's grading side must load without the other tools.
    print(import_module(f"foldlab.exports.{target}.build").build(course, labs, out))
