"""Which course and which lab a grading folder holds."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from foldlab.course import Course
from foldlab.course.digest import fingerprint
from foldlab.course.lesson import kind_of
from foldlab.errors import UsageError
from foldlab.intake import File, Submission, latest_submissions, load_files
from foldlab.lab import Lab, Question
from foldlab.store import Store


@dataclass(frozen=True)
class _Owner:
    key_digest: str


def claim_for_course(store: Store, course: Course) -> None:
    """A forgotten --course would regrade a real class by the demo's checks and points."""
    owner, ours = store.recall("course", _Owner), _Owner(fingerprint(course.key))
    if owner and owner != ours and store.records:
        raise UsageError(
            f"{store.out}: was graded with another course's key; give that course with --course. "
            "If you changed the key on purpose, delete results/run/course.json"
        )
    if owner != ours and not course.is_demo:
        store.remember("course", ours)


def choose_lab(
    store: Store, course: Course, given: str | None, attempts: Sequence[Submission]
) -> str:
    held = next((record.lab for record in store.records.values() if record.result), None)
    if held and given and held != given:
        raise UsageError(f"{store.out}: holds the lab {held}; give {given} a folder of its own")
    names = course.select(given or held)
    if len(names) == 1:
        return names[0]
    ranked = _votes([each.files for each in latest_submissions(attempts, None)], course)
    if len(ranked) > 1 and ranked[0][1] == ranked[1][1]:
        both = f"{ranked[0][0]} and {ranked[1][0]}"
        raise UsageError(f"the submissions are evenly of the labs {both}; choose one with --lab")
    if ranked:
        return ranked[0][0]
    if store.records:
        return store.lab
    raise UsageError(f"no submission is one of the labs {', '.join(names)}; name one with --lab")


def refuse_other_lab(store: Store, course: Course, lab: str, new: Sequence[Sequence[File]]) -> None:
    """Next week's download, graded into this week's folder, would replace every result."""
    ranked = _votes(new, course)
    if ranked and ranked[0][1] > max(1, dict(ranked).get(lab, 0)):
        raise UsageError(
            f"{store.out}: holds the lab {lab}, but the new submissions are of {ranked[0][0]}; "
            f"give another --out, or --lab {lab} to list them as the wrong lab"
        )


def holds_other_lab(course: Course, lab: str, files: Sequence[File]) -> bool:
    """Whether a submission holds another lab's notebook, and none of this lab's."""
    from foldlab.intake.choice import choose_notebook  # here, because a rerun parses no notebook

    return choose_notebook(load_files(files), course.lab(lab), outlines(course)).other_lab


def other_labs(course: Course, lab: str) -> list[str]:
    """The names and titles of the rest of the course, to tell their gradebook columns by."""
    others = [name for name in course.lab_names if name != lab]
    titles = []
    for name in others:
        with suppress(UsageError):
            titles.append(course.lab_settings(name).title or course.whole_lesson(name).title)
    return others + titles


def outlines(course: Course) -> tuple[Lab, ...]:
    """Each lab with only its questions' names, by which a notebook is told. No check is loaded."""
    labs = []
    for name in course.lab_names:
        with suppress(UsageError):  # a lab that is still being written must not stop another
            asked = course.lesson(name).by_role("question")
            questions = tuple(Question(each, kind_of(each), 0) for each in asked)
            labs.append(Lab(name, name, questions, starter=(), folder=course.source / name))
    return tuple(labs)


def _votes(submissions: Sequence[Sequence[File]], course: Course) -> list[tuple[str, int]]:
    from foldlab.intake.choice import count_labs  # here, because a rerun parses no notebook

    votes = count_labs(submissions, outlines(course)).most_common()
    if not votes:
        for name in course.lab_names:
            course.lesson(name)  # theirs may be one that cannot be read, and this says why
    return votes
