"""What people add to the grader's results, and the final grades that follow."""

from foldlab.marks.grade import Grade, QuestionGrade

__all__ = ["Grade", "QuestionGrade"]
