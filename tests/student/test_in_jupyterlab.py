"""A student's path, in real JupyterLab in real Chromium, from the unzipped bundle."""

import io
import json
import os
import subprocess
import sysconfig
import time
import venv
from importlib.metadata import distribution
from pathlib import Path
from zipfile import ZipFile

import matplotlib
import psutil
import pytest
from packaging.requirements import Requirement
from playwright.sync_api import expect

from foldlab.checks.mistakes import ROWS_DROPPED
from foldlab.course import demo_root, find_course
from foldlab.release.bundle import bundle_files, zip_bytes
from support.browser import chromium, lowest_contrast, new_page, pictures_are_drawn

pytestmark = pytest.mark.slow

LAB, QUESTION = "estimators", "cv_error"
WRONG = """\
from sklearn.metrics import log_loss

def cv_error(model, X, y, k, seed):
    rows = np.random.default_rng(seed).permutation(len(y))
    losses = []
    for valid in np.split(rows[: len(y) // k * k], k):
        train = np.setdiff1d(rows, valid)
        q = model.fit(X[train], y[train]).predict_proba(X[valid])[:, 1]
        losses.append(log_loss(y[valid], q, labels=[0, 1]))
    return np.mean(losses)"""
RIGHT = WRONG.replace("np.split(rows[: len(y) // k * k], k)", "np.array_split(rows, k)")
PATIENCE = 300  # seconds; the machine may be busy
SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},  # every cell stays in the page
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "apputils-extension/themes": {"adaptive-theme": True},  # follows the browser's scheme
}
STYLES = "(root) => [...root.querySelectorAll('[style]')].map((each) => each.style.cssText)"


def distributions(requirements, extras=("",), seen=None):
    """The installed distributions that these requirements need, with all that those need."""
    seen = set() if seen is None else seen
    for requirement in map(Requirement, requirements):
        marker, wanted = requirement.marker, ("", *sorted(requirement.extras))
        if marker and not any(marker.evaluate({"extra": extra}) for extra in extras):
            continue
        found = distribution(requirement.name)
        if (found.name, wanted) not in seen:
            seen.add((found.name, wanted))
            yield found
            yield from distributions(found.requires or [], wanted, seen)


def student_python(folder, requirements):
    """An environment with only these requirements, linked from ours instead of downloaded."""
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(folder)}))
    links = {
        file.parts[0]: found.locate_file(file.parts[0])
        for found in distributions(requirements.read_text().splitlines())
        for file in found.files
        if file.parts[0] not in ("..", "__pycache__")
    }
    for name, target in links.items():
        (packages / name).symlink_to(target)
    shared = Path(sysconfig.get_path("data"), "share/jupyter/lab")
    for part in ("static", "schemas", "themes"):  # JupyterLab's own files, without extensions
        (folder / "share/jupyter/lab").mkdir(parents=True, exist_ok=True)
        (folder / "share/jupyter/lab" / part).symlink_to(shared / part)
    return folder / "bin/python"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    course = find_course(demo_root())
    home = tmp_path_factory.mktemp("student")
    ZipFile(io.BytesIO(zip_bytes(LAB, bundle_files(course, LAB)))).extractall(home)
    for name, values in SETTINGS.items():
        path = home / f".jupyter/lab/user-settings/@jupyterlab/{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    return home


@pytest.fixture(scope="module")
def python(home):
    return student_python(home / "venv", home / LAB / "requirements.txt")


