"""Which of a submission's files to grade, and which lab a download is for. Content decides."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from foldlab.extract import Notebook, Unreadable, answered, read_notebook, recognise
from foldlab.intake.submissions import Submission
from foldlab.intake.uploads import Upload, opened, read_uploads
from foldlab.lab import Lab

VOTERS = 15  # submissions that are read to tell the lab
_MOST_NAMED = 3


@dataclass(frozen=True)
class Choice:
    upload: Upload | None  # None if there is nothing to grade
    problem: str = ""
    notes: tuple[str, ...] = ()
    rivals: int = 0  # other notebooks that have answers too


@dataclass
class _Sorted:
    notebooks: list[tuple[Upload, Notebook]] = field(default_factory=list)  # of this lab
    problems: list[str] = field(default_factory=list)  # of files that may have held the answers
    others: list[str] = field(default_factory=list)


def choose_notebook(uploads: Iterable[Upload], lab: Lab, labs: Sequence[Lab]) -> Choice:
    """The most complete notebook of this lab."""
    found = _sort(uploads, lab, labs)
    if not found.notebooks:
        reasons = found.problems + found.others
        return Choice(None, _listed(reasons, "; ") or "the submission holds no files")
    if len(found.notebooks) == 1 and not found.problems:
        return Choice(found.notebooks[0][0])

    counted = [(len(answered(notebook, lab)), upload) for upload, notebook in found.notebooks]
    # On a tie, a notebook beats a script, as it has the plots, and then the later name wins.
    most, best = max(counted, key=lambda each: (each[0], _is_ipynb(each[1]), _stem(each[1])))
    if not most and found.problems:  # the blank starter, beside their own damaged copy
        return Choice(None, _listed([*found.problems, f"{best.label} has no answers"], "; "))
    notes = [f"Not graded: {_listed(found.problems, '; ')}."] if found.problems else []
    if len(counted) > 1:
        rest = [f"{upload.label} ({count})" for count, upload in counted if upload is not best]
        taken = f"Took {best.label}, the most complete of {len(counted)} notebooks"
        notes.insert(0, f"{taken} ({most} answered), over {_listed(rest, ', ')}.")
    rivals = sum(count > 0 and _is_ipynb(each) and each is not best for count, each in counted)
    return Choice(best, notes=tuple(notes), rivals=rivals)


def count_labs(submissions: Sequence[Submission], labs: Sequence[Lab]) -> Counter[str]:
    """How many of a sample of the submissions hold each lab."""
    step = max(1, len(submissions) // VOTERS)
    spread = (each for start in range(step) for each in submissions[start::step])
    votes = filter(None, (set(_labs_in(submission, labs)) for submission in spread))
    return Counter(name for vote in islice(votes, VOTERS) for name in vote)


def _labs_in(submission: Submission, labs: Sequence[Lab]) -> Iterator[str]:
    for upload in opened(read_uploads(submission)):
        try:
            lab = recognise(read_notebook(upload.data), labs) if upload.data else None
        except Unreadable:
            continue
        if lab:
            yield lab.name


def _sort(uploads: Iterable[Upload], lab: Lab, labs: Sequence[Lab]) -> _Sorted:
    found = _Sorted()
    for upload in opened(uploads):
        if upload.problem:
            found.problems.append(f"{upload.label} {upload.problem}")
            continue
        if upload.data is None:
            found.others.append(f"{upload.label} is not a notebook")
            continue
        reasons = found.problems if _is_ipynb(upload) else found.others
        try:
            notebook = read_notebook(upload.data)
        except Unreadable as error:
            reasons.append(f"{upload.label}: {str(error).rstrip('.')}")
            continue
        its_lab = recognise(notebook, labs)
        if its_lab and its_lab.name != lab.name:
            found.others.insert(0, f"{upload.label} is the lab {its_lab.name}, not {lab.name}")
        elif its_lab or answered(notebook, lab):
            found.notebooks.append((upload, notebook))
        else:
            found.others.insert(0, f"{upload.label} has nothing of the lab {lab.name} in it")
    return found


def _is_ipynb(upload: Upload) -> bool:
    return upload.label.lower().endswith(".ipynb")


def _stem(upload: Upload) -> str:
    return upload.label.rpartition(".")[0]


def _listed(items: Sequence[str], separator: str) -> str:
    more = [f"and {len(items) - _MOST_NAMED} more"] if len(items) > _MOST_NAMED else []
    return separator.join([*items[:_MOST_NAMED], *more])
