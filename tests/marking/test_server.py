"""The real command: what it refuses, and what survives it."""

import json
import signal

import psutil
import pytest

from foldlab.errors import UsageError
from foldlab.marking import mark
from support.marking import GradedFolder

pytestmark = pytest.mark.slow
OPEN = json.dumps({"action": "open", "marker": "Ada", "tab": "one"})


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return GradedFolder(tmp_path_factory.mktemp("served"))


@pytest.fixture(scope="module")
def server(folder):
    folder.totals()
    with folder.served() as server:
        yield server


def addresses(token):
    files = (
        f"/{token}/{path}" for path in ("static/page.js", "files/marks.csv", "files/class.html")
    )
    return [(f"/?token={token}", None), (f"/{token}/api", OPEN), *((path, None) for path in files)]


def test_it_listens_on_loopback_alone(server):
    connections = psutil.Process(server.process.pid).net_connections()
    assert [each.laddr.ip for each in connections if each.status == "LISTEN"] == ["127.0.0.1"]


def test_every_address_needs_the_token(server):
    for path, body in [*addresses("0" * 40), *addresses(""), *addresses("%C3%A9"), ("/", None)]:
        status, text = server.request(path, body)
        assert (status, server.token in text) == (403, False), path


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),  # through SSH
        ({"Host": "other.example"}, 403),
        ({"Host": "localhost.other.example"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
    ids=str,
)
def test_other_hosts_and_origins_are_refused(server, headers, status):
    assert {server.request(*each, **headers)[0] for each in addresses(server.token)} == {status}


def test_no_file_outside_the_folder_is_served(server, folder):
    (folder.out.parent / "beside.csv").write_text("private")
    for path in ("../beside.csv", "%2e%2e/beside.csv", "results/run/lab.json"):
        assert server.request(f"/{server.token}/files/{path}")[0] in (403, 404)


@pytest.mark.parametrize("body", ["{", "[]", '{"action": "open"}', OPEN.replace("open", "unknown")])
def test_a_request_that_makes_no_sense_gets_a_message(server, body):
    status, text = server.request(f"/{server.token}/api", body)
    assert (status, json.loads(text)["failed"]) == (400, True)


def test_a_wrong_call_is_refused(server, folder, tmp_path):
    with pytest.raises(UsageError, match="another `foldlab mark`"):
        mark(folder.out, folder.course.open())
    with pytest.raises(UsageError, match="not a folder"):
        mark(tmp_path, folder.course.open())
    other = GradedFolder(tmp_path)
    with pytest.raises(UsageError, match="another --port"):
        mark(other.out, other.course.open(), server.port)


def test_a_mark_that_was_called_saved_survives_kill_9(tmp_path):
    folder = GradedFolder(tmp_path)
    for marked, stop in enumerate([signal.SIGKILL, signal.SIGINT], 1):
        with folder.served() as server:
            shown = server.api(action="open")
            place = {name: shown[name] for name in ("queue", "students", "seen")}
            assert server.api(action="full", **place)["said"] == "Saved"
            server.process.send_signal(stop)
            assert "Traceback" not in server.process.stdout.read()
        assert list(folder.totals().values()).count(7) == marked
