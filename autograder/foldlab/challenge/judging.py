"""The hidden checks' two verdicts: on the model, and on its interval."""

from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from foldlab.challenge import intervals, mistakes
from foldlab.challenge.allowed import CV_FIT_SECONDS, FIT_SECONDS
from foldlab.challenge.assessment import Assessment
from foldlab.challenge.entry import examine_entry, training_file
from foldlab.challenge.files import HELDOUT
from foldlab.challenge.fitting import ConfinedFitter
from foldlab.challenge.format1 import intervals as format1
from foldlab.challenge.losses import sketch
from foldlab.challenge.record import Format1Record, Record, read_record
from foldlab.challenge.table import Table, read_both
from foldlab.challenge.task import task_of
from foldlab.challenge.validation import heldout_predictions
from foldlab.checks import Credit, Failure, Student, Undecided
from foldlab.checks.student import NoValue
from foldlab.sandbox.evidence import Answers
from simulator.risk import Floats

Facts = dict[str, float | str]
DATA_NAMES = ("train", "X", "y", "pd")  # an interval that rests on none of the lesson's is typed


def score_model(student: Student) -> Credit:
    """How far the model gets from the untuned ones towards the reference."""
    record, model = _challenge(student).record, _assess(student, student.question)
    task = record.task
    share = record.share(task.sign * model.score)
    facts: Facts = {
        "metric": task.metric,
        task.metric: model.score,
        "standard_error": model.heldout_se,
        "sketch": sketch(model.scores, model.heldout.units),
    }
    for name, each in record.baselines.items():
        facts |= {f"{name}_loss": task.sign * each.loss, f"{name}_se": each.standard_error}
    message = (
        f"Your model's held-out {task.metric_name} is {model.score:.4g}, against"
        f" {record.baseline_scores()}. Full marks start at {task.sign * record.scale.full:.4g}."
    )
    mistake = None
    if share < 1:
        mistake = mistakes.PARTLY_TUNED if share else mistakes.UNTUNED
        if share and "simulated" in record.properties and not model.has_steps:
            mistake = mistakes.ONLY_PARAMETERS
    return Credit(share, message, facts=facts, mistake=mistake)


def score_interval(student: Student, interval: tuple[float, float], model: str) -> Credit:
    """Whether the interval comes from sound CV of the entry in the variable `model`."""
    try:
        assessed = _assess(student, model)
    except (Failure, NoValue):
        raise Failure(mistakes.NO_MODEL, f"cannot be marked without a valid `{model}`") from None
    facts: Facts = {"interval_low": interval[0], "interval_high": interval[1]}
    if isinstance(record := _challenge(student).record, Format1Record):
        mistake, message = format1.interval_verdict(interval, assessed, record.reference_cv_se)
        return Credit(0.0 if mistake else 1.0, message, facts=facts, mistake=mistake)

    typed = student.names_used().isdisjoint({model, *DATA_NAMES})
    try:
        mistake = intervals.interval_mistake(interval, assessed, typed=typed)
        message = intervals.explanation(interval, assessed, mistake)
    except (Failure, NoValue):
        mistake, message = intervals.verdict_without_cv(interval, assessed)
    if mistake == mistakes.NOT_REPEATED:
        student.last_call = f"`{student.question}`"
        rule = "It earns its points if the notebook shows the CV of this model that gave it"
        raise Undecided(mistake, f"is typed in. {message} {rule}")
    facts["forecast"] = message
    return Credit(0.0 if mistake else 1.0, message, facts=facts, mistake=mistake)


@dataclass(frozen=True)
class _Challenge:
    train: Table
    heldout: Table
    record: Record
    # Of the latest submission: its two questions share one fit, even one that failed.
    latest: dict[Answers, Floats | Failure | NoValue] = field(default_factory=dict)


def _assess(student: Student, name: str) -> Assessment:
    challenge, entry = _challenge(student), examine_entry(student, name)
    train, heldout, task = challenge.train, challenge.heldout, challenge.record.task
    fit = ConfinedFitter(student, name, entry, task, CV_FIT_SECONDS)
    if student.answers not in challenge.latest:
        challenge.latest.clear()
        final = replace(fit, seconds=FIT_SECONDS, confidential=True)
        try:
            challenge.latest[student.answers] = heldout_predictions(final, train, heldout)
        except (Failure, NoValue) as error:
            challenge.latest[student.answers] = error
    if isinstance(predictions := challenge.latest[student.answers], Exception):
        raise predictions
    folds = None
    if isinstance(challenge.record, Format1Record):
        fit, folds = replace(fit, seconds=FIT_SECONDS), format1.folds_of(train)
    return Assessment(fit, entry.has_steps, train, heldout, task, predictions, folds)


def _challenge(student: Student) -> _Challenge:
    private = student.lab.private_data
    assert private, "course.toml gives this lab no `challenge` table"
    version = (private / HELDOUT.name).stat().st_mtime_ns
    challenge = _load(training_file(student.lab), private, version)
    same_format = isinstance(challenge.record, Format1Record) == (task_of(student.lab) is None)
    assert same_format, "the data were made again; export the lab again too"
    return challenge


@cache
def _load(train: Path, private: Path, _version: int) -> _Challenge:
    return _Challenge(*read_both(train, private / HELDOUT.name), read_record(private))
