"""What one top-level statement reads, binds and changes: now, and when its functions are called."""

from dataclasses import dataclass, field

from foldlab.extract.flow import Flow

EVERYTHING = "*"  # what a star import, or `exec`, may bind


@dataclass
class Phase:
    reads: set[str] = field(default_factory=set)
    writes: set[str] = field(default_factory=set)  # the global names that it may bind or delete
    calls: set[str] = field(default_factory=set)
    flow: Flow = field(default_factory=Flow)


@dataclass
class Effects:
    now: Phase = field(default_factory=Phase)
    later: Phase = field(default_factory=Phase)  # inside the functions that it defines
    binds: set[str] = field(default_factory=set)  # the names that it binds whenever it succeeds
    has_code: bool = False
    defines: set[str] = field(default_factory=set)  # by `def`, `class` or `name = lambda`
    imports: set[str] = field(default_factory=set)
    maybe_functions: set[str] = field(default_factory=set)  # `name = wrap(other)`
    constants: set[str] = field(default_factory=set)
    deletes: set[str] = field(default_factory=set)
    patches: set[str] = field(default_factory=set)  # `name.attribute = ...`
    state: set[str] = field(default_factory=set)  # its functions' lasting, changeable variables
