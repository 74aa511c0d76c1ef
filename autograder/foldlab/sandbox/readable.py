"""Which files student code may read: the libraries, but not foldlab and not the course."""

import importlib.util
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

OUR_PACKAGES = ("foldlab", "foldlab_course", "simulator")
SYSTEM = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache"),
    *("/usr/share/fonts", "/usr/share/matplotlib", "/usr/share/zoneinfo", "/etc/localtime"),
    *("/sys/devices/system/cpu", "/proc/cpuinfo", "/proc/meminfo", "/dev/urandom"),
    "/etc/mime.types",
)


@dataclass(frozen=True)
class Readable:
    """Everything under `roots`, less what is under `private`. The longer path decides."""

    roots: tuple[Path, ...]
    private: tuple[Path, ...]

    def allows(self, path: Path) -> bool:
        for folder in (path, *path.parents):
            if folder in self.private:
                return False
            if folder in self.roots:
                return True
        return False

    def pieces(self) -> Iterator[Path]:
        """Files and folders that hold nothing private, and together all that is readable."""
        for root in self.roots:
            yield from self._split(root)

    def _split(self, path: Path) -> Iterator[Path]:
        if path in self.private or path.is_symlink():  # a link is as readable as its target
            return
        if any(path in private.parents for private in self.private):
            for entry in path.iterdir():
                yield from self._split(entry)
        else:
            yield path


def find_readable(private: Iterable[Path]) -> Readable:
    prefixes = (sys.prefix, sys.base_prefix)
    candidates = [
        *map(Path, SYSTEM),
        *(Path(prefix, name) for prefix in prefixes for name in ("lib", "lib64")),
        *(Path(entry) for entry in sys.path if _holds_libraries(Path(entry))),
    ]
    roots = _existing(candidates)
    # Another Python under the same root may have a copy of ours, too.
    installs = [*roots, *(found for root in roots for found in root.glob("python*/*-packages"))]
    copies = [folder / name for folder in installs for name in OUR_PACKAGES]
    return Readable(roots, _existing([*private, *copies, *our_folders()]))


def our_folders() -> Iterator[Path]:
    """Our packages, and the checkout around them if there is one."""
    for name in OUR_PACKAGES:
        spec = importlib.util.find_spec(name)
        yield from map(Path, (spec and spec.submodule_search_locations) or ())
    checkout = Path(__file__).parents[3]
    if (checkout / "autograder" / "foldlab").is_dir():
        yield checkout


def _holds_libraries(folder: Path) -> bool:
    return folder.name.endswith("-packages") or any(folder.glob("numpy-*.dist-info"))


def _existing(paths: Iterable[Path]) -> tuple[Path, ...]:
    found = []
    for path in paths:
        try:
            found.append(path.resolve(strict=True))
        except OSError:
            continue
    return tuple(dict.fromkeys(found))
