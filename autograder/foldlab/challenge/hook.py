"""The challenge as the engine sees it. `foldlab.extensions` describes each method."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from random import Random
from typing import Any

from foldlab.challenge.files import FOLDER, RECORD, TRAIN
from foldlab.challenge.record import Format1Record, read_record
from foldlab.challenge.settings import SEARCH_SECONDS, ChallengeSettings
from foldlab.challenge.task import METRICS, Task
from foldlab.errors import UsageError
from foldlab.extensions import Extension, Graded, LabData, Score
from foldlab.lab import Lab

STUDENT_MODULES = ("__init__", "allowed", "entry", "mistakes", "parameters", "table", "task")
PROPERTIES = (
    *("people", "drift", "wide", "levels", "simulated", "own"),  # where the data are from
    *("groups", "time", "independent"),  # how the held-out rows differ from the training rows
    *("own_groups", "own_time", "own_independent", "own_text"),
    *("classes", "regression", "any_model", "lightgbm_only", *METRICS),
)


class Challenge:
    settings_model: type[Any] = ChallengeSettings
    student_modules = tuple(f"challenge/{name}.py" for name in STUDENT_MODULES)
    class_files: tuple[str, ...] = ("leaderboard.html", "leaderboard.csv")
    properties = frozenset(PROPERTIES)

    def find_data(self, root: Path) -> LabData:
        settings: dict[str, object] = {"statement_seconds": SEARCH_SECONDS}
        properties: frozenset[str] = frozenset()
        with suppress(UsageError):  # not made yet, or damaged, which `require_data` will say
            if not isinstance(record := read_record(_private(root)), Format1Record):
                settings["task"], properties = asdict(record.task), frozenset(record.properties)
        return LabData((root / FOLDER / TRAIN,), _private(root), settings, properties)

    def make_data(self, root: Path, key: str, settings: Any, lesson: str) -> list[str]:
        from foldlab.challenge.making import ensure_data  # here, because it loads LightGBM

        return ensure_data(root, key, settings, lesson)

    def require_data(self, root: Path) -> None:
        read_record(_private(root))

    def fill_solution(self, root: Path, source: str) -> str:
        return read_record(_private(root)).filled(source)

    def simulated_answers(self, root: Path, skill: float, rng: Random) -> dict[str, str]:
        from foldlab.challenge.simulated import simulated_entry

        record = read_record(_private(root))
        return {} if isinstance(record, Format1Record) else simulated_entry(record, skill, rng)

    def extends(self, lab: Lab) -> bool:
        return lab.private_data is not None

    def write_pages(self, out: Path, lab: Lab, graded: Sequence[Graded]) -> dict[str, str]:
        from foldlab.challenge import leaderboard

        leaderboard.write_leaderboard(out, lab, graded)
        return {leaderboard.PAGE: "Leaderboard"}

    def note_for(self, lab: Lab, graded: Graded) -> str:
        from foldlab.challenge import leaderboard

        alias = leaderboard.own_pseudonym(lab, graded)
        forecast = str(leaderboard.facts_of(graded).get("forecast", "")).replace("`", "")
        return alias and f"On the leaderboard you are {alias}. {forecast}".strip()

    def score(self, facts: Mapping[str, float | str]) -> Score | None:
        task = Task(metric=str(facts.get("metric", "log_loss")))
        if task.metric not in facts:
            return None
        return Score(task.metric_title, float(facts[task.metric]), task.sign < 0)


def _private(root: Path) -> Path:
    return root / FOLDER / RECORD.parent


EXTENSION: Extension = Challenge()
