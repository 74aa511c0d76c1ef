import shutil

import numpy as np
import pytest

from foldlab.challenge import making
from foldlab.challenge.making import ensure_data, simulated_draws
from foldlab.challenge.record import FOLDER, HELDOUT, RECORD, TRAIN, read_record
from foldlab.challenge.reference import Candidate
from foldlab.challenge.settings import ChallengeSettings
from foldlab.course import demo_root, find_course
from foldlab.errors import UsageError
from simulator.secret_world import SecretWorld
from support.challenge_data import own_course

KEY, USUAL = "public-demo-key", ChallengeSettings()


@pytest.fixture
def root(tmp_path):
    shutil.copytree(demo_root() / FOLDER, tmp_path / FOLDER)
    return tmp_path


def contents(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def test_the_structure_comes_from_the_seed():
    worlds = [SecretWorld(seed) for seed in range(20)]
    assert len({frozenset(term.columns[0] for term in world.terms) for world in worlds}) == 20
    X, _ = worlds[0].simulate(2000, seed=0)
    odds = [world.probability(X) for world in worlds]
    assert np.abs(np.corrcoef(odds) - np.eye(20)).mean() < 0.1
    np.testing.assert_array_equal(SecretWorld(0).probability(X), odds[0])


def test_the_committed_data_is_the_demo_keys_and_tuning_matters_on_it(root):
    record = read_record(root / FOLDER / RECORD.parent)
    assert record.gap >= 10 * record.gap_se
    before = contents(root)
    (summary,) = ensure_data(root, KEY, USUAL)
    assert "paired standard errors" in summary
    assert contents(root) == before
    train, heldout = next(simulated_draws(KEY, USUAL))
    assert (len(train), len(heldout)) == (2000, 20000)
    assert train.to_csv(index=False) == (root / FOLDER / TRAIN).read_text()
    assert not train.equals(next(simulated_draws("another key", USUAL))[0])


@pytest.mark.parametrize(
    ("key", "settings", "damage", "cause"),
    [
        ("another key", USUAL, None, "key changed"),
        (KEY, ChallengeSettings(train_rows=500), None, "settings changed"),
        (KEY, USUAL, lambda folder: (folder / HELDOUT).unlink(), "heldout.csv: missing"),
        (KEY, USUAL, lambda folder: (folder / TRAIN).write_text("y\n"), "train.csv: changed"),
        (KEY, USUAL, lambda folder: (folder / RECORD).write_text("{"), "damaged"),
        (KEY, USUAL, lambda folder: (folder / RECORD).write_text('{"format": 2}'), "format 2"),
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
    tuned = {"num_leaves": 4, "n_estimators": 30}
    found = iter([{}, tuned])
    monkeypatch.setattr(making, "tune", lambda train: Candidate(next(found), 0.0))
    ensure_data(tmp_path, KEY, ChallengeSettings(train_rows=300, heldout_rows=5000))
    record = read_record(tmp_path / FOLDER / RECORD.parent)
    assert (record.draw, record.reference_params) == (1, tuned)
    assert [path.name for path in tmp_path.iterdir()] == [FOLDER]


@pytest.mark.slow
def test_giving_up_leaves_nothing_behind(tmp_path, monkeypatch):
    monkeypatch.setattr(making, "tune", lambda train: Candidate({}, 0.0))
    with pytest.raises(UsageError, match="tuning never gained"):
        ensure_data(tmp_path, KEY, ChallengeSettings(train_rows=100, heldout_rows=100))
    assert not list(tmp_path.iterdir())


def test_grading_before_the_release_says_what_to_do(tmp_path):
    with pytest.raises(UsageError, match="run `foldlab release` first"):
        own_course(tmp_path, "").digest("challenge")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ('group = "a"\ntime = "b"', "not both"),
        ('grup = "a"', "line 6.*group"),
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
