"""One worker's whole job: choose the notebook, and grade it."""

import tempfile
from contextlib import ExitStack
from dataclasses import replace

from threadpoolctl import threadpool_limits

from foldlab.course.digest import fingerprint
from foldlab.errors import UsageError
from foldlab.extract import Unreadable
from foldlab.grader import Grader
from foldlab.intake.choice import choose_notebook
from foldlab.lab import Lab
from foldlab.results import Status
from foldlab.store import Record
from foldlab.workers.job import Batch, Job, failed

_MANY_RIVALS = 2
_SPARE_BYTES = 2**20


class Worker:
    """Keeps one grader warm from the first notebook on."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._exits = ExitStack()
        self._grader: Grader | None = None

    def close(self) -> None:
        self._grader = None
        self._exits.close()

    def grade_job(self, job: Job) -> Record:
        try:
            record = self._grade(job)
        except UsageError:
            raise
        except Exception as error:  # a fault of ours on one notebook must not stop the class
            self.close()
            record = failed(job.record, error)
        results = record.result.questions if record.result else ()
        statuses = {check.status for each in results for check in each.checks}
        if record.has_grader_error or Status.STUDENT_ERROR in statuses:
            _require_room(self._batch.lab)  # or the failure may be nobody's fault
        return record

    def _grade(self, job: Job) -> Record:
        choice = choose_notebook(job.files, self._batch.lab, self._batch.labs)
        if choice.notebook is None:
            return replace(job.record, problem=choice.problem, other_lab=choice.other_lab)
        record = replace(
            job.record,
            file=choice.notebook.label,
            submitted=choice.notebook.submitted or job.record.submitted,
            notes=(*job.record.notes, *choice.notes),
            modules=fingerprint(repr(sorted(choice.modules.items())))[:16]
            if choice.modules
            else "",
        )
        if choice.rivals >= _MANY_RIVALS and not (record.lms or record.doubt):
            advice = "If they are several students', give that folder or zip as a path of its own"
            doubt = f"Several notebooks have answers. {advice}; if not, remove the spare ones."
            record = replace(record, doubt=doubt)
        try:
            result = self._warm_grader().grade(
                choice.notebook.read(), None, choice.modules, job.earlier, job.unchanged
            )
        except Unreadable as error:
            return replace(record, problem=f"{record.file}: {error}")
        return replace(record, result=result)

    def _warm_grader(self) -> Grader:
        if self._grader is None:
            batch = self._batch
            grader = Grader(
                batch.lab,
                run_all=batch.run_all,
                unconfined=batch.unconfined,
                private=batch.private,
            )
            self._exits.enter_context(threadpool_limits(1))
            self._grader = self._exits.enter_context(grader)
        return self._grader


def _require_room(lab: Lab) -> None:
    """Student code runs in the temporary folder, beside a copy of the lab's data."""
    needed = _SPARE_BYTES + sum(path.stat().st_size for path in lab.data if path.is_file())
    try:
        with tempfile.TemporaryFile() as trial:
            trial.write(bytes(needed))
            trial.flush()
    except OSError as error:
        raise UsageError(
            f"the temporary folder {tempfile.tempdir or ''} cannot be written to "
            f"({error.strerror}); make room there, or set TMPDIR to another folder. What is "
            "finished is kept, and the same command goes on from there"
        ) from error
