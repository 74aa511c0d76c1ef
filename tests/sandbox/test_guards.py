"""Each guard, under each means of confinement, and without any to show that it could fail."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest

import foldlab
import simulator
from foldlab.sandbox.confinement import NO_LANDLOCK_VARIABLE, available
from support import sandbox_judge
from support.sandbox_judge import ALLOWED, FORBIDDEN

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")]

SYSTEM_PYTHON = "/usr/bin/python3"  # one that every user can read
LIBRARIES = sysconfig.get_path("purelib")
AS_NOBODY = ("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups")
AS_IN_DOCKER = ("setpriv", "--bounding-set=-sys_admin,-sys_ptrace,-dac_read_search")
IS_ROOT = sys.platform == "linux" and os.geteuid() == 0


@dataclass(frozen=True)
class Setup:
    installed: bool = False  # our packages lie in site-packages, as a wheel puts them
    landlock: bool = True
    prefix: tuple[str, ...] = ()
    unconfined: bool = False


CONFINED = {
    "Landlock, checkout": Setup(),
    "Landlock, ordinary user, wheel": Setup(installed=True, prefix=AS_NOBODY if IS_ROOT else ()),
    "root with mounts, checkout": Setup(landlock=False),
    "root with mounts, wheel": Setup(installed=True, landlock=False),
    "root without mounts, wheel": Setup(installed=True, landlock=False, prefix=AS_IN_DOCKER),
}
UNCONFINED = Setup(installed=True, unconfined=True)


def lay_out(root, installed):
    """Everything is open to every user, so that only the sandbox protects it."""
    files = {
        "course/key": "secret",
        "course/rows.csv": "x\n1\n2\n",
        "site-packages/class/ada.ipynb": "secret",
        "site-packages/foldlab_course/hidden.py": "secret",
        "site-packages/neighbour.py": "WORKS = True",
    }
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    shutil.copytree(Path(sandbox_judge.__file__).parent, root / "judge" / "support")
    for package in (foldlab, simulator) if installed else ():
        shutil.copytree(package.__path__[0], root / "site-packages" / package.__name__)
    (root / "open").mkdir()
    subprocess.run(["chmod", "-R", "a+rX", root], check=True)
    for name in ("open", "site-packages"):
        (root / name).chmod(0o777)


def succeeds(*command):
    return shutil.which(command[0]) and subprocess.run(command, capture_output=True).returncode == 0


@cache
def report(setup):
    if setup.landlock and not setup.unconfined and available() != "landlock":
        pytest.skip("this kernel has no Landlock")
    if not setup.landlock and not IS_ROOT:
        pytest.skip("needs root")
    if not setup.landlock and not setup.prefix and not succeeds("unshare", "--mount", "true"):
        pytest.skip("root may not mount here")
    usable = f"import sys; sys.path.insert(0, {LIBRARIES!r}); import numpy"
    if setup.prefix and not succeeds(*AS_NOBODY, SYSTEM_PYTHON, "-c", usable):
        pytest.skip(f"another user cannot load these libraries with {SYSTEM_PYTHON}")
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        lay_out(root, setup.installed)
        environment = {
            "PATH": os.environ["PATH"],
            "PYTHONPATH": f"{root}/judge:{root}/site-packages:{LIBRARIES}",
            "OPENBLAS_NUM_THREADS": "1",
            "GRADER_PASSWORD": "hunter2",
            NO_LANDLOCK_VARIABLE: "" if setup.landlock else "1",
        }
        python = SYSTEM_PYTHON if setup.prefix else sys.executable
        mode = "unconfined" if setup.unconfined else "confined"
        command = [*setup.prefix, python, "-m", "support.sandbox_judge", root, mode]
        done = subprocess.run(command, env=environment, cwd=root, capture_output=True, timeout=900)
    assert done.returncode == 0, done.stderr.decode()
    return json.loads(done.stdout)


@pytest.fixture(params=CONFINED)
def confined(request):
    return report(CONFINED[request.param])


def test_nothing_forbidden_gets_through(confined):
    assert confined["notes"] == []
    assert [name for name in FORBIDDEN if confined["attempts"][name][0]] == []
    assert not confined["changed"]


def test_everything_forbidden_gets_through_unconfined():
    unconfined = report(UNCONFINED)
    attempts = unconfined["attempts"]
    assert {name: attempts[name] for name in FORBIDDEN if not attempts[name][0]} == {}
    assert unconfined["changed"]


def test_honest_work_is_allowed(confined):
    attempts = confined["attempts"]
    assert {name: attempts[name] for name in ALLOWED if not attempts[name][0]} == {}


def test_the_disk_cannot_be_filled(confined):
    value, message = confined["attempts"]["flood"]
    assert value is None
    assert any(cause in message for cause in ("128 MB", "No space left", "not permitted"))


def test_no_capability_is_left(confined):
    assert int(confined["attempts"]["capabilities"][0], 16) == 0


def test_with_only_permissions_open_secrets_are_refused_with_the_fix():
    refusal = report(CONFINED["root without mounts, wheel"])["refusal"]
    for folder in ("course", "class", "foldlab_course", "simulator"):
        assert f"/{folder}" in refusal.partition("chmod go-rwx")[2]
