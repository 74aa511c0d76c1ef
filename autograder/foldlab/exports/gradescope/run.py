"""Grades /autograder/submission, and writes the results again after every question."""

import json
import sys
from datetime import UTC, datetime
from pathlib import Path

from foldlab.exports.gradescope.results import results_json
from foldlab.exports.handin import grade_folder, open_grader
from foldlab.exports.kit import Kit, load_kit
from foldlab.exports.parts import remarks
from foldlab.extract import Unreadable
from foldlab.results import QuestionResult

STOPPED = "Grading stopped early. Questions without a score have not been marked."


def run(root: Path) -> None:
    kit = load_kit(root / "source" / "kit")
    after_deadline = _is_over(kit, root / "submission_metadata.json")
    marked: dict[str, QuestionResult] = {}

    def write(output: str, *, with_tests: bool = True) -> None:
        results = results_json(kit.lab, marked, output, after_deadline=after_deadline)
        draft = root / "results" / "draft.json"
        draft.write_text(json.dumps(results if with_tests else results | {"tests": []}))
        draft.replace(root / "results" / "results.json")

    def record(result: QuestionResult) -> None:
        marked.setdefault(result.name, result)
        write(STOPPED)

    write(STOPPED)
    private = [root / name for name in ("source", "submission", "results")]
    with open_grader(kit.lab, [*private, root / "submission_metadata.json"], record) as grader:
        try:
            result = grade_folder(grader, root / "submission")
        except Unreadable as error:
            write(f"Nothing could be graded: {error}. Submit your .ipynb file.", with_tests=False)
            return
    marked |= {question.name: question for question in result.questions}
    write(remarks(result))


def _is_over(kit: Kit, metadata_file: Path) -> bool:
    """Whether every deadline that is known has passed: the course's, the late one, extensions."""
    deadlines = [kit.deadline] if kit.deadline else []
    try:
        metadata = json.loads(metadata_file.read_text(encoding="utf-8"))
        for owner in (metadata, *metadata.get("users", [])):
            dates = owner.get("assignment") or {}
            given = filter(None, (dates.get("due_date"), dates.get("late_due_date")))
            deadlines += map(datetime.fromisoformat, given)
        return bool(deadlines) and max(deadlines) < datetime.now(UTC)
    except (OSError, ValueError, TypeError, AttributeError):  # in doubt, reveal nothing
        return False


if __name__ == "__main__":
    run(Path(sys.argv[1]))
