"""Whose each file is, in every kind of download."""

import os
from datetime import UTC, datetime

import pytest

from foldlab.errors import UsageError
from foldlab.intake import latest_submissions, open_download
from support.downloads import write_folder, write_zip, zipped


def students(*paths, lab="spread", known=None, layout=None):
    with open_download(paths, lambda path: False, known, ["spread"], layout) as download:
        return {each.student: each for each in latest_submissions(download.submissions, lab)}


def labels(submission):
    return sorted(file.label for file in submission.files if file.name)


@pytest.fixture(params=["folder", "zip", "zipped folder", "zip in a zip"])
def download(request, tmp_path):
    def make(files):
        files = files if isinstance(files, dict) else dict.fromkeys(files, "{}")
        if request.param == "folder":
            return write_folder(tmp_path / "download", files)
        if request.param == "zipped folder":
            files = {f"download/{name}": content for name, content in files.items()}
        if request.param == "zip in a zip":
            files = {"inner.zip": zipped(files)}
        return write_zip(tmp_path / "download.zip", files)

    return make


def test_canvas(download):
    found = students(
        download(
            [
                "lovelaceada_101_9001_spread.ipynb",
                "de_la_cruzmaría_LATE_102_9002_lab_3_4_final.ipynb",
                "hoppergrace_103_text.html",
                "anon_aB3xZ_9004_spread.ipynb",
                "__MACOSX/._lovelaceada_101_9001_spread.ipynb",
                ".DS_Store",
            ]
        )
    )
    assert list(found) == ["101", "102", "103", "anon_aB3xZ"]
    late = found["102"]
    assert (late.name, late.flagged_late) == ("de_la_cruzmaría", True)
    assert late.lms_prefix == "de_la_cruzmaría_LATE_102_9002_"
    assert not found["101"].flagged_late


def test_canvas_takes_the_later_upload_of_a_file_and_keeps_its_companions(download):
    names = ["a_7_900_spread.ipynb", "a_7_950_spread-1.ipynb", "a_7_951_notes.pdf"]
    [submission] = students(download(names)).values()
    assert labels(submission) == names[1:]
    assert "latest" in submission.notes[0]


def test_the_later_canvas_download_wins_in_any_order(tmp_path):
    first = write_zip(tmp_path / "first.zip", {"a_7_900_one.ipynb": "{}"})
    second = write_zip(tmp_path / "second.zip", {"a_LATE_7_950_two.ipynb": "{}"})
    for paths in ((first, second), (second, first)):
        assert labels(students(*paths)["7"]) == ["a_LATE_7_950_two.ipynb"]


def test_a_students_file_name_cannot_claim_another_id(download):
    names = ["eve_5_900_x_6_assignsubmission_file_y.ipynb", "bob_6_901_spread.ipynb"]
    found = students(download(names))
    assert (labels(found["5"]), labels(found["6"])) == (names[:1], names[1:])


@pytest.mark.parametrize("ending", ["_2025_10_10.ipynb", "_1_2_final.ipynb", "_2025_11_03T1.zip"])
def test_numbers_in_plain_names_are_not_canvas_ids(download, ending):
    found = students(download([f"ann{ending}", f"bob{ending}"]))
    assert [student[:3] for student in found] == ["ann", "bob"]


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodle(download, joint):
    found = students(
        download(
            [
                f"Ada Lovelace_17_assignsubmission_file{joint}spread.ipynb",
                f"Zoë O'Neil_18_assignsubmission_onlinetext{joint}onlinetext.html",
            ]
        )
    )
    ada, zoe = found["17"], found["18"]
    assert (ada.name, zoe.name) == ("Ada Lovelace", "Zoë O'Neil")
    assert ada.lms_prefix == f"Ada Lovelace_17_assignsubmission_file{joint}"


def test_blackboard(download):
    found = students(
        download(
            {
                "Lab_1_a_love_attempt_2025-10-09-08-00-00_spread.ipynb": "{}",
                "Lab_1_a_love_attempt_2025-10-10-22-15-07_spread.ipynb": "{}",
                "Lab_1_a_love_attempt_2025-10-10-22-15-07.txt": "Name: Ada Lovelace (a_love)\n",
                "Lab_1_b_love_attempt_2025-10-10-09-00-00_spread.ipynb": "{}",
                "Lab_1_carl_attempt_2025-10-10-09-00-00.txt": "Name: Carl Gauss (carl)\n",
            }
        )
    )
    assert list(found) == ["a_love", "b_love", "carl"]
    ada = found["a_love"]
    assert (ada.name, ada.submitted) == ("Ada Lovelace", datetime(2025, 10, 10, 22, 15, 7))
    [note] = found["a_love"].notes
    assert "2 attempts" in note and "2025-10-10 22:15" in note
    assert found["carl"].files == ()


