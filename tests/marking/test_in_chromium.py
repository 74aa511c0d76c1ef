"""The marking page in a real browser, by keyboard alone."""

import io
from contextlib import ExitStack

import pytest
from matplotlib.figure import Figure
from playwright.sync_api import expect

from foldlab.batch.publish import remember_run
from foldlab.gradebook import GradebookOptions
from foldlab.store import StoredPlot
from support.browser import PHONE, chromium, lowest_contrast, new_page, pictures_are_drawn
from support.marking import ANSWERS, QUESTION, GradedFolder

pytestmark = pytest.mark.slow
expect.set_options(timeout=120_000)  # the machine may be busy


class Marker:
    def __init__(self, browser, server, name, **options):
        self.page = new_page(browser, **options)
        self.problems, self.fetched = [], []
        self.page.on("pageerror", lambda error: self.problems.append(str(error)))
        self.page.on("request", lambda request: self.fetched.append(request.url))
        self.page.goto(server.address)
        self.keys(f"{name}\n")

    def keys(self, *typed):
        """Text is typed with no pause for the server, and [Name] is one key."""
        for each in typed:
            if each.startswith("[") and len(each) > 2:
                self.page.keyboard.press(each[1:-1])
            else:
                self.page.keyboard.type(each)
        self.page.wait_for_selector("body[aria-busy=false]")
        assert not self.problems

    def text(self, selector):
        return self.page.inner_text(selector).strip()

    @property
    def student(self):
        return next(who for who, answer in ANSWERS.items() if answer == self.text("#answer"))


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def serve(browser):
    with ExitStack() as stack:

        def serve(folder, *names, **options):
            server = stack.enter_context(folder.served())
            markers = [Marker(browser, server, name, **options) for name in names]
            for marker in markers:
                stack.callback(marker.page.close)
            return server, *markers

        yield serve


def test_a_lab_is_marked_and_published_by_keyboard_alone(tmp_path, serve):
    folder = GradedFolder(tmp_path)
    folder.hand_in("eve", "", review="It needs a newer Python.", flagged_late=True)
    gradebook = tmp_path / "canvas.csv"
    gradebook.write_text(
        "Student,ID,SIS Login ID,Section,Spread (5)\nPoints Possible,,,,7\nEve Surname,1,eve,A,\n"
    )
    remember_run(folder.store, GradebookOptions(gradebook), [])
    _, ada = serve(folder, "Ada")
    assert "One outlier decides the spread alone" in ada.text("#question")
    assert "Surname" not in ada.page.content()
    ada.keys("v")
    assert f"{ada.student.title()} Surname" in ada.text("#work")

    order = [ada.student]
    ada.keys("v1cSay why.\nn2cFull, but unclear.\na-0.25\n")
    assert (ada.text("#score"), ada.text("#status")) == ("1.25", "✓ Saved")
    order.append(ada.student)
    ada.keys("n12cwhy", "[ArrowDown]", "\n")
    order.append(ada.student)
    ada.keys("niNames the median.", "[Tab]", "1\n3")
    order.append(ada.student)
    ada.keys("e0.25\nfnu")
    assert (ada.student, ada.text("#score")) == (order[3], "1")
    marks = folder.marks()
    assert [(marks[who]["mark"], marks[who]["comment"]) for who in order] == [
        ("0.25", "Say why."),
        ("1.25", "Full, but unclear."),
        ("1.75", "Say why."),
        ("1", ""),
    ]
    ada.keys("/unclear\n")
    assert ada.student == order[1]
    ada.keys("s")
    assert "Back to" in ada.text("#work")
    ada.keys("s")
    assert ada.student == order[1]

    ada.keys("]")
    assert "It needs a newer Python." in ada.text("#work")
    ada.keys("o9", "[Tab]", "Fair.\n")
    assert "from 0 to 4" in ada.text("#problem")
    ada.keys("[Escape]", "o3\no2\ne1\ng\n")
    expect(ada.page.locator("#published")).to_be_visible()
    assert "5 of 5 grades" in ada.text("#report")
    assert folder.marks("spread")["eve"]["comment"] == "Fair."
    assert (folder.out / "canvas-grades.csv").read_text().endswith("A,3.3\n")
    assert "Names the median." in (folder.out / f"feedback/{order[3]}.html").read_text("utf-8")


