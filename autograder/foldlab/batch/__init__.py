"""Grading a class: what has changed, the workers, and then the reports."""

from foldlab.batch.run import grade

__all__ = ["grade"]