def test_brightspace(download):
    found = students(
        download(
            [
                "41-77 - Ada Love-Lace - Oct 10, 2025 1022 AM/spread.ipynb",
                "41-77 - Ada Love-Lace - Oct 10, 2025 905 PM/spread.ipynb",
                "42-77 - Bob B - Oct 9, 2025 1205 AM - spread - final.ipynb",
                "index.html",
            ]
        )
    )
    times = {student: each.submitted for student, each in found.items()}
    assert times == {"41": datetime(2025, 10, 10, 21, 5), "42": datetime(2025, 10, 9, 0, 5)}
    assert found["41"].name == "Ada Love-Lace"


GRADESCOPE = """\
submission_1:
  :submitters:
  - {":name": Ada, ":sid": '007', ":email": ada@example.edu}
  - :name: Bob
    :sid:
    :email: bob@example.edu
  :created_at: 2025-10-10 17:22:00.000000000 Z
submission_2:
  :submitters:
  - {":name": Cy, ":sid": n/a, ":email": cy@example.edu}
submission_3:
  :submitters:
  - {":name": Di, ":sid": n/a, ":email": di@example.edu}
"""


def test_gradescope_gives_every_member_of_a_group_a_row(download):
    files = {f"export/submission_{number}/spread.ipynb": "{}" for number in (1, 2, 4)}
    found = students(download({**files, "export/submission_metadata.yml": GRADESCOPE}))
    emails = [f"{name}@example.edu" for name in ("bob", "cy", "di")]
    assert list(found) == ["007", *emails, "submission_4"]
    assert labels(found["007"]) == labels(found[emails[0]]) == ["submission_1/spread.ipynb"]
    assert found["007"].submitted == datetime(2025, 10, 10, 17, 22, tzinfo=UTC)


@pytest.mark.parametrize("text", ["a: [", "just text", "submission_1: {}"])
def test_damaged_gradescope_metadata_is_named(tmp_path, text):
    with pytest.raises(UsageError, match=r"submission_metadata\.yml"):
        students(write_folder(tmp_path, {"submission_metadata.yml": text}))


@pytest.mark.parametrize("prefix", ["", "submitted/"])
def test_nbgraders_submitted_folder(download, prefix):
    files = {
        "ada/spread/spread.ipynb": "{}",
        "ada/spread/timestamp.txt": "2025-10-10 17:22:00.123456 UTC",
        "ada/ps2/ps2.ipynb": "{}",
        "bob/ps1/one.ipynb": "{}",
        "bob/ps2/two.ipynb": "{}",
    }
    found = students(download({prefix + name: text for name, text in files.items()}))
    ada = found["ada"]
    assert ada.submitted == datetime(2025, 10, 10, 17, 22, 0, 123456, tzinfo=UTC)
    assert labels(found["bob"]) == ["bob/ps1/one.ipynb", "bob/ps2/two.ipynb"]  # content decides


def test_nbgraders_exchange(download):
    folders = [
        "ada+spread+2025-10-10 17:22:00.000001 UTC+x-Y_z",
        "ada+spread+2025-10-09 17:22:00.000001 UTC",
        "bob+spread+2025-10-09 10:00:00.000001 UTC",
    ]
    files = [f"inbound/{each}/{file}" for each in folders for file in ("a.ipynb", "timestamp.txt")]
    found = students(download(files))
    assert list(found) == ["ada", "bob"]
    assert found["ada"].files[0].parts[0] == folders[0]


def test_plain_names(download):
    found = students(
        download(
            [
                "ann.smith.ipynb",
                "ann.smith.pdf",
                "bob/work/any.ipynb",
                "bob/.ipynb_checkpoints/any-checkpoint.ipynb",
                "bob/plots/trees_5_100_a.png",
                "bob/plots/trees_6_200_a.png",
                "carl.pdf",
                "dee/",
                "README.md",
                "grades.csv",
            ]
        )
    )
    assert {student: len(labels(each)) for student, each in found.items()} == {
        "ann.smith": 2,
        "bob": 3,
        "carl": 1,
        "dee": 0,
    }


def test_otters_zips_are_one_student_each(tmp_path):
    names = [f"spread_2025_10_10T10_22_3{second}_123456" for second in (1, 2)]
    export = {"spread.ipynb": "{}", "spread.pdf": "", "__zip_filename__": ""}
    paths = [write_zip(tmp_path / f"{name}.zip", export) for name in names]
    assert list(students(tmp_path)) == list(students(*paths)) == names


