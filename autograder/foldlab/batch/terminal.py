"""What `foldlab grade` prints."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from foldlab.batch.changes import CHANGES, points_text
from foldlab.batch.publish import Published
from foldlab.explain.words import count
from foldlab.gradebook.totals import Totals
from foldlab.lab import Lab
from foldlab.marks import SHEET, Grade
from foldlab.reports.similar import PAGE
from foldlab.reports.summary import distribution
from foldlab.text import escaped

_MOST_LINES = 12
_LONGEST_NOTICE = 600


def say(line: str) -> None:
    """Names and reasons come from students, so control characters are spelled out."""
    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    console.print(escaped(line).encode(console.encoding, "replace").decode(console.encoding))


def progress_display() -> Progress:
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    hidden = not console.is_terminal
    return Progress(*columns, console=console, refresh_per_second=2, disable=hidden)


@contextmanager
def progress_bar(total: int, work: str = "Grading") -> Iterator[Callable[[], None]]:
    with progress_display() as progress:
        task = progress.add_task(work, total=total)
        yield lambda: progress.advance(task)


def say_published(out: Path, lab: Lab, published: Published, graded: int) -> None:
    _say_summary(lab, published.grades, graded)
    moves = [
        f"{each.student}: {points_text(each.before)} -> {points_text(each.after)}, as {each.reason}"
        for each in published.changes
    ]
    _say_list("Scores that moved", moves, CHANGES)
    _say_notices(published.notices)
    if pairs := published.pairs:
        say(f"Too alike for chance: {count(len(pairs), 'pair')}, side by side in {out / PAGE}")
    say(f"Start at {out / 'class.html'}")
    say(f"Grades:  {out / 'grades.csv'}")
    if uploads := published.uploads:
        for line in (*(f"Upload:  {path}" for path in uploads.paths), *uploads.advice):
            say(line)


def say_statuses(statuses: Iterable[str]) -> None:
    counts = sorted(Counter(statuses).items())
    say(f"Status: {', '.join(f'{number} {status}' for status, number in counts)}.")


def _say_summary(lab: Lab, grades: Sequence[Grade], graded: int) -> None:
    unchanged = len(grades) - graded
    say(f"{lab.name}: {count(len(grades), 'student')}, {graded} graded now, {unchanged} unchanged.")
    if totals := distribution(grades):
        middle = f"mean {totals.mean:.1f}, median {totals.median:.1f}"
        say(f"Out of {lab.points:g}: {middle}, from {totals.lowest:.1f} to {totals.highest:.1f}.")
    say_statuses(grade.status for grade in grades)
    reasons = [f"{grade.record.student}: {reason}" for grade in grades for reason in grade.review]
    _say_list("Needs a person", reasons, "class.html")
    if unmarked := sum(len(grade.unmarked) for grade in grades):
        waiting = count(unmarked, "written answer")
        say(f"To mark: {waiting}. Use `foldlab mark`, or fill in {SHEET} and run this again.")


def say_totals(out: Path, totals: Totals) -> None:
    students, points = totals.students, sum(totals.labs.values())
    say(f"{count(len(students), 'student')}, out of {points:g} in {', '.join(totals.labs)}.")
    for lab in totals.labs:
        if unfinished := sum(not grade.is_final for each in students for grade in each.of(lab)):
            say(f"{lab}: {count(unfinished, 'grade')} not final yet.")
    doubts = [f"{each.id or each.name}: {doubt}" for each in students for doubt in each.doubts]
    _say_list("Needs a person", doubts, out.name)
    _say_notices(totals.notices)
    say(f"Totals:  {out}")


def _say_notices(notices: Sequence[str]) -> None:
    for notice in notices:
        is_long = len(notice) > _LONGEST_NOTICE
        say(f"{notice[:_LONGEST_NOTICE]}... (all in class.html)" if is_long else notice)


def _say_list(heading: str, lines: Sequence[str], complete_in: str) -> None:
    if lines:
        say(f"{heading} ({len(lines)}):")
    for line in lines[:_MOST_LINES]:
        say(f"  {line}")
    if len(lines) > _MOST_LINES:
        say(f"  and {len(lines) - _MOST_LINES} more, in {complete_in}")
