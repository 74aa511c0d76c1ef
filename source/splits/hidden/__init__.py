"""The checks that only the grader runs."""

from . import choices, layouts, truth

CHECKS = [*layouts.CHECKS, *truth.CHECKS, *choices.KEYS]
