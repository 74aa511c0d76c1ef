"""The parts of the page, as HTML. All of students' text goes through the reports' escaping."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from foldlab.batch.publish import Published, last_run
from foldlab.course.guide import guide_remarks
from foldlab.explain.outline import outline
from foldlab.lab import Question
from foldlab.marking.actions import Marking
from foldlab.marking.queues import PEOPLE, Place, open_tasks
from foldlab.marking.request import Request
from foldlab.marks import Grade
from foldlab.marks.entry import RUBRIC
from foldlab.marks.history import source
from foldlab.marks.merging import sheets_beside
from foldlab.marks.rubric import id_in
from foldlab.reports.marking import answer_to
from foldlab.reports.pages import render

TEMPLATES = Path(__file__).parent / "templates"
MOST_COMMENTS, MOST_FOUND = 50, 200


@dataclass(frozen=True)
class _Found:
    handle: str
    who: str
    text: str
    standing: str


class Views:
    def __init__(self, marking: Marking, request: Request, files: str) -> None:
        """`files` is the address of the output folder."""
        self._marking, self._request, self._files = marking, request, files
        self._folder, self._queues = marking.folder, marking.queues

    def parts(self, place: Place) -> dict[str, str]:
        """By the id of the element that each goes in."""
        if place.queue == PEOPLE:
            parts = {"question": "", "panel": "", "work": self._student(place)}
        else:
            parts = self._answer(place, self._folder.lab.question(place.queue))
        if not place.students:
            others = sorted(set(self._queues.taken(place.queue, self._request.tab).values()))
            left = len(self._queues.waiting(place.queue))
            parts["work"] = self._render("end.html", place=place, left=left, others=others)
        return parts | {"queues": self._tabs(place)}

    def found(self, place: Place) -> str:
        matches = list(self._matches(place.queue))
        return self._render(
            "found.html", found=matches[:MOST_FOUND], total=len(matches), place=place
        )

    def folder(self, told: list[str], published: Published | None = None) -> str:
        folder = self._folder
        grades = [folder.grade(student) for student in folder.store.records]
        outdated = sum(len(grade.tasks) > len(open_tasks(grade)) for grade in grades)
        earlier = [] if published else [*last_run(folder.store).notices, *folder.sheet.notices]
        return self._render(
            "folder.html",
            told=told,
            published=published,
            notices=[each for each in earlier if "offers to put them back" not in each],
            beside=sheets_beside(folder.sheet, folder.history),
            lost=self._lost(),
            outdated=outdated,
            unpublished=folder.count_unpublished(),
            final=sum(grade.status == "graded" for grade in grades),
            total=len(grades),
        )

    def _lost(self) -> int:
        history = self._folder.history
        return sum(bool(history.lost(key)) for key in history.keys())  # noqa: SIM118

    def _tabs(self, place: Place) -> str:
        queues = self._queues
        sizes = {
            name: (len(queues.waiting(name)), len(queues.students(name))) for name in queues.names
        }
        others = queues.other_markers(self._request.tab)
        return self._render(
            "queues.html", sizes=sizes, place=place, others=others, lost=self._lost()
        )

    def _answer(self, place: Place, question: Question) -> dict[str, str]:
        folder, sheet, name = self._folder, self._folder.sheet, question.name
        rubric = sheet.rubric(name)
        model = [cell.source for cell in folder.lab.solution if cell.question == name]
        remarks = guide_remarks(question.guide)
        parts = {
            "question": self._render(
                "question.html", question=question, model=model, remarks=remarks
            )
        }
        at, order = folder.lab.questions.index(question), self._queues.students(name)
        marks = [folder.grade(student).questions[at] for student in order]
        comments = Counter(each.comment for each in marks if each.comment)
        worths = [(id_in(row.entry), row.entry) for row in sheet.rows(RUBRIC, name)]
        decision = folder.decision(place.students[0], name) if place.students else None
        parts["panel"] = self._render(
            "panel.html",
            question=question,
            rubric=rubric,
            decision=decision,
            events=folder.history.of((place.students[0], name)) if place.students else (),
            uses=Counter(item.id for each in marks for item in each.items),
            comments=[comment for comment, _ in comments.most_common(MOST_COMMENTS)],
            rival_items=[(key, entry) for key, entry in worths if key in rubric.disputed],
        )
        if place.students:
            first = place.students[0]
            grade = folder.grade(first)
            twins = set(self._queues.identical_to(name, first)) - set(place.students)
            parts["work"] = self._render(
                "answer.html",
                answer=answer_to(question, folder.lab, grade),
                grade=grade,
                decision=decision,
                records=[folder.store.records[student] for student in place.students],
                position=order.index(first) + 1,
                size=len(order),
                twins=Counter(folder.grade(each).questions[at].points for each in sorted(twins)),
                also_here=self._also_here(place),
                handle=self._marking.handle(first),
            )
        return parts

    def _student(self, place: Place) -> str:
        if not place.students:
            return ""
        folder, student = self._folder, place.students[0]
        grade = folder.grade(student)
        return self._render(
            "student.html",
            grade=grade,
            tasks=grade.tasks,
            questions={each.question.name: each for each in grade.questions},
            decide=lambda question: folder.decision(student, question),
            answer_to=lambda question: answer_to(question, folder.lab, grade),
            checked=lambda result: outline(replace(result, review="")),
            masked=lambda text: self._masked(grade, text),
            policy=folder.policy,
            came_from=self._marking.question_left(self._request.tab, student),
            also_here=self._also_here(place),
            events=[event for event in folder.history.events if event.student == student],
            handle=self._marking.handle(student),
        )

    def _also_here(self, place: Place) -> list[str]:
        taken = self._queues.taken(place.queue, self._request.tab)
        return sorted({taken[student] for student in place.students if student in taken})

    def _masked(self, grade: Grade, text: str) -> str:
        """File names hold students' names and ids."""
        record = grade.record
        words = [record.lms_prefix.rstrip("_/"), record.name, record.student]
        if self._request.names:
            return text
        names = "|".join(re.escape(word) for word in words if word)
        return re.sub(rf"(?<![^\W_])(?<!\d\.)({names})(?![^\W_])", "…", text)

    def _matches(self, queue: str) -> Iterator[_Found]:
        """By words of the answer, the comment or the marker, and by a student's name or id."""
        folder, words = self._folder, self._request.value.casefold().split()
        for student in self._queues.students(queue):
            grade = folder.grade(student)
            who = f"{grade.record.name} {student}".strip()
            if queue == PEOPLE:
                text = self._masked(grade, " ".join(task.reason for task in open_tasks(grade)))
                points, more, fits = grade.total, "", bool(words or text)
            else:
                each = next(each for each in grade.questions if each.question.name == queue)
                given = folder.decision(student, queue).counts
                text, points = each.result.answer if each.result else "", each.points
                more = f"{each.comment} {given.marker if given else ''}"
                fits = self._request.item in ("", *(item.id for item in each.items))
            if fits and all(word in f"{who} {text} {more}".casefold() for word in words):
                is_named = self._request.names or (
                    words and all(w in who.casefold() for w in words) and queue == PEOPLE
                )
                standing = "–" if points is None else f"{points:g}"
                yield _Found(
                    self._marking.handle(student), who if is_named else "", text[:220], standing
                )

    def _render(self, template: str, **context: object) -> str:
        shared = {"files": self._files, "names": self._request.names, "PEOPLE": PEOPLE}
        return render(
            TEMPLATES / template, lab=self._folder.lab, source=source, **shared, **context
        )
