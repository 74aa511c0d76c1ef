"""Imports checks from their source, and lets them import the course's modules by plain name."""

import sys
from collections.abc import Iterable, Sequence
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path

from foldlab.sandbox.sending import LAB_PACKAGE


class _FromSource(SourceFileLoader):
    def path_stats(self, path: str) -> dict[str, float]:
        raise OSError  # so no bytecode is kept, which an edit in the same second would not replace


class _Finder(MetaPathFinder):
    def __init__(self) -> None:
        self.files: dict[str, tuple[Path, bytes]] = {}

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        if name in self.files:
            spec = spec_from_file_location(name, self.files[name][0])
        else:
            spec = PathFinder.find_spec(name, path) if name.startswith(LAB_PACKAGE) else None
        if spec and spec.origin:
            spec.loader = _FromSource(name, spec.origin)
        return spec


_finder = _Finder()


def allow_import(paths: Iterable[Path]) -> None:
    """A module that was edited, or is another course's of the same name, is imported anew."""
    files = {path.stem: (path, path.read_bytes()) for path in paths}
    if any(_finder.files.get(name, file)[1] != file[1] for name, file in files.items()):
        for name in list(sys.modules):
            if name in _finder.files or name.startswith(LAB_PACKAGE):
                del sys.modules[name]
    _finder.files |= files
    if _finder not in sys.meta_path:
        sys.meta_path.insert(0, _finder)
