"""HTML pages: feedback for each student, and for staff the class and its written answers."""

from foldlab.reports.staff import write_class_pages
from foldlab.reports.student import feedback_page
from foldlab.reports.updating import Pages

__all__ = ["Pages", "feedback_page", "write_class_pages"]
