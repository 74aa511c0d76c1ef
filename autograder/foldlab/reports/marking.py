"""The marking page: every answer to one written question, beside its guide."""

from collections.abc import Sequence
from dataclasses import dataclass

from foldlab.lab import Lab, Question
from foldlab.marks import Grade, QuestionGrade
from foldlab.store import Record, StoredPlot


@dataclass(frozen=True)
class Answer:
    record: Record
    grade: QuestionGrade
    waiting: bool  # for a mark
    plots: list[StoredPlot]  # those that the question is most likely about
    other_plots: list[StoredPlot]


def marking_path(question: Question) -> str:
    """Relative to the output folder."""
    return f"marking/{question.name}.html"


def answers_to(question: Question, lab: Lab, grades: Sequence[Grade]) -> list[Answer]:
    """In the order of the marks sheet. A blank answer scores 0, so nobody needs to read it."""
    position = lab.questions.index(question)
    nearest_first = [each.name for each in lab.questions[position::-1] if each.kind == "written"]
    answers = []
    for grade in grades:
        each, plots = grade.questions[position], grade.record.plots
        if each.result and each.result.attempted:
            above = {plot.before for plot in plots}
            nearest = next((name for name in nearest_first if name in above), question.name)
            near = [plot for plot in plots if plot.before == nearest]
            others = [plot for plot in plots if plot.before != nearest]
            waiting = each.points is None and grade.total_mark is None
            answers.append(Answer(grade.record, each, waiting, near, others))
    return answers
