"""The student that a row means, whatever a spreadsheet has made of the id."""

from collections.abc import Collection, Mapping

from foldlab.marks.values import looks_rewritten, loose_id
from foldlab.marks.versions import student_tag
from foldlab.store import Record, cell_text


class Roster:
    def __init__(self, students: Collection[str], records: Mapping[str, Record]) -> None:
        self._records = records
        self._by_tag = {student_tag(student): student for student in students}
        self._alike: dict[str, list[str]] = {}
        for student in sorted(students):
            for spelling in {loose_id(student), loose_id(cell_text(student))}:
                self._alike.setdefault(spelling, []).append(student)

    def find(self, cells: Mapping[str, str], insist: bool) -> str | None:
        """With `insist`, an id that cannot be told raises ValueError with the cause."""
        typed = cells["student"]
        alike = self._alike.get(loose_id(typed), [])
        tagged = self._by_tag.get(cells["version"].lower().partition("-")[0] + "-")
        if tagged and (tagged in alike or (not alike and looks_rewritten(typed))):
            return tagged
        if len(alike) > 1:
            # 7 may once have been 007, but 007 and Ann were always that.
            is_intact = typed.startswith("0") or not typed.isdigit()
            exact = [each for each in alike if each == typed and is_intact]
            named = [each for each in alike if cells["name"] and self._name(each) == cells["name"]]
            alike = exact or named or alike
        if len(alike) == 1:
            return alike[0]
        if insist and alike:
            advice = "copy the `version` of one of their rows into this one"
            raise ValueError(f"{typed!r} could be {' or '.join(alike)}; {advice}")
        if insist and (not typed or ("e+" in typed.casefold() and looks_rewritten(typed))):
            raise ValueError(f"{typed!r} is no student's id; type the id with ' in front of it")
        return None

    def _name(self, student: str) -> str:
        return self._records[student].name if student in self._records else ""
