"""Gradescope: an autograder zip, and the program that its `run_autograder` starts."""
