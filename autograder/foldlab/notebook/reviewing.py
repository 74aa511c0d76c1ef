"""`review()`: looks for leaks in the saved file, in a fresh Python on the student's machine."""

import os
import re
import sys
import time
from itertools import islice
from pathlib import Path

from foldlab.errors import UsageError
from foldlab.explain.leaks import LIMITS, review_html, review_text
from foldlab.leaks import review_analysis
from foldlab.notebook.display import Shown, paragraph, together
from foldlab.notebook.kernel import Kernel
from foldlab.notebook.process import FreshPython
from foldlab.notebook.saved import known_path, own_files, read_file

MOST_BYTES = 200_000_000  # of the files that are copied beside the analysis
MOST_LISTED = 5_000
_QUOTED = re.compile(r"""["']([^"'\n]{1,200}?\.\w{1,8})\\?["']""")


def review_saved(given: str | None) -> Shown:
    path = _find(given)
    data = read_file(path)
    review = review_analysis(
        data, FreshPython(), _files(path.parent, data.decode(errors="replace"))
    )
    saved = time.strftime("%H:%M on %d %B", time.localtime(path.stat().st_mtime))
    return together(
        [
            paragraph(
                f"Reviewed `{path.name}` as it was saved at {saved}. Save it after a change."
            ),
            Shown(review_text(review), review_html(review)),
            paragraph(LIMITS),
        ]
    )


def _find(given: str | None) -> Path:
    if given is None and "google.colab" in sys.modules:
        raise UsageError(
            "Colab keeps this notebook where `review()` cannot see it. Choose File > Download > "
            "Download .ipynb, drag it into the Files pane, and run "
            '`review("/content/its name.ipynb")`.'
        )
    if path := known_path(given, Kernel.current(), (".ipynb", ".py")):
        return path
    if notebooks := list(Path().glob("*.ipynb")):
        return max(notebooks, key=lambda path: path.stat().st_mtime)
    raise UsageError(
        "No saved notebook was found in this folder. Save it here, or give its path: "
        '`review("my notebook.ipynb")`.'
    )


def _files(folder: Path, code: str) -> dict[str, bytes]:
    """Those that the code names, then its helpers, then what lies in the folders that it names."""
    listed = list(islice(own_files(folder), MOST_LISTED))
    helpers = [path for path in listed if path.suffix == ".py" and Path(path.parts[0]).stem in code]
    code += "".join((folder / path).read_text("utf-8", "replace") for path in helpers)
    quoted = [Path(name) for name in _QUOTED.findall(code)]
    named = [path for path in listed if path.stem in code and path.suffix != ".ipynb"]
    inside = [path for path in listed if path.parent.name and path.parent.name in code]
    files: dict[str, bytes] = {}
    for path in [*quoted, *helpers, *named, *inside]:
        name = "/".join(part for part in path.parts if part != "..")
        if path.is_absolute() or name in files or not os.path.isfile(folder / path):  # noqa: PTH113
            continue
        if sum(map(len, files.values())) + (folder / path).stat().st_size <= MOST_BYTES:
            files[name] = (folder / path).read_bytes()
    return files
