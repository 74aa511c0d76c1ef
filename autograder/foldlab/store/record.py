"""What is kept of one student's submission. These classes are the stored format."""

from dataclasses import dataclass, field, replace
from datetime import datetime

from foldlab.results import NotebookResult, Status

FORMAT = 1


@dataclass(frozen=True)
class StoredPlot:
    """A picture among the notebook's saved outputs, kept as a file of its own."""

    cell: int  # counted from 1
    path: str  # relative to the output folder: "results/plots/<hash>.png"
    before: str | None = None  # the next written question below it, or the one it was pasted into
    pasted: str = ""  # of a pasted picture: its name, as in `![](attachment:image.png)`


@dataclass(frozen=True)
class Digests:
    """Everything that a result depends on. While these stay the same, it is not regraded."""

    submission: str = ""
    checks: str = ""
    options: str = ""


@dataclass(frozen=True)
class Origin:
    """Where files came from, for telling whether others are newer when no LMS says so."""

    content: str  # a digest of the files, whatever they are called
    place: str  # a digest of the path that they were read from
    dates: tuple[float, float]  # of the newest of them, and of the zip that held them


@dataclass(frozen=True)
class Record:
    student: str
    name: str
    stem: str  # of this student's files: `student`, unless that is unsafe or taken as a file name
    lab: str
    file: str = ""  # the one that was graded, as the download names it
    result: NotebookResult | None = None  # its `plots` are empty: see `plots` below
    problem: str = ""  # why there is no result
    grader_failed: bool = False  # the problem is ours, not the file's
    plots: tuple[StoredPlot, ...] = ()
    notes: tuple[str, ...] = ()  # which attempt and which notebook were taken
    doubt: str = ""  # why a person should check that the right file was taken
    submitted: datetime | None = None  # without a zone where the download gives none
    flagged_late: bool = False  # Canvas says only this, and gives no time
    attempt: float | None = None  # higher for a student's later attempts
    lms: str = ""  # "canvas", "moodle", ...; empty for plainly named files
    lms_prefix: str = ""  # how a feedback file's name must start for the LMS to accept it
    lms_file: str = ""  # Canvas shows re-uploaded feedback under the name of this file
    stands_in_for: str = ""  # the digest of the LMS submission that this file replaces
    from_lms: Origin | None = None
    plain: Origin | None = None  # the files that are named after the student, if those were graded
    outdated: tuple[str, ...] = ()  # the content of such files that a later attempt has replaced
    doubt_of_attempt: str = ""  # why a person should check that this attempt is the one to grade
    other_lab: bool = False  # the files hold another lab's notebook, and none of this lab's
    modules: str = ""  # a digest of the helper modules that came with the notebook
    digests: Digests = field(default_factory=Digests)
    question_digests: dict[str, str] = field(default_factory=dict)  # what each result depends on
    format: int = FORMAT

    def with_result_of(self, other: "Record") -> "Record":
        """What is known here of the attempt, with all that grading has put in the other record."""
        return replace(
            self,
            file=other.file,
            result=other.result,
            problem=other.problem,
            grader_failed=other.grader_failed,
            plots=other.plots,
            notes=other.notes,
            doubt=other.doubt,
            submitted=self.submitted or other.submitted,  # it may be that of the file taken
            other_lab=other.other_lab,
            modules=other.modules,
            digests=other.digests,
            question_digests=other.question_digests,
        )

    @property
    def feedback_path(self) -> str:
        """Relative to the output folder. It needs quoting in a URL."""
        return f"feedback/{self.stem}.html"

    @property
    def has_grader_error(self) -> bool:
        questions = self.result.questions if self.result else ()
        return self.grader_failed or any(
            check.status == Status.GRADER_ERROR for each in questions for check in each.checks
        )
