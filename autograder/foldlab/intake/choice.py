"""Which of a submission's files to grade, and which lab a download is for. Content decides."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, takewhile

from foldlab.extract import Notebook, Unreadable, answered, read_notebook, recognise
from foldlab.intake.files import File, without_copy_number
from foldlab.intake.loading import load_files, unzipped
from foldlab.intake.plain import imports
from foldlab.lab import Lab

VOTERS = 15  # submissions that are read to tell the lab
_MOST_NAMED = 3


@dataclass(frozen=True)
class ChosenNotebook:
    notebook: File | None  # None if there is nothing to grade
    problem: str = ""
    notes: tuple[str, ...] = ()
    rivals: int = 0  # other notebooks that have answers too
    other_lab: bool = False  # there is nothing to grade, but there is another lab's notebook
    modules: dict[str, bytes] = field(default_factory=dict)  # by their path from the notebook


def choose_notebook(files: Iterable[File], lab: Lab, labs: Sequence[Lab]) -> ChosenNotebook:
    """The most complete notebook of this lab, among loaded files."""
    files = list(unzipped(files))
    notebooks, problems, other_labs, rest = _sort(files, lab, labs)
    if not notebooks:
        problem = _listed(problems + other_labs + rest, "; ") or "the submission holds no files"
        return ChosenNotebook(None, problem, other_lab=bool(other_labs))
    if len(notebooks) == 1 and not problems:
        [only] = notebooks
        return ChosenNotebook(only, modules=_modules(only, files))

    counts = {file: len(answered(notebook, lab)) for file, notebook in notebooks.items()}
    # On a tie, a notebook beats a script, as it has the plots, and then the later name wins.
    best = max(counts, key=lambda file: (counts[file], _is_ipynb(file), _stem(file.label)))
    most = counts.pop(best)
    if not most and problems:  # the blank starter, beside their own damaged copy
        return ChosenNotebook(None, _listed([*problems, f"{best.label} has no answers"], "; "))
    notes = [f"Not graded: {_listed(problems, '; ')}."] if problems else []
    if counts:
        spare = [f"{file.label} ({count})" for file, count in counts.items()]
        taken = f"Took {best.label}, the most complete of {len(notebooks)} notebooks"
        notes.insert(0, f"{taken} ({most} answered), over {_listed(spare, ', ')}.")
    rivals = sum(count > 0 and _is_ipynb(file) for file, count in counts.items())
    return ChosenNotebook(best, notes=tuple(notes), rivals=rivals, modules=_modules(best, files))


def count_labs(submissions: Sequence[Sequence[File]], labs: Sequence[Lab]) -> Counter[str]:
    """How many of a sample of the submissions hold each lab."""
    step = max(1, len(submissions) // VOTERS)
    spread = (each for start in range(step) for each in submissions[start::step])
    votes = filter(None, (set(_labs_in(submission, labs)) for submission in spread))
    return Counter(name for vote in islice(votes, VOTERS) for name in vote)


def _labs_in(submission: Sequence[File], labs: Sequence[Lab]) -> Iterator[str]:
    for file in unzipped(load_files(submission)):
        try:
            lab = recognise(read_notebook(file.content), labs) if file.content else None
        except Unreadable:
            continue
        if lab:
            yield lab.name


def _sort(
    files: list[File], lab: Lab, labs: Sequence[Lab]
) -> tuple[dict[File, Notebook], list[str], list[str], list[str]]:
    """This lab's notebooks, then reasons: for damaged files, for other labs', and for the rest."""
    notebooks: dict[File, Notebook] = {}
    problems: list[str] = []
    other_labs: list[str] = []
    others: list[str] = []
    for file in files:
        if file.problem:
            problems.append(f"{file.label} {file.problem}")
            continue
        if file.content is None:
            others.append(f"{file.label} is not a notebook")
            continue
        try:
            notebook = read_notebook(file.content)
        except Unreadable as error:
            reasons = problems if _is_ipynb(file) else others
            reasons.append(f"{file.label}: {str(error).rstrip('.')}")
            continue
        its_lab = recognise(notebook, labs)
        if its_lab and its_lab.name != lab.name:
            other_labs.append(f"{file.label} is the lab {its_lab.name}, not {lab.name}")
        elif its_lab or answered(notebook, lab):
            notebooks[file] = notebook
        else:
            others.insert(0, f"{file.label} has nothing of the lab {lab.name} in it")
    return _without_helpers(notebooks), problems, other_labs, others


def _without_helpers(notebooks: dict[File, Notebook]) -> dict[File, Notebook]:
    """A script that a notebook imports is its helper, however many of the answers it holds."""
    real = [notebook for file, notebook in notebooks.items() if _is_ipynb(file)]
    code = "\n".join(cell.source for each in real for cell in each.cells if cell.kind == "code")
    return {
        file: notebook
        for file, notebook in notebooks.items()
        if file.suffix != ".py" or not imports(code, _stem(without_copy_number(file.own_parts[-1])))
    }


def _modules(notebook: File, files: list[File]) -> dict[str, bytes]:
    scripts = [file for file in files if file.suffix == ".py" and file is not notebook]
    # Where two get the same path, the one that lay nearest to the notebook comes last, and stays.
    scripts.sort(key=lambda file: _shared_folders(notebook, file))
    return {path_from(notebook, file): file.content for file in scripts if file.content is not None}


def path_from(notebook: File, module: File) -> str:
    """A zip of helpers, handed in beside the notebook, counts as unpacked there."""
    parts = module.own_parts[_shared_folders(notebook, module) :]
    below_zips = takewhile(lambda part: not part.lower().endswith(".zip"), reversed(parts))
    return without_copy_number("/".join(filter(None, reversed(list(below_zips)))))


def _shared_folders(one: File, other: File) -> int:
    pairs = zip(one.parts[:-1], other.parts[:-1], strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))


def _is_ipynb(file: File) -> bool:
    return file.suffix == ".ipynb"


def _stem(name: str) -> str:
    return name.rpartition(".")[0]


def _listed(items: Sequence[str], separator: str) -> str:
    more = [f"and {len(items) - _MOST_NAMED} more"] if len(items) > _MOST_NAMED else []
    return separator.join([*items[:_MOST_NAMED], *more])
