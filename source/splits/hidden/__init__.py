"""The checks that only the grader runs."""
