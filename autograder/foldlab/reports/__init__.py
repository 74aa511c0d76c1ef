"""HTML pages: feedback for each student, and for staff the class and its written answers."""

from foldlab.reports.staff import write_class_pages
from foldlab.reports.student import feedback_page

__all__ = ["feedback_page", "write_class_pages"]
