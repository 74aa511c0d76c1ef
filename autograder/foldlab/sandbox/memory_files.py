"""Where no file may be written, `open` keeps what student code saves in memory instead."""

import builtins
import io
import os
from typing import IO, Any

_real_open = io.open
_files: dict[str, bytes] = {}


class _File(io.BytesIO):
    def __init__(self, name: str, mode: str) -> None:
        super().__init__(b"" if "w" in mode else _files.get(name, b""))
        self.name = name
        self._writing = set(mode) & set("wax+")
        if "a" in mode:
            self.seek(0, os.SEEK_END)

    def flush(self) -> None:
        if self._writing:
            _files[self.name] = self.getvalue()

    def close(self) -> None:
        if not self.closed:
            self.flush()
        super().close()


def _open(
    file: Any,
    mode: str = "r",
    buffering: int = -1,
    encoding: str | None = None,
    errors: str | None = None,
    newline: str | None = None,
    *rest: Any,
    **options: Any,
) -> IO[Any]:
    if not isinstance(file, int):
        name = os.path.abspath(os.fsdecode(file))  # noqa: PTH100
        if name in _files or set(mode) & set("wax"):
            raw = _File(name, mode)
            return raw if "b" in mode else io.TextIOWrapper(raw, encoding, errors, newline)
    return _real_open(file, mode, buffering, encoding, errors, newline, *rest, **options)


def install() -> None:
    for module in (builtins, io):
        vars(module)["open"] = _open
