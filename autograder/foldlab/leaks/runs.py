"""Asks a process of its own for runs of the analysis, within one budget."""

import marshal
from base64 import b64encode
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from foldlab.extract.program import Program, Statement
from foldlab.leaks.code import Code
from foldlab.leaks.evidence import Effect, Shuffled, Split, Trace, unpack
from foldlab.sandbox.evidence import Request
from foldlab.sandbox.session import Budget, Session

Evidence = TypeVar("Evidence")
SPARE_SECONDS = 5.0  # for a run that has been stopped to report what it saw

# Each after those that it imports.
_WATCHING = (
    "rewriting tables surroundings older calls disturbing selecting events following models "
    "picking predicting tuning first_run summary rerun running experiments"
)
_LOAD = """\
import base64, marshal, sys, types
for name, code in marshal.loads(base64.b64decode({modules!r})):
    if name not in sys.modules:
        sys.modules[name] = types.ModuleType(name)
        exec(code, vars(sys.modules[name]))
experiments = sys.modules["foldlab.leaks.watching.experiments"].Experiments()
trace, probe, shuffle = experiments.trace, experiments.probe, experiments.shuffle
"""


class NoAnswer(Exception):
    """A run gave no evidence. The message says why."""


class Runs:
    """The three requests of `watching.experiments`, in a session of `watching_program()`."""

    def __init__(self, session: Session, budget: Budget, code: Code) -> None:
        self._session, self._budget, self._code = session, budget, code
        self._seconds = budget.seconds - SPARE_SECONDS
        self._is_lost = False

    @property
    def left(self) -> float:
        return 0.0 if self._is_lost else self._seconds - self._budget.spent

    def trace(self, files: Mapping[str, bytes]) -> Trace:
        statements = self._code.statements
        return self._ask(Trace, "trace", self.left / 2, statements=statements, files=dict(files))

    def probe(self, splits: Iterable[Split], how: str, side: str) -> list[Effect]:
        numbers = [split.number for split in splits]
        return self._ask(list[Effect], "probe", self.left / 4, splits=numbers, how=how, side=side)

    def shuffle(self, score: int, seconds: float) -> Shuffled:
        return self._ask(Shuffled, "shuffle", min(seconds, self.left), score=score)

    def _ask(self, kind: type[Evidence], name: str, seconds: float, **arguments: Any) -> Evidence:
        if seconds < 0.1:
            raise NoAnswer(f"the review's {self._seconds:g} seconds were used up")
        request = Request(name, arguments | {"seconds": seconds}, self.left + SPARE_SECONDS)
        reply = self._session.ask(request)
        if problem := reply.problem:
            self._is_lost = problem.kind != "error"
            reasons = {"timeout": "it ran out of time", "memory": "it ran out of memory"}
            raise NoAnswer(reasons.get(problem.kind, problem.message))
        try:
            return cast(Evidence, unpack(kind, reply.value, self._code.quoted))
        except ValueError:
            raise NoAnswer("it interfered with the review") from None


@cache
def watching_program() -> Program:
    """A sandbox cannot read foldlab's files, so the watching code travels as a statement.

    It is compiled here, once: that would be a sixth of each small review.
    """
    files = ["evidence", *(f"watching/{name}" for name in _WATCHING.split())]
    sources = {"foldlab.leaks": b"", "foldlab.leaks.watching": b""}
    for file in files:
        name = f"foldlab.leaks.{file.replace('/', '.')}"
        sources[name] = (Path(__file__).parent / f"{file}.py").read_bytes()
    modules = [(name, compile(text, name, "exec")) for name, text in sources.items()]
    encoded = b64encode(marshal.dumps(modules))  # Python is slow to parse escaped bytes
    return Program((Statement(_LOAD.format(modules=encoded), 0, 1),))
