"""A student's first minutes, in a real kernel: the set-up cell, Run All, and hints."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

from foldlab.release import bundle_files
from foldlab.release.bundle import zip_bytes
from foldlab.release.writing import write_files
from support.tiny_course import TinyCourse

IS_THE_LABS_OWN = "import foldlab; print(foldlab.__file__)"


@pytest.fixture
def tiny(tmp_path):
    tiny = TinyCourse(tmp_path / "course")
    tiny.append("spread/lesson.py", '\n# %% [markdown] hints="spread"\n# 1. Ends.\n# 2. Sort.\n')
    return tiny


@pytest.fixture
def served(tmp_path):
    """A folder, and its address on a server of this test's own."""
    (folder := tmp_path / "site").mkdir()
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield folder, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def run(folder, cells):
    """What each cell shows, and its status. A traceback shows as "Traceback"."""
    folder.mkdir(exist_ok=True)
    notebook, statuses = nbformat.v4.new_notebook(cells=list(map(new_code_cell, cells))), []
    NotebookClient(
        notebook,
        allow_errors=True,
        timeout=300,
        startup_timeout=300,
        on_cell_executed=lambda execute_reply, **_: statuses.append(execute_reply["content"]),
    ).execute(cwd=folder)
    shown = [
        "".join(o.get("text") or o.get("data", {}).get("text/plain", "Traceback") for o in outputs)
        for outputs in (cell.outputs for cell in notebook.cells)
    ]
    return shown, [reply["status"] for reply in statuses]


def is_ready(said):
    """It says so in one line, with no warning beside it."""
    return "is set up" in said and said.count("\n") == 1


def set_up(tiny):
    return tiny.open().lab("spread").starter[0].source


def test_run_all_stops_calmly_at_a_blank_answer_and_hints_come_one_by_one(tiny, tmp_path):
    write_files(tmp_path / "spread", bundle_files(tiny.open(), "spread"))
    code = [cell.source for cell in tiny.open().lab("spread").starter if cell.kind == "code"]
    hint = 'check("spread", hint=True)'
    more = ["width = spread([1, 2])", "width + 1", "wdth", "raise NotImplementedError('own')"]
    shown, statuses = run(tmp_path / "spread", [*code[:4], *more, hint, hint, hint])
    ready, _, _, checked, stopped, later, typo, own, first, second, third = shown
    assert is_ready(ready)
    assert hint in checked
    assert "needs `spread`" in stopped and "Traceback" not in stopped
    assert statuses[4] == "error"  # which is what stops Run All
    assert "`width`" in later and "needs `spread`" in later
    assert typo == own == "Traceback"
    assert "Ends." in first and "Sort." not in first
    assert "Sort." in second and second == third


def test_a_notebook_alone_asks_for_the_zip_and_then_unpacks_it(tiny, tmp_path):
    home, archive = tmp_path / "home", zip_bytes("spread", bundle_files(tiny.open(), "spread"))
    write_files(tmp_path, {"whole.zip": archive, "cut.zip": archive[:5000]})
    solved = nbformat.writes(tiny.open().notebook("spread", solved=True)).encode()
    write_files(home, {"mine.ipynb": solved})
    upload = "import shutil; shutil.copy('../{}.zip', 'spread (1).zip');".format
    cell = set_up(tiny)
    steps = [cell, "import simulator_of_the_lab", upload("cut"), cell, upload("whole"), cell, cell]
    shown, _ = run(home, [*steps, IS_THE_LABS_OWN, "foldlab.submit()", "import no_such_module"])
    assert shown[0] == shown[1] and "Put spread.zip" in shown[0]
    assert "not be read" in shown[3] and "spread (1).zip" in shown[3]
    assert is_ready(shown[5]) and is_ready(shown[6])
    assert shown[7].startswith(str(home / "spread"))
    assert "`mine.ipynb`" in shown[8] and "answers 3 of 3" in shown[8]
    assert shown[9] == "Traceback"


def test_the_lab_comes_from_the_courses_url(tiny, served, tmp_path):
    site, address = served
    archive = zip_bytes("spread", bundle_files(tiny.open(), "spread"))
    write_files(site, {"spread.zip": archive, "login.html": b"<p>Please sign in"})
    tiny.append("course.toml", f'[labs.spread]\nurl = "{address}/spread.zip"\n')
    cell = set_up(tiny)
    others = [cell.replace("/spread.zip", path) for path in ("/gone.zip", "/login.html")]
    (gone, login, ready, place), _ = run(tmp_path / "home", [*others, cell, IS_THE_LABS_OWN])
    assert "404" in gone and "Put spread.zip" in gone
    assert "not a zip" in login
    assert is_ready(ready)
    assert place.startswith(str(tmp_path / "home" / "spread"))
