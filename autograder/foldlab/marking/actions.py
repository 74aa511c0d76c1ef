"""What each key and button of the page does."""

import hashlib
import secrets
import tempfile
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from foldlab.errors import UsageError
from foldlab.explain.words import count
from foldlab.marking.edits import Edit, Undo, revision, typed_number
from foldlab.marking.folder import Folder
from foldlab.marking.queues import PEOPLE, Place, Queues
from foldlab.marking.request import Request
from foldlab.marks import Entry, Sheet
from foldlab.marks.entry import CONFIRM, EXTENSION, LATE
from foldlab.marks.merging import merge, sheets_beside
from foldlab.marks.versions import current_version

UNDO_STEPS = 200
_MOVES = ("show", "open", "next", "forward", "back", "alone")


@dataclass(frozen=True)
class Outcome:
    place: Place
    said: str = ""
    failed: bool = False


class Marking:
    def __init__(self, folder: Folder) -> None:
        self.folder, self.queues = folder, Queues(folder)
        self._salt = secrets.token_bytes(16)
        self._students: dict[str, str] = {}  # by handle
        self._undo: dict[str, deque[tuple[Place, Undo]]] = {}  # by marker
        self._last_mark: dict[tuple[str, str], Entry] = {}  # by marker and question
        self._last_answer: dict[str, Place] = {}  # by browser tab

    def handle(self, student: str) -> str:
        handle = hashlib.sha256(self._salt + ascii(student).encode()).hexdigest()[:12]
        self._students[handle] = student
        return handle

    def revision(self, place: Place) -> str:
        """Of the work and its marks. A change that was made to an older one is refused."""
        folder, sheet = self.folder, self.folder.sheet
        rows = [*sheet.parser.limits, LATE, EXTENSION, CONFIRM]
        facts = [
            (
                current_version(sheet.records[student], folder.lab, row),
                revision(sheet, (student, row)),
            )
            for student in place.students
            for row in (rows if place.queue == PEOPLE else [place.queue])
        ]
        return hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]

    def place(self, request: Request) -> Place:
        names = self.queues.names
        if request.queue not in names:
            return Place(next(filter(self.queues.waiting, names), names[0]))
        students = [self._students.get(handle, "") for handle in request.students]
        group = self.queues.identical_to(request.queue, students[0]) if students else ()
        return Place(request.queue, tuple(student for student in students if student in group))

    def act(self, request: Request) -> Outcome:
        """Raises UsageError or OSError, and then nothing has been saved."""
        if request.action in _MOVES:
            self.folder.refresh()
            outcome = self._move(request, self.place(request))
        elif request.action == "undo":
            outcome = self._undo_last(request)
        else:
            outcome = self._edit(request)
        self.queues.claim(request.tab, request.marker, outcome.place)
        if outcome.place.queue != PEOPLE:
            self._last_answer[request.tab] = outcome.place
        return outcome

    def question_left(self, tab: str, student: str) -> str:
        """The question that this tab was marking, if it left off at this student's answer."""
        place = self._last_answer.get(tab)
        return place.queue if place and student in place.students else ""

    def merge_file(self, name: str, content: bytes, marker: str) -> list[str]:
        """Returns what to tell the person."""
        with tempfile.TemporaryDirectory() as scratch, self.folder.saving() as sheet:
            path = Path(scratch, "theirs.csv")
            path.write_bytes(content)
            try:
                other = Sheet(path, sheet.lab, sheet.records)
            except UsageError as error:
                raise UsageError(str(error).replace(str(path), name)) from None
            merged = merge(sheet, other, self.folder.history, name, marker)
        told = [f"{name}: {count(merged.added, 'row')} added, and {merged.known} known already."]
        if merged.disagreements:
            where = "Those about marks wait in Needs a person, and those about items in the rubric."
            told.append(f"{count(merged.disagreements, 'disagreement')}. {where}")
        return told + merged.notices

    def merge_beside(self, name: str, marker: str) -> list[str]:
        for path in sheets_beside(self.folder.sheet, self.folder.history):
            if path.name == name:
                return self.merge_file(name, path.read_bytes(), marker)
        raise UsageError(f"the folder has no file {name} with marks to merge")

    def _move(self, request: Request, place: Place) -> Outcome:
        queues = self.queues
        match request.action:
            case "forward" | "back":
                return Outcome(queues.neighbour(place, -1 if request.action == "back" else 1))
            case "alone":
                return Outcome(replace(place, students=place.students[:1]))
            case "open" if place.students:
                return Outcome(queues.place_of(place.queue, place.students[0]))
            case "open" | "next":
                following = queues.next_waiting(place, request.tab)
                is_last = following.students and following == place
                return Outcome(following, "This is the last one that waits." if is_last else "")
        return Outcome(place)

    def _edit(self, request: Request) -> Outcome:
        with self.folder.saving() as sheet:
            place, edit = self.place(request), Edit(sheet, request.marker)
            if change := self._shared_change(request, place, edit):
                change()
            elif not place.students:
                raise UsageError("no answer is open")
            elif request.seen != self.revision(place):
                said = "Not saved: this was changed elsewhere just now. Here it is as it stands."
                return Outcome(self.queues.place_of(place.queue, place.students[0]), said, True)
            else:
                for student in place.students:
                    self._change(request, place, edit, student)
        steps = self._undo.setdefault(request.marker, deque(maxlen=UNDO_STEPS))
        steps.append((place, edit.finish()))
        is_a_mark = place.students and place.queue != PEOPLE and not change
        if is_a_mark and (given := self.folder.decision(place.students[0], place.queue).counts):
            self._last_mark[request.marker, place.queue] = given
        return Outcome(place, "Saved")

    def _shared_change(
        self, request: Request, place: Place, edit: Edit
    ) -> Callable[[], None] | None:
        """A change that is about no one answer."""
        history, question = self.folder.history, place.queue

        def put_back() -> None:
            for key in history.keys():  # noqa: SIM118
                if lost := history.lost(key):
                    edit.put_back(key, lost if request.action == "put_back" else [])

        def set_item() -> None:
            items = self.folder.sheet.rubric(question).items
            if request.item and request.item not in items:
                raise UsageError("that item has been removed")
            if request.action == "remove_item" and request.item:
                return edit.set_item(question, request.item, None, items[request.item].text)
            if not request.text:
                raise UsageError("an item needs its wording")
            limit = self.folder.lab.question(question).points
            points = typed_number(request.value, limit, "an item's points")
            return edit.set_item(question, request.item, points, request.text)

        if request.action in ("set_item", "remove_item") and question != PEOPLE:
            return set_item
        return put_back if request.action in ("put_back", "leave_out") else None

    def _change(self, request: Request, place: Place, edit: Edit, student: str) -> None:
        sheet = self.folder.sheet
        question = sheet.parser.question(request.question or place.queue)
        if question is None:
            raise UsageError(f"the lab has no question {request.question!r}")
        decision = self.folder.decision(student, question)
        if request.action == "clear":
            edit.clear(student, question)
        elif request.action == "type_in":
            edit.type_in(student, question, request.value, request.text, self.folder.policy)
        elif request.action == "adopt":
            offered = {str(at): entry for at, entry in enumerate(decision.offered)}
            if request.value not in offered:
                raise UsageError("there is no such mark to choose")
            edit.adopt(student, offered[request.value])
        elif question == place.queue:
            self._score(request, edit, student, question)
        else:
            raise UsageError(f"there is no action {request.action!r} here")

    def _score(self, request: Request, edit: Edit, student: str, question: str) -> None:
        rubric, decision = (
            self.folder.sheet.rubric(question),
            self.folder.decision(student, question),
        )
        given, comment = decision.counts or Entry(question), decision.comment
        items = {item.id for item in given.items}
        # Points that were typed into the sheet give way to the rubric.
        adjustment = given.adjustment
        match request.action:
            case "comment" if decision.rivals:
                raise UsageError("choose between the marks first")
            case "comment":
                return edit.put(student, replace(given, comment=request.text))
            case "toggle" if request.item in rubric.items:
                items ^= {request.item}
                if not items and not adjustment:
                    return edit.put(student, Entry(question, comment=comment))
            case "adjust":
                adjustment = typed_number(request.value or "0", rubric.points, "an adjustment")
            case "no_items":
                items, adjustment = set(), 0.0
            case "full":
                earned = [item for item in rubric.items.values() if item.points > 0]
                items = {item.id for item in earned}
                adjustment = round(rubric.points - rubric.score(earned, 0), 6)
            case "repeat" if (request.marker, question) in self._last_mark:
                last = self._last_mark[request.marker, question]
                items, comment = {item.id for item in last.items}, last.comment
                adjustment = last.adjustment if last.items else rubric.adjustment(last)
            case "repeat":
                raise UsageError("you have not marked an answer to this question yet")
            case "toggle":
                raise UsageError("that item has been removed")
            case _:
                raise UsageError(f"there is no action {request.action!r}")
        return edit.score(student, question, items, adjustment, comment)

    def _undo_last(self, request: Request) -> Outcome:
        if not (steps := self._undo.get(request.marker)):
            return Outcome(self.place(request), "There is nothing to undo.")
        place, undo = steps.pop()
        with self.folder.saving() as sheet:
            Edit(sheet, request.marker).undo(undo)
        handles = [self.handle(student) for student in place.students]
        there = request.model_copy(update={"queue": place.queue, "students": handles})
        return Outcome(self.place(there), "Undone")
