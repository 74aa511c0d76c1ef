"""A folder shaped like Gradescope's container, in which an exported zip's own scripts run."""

import contextlib
import json
import os
import shutil
import subprocess
import zipfile
from datetime import UTC, datetime, timedelta

import psutil

from support.handins import run


class Container:
    def __init__(self, root):
        self.root = root
        self.peak_mb = self.cpu_seconds = 0.0

    def upload(self, autograder):
        shutil.rmtree(self.root / "source", ignore_errors=True)
        with zipfile.ZipFile(autograder) as archive:
            archive.extractall(self.root / "source")

    def set_up(self):
        run("bash", "source/setup.sh", cwd=self.root, AUTOGRADER_ROOT=str(self.root))

    def grade(self, files, *, due_in_days=7, late_in_days=None, **environment):
        for folder in ("submission", "results"):
            shutil.rmtree(self.root / folder, ignore_errors=True)
            (self.root / folder).mkdir()
        for name, content in files.items():
            (self.root / "submission" / name).write_bytes(content)
        dates = {"due_date": _date(due_in_days), "late_due_date": _date(late_in_days)}
        metadata = {"assignment": dates, "users": [{"name": "A Student"}]}
        (self.root / "submission_metadata.json").write_text(json.dumps(metadata))
        environment |= {"AUTOGRADER_ROOT": str(self.root), "PATH": os.defpath}
        self._watch(
            subprocess.Popen(["bash", self.root / "source/run_autograder"], env=environment)
        )
        return json.loads((self.root / "results/results.json").read_text())

    def _watch(self, script):
        """Memory is the sum over all processes, with pages that they share counted once."""
        self.peak_mb, cpu = 0.0, {}
        while script.poll() is None:
            total = 0
            with contextlib.suppress(psutil.Error):
                for process in psutil.Process(script.pid).children(recursive=True):
                    total += process.memory_full_info().pss
                    cpu[process.pid] = sum(process.cpu_times()[:2])
            self.peak_mb = max(self.peak_mb, total / 2**20)
            with contextlib.suppress(subprocess.TimeoutExpired):
                script.wait(0.1)
        self.cpu_seconds = sum(cpu.values())


def _date(days):
    return None if days is None else (datetime.now(UTC) + timedelta(days)).isoformat()
