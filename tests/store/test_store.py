import base64
import csv
import io
import json
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foldlab.errors import UsageError
from foldlab.results import RowDiagram, SavedPlot
from foldlab.store import Store, csv_text, open_store, replacing, split_plots, write_file
from support.made_up import DROPS_ROWS, graded

WHEN = datetime(2027, 2, 5, 12, 30, tzinfo=UTC)
RECORD = graded(1, DROPS_ROWS, "Half an emoji: \ud83d", record={"submitted": WHEN}).record


def test_a_record_comes_back_as_it_was_saved(tmp_path):
    Store(tmp_path).save(RECORD, {})
    assert Store(tmp_path).records == {"s1": RECORD}


def test_results_of_format_1_still_open():
    [record] = Store(Path(__file__).parent / "format1").records.values()
    assert (record.student, record.submitted) == ("s1", WHEN)
    assert [question.earned for question in record.result.questions] == [2, None]
    problem = record.result.questions[0].first_problem
    assert problem.mistake.name == "rows_dropped"
    assert isinstance(problem.figures[0], RowDiagram)


def test_a_newer_format_is_refused(tmp_path):
    write_file(tmp_path / "results/s1.json", json.dumps({"format": 2, "all": "new"}))
    with pytest.raises(UsageError, match=r"s1\.json: .*newer .*format 2"):
        Store(tmp_path)


@pytest.mark.parametrize("text", ["", '{"format": 1', "[]", '{"format": 1}'])
def test_a_damaged_record_counts_as_missing(tmp_path, text):
    write_file(tmp_path / "results/s1.json", text)
    store = Store(tmp_path)
    assert (store.records, store.damaged) == ({}, [tmp_path / "results/s1.json"])


def test_students_get_safe_and_distinct_file_names(tmp_path):
    odd = ["ann", "a/b", "a_b", "a:b", "..", ".x", "-rf", "CON", "é" * 300, "é" * 301, "<b>"]
    store = Store(tmp_path)
    for student in ("Ann", "zoë o'neil", *odd):
        store.save(replace(RECORD, student=student, stem=store.claim_stem(student)), {})
    stems = {student: record.stem for student, record in Store(tmp_path).records.items()}
    assert len({stem.casefold() for stem in stems.values()}) == len(odd) + 2
    assert {student for student in stems if stems[student] == student} == {
        "Ann",
        "zoë o'neil",
        "a_b",
    }
    assert not any(set(stem) & set("/\\:<>") or stem[0] in ".-" for stem in stems.values())


def test_a_shared_plot_is_kept_once_and_an_unused_one_is_dropped(tmp_path):
    store = Store(tmp_path)
    for student, picture in (("a", b"one"), ("b", b"one"), ("c", b"two"), ("c", b"one")):
        plots, pictures = split_plots(
            [SavedPlot(3, "image/png", base64.b64encode(picture).decode())]
        )
        store.save(replace(RECORD, student=student, stem=student, plots=plots), pictures)
    store.drop_unused_plots()
    assert [path.read_bytes() for path in tmp_path.glob("results/plots/*")] == [b"one"]


def test_an_interrupted_write_leaves_the_old_file(tmp_path):
    write_file(tmp_path / "file", "old")
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "file") as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_one_run_at_a_time(tmp_path):
    with open_store(tmp_path), pytest.raises(UsageError, match="another"), open_store(tmp_path):
        pass


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.text('=+-@,;\t\r\n" a', max_size=6), min_size=1, max_size=3))
def test_no_cell_is_a_formula_whichever_separator_a_spreadsheet_splits_on(row):
    for delimiter in ",;\t":
        for cells in csv.reader(io.StringIO(csv_text([row]), newline=""), delimiter=delimiter):
            assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)
