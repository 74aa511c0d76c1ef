"""Dataclasses as JSON files that carry a format version."""

import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter

from foldlab.errors import UsageError
from foldlab.store.record import FORMAT

T = TypeVar("T")

_adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


def encode(value: object) -> str:
    # Not pydantic's own JSON, which fails on the lone surrogates that a notebook may hold.
    plain = _adapter(type(value)).dump_python(value)
    return json.dumps({"format": FORMAT, **plain}, default=str, separators=(",", ":")) + "\n"


def load(kind: type[T], path: Path) -> T | None:
    """None if the file is missing or damaged."""
    try:
        plain = json.loads(path.read_bytes())
        if plain["format"] > FORMAT:
            raise UsageError(
                f"{path}: written by a newer foldlab (format {plain['format']}; this one reads "
                f"{FORMAT}); upgrade foldlab, or grade into another folder"
            )
        value: T = _adapter(kind).validate_python(plain)
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None
    return value
