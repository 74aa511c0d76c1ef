"""Put the demo course into the wheel, as `foldlab_course/`, for `foldlab init` and `foldlab demo`.

A plain `force-include` table would fail while a generated folder is absent, and would give an
editable install a stale copy of the checkout.
"""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CourseHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        for name in "source", "solutions", "challenge_data":
            if Path(self.root, name).is_dir():
                build_data["force_include"][name] = f"foldlab_course/{name}"
