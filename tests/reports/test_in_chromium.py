"""The pages as a person uses them: from a folder, in a real browser."""

from dataclasses import replace
from io import BytesIO

import pytest
from matplotlib.image import imsave
from playwright.sync_api import expect

from foldlab.copies import STAFF, Match, Pair
from foldlab.lab import Cell
from foldlab.reports import feedback_page, write_class_pages
from foldlab.results import RowDiagram, Status
from foldlab.store import StoredPlot, write_file
from support.browser import PHONE, chromium, lowest_contrast, new_page, pictures_are_drawn
from support.made_up import BLANK, DROPS_ROWS, LAB, PLOT, SUMS, a_class, answered, checked, graded

pytestmark = pytest.mark.slow

PAGES = ["class.html", "marking/written_why.html", "feedback/s1.html"]
MARKUP = '"><script>window.ran = 1</script><img src=x onerror="window.ran = 1">'
MARKDOWN = (
    f"{MARKUP}\n\n[link](javascript:window.ran=1) [file](../grades.csv) "
    "![picture](http://127.0.0.1:9/x.png) **bold** $a_i * b_i * c$"
)
PLOTS = {"plots": (StoredPlot(4, "results/plots/one.png", before="written_why"),)}


@pytest.fixture(scope="module")
def page():
    with chromium() as browser:
        yield new_page(browser)


@pytest.fixture(autouse=True)
def as_it_was(page):
    size = page.viewport_size
    yield
    page.set_viewport_size(size)
    page.emulate_media(color_scheme="light", media="screen")


def publish(out, grades, notices=()):
    picture = BytesIO()
    imsave(picture, [[0, 1], [1, 0]], format="png")
    write_file(out / "results/plots/one.png", picture.getvalue())
    write_class_pages(out, LAB, grades, notices)
    for grade in grades[:10]:
        write_file(out / grade.record.feedback_path, feedback_page(LAB, grade))
    return out


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    grades = [
        graded(1, DROPS_ROWS, "Long" * 60, record=PLOTS, notes=("A note.",)),
        graded(2, marks=({}, {"mark": 2, "comment": "Good."}), record={"name": "Zoë Ünal"}),
        graded(3, None, review=("It is a PDF.",)),
        graded(4, SUMS, marks=({}, {"mark": 1, "stale": True})),
        graded(10, BLANK, "", record={"stem": "a #1 50%"}),
    ]
    return publish(tmp_path_factory.mktemp("small"), grades, ["Student 9 handed nothing in."])


def column(page, number):
    return page.locator(f"#rows tr:visible td:nth-child({number})").all_inner_texts()


def test_the_class_page_starts_with_what_needs_a_person(page, small):
    page.goto((small / "class.html").as_uri())
    sections = page.locator("h2").evaluate_all("headings => headings.map((h) => h.id)")
    assert sections == ["attention", "scores", "questions", "mistakes", "students"]
    tasks = page.locator(".tasks").inner_text()
    assert "Mark 2 answers" in tasks and "Student 3: It is a PDF." in tasks
    assert "Student 9 handed nothing in." in tasks


def test_the_table_sorts_searches_and_links_to_feedback(page, small):
    page.goto((small / "class.html").as_uri())
    page.get_by_role("button", name="Total").click()
    assert column(page, 3) == ["0", "0", "2", "6", "?"]
    page.get_by_role("button", name="Total").click()
    assert column(page, 3) == ["6", "2", "0", "0", "?"]
    page.get_by_role("button", name="Id", exact=True).click()
    assert column(page, 2) == ["s1", "s2", "s3", "s4", "s10"]
    page.get_by_label("Only unfinished").check()
    assert column(page, 2) == ["s1", "s3", "s4"]
    page.get_by_label("Only unfinished").uncheck()
    page.get_by_role("searchbox").fill("unal ZOE")
    assert column(page, 2) == ["s2"]
    page.get_by_role("searchbox").fill("s10")
    page.locator("#rows a:visible").click()
    assert "Feedback for Student 10" in page.locator("header").inner_text()


def test_a_search_leaves_the_points_out_and_is_in_step_after_back(page, small):
    page.goto((small / "class.html").as_uri())
    page.get_by_role("searchbox").fill("2")  # several students have 2 points
    assert column(page, 2) == ["s2"]
    page.locator("#rows a:visible").click()
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("2")
    expect(page.locator("#rows tr:visible")).to_have_count(1)


def test_a_mistake_links_everyone_who_made_it_to_that_question(page, tmp_path):
    grades = [graded(1, SUMS), graded(2), graded(3, SUMS)]
    page.goto((publish(tmp_path, grades) / "class.html").as_uri())
    assert page.locator(".everyone a").all_inner_texts() == ["Student 1", "Student 3"]
    page.locator(".everyone a").last.click()
    assert "Sum for mean" in page.locator("#cv_error:target").inner_text()


