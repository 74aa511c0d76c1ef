"""What the marking page's keys do to marks.csv and to the grades, without a browser."""

import shutil
import time

import pytest

from foldlab.errors import UsageError
from foldlab.marking import queues
from foldlab.marking.actions import Marking
from foldlab.marking.folder import Folder
from foldlab.marking.request import Request
from foldlab.marking.views import Views
from foldlab.marks import lines
from support.classroom import read_rows
from support.marking import ANSWERS, PEOPLE, QUESTION, GradedFolder


class Marker:
    def __init__(self, marking, name):
        self.marking, self.name, self.place = marking, name, {}
        self.do("open")

    def do(self, action, **fields):
        request = Request(action=action, marker=self.name, tab=self.name, **self.place | fields)
        self.outcome = self.marking.act(request)
        place = self.outcome.place
        self.students, self.views = place.students, Views(self.marking, request, "files/")
        self.html = "".join(self.views.parts(place).values())
        handles = [self.marking.handle(student) for student in place.students]
        self.place = {
            "queue": place.queue,
            "students": handles,
            "seen": self.marking.revision(place),
        }
        return self

    def open(self, student, queue=QUESTION):
        return self.do("open", queue=queue, students=[self.marking.handle(student)])

    def item(self, number):
        return list(self.marking.folder.sheet.rubric(QUESTION).items)[number - 1]

    def toggle(self, *numbers):
        for number in numbers:
            self.do("toggle", item=self.item(number))
        return self


def start(folder, *names):
    marking = Marking(Folder(folder.out, folder.course.open()))
    return [Marker(marking, name) for name in names]


def points(folder):
    return {
        student: float(row["mark"])
        for student, row in folder.marks().items()
        if student in folder.store.records
    }


@pytest.fixture
def folder(tmp_path):
    return GradedFolder(tmp_path)


def test_items_an_adjustment_and_a_comment_reach_the_sheet_and_the_student(folder):
    [ada] = start(folder, "Ada")
    ada.open("ann").toggle(2).do("adjust", value="-0,25").do("comment", text='=1, "so"\nthere')
    row = folder.marks()["ann"]
    assert (row["mark"], row["marker"], row["comment"]) == ("1.25", "Ada", '\'=1, "so"\nthere')
    assert row["time"].endswith("UTC")
    assert folder.totals()["ann"] == 6.25
    page = (folder.out / "feedback/ann.html").read_text(encoding="utf-8")
    assert "a single value is enough" in page
    assert "−0.25" in page
    assert ">=1, &#34;so&#34;\nthere" in page
    assert not any(secret in page for secret in ("it grows.", "Ada", "no formula"))


def test_quick_marks(folder):
    [ada] = start(folder, "Ada")
    ada.open("ann").do("full").open("bob").do("no_items")
    ada.open("cyd").toggle(1).do("comment", text="Why?").open("dee").do("repeat")
    assert points(folder) == {"ann": 2, "bob": 0, "cyd": 0.5, "dee": 0.5}
    assert folder.marks()["dee"]["comment"] == "Why?"
    ada.toggle(1).open("ann").do("clear")
    assert points(folder) == {"bob": 0, "cyd": 0.5}


def test_the_rubric_is_scaled_to_the_questions_points(tmp_path):
    folder = GradedFolder(tmp_path, settings=f"points = {{ {QUESTION} = 6 }}\n")
    start(folder, "Ada")[0].open("ann").toggle(2)
    assert points(folder) == {"ann": 4.5}


def test_changing_an_item_re_marks_everyone_and_can_be_undone(folder):
    [ada] = start(folder, "Ada")
    ada.do("set_item", text="Names the median.", value="-1")
    ada.open("ann").toggle(1, 2, 3).open("bob").toggle(2).open("cyd").toggle(1)
    steps = [points(folder)]
    ada.do("set_item", item=ada.item(2), text="Reworded.", value="1")
    steps.append(points(folder))
    ada.do("remove_item", item=ada.item(3))
    assert [*steps, points(folder)] == [
        {"ann": 1, "bob": 1.5, "cyd": 0.5},
        {"ann": 0.5, "bob": 1, "cyd": 0.5},
        {"ann": 1.5, "bob": 1, "cyd": 0.5},
    ]
    for expected in reversed(steps):
        ada.do("undo")
        assert points(folder) == expected
    assert (ada.do("undo").students, "cyd" in points(folder)) == (("cyd",), False)