def test_two_markers_share_the_answers_and_a_stopped_server_is_not_called_saved(tmp_path, serve):
    folder = GradedFolder(tmp_path)
    server, ada, bea = serve(folder, "Ada", "Bea")
    given = {}
    for _ in range(2):
        assert ada.student != bea.student
        given |= {ada.student: "Ada", bea.student: "Bea"}
        ada.keys("1n")
        bea.keys("2n")
    assert {who: row["marker"] for who, row in folder.marks().items()} == given
    assert len(given) == len(ANSWERS)
    ada.keys("cfull marks, u say\n")  # with no answer open, none of these letters is a key
    expect(ada.page.locator("#queues")).to_contain_text("4/4")
    assert "With Bea" in ada.text("#queues")

    ada.keys("[ArrowLeft]")
    shown, score = ada.student, ada.text("#score")
    ada.page.reload()
    expect(ada.page.locator("#answer")).to_have_text(ANSWERS[shown])
    server.process.kill()
    server.process.wait()
    ada.keys("[Escape]", "f")
    assert ada.text("#problem").startswith("Not saved")
    assert (ada.text("#score"), ada.text("#status")) == (score, "")
    assert None not in folder.totals().values()


def test_pictures_and_formulas_are_drawn_and_students_text_stays_text(tmp_path, serve):
    hostile = '<img src=x onerror="window.ran=1"><button data-key="9" data-action="full">x</button>'
    picture = io.BytesIO()
    Figure((2, 1)).savefig(picture, format="png")
    plots = (
        StoredPlot(1, "results/plots/a.png", QUESTION),
        StoredPlot(2, "results/plots/b.png", QUESTION, "my plot.png"),
    )
    folder = GradedFolder(tmp_path, {})
    shown = "$\\frac{a}{b}$ ![it](attachment:my plot.png)"
    answer = f"{shown} ![](elsewhere.png) {hostile}"
    pictures = {plot.path: picture.getvalue() for plot in plots}
    folder.hand_in("ann", answer, hostile, pictures, plots=plots, name=hostile)
    server, ada = serve(folder, "Ada", color_scheme="dark")
    page = ada.page
    assert page.locator("#answer math mfrac").is_visible()
    assert (page.locator("#answer img").count(), page.locator("#work img").count()) == (1, 2)
    assert pictures_are_drawn(page.locator("#work"))
    for keys in (f"v1c{hostile}\n", "s", "/"):
        ada.keys(keys)
        assert hostile in ada.text("body")
        assert (page.locator("[data-key='9']").count(), page.evaluate("window.ran")) == (0, None)
    assert all(url.startswith(f"http://127.0.0.1:{server.port}/") for url in ada.fetched)

    ada.keys("[Escape]", "]", "[ArrowLeft]")
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        assert lowest_contrast(page.locator("main")) >= 4.5
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_the_mouse_saves_a_comment_and_a_file_is_handed_back(tmp_path, serve):
    laptop, folder = GradedFolder(tmp_path / "laptop"), GradedFolder(tmp_path)
    _, bea = serve(laptop, "Bea")
    student = bea.student
    bea.page.fill("#comment", "Typed, and then a click.")
    bea.page.get_by_role("checkbox").last.click()
    bea.page.get_by_role("button", name="Next unmarked").click()
    bea.keys()
    bea.keys("g")
    with bea.page.expect_download() as download:
        bea.page.click("#hand-back")
    download.value.save_as(tmp_path / download.value.suggested_filename)

    _, ada = serve(folder, "Ada")
    ada.keys("fg")
    ada.page.set_input_files("#theirs", tmp_path / "marks-Bea.csv")
    expect(ada.page.locator("#report")).to_contain_text("1 disagreement")
    ada.keys("[Escape]", "]2")
    row = folder.marks()[student]
    assert (row["mark"], row["comment"], row["marker"]) == (
        "1.5",
        "Typed, and then a click.",
        "Ada",  # who chose it
    )
