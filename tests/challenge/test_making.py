import shutil

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer

from foldlab.challenge import choosing
from foldlab.challenge.choosing import family_of, simulated_draws
from foldlab.challenge.files import FOLDER, HELDOUT, RECORD, TRAIN, as_csv
from foldlab.challenge.making import ensure_data
from foldlab.challenge.plans import Plan
from foldlab.challenge.recipes import RULES_OF_THUMB
from foldlab.challenge.record import Scale, read_record
from foldlab.challenge.settings import ChallengeSettings
from foldlab.course import demo_root, find_course
from foldlab.errors import UsageError
from simulator.secret_families import FAMILIES
from support.challenge_data import customers, own_course

KEY, USUAL = "public-demo-key", ChallengeSettings()


@pytest.fixture
def root(tmp_path):
    shutil.copytree(demo_root() / FOLDER, tmp_path / FOLDER)
    return tmp_path


def contents(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def test_the_key_draws_the_family_and_the_names_of_its_columns():
    assert {family_of(f"key {n}", USUAL) for n in range(30)} == FAMILIES.keys()
    for family in FAMILIES:
        settings = ChallengeSettings(family=family, train_rows=200, heldout_rows=200)
        (one, later), (other, _) = (next(simulated_draws(key, settings)) for key in "ab")
        assert list(one) != list(other)
        assert (len(one), len(later)) == (200, 200)
        for column in {"split_group", "split_time"} & set(one):
            assert one[column].max() < later[column].min()


def test_the_committed_data_is_the_demo_keys_and_tuning_matters_on_it(root):
    record, before = read_record(root / FOLDER / RECORD.parent), contents(root)
    (summary,) = ensure_data(root, KEY, USUAL)
    assert "paired standard errors" in summary
    assert contents(root) == before
    train, _ = list(simulated_draws(KEY, USUAL))[record.draw]
    assert as_csv(train) == (root / FOLDER / TRAIN).read_text()
    assert shares(record) == {"reference": 1, "untuned": 0.25, "default": 0, "constant": 0}


def test_every_release_tries_the_demos_published_parameters():
    assert read_record(demo_root() / FOLDER / RECORD.parent).plan.params in RULES_OF_THUMB.values()


def shares(record):
    return {name: record.share(b.loss) for name, b in record.baselines.items()}


def test_marks_are_linear_between_the_points_of_the_scale():
    losses = [0.9, 0.7, 0.65, 0.6, 0.5, 0.4, 0.1]
    earned = [Scale(0.7, 0.6, 0.4).share(loss) for loss in losses]
    assert earned == [0, 0, 0.125, 0.25, 0.625, 1, 1]
    assert Scale(0.7, None, 0.4).share(0.55) == 0.5


@pytest.mark.parametrize(
    ("key", "settings", "damage", "cause"),
    [
        ("another key", USUAL, None, "key changed"),
        (KEY, ChallengeSettings(train_rows=500), None, "settings changed"),
        (KEY, USUAL, lambda folder: (folder / HELDOUT).unlink(), "heldout.csv: missing"),
        (KEY, USUAL, lambda folder: (folder / TRAIN).write_text("y\n"), "train.csv: changed"),
        (KEY, USUAL, lambda folder: (folder / RECORD).write_text("{"), "damaged"),
        (KEY, USUAL, lambda folder: (folder / RECORD).write_text('{"format": 2}'), "damaged"),
        (KEY, USUAL, lambda folder: (folder / RECORD).write_text('{"format": 1}'), "damaged"),
        (KEY, USUAL, lambda folder: (folder / RECORD).write_text('{"format": 3}'), "format 3"),
    ],
)
def test_data_is_never_replaced(root, key, settings, damage, cause):
    if damage:
        damage(root / FOLDER)
    before = contents(root)
    with pytest.raises(UsageError, match=cause):
        ensure_data(root, key, settings)
    assert contents(root) == before


@pytest.mark.slow
def test_a_world_where_tuning_gains_too_little_is_drawn_again(tmp_path, monkeypatch):
    searches = iter([lambda *_: Plan({"n_estimators": 30}), choosing.find_reference])
    monkeypatch.setattr(choosing, "find_reference", lambda *given: next(searches)(*given))
    ensure_data(tmp_path, KEY, ChallengeSettings(family="levels", heldout_rows=3000))
    record = read_record(tmp_path / FOLDER / RECORD.parent)
    assert (record.draw, record.plan.encode) == (1, True)
    assert [path.name for path in tmp_path.iterdir()] == [FOLDER]


def test_giving_up_leaves_nothing_behind(tmp_path, monkeypatch):
    monkeypatch.setattr(choosing, "find_reference", lambda *_: Plan())
    monkeypatch.setattr(choosing, "SIMULATED_DRAWS", 2)
    with pytest.raises(UsageError, match="tuning never gained"):
        ensure_data(
            tmp_path, KEY, ChallengeSettings(family="levels", train_rows=100, heldout_rows=100)
        )
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_small_data_are_refused_with_advice_that_works(tmp_path):
    cancer = load_breast_cancer(as_frame=True).frame
    with pytest.raises(UsageError, match='set `models = "any"`'):
        own_course(tmp_path, "", cancer, "target").make_data("challenge")
    shutil.rmtree(tmp_path / "source")
    own_course(tmp_path, 'models = "any"', cancer, "target").make_data("challenge")
    record = read_record(tmp_path / FOLDER / RECORD.parent)
    assert record.plan.penalty
    assert (shares(record)["reference"], shares(record)["default"]) == (1, 0)


@pytest.mark.slow
def test_data_with_no_signal_are_refused_whatever_the_settings(tmp_path):
    noise = customers().assign(Churned=np.arange(400) % 2)
    with pytest.raises(UsageError, match="features that predict the target"):
        own_course(tmp_path, 'marks_from = "constant"', noise).make_data("challenge")


def test_grading_before_the_release_says_what_to_do(tmp_path):
    with pytest.raises(UsageError, match="run `foldlab release` first"):
        own_course(tmp_path, "").digest("challenge")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ('group = "a"\ntime = "b"', "not both"),
        ('grup = "a"', "line 6.*group"),
        ('metric = "f1"', "line 6.*rmse"),
        ('family = "wide"', "not both"),
        ("train_rows = 5", "line 6.*100"),
    ],
)
def test_mistakes_in_the_settings(tmp_path, options, cause):
    with pytest.raises(UsageError, match=cause):
        own_course(tmp_path, options)


def test_the_lab_has_a_challenge_because_course_toml_says_so():
    course = find_course(demo_root())
    assert [name for name in course.lab_names if course.lab_settings(name).challenge] == [
        "challenge"
    ]
    assert course.lab("challenge").data == (demo_root() / FOLDER / TRAIN,)