@pytest.mark.parametrize("prefix", ["", "spread/"])
def test_a_zip_of_the_whole_handout_is_one_student(tmp_path, prefix):
    names = ["spread.ipynb", "mine.ipynb", "checks/lab.json", "foldlab/lab.py", "data/x.csv"]
    path = write_zip(tmp_path / "ann.zip", {prefix + name: "{}" for name in names})
    assert list(students(path)) == ["ann"]


def test_namesakes_in_different_folders_do_not_share_a_row(tmp_path):
    write_folder(tmp_path, {"ann/hw.ipynb": "{}", "bob/hw.ipynb": "{}"})
    assert list(students(tmp_path / "ann", tmp_path / "bob")) == ["ann", "bob"]
    assert list(students(tmp_path / "ann/hw.ipynb", tmp_path / "bob/hw.ipynb")) == ["ann", "bob"]


@pytest.mark.parametrize("order", [("all", "late"), ("late", "all")])
def test_a_newer_file_replaces_a_plainly_named_one(tmp_path, order):
    write_folder(tmp_path, {"all/ann.ipynb": "{}", "all/bob.ipynb": "{}", "late/ann.py": "x"})
    paths = [tmp_path / name for name in order]
    for name, seconds, doubt in [("all/ann.ipynb", 0, ""), ("late/ann.py", 1, "which is later")]:
        os.utime(tmp_path / name, (10**9 + seconds,) * 2)
        ann = students(*paths)["ann"]
        assert labels(ann) == ["ann.py"]
        assert doubt in ann.doubt if doubt else not ann.doubt
    assert "(in late)" in ann.notes[0]


def test_one_id_in_two_systems_is_refused(tmp_path):
    write_folder(tmp_path, {"a_7_900_x.ipynb": "{}", "B_7_assignsubmission_file/x.ipynb": "{}"})
    with pytest.raises(UsageError, match="both canvas and moodle"):
        students(tmp_path)


def test_the_digest_is_the_same_zipped_or_not_and_follows_the_content(tmp_path):
    def digest(path):
        with open_download([path], skip=lambda path: False) as download:
            return latest_submissions(download.submissions, None)[0].digest()

    files = {"ann.ipynb": "one"}
    unzipped = digest(write_folder(tmp_path / "folder", files))
    assert unzipped == digest(write_zip(tmp_path / "same.zip", files))
    assert unzipped != digest(write_zip(tmp_path / "other.zip", {"ann.ipynb": "two"}))


def test_names_inside_a_students_zip_never_say_whose_it_is(download):
    forged = {"ann_1001_9001_spread.ipynb": "{}", "dee_1004_9002_spread.ipynb": "{}"}
    files = {
        "ann.ipynb": "{}",
        "bob.zip": zipped({"stat_154_101_spread.ipynb": "{}"}),
        "cyd/stat_154_3031002_spread.ipynb": "{}",
        "eve.zip": zipped(forged),
    }
    found = students(download(files))
    assert list(found) == ["ann", "bob", "cyd", "eve"]
    assert [student for student, each in found.items() if each.doubt] == ["eve"]


@pytest.mark.parametrize(
    "rule", ["lab_1_{}_{}", "stat_154_{}_{}", "stat_154_{}_spread", "hw_2_{}_x"]
)
def test_a_courses_naming_rule_is_not_canvas(download, rule):
    names = [rule.format(3031001 + n, name) for n, name in enumerate(["ann", "bob", "cyd"])]
    assert list(students(download([f"{name}.ipynb" for name in names]))) == names


def test_two_notebooks_under_one_id_go_to_a_person_unless_the_gradebook_knows_it(tmp_path):
    names = ["stat_154_3031001_ann.ipynb", "stat_154_3031002_bob.ipynb"]
    folder = write_folder(tmp_path, dict.fromkeys(names, "{}"))
    assert "--layout plain" in students(folder)["154"].doubt
    assert not students(folder, known={"154": "Stat, Sam"})["154"].doubt
    assert len(students(folder, layout="plain")) == 2


