"""From a download to one submission per student. `choice` then reads the notebooks in one."""

from foldlab.intake.attempt import Attempt
from foldlab.intake.download import Download, open_download
from foldlab.intake.submissions import Submission, latest_submissions, refuse_two_systems, stand_in
from foldlab.intake.uploads import Upload, read_uploads

__all__ = [
    "Attempt",
    "Download",
    "Submission",
    "Upload",
    "latest_submissions",
    "open_download",
    "read_uploads",
    "refuse_two_systems",
    "stand_in",
]
