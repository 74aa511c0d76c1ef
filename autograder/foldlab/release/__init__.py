"""Turn source/ into what students get and what staff keep, and start a new course."""

from foldlab.release.bundle import bundle_files
from foldlab.release.steps import release_course

__all__ = ["bundle_files", "release_course"]