def test_similar_answers_follow_each_other_and_identical_ones_are_marked_together(folder):
    folder.hand_in("eve", f"  {ANSWERS['ann']}\n")
    folder.hand_in("fay", "")
    [ada] = start(folder, "Ada")
    visited = []
    while ada.students:
        visited.append(ada.students)
        ada.toggle(1).do("next")
    runs = [{student for group in half for student in group} for half in (visited[:2], visited[2:])]
    assert sorted(runs, key=len) == [{"bob", "dee"}, {"ann", "cyd", "eve"}]
    assert ("ann", "eve") in visited
    assert [ada.do("forward").students for _ in visited] == visited
    assert [ada.do("back").students for _ in visited[1:]] == visited[-2::-1]
    ada.open("eve").do("alone").toggle(2)
    assert (points(folder)["ann"], points(folder)["eve"]) == (2, 0.5)
    assert ada.open("eve").students == ("eve",)


def test_markers_get_different_answers_until_one_goes_away(folder, monkeypatch):
    markers = start(folder, "Ada", "Bea", "Cai", "Dov", "Eli")
    assert sorted(each.students for each in markers) == [(), *((name,) for name in ANSWERS)]
    later = time.monotonic() + queues.CLAIM_SECONDS + 1
    monkeypatch.setattr(time, "monotonic", lambda: later)
    assert markers[-1].do("next").students


def test_a_change_to_what_someone_else_has_just_changed_is_refused(folder):
    ada, bea = start(folder, "Ada", "Bea")
    ada.open("ann")
    assert "Ada</bdi> has this open" in bea.open("ann").html
    ada.toggle(1)
    assert (bea.toggle(2).outcome.failed, points(folder)) == (True, {"ann": 0.5})
    bea.toggle(2)
    with pytest.raises(UsageError, match="changed again since"):
        ada.do("undo")
    folder.hand_in("ann", "A new attempt, which `grade` has just stored.")
    assert bea.toggle(1).outcome.failed
    assert folder.totals()["ann"] is None
    bea.do("adopt", value="0")
    assert folder.totals()["ann"] == 7


def test_the_sheet_and_the_page_are_one_record(folder):
    folder.totals()
    sheet = folder.out / "marks.csv"
    [ada] = start(folder, "Ada")
    ada.open("ann").toggle(1)
    typed = sheet.read_text(encoding="utf-8").replace(
        f"Bob Surname,{QUESTION},2,", f"Bob Surname,{QUESTION},2,1"
    )
    sheet.write_text(typed.replace(",2,0.5,", ",2,0.75,"), encoding="utf-8")
    assert "Marked in marks.csv" in ada.open("bob").html
    ada.open("ann").toggle(2)
    assert points(folder) == {"ann": 2, "bob": 1}
    ada.toggle(1)
    assert points(folder)["ann"] == 1.75  # what was typed over the items is an adjustment

    sheet.write_text(f"{typed}ann,,{QUESTION}x,,1\n", encoding="utf-8")
    with pytest.raises(UsageError, match="row 6"):
        ada.toggle(1)


def test_marks_that_an_older_copy_wiped_out_can_be_put_back(folder):
    folder.totals()
    [ada] = start(folder, "Ada")
    still_open = (folder.out / "marks.csv").read_bytes()
    ada.open("ann").toggle(2)
    (folder.out / "marks.csv").write_bytes(still_open)
    assert "lost 1 mark" in ada.do("show").html
    assert "has lost" not in ada.do("put_back").html
    assert folder.totals()["ann"] == 6.5

    marked = (folder.out / "marks.csv").read_bytes()
    (folder.out / "marks.csv").write_bytes(marked.replace(b",2,1.5,", b",2,,"))  # cleared by hand
    assert "has lost" not in ada.do("show").html
    ada.toggle(1)
    (folder.out / "marks.csv").write_bytes(still_open)
    assert "has lost" in ada.do("show").html
    assert ("has lost" in ada.do("leave_out").html, points(folder)) == (False, {})


def test_a_mark_that_cannot_be_written_is_not_shown_as_given(folder, monkeypatch):
    [ada] = start(folder, "Ada")
    ada.open("ann").toggle(1)

    def full(*_, **__):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(lines, "write_durably", full)
        ada.toggle(2)
    assert 'id="score">0.5<' in ada.do("show").html
    ada.open("bob").toggle(1)
    assert points(folder) == {"ann": 0.5, "bob": 0.5}


