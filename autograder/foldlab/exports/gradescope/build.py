"""Writes each lab as a Gradescope autograder zip."""

import platform
from collections.abc import Iterable, Sequence
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from foldlab.course import Course
from foldlab.course.digest import ENGINE_ROOT, simulator_root
from foldlab.course.text import files_in, under
from foldlab.exports.packing import kit_files
from foldlab.release.bundle import zip_bytes
from foldlab.release.writing import write_files

# What grading imports, besides the packages that answers may import.
LIBRARIES = ("cloudpickle", "ipython", "nbformat", "parso", "psutil", "pydantic", "pyyaml")
LINUX_LIBRARIES = {"landlock": "1.0.0.dev5", "pyseccomp": "0.1.2"}  # if this machine lacks them
LINUX = {"sys_platform": "linux", "platform_system": "Linux", "os_name": "posix", "extra": ""}
NOT_FOR_GRADING = (
    *("audit/", "batch/", "copies/", "course/", "demo/", "gradebook/", "marking/", "marks/"),
    *("release/", "reports/", "store/", "workers/", "exports/nbgrader/", "exports/otter/"),
    *("cli.py", "__main__.py"),
)


def build(course: Course, labs: Sequence[str], out: Path) -> str:
    engine = {n: c for n, c in files_in(ENGINE_ROOT).items() if not n.startswith(NOT_FOR_GRADING)}
    worlds = {n: c for n, c in files_in(simulator_root()).items() if not n.startswith("secret")}
    common = {
        "setup.sh": engine.pop("exports/gradescope/setup.sh"),
        "run_autograder": engine.pop("exports/gradescope/run_autograder"),
        "python-version": ".".join(platform.python_version_tuple()[:2]).encode(),
        "requirements.txt": _requirements(course).encode(),
        **under("lib/foldlab", engine),
        **under("lib/simulator", worlds),
    }
    lines = []
    for name in labs:
        folder = out / name if len(labs) > 1 else out
        files = common | under("kit", kit_files(course, name))
        write_files(folder, {"autograder.zip": zip_bytes("", files)})
        points = sum(q.points for q in course.lab(name).questions if q.kind != "written")
        lines.append(f"{folder / 'autograder.zip'}: {points:g} autograder points")
    return "\n".join([*lines, "Upload a zip to Gradescope. Students get release/<lab>.zip."])


def _requirements(course: Course) -> str:
    """The versions installed here, so that the scores are those of `foldlab grade`."""
    versions = dict(LINUX_LIBRARIES)
    for_answers = (package.name for package in course.packages if package.modules)
    _pin([*for_answers, *LIBRARIES, *LINUX_LIBRARIES], versions, set())
    pins = (f"{name}=={version}" if version else name for name, version in versions.items())
    return "".join(f"{pin}\n" for pin in sorted(pins))


def _pin(names: Iterable[str], versions: dict[str, str], seen: set[str]) -> None:
    for name in map(canonicalize_name, names):
        if name in seen:
            continue
        seen.add(name)
        try:
            installed = distribution(name)
        except PackageNotFoundError:  # needed on Linux only
            versions.setdefault(name, "")
            continue
        versions[name] = installed.version
        needs = map(Requirement, installed.requires or [])
        _pin((r.name for r in needs if not r.marker or r.marker.evaluate(LINUX)), versions, seen)
