"""A new course: the demo's labs, with a key of its own and none of the demo's data."""

import secrets
import shlex
from pathlib import Path

from foldlab.course import demo_root
from foldlab.course.text import files_under
from foldlab.errors import UsageError
from foldlab.release.bundle import template
from foldlab.release.writing import write_files


def init_course(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(p.name != ".git" for p in folder.iterdir())):
        raise UsageError(f"{folder}: already exists and is not an empty folder; name a new one")
    demo = demo_root()
    files = {p.relative_to(demo).as_posix(): p.read_bytes() for p in files_under(demo / "source")}
    files["source/key.txt"] = f"{secrets.token_hex(32)}\n".encode()
    files["README.md"] = template("course-readme.md").encode()
    files[".gitignore"] = template("course-gitignore").encode()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_files(folder, files)
    (folder / "source" / "key.txt").chmod(0o600)
    print(
        f"Made a course in {folder}, with a new secret key.\n"
        "Keep the folder private: it holds the solutions, the hidden checks and the key.\n"
        f"Next, set the title and deadlines in {folder / 'source' / 'course.toml'}, then run\n"
        f"  foldlab release --course {shlex.quote(str(folder))}"
    )