def test_everything_that_needs_a_person_can_be_settled(tmp_path):
    folder = GradedFolder(tmp_path, {"fine": ""})
    folder.hand_in("ann", "", review="It needs a newer Python.")
    folder.hand_in("bob", "", doubt="This may be two students' work.")
    folder.hand_in("cyd", "", result=None, problem="cyd_lab.pdf is not a notebook")
    folder.hand_in("dee", "", flagged_late=True, lms="canvas")
    [ada] = start(folder, "Ada")
    assert ("newer Python" in ada.html, "def spread" in ada.html) == (True, True)
    ada.do("type_in", question="spread", value="3", text="A fair reading.").do("next")
    ada.do("type_in", question="confirm", value="yes").do("next")
    assert "cyd" not in ada.html.casefold()
    assert "cyd_lab.pdf" in ada.do("show", names=True).html
    ada.do("type_in", question="total", value="6").do("next")
    ada.do("type_in", question="late", value="3").do("type_in", question="extension", value="2")
    assert ada.do("next").students == ()
    assert folder.totals() == {"ann": 4, "bob": 5, "cyd": 6, "dee": 4.3, "fine": 5}
    history = [(row["question"], row["by"]) for row in read_rows(folder.out / "history.csv")]
    assert history[:5] == [
        (name, "Ada") for name in ("spread", "confirm", "total", "late", "extension")
    ]
    ada.open("dee", PEOPLE).do("clear", question="extension")
    assert folder.totals()["dee"] == 2.9


@pytest.mark.parametrize(
    ("action", "fields", "cause"),
    [
        ("type_in", {"question": "spread", "value": "5"}, "from 0 to 4"),
        ("type_in", {"question": "extension", "value": "2027-01-01"}, "before the deadline"),
        ("type_in", {"question": "late", "value": "3/4/2027 10:00"}, "could be 4 March"),
        ("adjust", {"value": "nan"}, "from -2 to 2"),
        ("set_item", {"text": "New.", "value": "3"}, "from -2 to 2"),
        ("set_item", {"text": "It  grows.", "value": "1"}, "already"),
    ],
)
def test_a_value_that_cannot_be_right_is_refused(folder, action, fields, cause):
    [ada] = start(folder, "Ada")
    with pytest.raises(UsageError, match=cause):
        ada.do(action, **fields)
    assert not (folder.out / "marks.csv").exists()


def test_a_file_that_is_handed_back_merges_and_a_disagreement_waits(folder, tmp_path):
    [ada] = start(folder, "Ada")
    ada.open("dee").toggle(1)
    laptop = GradedFolder(tmp_path / "laptop")
    shutil.copy(folder.out / "marks.csv", laptop.out)
    [bea] = start(laptop, "Bea")
    ada.open("dee").toggle(2).open("ann").toggle(1).open("cyd").toggle(2)
    bea.do("set_item", text="Names the median.", value="1")
    bea.open("ann").toggle(2).open("bob").toggle(3).open("cyd").toggle(2)
    theirs = (laptop.out / "marks.csv").read_bytes()
    for _ in range(2):
        ada.marking.merge_file("bea.csv", theirs, "Ada")
        assert folder.totals() == {"ann": None, "bob": 6, "cyd": 6.5, "dee": 7}
    assert folder.marks()["bob"]["marker"] == "Bea"
    assert "0.5 from Ada and 1.5 from Bea" in ada.do("open", queue=PEOPLE, students=[]).html
    ada.do("adopt", question=QUESTION, value="0")
    ada.marking.merge_file("bea.csv", theirs, "Ada")
    assert folder.totals()["ann"] == 5.5
    with pytest.raises(UsageError, match=r"^notes\.csv: .*no header"):
        ada.marking.merge_file("notes.csv", b"a,b", "Ada")


def test_a_disagreement_on_an_items_worth_is_shown(folder, tmp_path):
    laptop = GradedFolder(tmp_path / "laptop")
    [ada], [bea] = start(folder, "Ada"), start(laptop, "Bea")
    ada.do("set_item", item=ada.item(1), text="it grows.", value="1").open("ann").toggle(1)
    bea.do("set_item", item=bea.item(1), text="it grows.", value="0.25").open("bob").toggle(1)
    ada.marking.merge_file("bea.csv", (laptop.out / "marks.csv").read_bytes(), "Ada")
    assert "Markers disagree" in ada.do("show").html
    assert points(folder) == {"ann": 1, "bob": 0.25}
    ada.do("set_item", item=ada.item(1), text="it grows.", value="0.25")
    assert (points(folder), "disagree" in ada.html) == ({"ann": 0.25, "bob": 0.25}, False)


def test_files_that_are_behind_the_marks_are_pointed_out(folder):
    folder.totals()
    [ada] = start(folder, "Ada")
    assert "unpublished" not in ada.views.folder([])
    ada.open("ann").toggle(1)
    assert ada.marking.folder.count_unpublished() == 1
    assert "unpublished" in ada.views.folder([])
    folder.totals()
    ada.do("show")
    assert "unpublished" not in ada.views.folder([])


def test_identical_answers_with_different_marks_are_pointed_out(tmp_path):
    [ada] = start(GradedFolder(tmp_path, {"ann": "It grows.", "bob": "It grows."}), "Ada")
    ada.open("ann").do("alone").toggle(1)
    assert "differs" not in ada.open("bob").html
    assert "differs" in ada.toggle(2).html
    assert "differs" not in ada.toggle(2, 1).html
