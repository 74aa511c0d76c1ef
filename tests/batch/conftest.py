import pytest

from foldlab.grader import Grader
from foldlab.sandbox.host import Sandbox
from foldlab.workers import worker
from support.classroom import Classroom


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox() as warm:
        yield warm


@pytest.fixture
def room(tmp_path, monkeypatch, sandbox):
    """Every run in this process shares one sandbox, which takes seconds to warm."""
    monkeypatch.setattr(worker, "Grader", lambda lab, **how: Grader(lab, runner=sandbox, **how))
    return Classroom(tmp_path)
