"""One review, from the saved file to the verdict."""

import math
from collections.abc import Mapping
from dataclasses import replace

from foldlab.extract import Unreadable
from foldlab.extract.program import Program
from foldlab.leaks.choices import find_choices
from foldlab.leaks.code import read_code
from foldlab.leaks.evidence import Score
from foldlab.leaks.findings import WEIGHTS, Finding, Review
from foldlab.leaks.overlap import find_overlaps
from foldlab.leaks.reported import keep_only, scorings
from foldlab.leaks.runs import SPARE_SECONDS, NoAnswer, Runs, watching_program
from foldlab.leaks.scores import Report
from foldlab.leaks.steps import find_steps
from foldlab.sandbox.session import Budget, Runner

SECONDS = 300.0
MOST_MEASURED = 2
SLIGHT = 0.1  # of a score's lead over chance
MOST_FAILURES = 3  # that are named; the later ones mostly follow from the first


def review_analysis(
    data: bytes | Program,
    runner: Runner,
    files: Mapping[str, bytes] = {},
    seconds: float = SECONDS,
    about: float = math.nan,
) -> Review:
    """Review a saved notebook or script, or some of its statements.

    `files` appear in its working folder, by relative path. `seconds` is the CPU time of all runs
    together, of which the first may take half. If the code computes the score `about`, its other
    scores are not judged.
    """
    try:
        code = read_code(data, files)
    except Unreadable as error:
        return Review(doubts=(f"It could not be read: {error}.",))
    budget = Budget()
    budget.seconds = seconds + SPARE_SECONDS
    with runner.session(watching_program(), (), budget) as session:
        runs = Runs(session, budget, code)
        try:
            report = Report(trace := runs.trace(files))
        except NoAnswer as reason:
            return Review(doubts=(f"It could not be run: {reason}.",), seconds=budget.spent)
        is_of_one_score = keep_only(about, trace.scores)
        _note_gaps(report)
        find_overlaps(report)
        find_choices(report)
        find_steps(report, runs)
        findings = [
            _measured(finding, score, runs, trace.seconds) if rank < MOST_MEASURED else finding
            for rank, (finding, score) in enumerate(_merged(report))
        ]
    return Review(
        tuple(sorted(findings, key=lambda each: WEIGHTS.index(each.weight))),
        tuple(dict.fromkeys(report.doubts)),
        tuple(dict.fromkeys(report.notes)),
        tuple(dict.fromkeys(each.place for each in trace.scores if each.is_read)),
        budget.spent,
        scorings(trace),
        any(each.lacks_file for each in trace.failures),
        is_of_one_score,
    )


def _note_gaps(report: Report) -> None:
    trace = report.trace
    is_stopped = not trace.scores or any(each.matters for each in trace.failures)
    failures = [f"The statement at {each.place} failed: {each.message}." for each in trace.failures]
    serious = [text for text, each in zip(failures, trace.failures, strict=True) if each.matters]
    if is_stopped:
        named = list(dict.fromkeys([*failures[:1], *serious, *failures]))[:MOST_FAILURES]
        report.doubts += sorted(named, key=failures.index)
    else:
        report.notes += [f"{text} No score depends on it." for text in failures[:MOST_FAILURES]]
    report.notes += [
        f"The code is written for older libraries, and was run with their forms allowed. As it "
        f"stands, the statement at {each.place} fails: {each.message}."
        for each in trace.mended[:1]
    ]
    report.doubts += [
        f"The model or the rows of the score at {place} could not be followed."
        for place in trace.unfollowed
    ]
    report.doubts += [
        f"The rows of the table at {place} could not be followed back to where they came in."
        for _, split in report.held_out
        for place in split.lost
    ]
    if not report.doubts and not any(each.is_read for each in trace.scores):
        report.doubts.append("No score of a fitted model was found, so there is nothing to review.")


def _merged(report: Report) -> list[tuple[Finding, Score]]:
    """One finding for each leak, however many scores it taints. It names the likeliest result."""
    winners = {time for pick in report.trace.picks for time in pick.taken}

    def rank(found: tuple[Finding, Score]) -> tuple[int, bool, bool]:
        finding, score = found
        return WEIGHTS.index(finding.weight), math.isnan(finding.value), score.time not in winners

    leaks: dict[object, list[tuple[Finding, Score]]] = {}
    for finding, score in report.findings:
        leaks.setdefault((finding.kind, finding.place), []).append((finding, score))
    merged = []
    for alike in leaks.values():
        finding, score = min(alike, key=rank)
        others = dict.fromkeys(each.score for each, _ in alike if each.score != finding.score)
        merged.append((replace(finding, other_scores=tuple(others)), score))
    return sorted(merged, key=rank)


def _measured(finding: Finding, score: Score, runs: Runs, first_seconds: float) -> Finding:
    """With what the same code reports when there is nothing to learn, if that is cheap to see."""
    if math.isnan(score.value) or (finding.weight != "high" and finding.kind != "overlap"):
        return finding
    try:
        shuffled = runs.shuffle(score.time, 1 + 2 * first_seconds)
    except NoAnswer:
        return finding
    gain, lead = shuffled.value - shuffled.by_chance, score.value - shuffled.by_chance
    if not math.isfinite(gain) or not gain or not lead:
        return finding
    sentence = (
        "With the labels shuffled, so that there is nothing to learn, the same code reports "
        f"{shuffled.value:.3g}, where chance gives about {shuffled.by_chance:.3g}."
    )
    if gain / lead < SLIGHT:
        sentence += " So the leak seems to give little here."
    weight = "medium" if gain / lead < SLIGHT else finding.weight
    return replace(finding, weight=weight, matter=f"{finding.matter} {sentence}")