@pytest.fixture(scope="module")
def address(home, python):
    environment = {
        "HOME": str(home),
        "PATH": f"{python.parent}{os.pathsep}{os.defpath}",
        "PYTHONPATH": os.environ["PYTHONPATH"],
        "MPLCONFIGDIR": matplotlib.get_cachedir(),  # or it would list the system's fonts again
        "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
    }
    command = [python, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    command += ["--port=0", "--LabApp.extension_manager=readonly"]
    with (home / "server.log").open("wb") as log:
        server = psutil.Popen(command, cwd=home / LAB, env=environment, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + PATIENCE
        while b"is running at" not in (said := (home / "server.log").read_bytes()):
            assert server.poll() is None and time.monotonic() < deadline, said.decode()
            time.sleep(0.2)
        info = json.loads(next(home.glob("runtime/jpserver-*.json")).read_text())
        yield f"{info['url']}doc/tree/{LAB}.ipynb?token={info['token']}"
    finally:
        started = [server, *server.children(recursive=True)] if server.poll() is None else []
        for process in started:
            process.kill()
        psutil.wait_procs(started)


class Notebook:
    """The open notebook, used as a student does: by clicking and typing."""

    def __init__(self, page, address, path):
        self.page, self.path = page, path
        page.goto(address)
        page.get_by_text("| Idle").wait_for()

    def cell(self, start):
        sources = [cell["source"] for cell in self.saved()["cells"]]
        position = next(n for n, source in enumerate(sources) if start in "".join(source))
        return self.page.locator(".jp-Notebook .jp-Cell").nth(position)

    def run(self, cell, typed=None):
        prompt = cell.locator(".jp-InputPrompt")
        cell.scroll_into_view_if_needed()
        before = prompt.inner_text()
        cell.locator(".cm-content").click()
        if typed is not None:
            self.page.keyboard.press("ControlOrMeta+a")
            self.page.keyboard.insert_text(typed)
        self.page.keyboard.press("Control+Enter")
        expect(prompt).not_to_have_text(before, timeout=PATIENCE * 1000)
        expect(prompt).not_to_have_text("[*]:", timeout=PATIENCE * 1000)
        return cell.locator(".jp-OutputArea")

    def save(self):
        def is_the_save(response):
            return response.request.method == "PUT" and "/api/contents/" in response.url

        with self.page.expect_response(is_the_save):
            self.page.keyboard.press("ControlOrMeta+s")

    def saved(self):
        return json.loads(self.path.read_text(encoding="utf-8"))


def assert_readable_in_both_themes(page, feedback, pictures):
    for scheme, light in [("dark", "false"), ("light", "true")]:
        page.emulate_media(color_scheme=scheme)
        page.locator(f"body[data-jp-theme-light={light}]").wait_for(state="attached")
        page.locator("#jupyterlab-splash").wait_for(state="detached")
        feedback.scroll_into_view_if_needed()
        assert pictures_are_drawn(feedback)
        assert lowest_contrast(feedback) >= 4.5, scheme
        feedback.screenshot(path=pictures.with_suffix(f".{scheme}.png"))  # for a person to look at


def test_the_students_environment_has_none_of_the_staffs_packages(python):
    names = ["lightgbm", "foldlab", "simulator", "pydantic", "typer", "jupytext", "nbgrader"]
    code = f"import importlib.util as u; print(*(n for n in {names} if u.find_spec(n)))"
    assert subprocess.check_output([python, "-I", "-c", code], text=True).split() == ["lightgbm"]


def test_a_student_goes_wrong_reads_the_feedback_fixes_it_and_submits(home, address):
    path = home / LAB / f"{LAB}.ipynb"

    with chromium() as browser:
        page = new_page(browser)
        notebook = Notebook(page, address, path)
        answer, check = notebook.cell(f"def {QUESTION}("), notebook.cell(f'check("{QUESTION}")')
        notebook.run(notebook.cell("from foldlab import"))
        notebook.run(answer)
        assert "not attempted" in notebook.run(check).inner_text()

        notebook.run(answer, WRONG)
        feedback = notebook.run(check)
        said = feedback.inner_text()
        assert "✗ failed" in said and ROWS_DROPPED.title in said and "Hidden checks" in said
        assert_readable_in_both_themes(page, feedback, home / "trusted")

        # With its signature gone the notebook is untrusted, as one from another computer is.
        notebook.save()
        trusted = feedback.locator(".jp-RenderedHTML").evaluate(STYLES)
        edited = notebook.saved()
        edited["metadata"]["edited"] = "elsewhere"
        path.write_text(json.dumps(edited), encoding="utf-8")
        notebook = Notebook(page, address, path)
        feedback.scroll_into_view_if_needed()
        expect(feedback.locator(".jp-RenderedHTML:not(.jp-mod-trusted)")).to_be_visible()
        assert feedback.inner_text() == said
        untrusted = feedback.locator(".jp-RenderedHTML").evaluate(STYLES)
        assert_readable_in_both_themes(page, feedback, home / "untrusted")

        plain = next(
            "".join(output["data"]["text/plain"])
            for cell in edited["cells"]
            for output in cell.get("outputs", [])
            if "text/html" in output.get("data", {})
        )
        assert (
            f"✗ {QUESTION}: failed" in plain and ROWS_DROPPED.title in plain and "marked" in plain
        )

        notebook.run(answer, RIGHT)
        said = notebook.run(check).inner_text()
        assert "✓ passed" in said and "failed" not in said

        notebook.save()
        receipt = notebook.run(page.locator(".jp-CodeCell").last).inner_text()
        assert f"{LAB}.ipynb" in receipt
        assert any(QUESTION in line and "✓" in line for line in receipt.splitlines())
        assert untrusted == trusted, "JupyterLab's sanitiser dropped a style"
