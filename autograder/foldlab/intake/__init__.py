"""From a download to submissions. `choice` then finds the notebook in one."""

from foldlab.intake.download import Download, open_download
from foldlab.intake.files import File
from foldlab.intake.latest import latest_submissions
from foldlab.intake.loading import load_files
from foldlab.intake.submission import Submission, by_student

__all__ = [
    "Download",
    "File",
    "Submission",
    "by_student",
    "latest_submissions",
    "load_files",
    "open_download",
]
