"""Each solved lab under the Gradescope zip's own scripts, in a folder shaped like its container."""

import json
import os
import shutil
import tempfile
import zipfile
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from benchmarks.meter import measure
from benchmarks.table import Row
from foldlab.course import Course
from foldlab.exports import export

CPUS, MEMORY_MB, SECONDS = 0.5, 768, 600  # Gradescope's defaults


class Container:
    def __init__(self, root: Path) -> None:
        self.root = root
        root.chmod(0o755)  # open to all, as /autograder is

    def upload(self, autograder: Path) -> None:
        shutil.rmtree(self.root / "source", ignore_errors=True)
        with zipfile.ZipFile(autograder) as archive:
            archive.extractall(self.root / "source")

    def set_up(self) -> None:
        environment = os.environ | {"AUTOGRADER_ROOT": str(self.root)}
        measure("bash", "source/setup.sh", cwd=self.root, env=environment)

    def grade(
        self,
        files: Mapping[str, bytes],
        *,
        due_in_days: int | None = 7,
        late_in_days: int | None = None,
        **environment: str,
    ) -> Any:
        for folder in ("submission", "results"):
            shutil.rmtree(self.root / folder, ignore_errors=True)
            (self.root / folder).mkdir()
        for name, content in files.items():
            (self.root / "submission" / name).write_bytes(content)
        dates = {"due_date": _date(due_in_days), "late_due_date": _date(late_in_days)}
        metadata = {"assignment": dates, "users": [{"name": "A Student"}]}
        (self.root / "submission_metadata.json").write_text(json.dumps(metadata))
        environment |= {"AUTOGRADER_ROOT": str(self.root), "PATH": os.defpath}
        script = self.root / "source/run_autograder"
        self.cost = measure("bash", script, env=environment, poll_seconds=0.1)
        return json.loads((self.root / "results/results.json").read_text())


def gradescope(course: Course, work: Path) -> Iterator[Row]:
    if os.geteuid() != 0:
        print("Gradescope's scripts run as root, so they are left out.")
        return
    export("gradescope", work, course, None)
    with tempfile.TemporaryDirectory() as root:
        container = Container(Path(root))
        for lab in course.lab_names:
            container.upload(work / lab / "autograder.zip")
            if lab == course.lab_names[0]:
                container.set_up()
            solved = (course.root / "solutions" / f"{lab}.ipynb").read_bytes()
            results = container.grade({"solved.ipynb": solved})
            points = sum(q.points for q in course.lab(lab).questions if q.kind != "written")
            assert round(results["score"], 6) == points, results
            cpu, peak = container.cost.cpu, container.cost.peak_mb
            assert cpu / CPUS < SECONDS
            measured = f"in {cpu:.1f} s"
            yield Row(f"Gradescope, `{lab}`: memory", measured, peak, at_most=MEMORY_MB, unit=" MB")


def _date(days: int | None) -> str | None:
    return None if days is None else (datetime.now(UTC) + timedelta(days)).isoformat()
