"""Measures and removes the folders that student code writes in."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from foldlab.sandbox import limits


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
    waiting = [str(folder)]
    while waiting:
        try:
            for entry in list(os.scandir(waiting.pop())):
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(entry.path)
                yield entry.stat(follow_symlinks=False).st_size
        except (FileNotFoundError, NotADirectoryError):  # changed as we looked
            continue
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
