"""Measures and removes the folders that student code writes in."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from foldlab.sandbox import limits


def mark_untouched(folder: Path) -> None:
    """Student code cannot set a time, so a folder that keeps this one has lost no file."""
    for path in (folder, *folder.glob("*")):
        os.utime(path, (0, 0))


def is_overfull(folder: Path, pid: int) -> bool:
    total = 0
    try:
        for count, size in enumerate(_sizes(folder, pid), 1):
            total += size
            if count > limits.SCRATCH_FILES or total > limits.SCRATCH_BYTES:
                return True
    except OSError:  # folders nested past the longest path
        return True
    return False


def remove(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except FileNotFoundError:
        pass
    except (OSError, RecursionError):  # rm can go to any depth
        subprocess.run(["/bin/rm", "-rf", "--", folder], check=False)


def _sizes(folder: Path, pid: int) -> Iterator[int]:
    waiting, touched = [folder], False
    while waiting:
        current = waiting.pop()
        try:
            touched = touched or current.stat().st_mtime != 0
            for entry in list(os.scandir(current)):
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(Path(entry.path))
                yield entry.stat(follow_symlinks=False).st_size
        except (FileNotFoundError, NotADirectoryError):  # changed as we looked
            continue
    if touched:
        yield from _deleted_sizes(folder, pid)


def _deleted_sizes(folder: Path, pid: int) -> Iterator[int]:
    """A deleted file takes up the disk for as long as it is open or mapped."""
    sizes = {}
    try:
        for line in Path(f"/proc/{pid}/maps").read_bytes().splitlines():
            if line.endswith(b"(deleted)") and os.fsencode(folder) in line:
                sizes[int(line.split()[4])] = limits.FILE_BYTES  # we cannot see its real size
        for link in Path(f"/proc/{pid}/fd").iterdir():
            try:
                status = link.stat()
            except FileNotFoundError:
                continue
            if status.st_nlink == 0:
                sizes[status.st_ino] = status.st_size
    except OSError:  # it has ended, or this system has no /proc
        pass
    yield from sizes.values()