@pytest.mark.parametrize(
    ("names", "known", "ids"),
    [
        (["group_1_1234_98765_lab"], {}, ["1234"]),
        (["group_1_LATE_1234_98765_lab"], {}, ["1234"]),
        (["ann_1001_700001_3031001_lab"], {}, ["1001"]),
        (["ann_1001_700001_2_lab"], {}, ["1001"]),
        (["stars_101_1234_98765_lab", "moons_1235_98766_lab"], {}, ["1234", "1235"]),
        (["stars_101_1234_98765_lab"], {"1234": "Doe, Dee"}, ["1234"]),
        (["group_1_1234_98765_lab"], {"1": "Lee, Al", "1234": "Doe, Dee"}, ["1234"]),
        (["eve_7_900_99999_lab"], {"7": "Eve", "900": "Doe, Dee"}, ["7"]),
    ],
)
def test_three_numbers_in_a_canvas_name(tmp_path, names, known, ids):
    found = students(write_folder(tmp_path, {f"{n}.ipynb": "{}" for n in names}), known=known)
    assert list(found) == ids
    assert not any(each.doubt for each in found.values())


def test_a_canvas_name_with_two_readings_goes_to_a_person(tmp_path):
    found = students(write_folder(tmp_path, {"stars_1_1234_98765_lab.ipynb": "{}"}))
    assert "--gradebook" in found["1234"].doubt


def test_a_zip_named_after_a_student_is_theirs_whatever_it_holds(tmp_path):
    forged = {"ann_1001_999999_spread.ipynb": "{}"}
    assert list(students(write_zip(tmp_path / "1004.zip", forged))) == ["1004"]
    by_login = write_zip(tmp_path / "dee.zip", forged)
    assert list(students(by_login, known={"dee": "Doe, Dee"})) == ["dee"]
    assert list(students(by_login, layout="single")) == ["dee"]


def test_a_zip_named_like_a_student_that_holds_several_needs_a_flag(tmp_path):
    path = write_zip(tmp_path / "1004.zip", {"a_701_9001_x.ipynb": "", "b_702_9002_x.ipynb": ""})
    with pytest.raises(UsageError, match="--layout"):
        students(path)
    assert list(students(path, layout="canvas")) == ["701", "702"]
    assert list(students(path, layout="single")) == ["1004"]
    with pytest.raises(UsageError, match=r"no name .* moodle"):
        students(path, layout="moodle")


def test_a_zip_of_the_labs_notebook_and_its_helper_is_one_students(tmp_path):
    path = write_zip(tmp_path / "ann.zip", {"spread.ipynb": "{}", "helpers.py": ""})
    assert list(students(path)) == ["ann"]


def test_a_folder_of_downloads(tmp_path):
    def canvas(*ids):
        return zipped({f"s_{id_}_9{id_}_spread.ipynb": "{}" for id_ in ids})

    write_folder(tmp_path, {"a/one.zip": canvas(701, 702), "a/two.zip": canvas(703, 704)})
    write_folder(tmp_path, {"b/submissions (1).zip": canvas(701), "b/705.ipynb": "{}"})
    assert list(students(tmp_path / "a")) == ["701", "702", "703", "704"]
    assert list(students(tmp_path / "b")) == ["701", "705"]


def test_brightspace_in_other_languages_and_with_a_student_number(download):
    names = [
        "41-77 - 20250001 - Ada Love- 10 août 2025 1022/spread.ipynb",
        "42-77 - Bob B - 9 de dic de 2025 905/spread.ipynb",
        *(f"43-77 - Cy - {day} loka 2025 1000/spread.ipynb" for day in (1, 2)),
    ]
    found = students(download(names))
    assert (found["41"].name, found["41"].submitted) == ("Ada Love", datetime(2025, 8, 10, 10, 22))
    assert found["42"].submitted == datetime(2025, 12, 9, 9, 5)
    assert "dates" in found["43"].doubt


@pytest.mark.parametrize(
    ("name", "known", "student", "is_doubted"),
    [
        ("dee.zip", {}, "1001", True),
        ("dee.zip", {"dee": "Dee Doe"}, "dee", False),
        ("1004.zip", {}, "1004", False),
        ("submissions (1).zip", {}, "1001", False),
        ("late download 2.zip", {}, "1001", False),
        ("ann-lab1.zip", {}, "1001", False),
        ("Dee Late.zip", {"1001": "Ann"}, "1001", True),
        ("homework.zip", {}, "1001", True),
    ],
)
def test_a_zip_that_may_be_an_email_goes_to_a_person(tmp_path, name, known, student, is_doubted):
    path = write_zip(tmp_path / name, {"ann_1001_999999_e.ipynb": "{}"})
    with open_download([path], lambda path: False, known, ["spread"], None) as download:
        assert [each.student for each in download.submissions] == [student]
        assert bool(download.submissions[0].doubt) == is_doubted
