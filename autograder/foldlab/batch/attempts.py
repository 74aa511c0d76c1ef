"""Which attempt counts for a student: one of those given now, or the one that is stored.

The order of the paths plays no part, and an attempt that has been replaced never comes back.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from foldlab.course.digest import fingerprint
from foldlab.intake import File, Submission
from foldlab.intake.latest import STANDS_IN, latest_submissions, refuse_two_systems
from foldlab.intake.submission import is_later
from foldlab.store import Digests, Origin, Record

Files = tuple[File, ...]

_FILE_OR_DOWNLOAD = (
    "They handed in again, and there is also a file named after them. Nothing says which is "
    "later, so the LMS's was graded. To grade the file, delete their file in results/ and give "
    "it with the newest download alone."
)


def choose_attempt(
    given: Sequence[Submission],
    stored: Record | None,
    blank: Record,
    is_other_lab: Callable[[Files], bool],
) -> tuple[Record, Files, list[Files]]:
    """The attempt's record without a result, its files, and later attempts that were passed over.

    There are no files if the stored attempt counts and was not given now. Another lab's notebook
    counts only for a student who has handed in nothing else.
    """
    systems = [*(each.lms for each in given), stored.lms if stored else ""]
    refuse_two_systems(blank.student, systems)
    if stored and stored.other_lab and (any(each.lms for each in given) or not stored.lms):
        stored = None
    passed_over: list[Files] = []
    while True:
        record, files = _choose(given, stored, blank)
        rest = [each for each in given if each.files != files]
        is_stored = stored is not None and stored.digests.submission == record.digests.submission
        has_choice = len(rest) < len(given) and bool(rest or stored)
        if is_stored or not has_choice or not is_other_lab(files):
            return record, files, passed_over
        given, passed_over = rest, [*passed_over, files]


def _choose(
    given: Sequence[Submission], stored: Record | None, blank: Record
) -> tuple[Record, Files]:
    """They may have an attempt from the LMS, and a plainly named file that stands in for it."""
    held = stored or blank
    has_file = stored is not None and bool(held.stands_in_for or not held.lms)
    downloads = [each for each in given if each.lms]
    lms = _latest(downloads, held, held.from_lms)
    plain = _latest([each for each in given if not each.lms], held, held.plain)

    if lms and held.lms and _is_earlier(lms, held):
        lms = None
    has_resubmitted = bool(lms and held.lms and not _is_same_attempt(lms, held))
    is_new_file = bool(plain and not (has_file and _is_same_file(plain, held)))
    if plain and is_new_file and held.plain and not _replaces(_origin(plain), held.plain):
        plain, is_new_file = None, False

    doubt = "" if has_resubmitted or is_new_file else held.doubt_of_attempt
    uses_file = is_new_file or (has_file and not has_resubmitted)
    if is_new_file and (
        has_resubmitted or (not held.from_lms and _spans_downloads(downloads, lms))
    ):
        uses_file, doubt = False, _FILE_OR_DOWNLOAD

    from_lms, from_plain = (
        _kept(held.from_lms, lms),
        _kept(held.plain, plain) if uses_file else None,
    )
    outdated = {*held.outdated, *(each.content for each in (held.from_lms, held.plain) if each)}
    outdated |= {each.content_digest() for each in given if each.order is None}
    outdated -= {each.content for each in (from_lms, from_plain) if each}
    original = lms.digest() if lms else _lms_digest(held) if held.lms else ""
    record = replace(
        _from_lms(blank, lms) if lms else held.with_result_of(blank),
        stands_in_for=original if uses_file else "",
        from_lms=from_lms,
        plain=from_plain,
        outdated=tuple(sorted(outdated)),
        doubt_of_attempt=doubt,
    )
    if (taken := plain if uses_file else lms) is None:
        return record, ()
    notes = (*taken.notes, STANDS_IN) if record.stands_in_for else taken.notes
    digests = Digests(_digest_under(record, taken))
    return replace(record, notes=notes, doubt=taken.doubt, digests=digests), taken.files


def _from_lms(record: Record, attempt: Submission) -> Record:
    return replace(
        record,
        name=attempt.name,
        submitted=attempt.submitted,
        flagged_late=attempt.flagged_late,
        attempt=attempt.order,
        lms=attempt.lms,
        lms_prefix=attempt.lms_prefix,
        lms_file=attempt.lms_file,
    )


def _latest(
    attempts: Sequence[Submission], held: Record, origin: Origin | None
) -> Submission | None:
    """A file that was changed back, in the place of the stored one, is a new attempt."""
    candidates = [
        each
        for each in attempts
        if each.order is not None
        or each.content_digest() not in held.outdated
        or (origin and origin.place == _origin(each).place)
    ]
    return latest_submissions(candidates, held.lab)[0] if candidates else None


def _is_earlier(lms: Submission, stored: Record) -> bool:
    if lms.order is not None and stored.attempt is not None:
        return lms.order < stored.attempt
    if stored.from_lms is None or _is_same_attempt(lms, stored):
        return False
    return not _replaces(_origin(lms), stored.from_lms)


def _is_same_attempt(lms: Submission, stored: Record) -> bool:
    if lms.order is not None and stored.attempt is not None:
        return lms.order == stored.attempt
    if stored.from_lms:
        return lms.content_digest() == stored.from_lms.content
    return lms.digest() == _lms_digest(stored)


def _is_same_file(plain: Submission, stored: Record) -> bool:
    if stored.plain:
        return plain.content_digest() == stored.plain.content
    return _digest_under(stored, plain) == stored.digests.submission


def _replaces(new: Origin, old: Origin) -> bool:
    """Files that were never seen before are the later ones, unless their dates say otherwise."""
    return new.place == old.place or not is_later(old.dates, new.dates)


def _spans_downloads(attempts: Sequence[Submission], latest: Submission | None) -> bool:
    """Did they hand in again between one download and the next?"""
    if latest is None:
        return False
    with_latest = {each.source for each in attempts if each.digest() == latest.digest()}
    return bool(with_latest) and any(each.source not in with_latest for each in attempts)


def _kept(held: Origin | None, given: Submission | None) -> Origin | None:
    is_same = given is None or (held and held.content == given.content_digest())
    return held if is_same or given is None else _origin(given)


def _origin(attempt: Submission) -> Origin:
    return Origin(attempt.content_digest(), fingerprint(attempt.source)[:16], attempt.dates)


def _lms_digest(record: Record) -> str:
    return record.stands_in_for or record.digests.submission


def _digest_under(record: Record, attempt: Submission) -> str:
    """A file that stands in for an attempt from the LMS takes that one's name and time."""
    return attempt.digest_with(record.name, record.submitted, record.flagged_late)
