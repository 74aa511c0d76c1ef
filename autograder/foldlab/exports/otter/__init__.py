"""Otter: an autograder zip, the student's folder, and the plugin that `otter run` loads."""
