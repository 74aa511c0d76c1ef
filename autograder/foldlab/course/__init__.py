"""A course folder: its settings, and each lab's source as questions and notebooks."""

from foldlab.course.bank import BankAnswer
from foldlab.course.course import DEMO_KEY, Course, demo_root, find_course
from foldlab.course.settings import LabSettings, Settings

__all__ = [
    "DEMO_KEY",
    "BankAnswer",
    "Course",
    "LabSettings",
    "Settings",
    "demo_root",
    "find_course",
]
