"""What people add to the grader's results, and the final grades that follow."""

from foldlab.marks.extend import extend_sheet
from foldlab.marks.final import final_grade
from foldlab.marks.grade import Grade, QuestionGrade
from foldlab.marks.lateness import LatePolicy
from foldlab.marks.sheet import SHEET, Entry, Sheet, read_sheet

__all__ = [
    "SHEET",
    "Entry",
    "Grade",
    "LatePolicy",
    "QuestionGrade",
    "Sheet",
    "extend_sheet",
    "final_grade",
    "read_sheet",
]
