"""Test the rubric: grade a bank of right and wrong answers through the real engine."""

from foldlab.audit.run import audit_course, audit_lab

__all__ = ["audit_course", "audit_lab"]
