"""How questions appear in nbgrader's cell metadata and gradebook."""

from foldlab.lab import Question

PRIVATE = "foldlab_private"  # beside source/, where nbgrader copies nothing from


def answer_id(question: Question) -> str:
    """A written answer's cell holds its own grade."""
    return question.name if question.kind == "written" else f"{question.name}_answer"


def answer_metadata(question: Question) -> dict[str, object]:
    metadata = _metadata(answer_id(question), solution=True)
    marked_by_hand = {"grade": True, "points": question.points}
    return metadata | marked_by_hand if question.kind == "written" else metadata


def grade_metadata(question: Question) -> dict[str, object]:
    return _metadata(question.name, grade=True, locked=True) | {"points": question.points}


def _metadata(grade_id: str, **flags: bool) -> dict[str, object]:
    unset = dict.fromkeys(("grade", "solution", "locked", "task"), False)
    return {"schema_version": 3, "grade_id": grade_id, **unset, **flags}
