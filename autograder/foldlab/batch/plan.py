"""Which submissions need grading: those whose file, checks or options differ from the stored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial

from foldlab.batch.attempts import choose_attempt
from foldlab.batch.folder import OutputFolder
from foldlab.batch.labs import holds_other_lab
from foldlab.intake import File, Submission
from foldlab.store import Digests, Record
from foldlab.workers.job import Job


@dataclass
class Plan:
    jobs: list[Job] = field(default_factory=list)
    updated: list[Record] = field(default_factory=list)  # the result stays, and more is known of it
    new: list[Sequence[File]] = field(default_factory=list)  # submissions never seen before
    notices: list[str] = field(default_factory=list)


def make_plan(
    folder: OutputFolder, attempts: Mapping[str, Sequence[Submission]], run_all: bool
) -> Plan:
    plan, store, course, lab = Plan(), folder.store, folder.course, folder.lab.name
    is_other_lab = partial(holds_other_lab, course, lab)
    question_digests = cache(lambda: course.question_digests(lab))  # slow, and seldom needed
    for student, given in attempts.items():
        stored = store.records.get(student)
        blank = Record(student, "", store.claim_stem(student), lab)
        record, files, passed_over = choose_attempt(given, stored, blank, is_other_lab)
        plan.new += passed_over[:1]
        plan.notices += [
            f"{student}: {each[0].label} holds another lab, so their other attempt counts."
            for each in passed_over
        ]
        if stored and len(passed_over) < len(given):
            plan.notices += _kept_notices(given, record, files, stored)

        digests = Digests(record.digests.submission, folder.checks, "run-all" if run_all else "")
        is_sound = stored is not None and not stored.has_grader_error
        if stored and (not files or (is_sound and stored.digests == digests)):
            if (kept := record.with_result_of(stored)) != stored:
                plan.updated.append(kept)
            continue
        now = question_digests()
        job = Job(replace(record, digests=digests, question_digests=now), files)
        if stored is None or stored.digests.submission != digests.submission:
            plan.new.append(files)
        elif is_sound and stored.digests.options == digests.options:  # only the lab has changed
            if stored.question_digests == now:
                plan.updated.append(replace(record.with_result_of(stored), digests=digests))
                continue
            same = frozenset(name for name, _ in stored.question_digests.items() & now.items())
            job = replace(job, earlier=stored.result, unchanged=same)
        plan.jobs.append(job)
    return plan


def _kept_notices(
    given: Sequence[Submission], chosen: Record, files: Sequence[File], stored: Record
) -> list[str]:
    is_from_lms = chosen.lms and not chosen.stands_in_for
    if files and not (is_from_lms and any(not each.lms for each in given)):
        return []
    kept = files[0].label if files else stored.file or "the stored result"
    return [
        f"{stored.student}: kept {kept}, over another attempt that was given. "
        f"To take that one, delete results/{stored.stem}.json and give it again."
    ]
