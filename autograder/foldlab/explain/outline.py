"""What feedback on one question says, and in which order. HTML and text both render this."""

from dataclasses import dataclass

from foldlab.explain.words import BADGES, BLUE, GREY, PARTIAL, UNDECIDED, Badge, count, number
from foldlab.results import CheckResult, Figure, QuestionResult, Status

RECORDED = Badge("•", "recorded", BLUE)
ALREADY_COUNTED = Badge("=", "already counted", GREY)
REFERRED = "A person will give the points for this."
GRADER_FAULT = "The grader failed here, not your code."


@dataclass(frozen=True)
class Finding:
    """One check, with only as much detail as has not been given above it."""

    badge: Badge
    title: str
    points: str
    diagnosis: str = ""
    message: str = ""
    figures: tuple[Figure, ...] = ()
    hint: str = ""
    folded: bool = False  # a later problem: its detail waits until the reader asks for it

    @property
    def heading(self) -> str:
        """A title says what right code does, which beside "failed" would read as a fact."""
        return self.title if self.badge == BADGES[Status.PASSED] else f"Expected: {self.title}"


@dataclass(frozen=True)
class Outline:
    badge: Badge
    score: str
    cause: str = ""
    lead: Finding | None = None
    others: tuple[Finding, ...] = ()
    closing: str = ""


def outline(result: QuestionResult, hidden_points: float = 0.0) -> Outline:
    problem = result.first_problem
    if not result.attempted:
        return _blank(result, hidden_points)
    if result.kind == "written":
        return Outline(RECORDED, f"a person marks this, out of {count(result.points, 'point')}")

    findings = _Findings()
    lead = findings.of(problem) if problem else None
    others = tuple(findings.of(check) for check in result.checks if check is not problem)
    closing = _still_held(hidden_points)
    if problem is None and hidden_points and not any(check.points for check in result.checks):
        # Only the answer's form was looked at, and a tick would suggest that it is right.
        closing = f"This does not say whether the answer is right. {closing}"
        telling = tuple(finding for finding in others if finding.message or finding.figures)
        return Outline(RECORDED, "", others=telling, closing=closing)

    worst = problem or next((c for c in result.checks if c.status != Status.PASSED), None)
    badge = _badge(worst) if worst else BADGES[Status.PASSED]
    if badge == ALREADY_COUNTED and any(check.earned != check.points for check in result.checks):
        badge = PARTIAL  # another mistake is this answer's own
    return Outline(badge, _score(result, hidden_points), _cause(result), lead, others, closing)


def _cause(result: QuestionResult) -> str:
    if result.review:
        return f"{REFERRED} {result.review}"
    if result.marked_with:
        names = " and ".join(f"`{name}`" for name in result.marked_with)
        return (
            f"This answer calls {names}, where you have a mistake. So that the mistake costs you "
            f"only once, this answer was marked with a right {names}."
        )
    if result.cause and result.first_problem:
        return (
            f"This answer calls `{result.cause}`, which does not pass its own checks. "
            "That may or may not be the cause here, so check this again once it is mended."
        )
    return ""


def _blank(result: QuestionResult, hidden_points: float) -> Outline:
    said = next((check.message for check in result.checks if check.message), "")
    said = _cause(result) if result.review else said
    closing = f"{said or 'There is no answer yet.'} {_still_held(hidden_points)}".strip()
    return Outline(BADGES[Status.NOT_ATTEMPTED], _score(result, hidden_points), closing=closing)


def _score(result: QuestionResult, hidden_points: float) -> str:
    possible = sum(check.points for check in result.checks) if result.checks else result.points
    earned = sum(check.earned or 0.0 for check in result.checks)
    withheld = sum(c.points for c in result.checks if c.earned is None or c.undecided)
    if not possible:
        return ""
    whole = count(possible, "public point" if hidden_points else "point")
    if result.earned is not None:
        return f"{number(earned)} of {whole}"
    if not earned or not withheld:
        return f"{whole}, withheld for now"
    return f"{number(earned)} of {whole} so far, {number(withheld)} withheld"


def _still_held(hidden_points: float) -> str:
    if not hidden_points:
        return ""
    return f"Hidden checks still hold {count(hidden_points, 'point')}; they run when it is graded."


class _Findings:
    """Turns checks into findings, and remembers what the reader has already been told."""

    def __init__(self) -> None:
        self._problems: set[str] = set()
        self._figures: list[Figure] = []

    def of(self, check: CheckResult) -> Finding:
        badge, points = _badge(check), _check_points(check)
        if check.status == Status.BLOCKED:
            return Finding(badge, check.title, points, "needs an earlier check to pass")
        if check.status == Status.PASSED:
            figures = self._new(check.figures)
            return Finding(badge, check.title, points, message=check.message, figures=figures)

        message = check.message
        if check.status == Status.GRADER_ERROR:
            # Where a hidden check broke is for staff to see.
            happened = message if message and not check.hidden else GRADER_FAULT
            message = f"{happened} The points are withheld, not lost."
        later = bool(self._problems)
        problem = check.mistake.name if check.mistake else message
        if problem in self._problems:
            kinds = {figure.kind for figure in self._figures}
            figures = self._new(tuple(f for f in check.figures if f.kind not in kinds))
            return Finding(badge, check.title, points, "same cause as above", figures=figures)
        self._problems.add(problem)
        diagnosis, hint = (check.mistake.title, check.mistake.hint) if check.mistake else ("", "")
        figures = self._new(check.figures)
        if later and any(figure.kind == "estimates" for figure in figures):
            # What the mistake does to the estimate is the lesson, so it is never folded away.
            return Finding(badge, check.title, points, diagnosis, message, figures)
        return Finding(badge, check.title, points, diagnosis, message, figures, hint, later)

    def _new(self, figures: tuple[Figure, ...]) -> tuple[Figure, ...]:
        unseen = tuple(figure for figure in figures if figure not in self._figures)
        self._figures += unseen
        return unseen


def _badge(check: CheckResult) -> Badge:
    if check.undecided and check.status == Status.FAILED:
        return UNDECIDED
    if check.status != Status.PASSED and check.points and check.earned == check.points:
        return ALREADY_COUNTED
    return PARTIAL if check.status == Status.FAILED and check.earned else BADGES[check.status]


def _check_points(check: CheckResult) -> str:
    if not check.points:
        return ""
    if check.earned is None:
        return f"{number(check.points)} withheld"
    return f"{'?' if check.undecided else number(check.earned)} of {number(check.points)}"
