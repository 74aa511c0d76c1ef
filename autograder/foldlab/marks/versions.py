"""The sheet's `version` column, which ties a mark to the answer that it was given for.

A version reads v<student>-<question>-<answer>. The letter keeps a spreadsheet from taking it for
a number, and the first part still tells whose row it is after a spreadsheet has ruined the id.
"""

import hashlib

from foldlab.lab import Lab
from foldlab.store import Record

TOTAL = "total"


def student_tag(student: str) -> str:
    return f"v{_hash(student, 8)}-"


def row_tag(student: str, question: str) -> str:
    return f"{student_tag(student)}{_hash(question, 4)}-"


def current_version(record: Record, lab: Lab, question: str) -> str:
    results = record.result.questions if record.result else ()
    answers = {result.name: result.answer.strip() for result in results}
    if question == TOTAL:
        seen: object = (sorted(answers.items()) or record.digests.submission, float(lab.points))
    else:
        seen = (
            answers.get(question, record.digests.submission),
            float(lab.question(question).points),
        )
    return row_tag(record.student, question) + _hash(ascii(seen), 8)


def _hash(text: str, length: int) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:length]