def test_a_pair_is_side_by_side_with_what_it_shares_marked(page, tmp_path):
    given = "folds = make_folds(len(y), k)\n"
    lab = replace(LAB, starter=(Cell("code", given),), solution=(Cell("code", "KEY", "cv_error"),))
    grades = [
        graded(n, answered(checked(), answer=f"{given}{name} = np.mean({name})"), MARKUP)
        for n, name in enumerate(["losses", "errors"])
    ]
    pairs = [Pair("s0", "s1", 9, (Match("cv_error", "code", 0),)), Pair("s1", STAFF, 8, ())]
    write_class_pages(tmp_path, lab, grades, pairs=pairs)
    page.goto((tmp_path / "class.html").as_uri())
    page.get_by_role("link", name="Compare 1 pair").click()
    page.wait_for_url("**/similar.html")
    left, right = page.locator(".sides").first.locator("mark").all()
    expect(left).to_have_text("losses = np.mean(losses)")
    expect(right).to_have_text("errors = np.mean(errors)")
    assert left.bounding_box()["y"] == right.bounding_box()["y"]
    assert MARKUP in page.locator(".pair").first.text_content()
    assert "KEY" in page.locator(".pair").last.text_content()
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert lowest_contrast(page.locator("body")) >= 4.5


def test_a_phone_draws_figures_at_nearly_their_own_size(page, tmp_path):
    wide = RowDiagram(("fit 1, on the first of the folds",), ("s" * 12 + "t" * 48,))
    answer = answered(checked(Status.FAILED, figures=(wide, PLOT)))
    page.set_viewport_size(PHONE)
    page.goto((publish(tmp_path, [graded(1, answer)]) / "feedback/s1.html").as_uri())
    scales = page.locator("img").evaluate_all("all => all.map((i) => i.width / i.naturalWidth)")
    assert len(scales) == 2 and min(scales) > 0.9


def test_the_marking_page_has_the_guide_the_answers_and_their_plots(page, small):
    page.goto((small / "class.html").as_uri())
    page.get_by_role("link", name="Mark 2 answers").click()
    assert "GUIDE-ONLY" in page.locator(".guide").inner_text()
    assert page.locator(".answer").count() == 3  # not the blank one, nor the PDF
    assert pictures_are_drawn(page.locator("#answers"))
    assert "was marked 1" in page.locator(".answer").last.text_content()
    page.get_by_label("Only those to mark").check()
    assert page.locator(".answer:visible").count() == 2


@pytest.mark.parametrize("path", PAGES)
def test_pages_fit_a_phone_and_can_be_read_in_both_themes_and_in_print(page, small, path):
    page.set_viewport_size(PHONE)
    page.goto((small / path).as_uri())
    page.evaluate("document.querySelectorAll('details').forEach((d) => { d.open = true })")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert pictures_are_drawn(page.locator("main"))
    for media, scheme in [("screen", "light"), ("screen", "dark"), ("print", "dark")]:
        page.emulate_media(media=media, color_scheme=scheme)
        assert lowest_contrast(page.locator("body")) >= 4.5, (media, scheme)


@pytest.mark.parametrize("path", PAGES)
def test_a_students_text_stays_text(page, tmp_path, path):
    code = answered(checked(Status.STUDENT_ERROR, 4, message=MARKUP), answer=MARKUP)
    comments = ({"mark": 1, "comment": MARKUP}, {"mark": 1, "comment": MARKUP})
    record = {"name": MARKUP, "student": MARKUP}
    told = {"notes": (MARKUP,), "review": (MARKUP,)}
    publish(tmp_path, [graded(1, code, MARKDOWN, marks=comments, record=record, **told)], [MARKUP])
    page.goto((tmp_path / path).as_uri())
    assert MARKUP in page.locator("main").text_content()
    assert page.locator("main :is(script, img), .prose a").count() == 0
    if path != "class.html":
        assert page.locator(".prose strong", has_text="bold").count() == 1
        assert page.locator(".prose math msub").count() == 2


def test_the_policy_runs_no_script_but_our_own(page, small, tmp_path):
    edited = tmp_path / "class.html"
    edited.write_bytes((small / "class.html").read_bytes() + MARKUP.encode())
    page.goto(edited.as_uri())
    assert page.evaluate("window.ran") is None
    assert page.get_by_role("searchbox").is_visible()  # our script shows it


def test_three_thousand_students_can_be_sorted_and_searched(page, tmp_path):
    publish(tmp_path, a_class(3000))
    assert (tmp_path / "class.html").stat().st_size < 1_000_000
    page.goto((tmp_path / "class.html").as_uri())
    page.locator("th button", has_text="Total").dblclick()
    assert page.locator("#rows tr:first-child td:nth-child(3)").inner_text() == "4"
    page.locator("[type=search]").fill("s2999")
    assert page.locator("output").inner_text() == "1 of 3000"
    assert column(page, 2) == ["s2999"]


def test_a_long_table_draws_its_first_rows_and_keeps_the_rest_within_reach(page, tmp_path):
    address = (publish(tmp_path, a_class(450)) / "class.html").as_uri()
    page.goto(address)
    show_all = page.locator("#rest button")
    assert len(column(page, 2)) == 400
    page.locator("th button", has_text="Id").dblclick()
    ids = column(page, 2)
    assert len(ids) == 400 and ids[0] == "s449"
    page.locator("[type=search]").fill("s12")
    assert "s12" in column(page, 2) and not show_all.is_visible()
    page.locator("[type=search]").fill("")
    page.emulate_media(media="print")
    assert len(column(page, 2)) == 450
    page.emulate_media(media="screen")
    show_all.click()
    assert len(column(page, 2)) == 450 and not show_all.is_visible()

    with page.context.browser.new_context(java_script_enabled=False) as without_scripts:
        plain = without_scripts.new_page()
        plain.goto(address)
        assert plain.locator("#rows tr:visible").count() == 450
