"""Runs an analysis's statements under a watcher."""

import ast
import builtins
import contextlib
import random
import re
import signal
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any
from urllib.error import URLError

import numpy as np

from foldlab.leaks.evidence import Failure, Place
from foldlab.leaks.watching import older, tables
from foldlab.leaks.watching.calls import Stop, Watcher
from foldlab.leaks.watching.rewriting import HOOK, SLICE, Site, compile_watched
from foldlab.leaks.watching.surroundings import PLOTTING, Folder, Nothing
from foldlab.sandbox.evidence import OutOfTime
from foldlab.sandbox.interpreter import Interpreter
from foldlab.sandbox.modules import Modules

_FITS_OR_SCORES = re.compile(
    r"(\bfit\w*|\.train|score|_error|_report|_split|Classifier|Regressor)\(|cross_val"
)
_PREDICTS = re.compile(r"\.(predict|transform)\w*\(")
_LEFT_OUT = {"seaborn"}  # its plots can take longer than all the models
_IF_INSTALLED = PLOTTING | {"google", "kagglehub", "IPython", "ipywidgets"}
OUT_OF_TIME = "it ran out of time"


class Analysis:
    def __init__(self, statements: list[tuple[str, int, int]], files: Mapping[str, bytes]) -> None:
        self.sites: list[Site] = []
        self.folder = Folder(files)
        self._helpers = _Helpers(files, self._compile)
        self._statements = [(source, Place("", cell, line)) for source, cell, line in statements]
        self._compiled: dict[tuple[str, Place], CodeType] = {}
        self._failed: set[int] | None = None  # in the first run
        self._path: list[str] = []
        self._takes_older_forms = False
        self._has_asked = False  # with `input()`, mostly for one more row to predict

    def allow_older_forms(self) -> None:
        """The next run is the first again."""
        older.restore_names()
        self._takes_older_forms, self._failed = True, None

    def run(self, watcher: Watcher, seconds: float) -> list[Failure]:
        """A rerun ends at the first statement that fails only now.

        Until older forms are allowed, a first run ends at the first failure that matters.
        """
        watcher.takes_older_forms = self._takes_older_forms
        self.folder.reset()
        random.seed(0)
        np.random.seed(0)
        namespace = vars(module := self._main_module(watcher))
        failures: dict[int, Failure] = {}
        main, sys.modules["__main__"] = sys.modules["__main__"], module
        arguments, sys.argv = sys.argv, ["analysis.py"]
        self.folder.is_guarded = True
        with _time_limit(watcher, seconds):
            for index, (source, line) in enumerate(self._statements):
                watcher.begin(index)
                try:
                    exec(self._compile(source, line), namespace)
                except (OutOfTime, KeyboardInterrupt):
                    raise
                except Stop:
                    if not watcher.is_stopped and not self._matters(source, namespace):
                        continue
                    failures[index] = Failure(line, OUT_OF_TIME, True)
                    break
                except BaseException as error:
                    if isinstance(error, SystemExit) and not error.code:
                        break
                    self._has_asked |= isinstance(error, EOFError)
                    failures[index] = _failure(line, error, self._matters(source, namespace))
                    if self._failed is not None and index not in self._failed:
                        break
                    if failures[index].matters and not self._takes_older_forms:
                        break
        self.folder.is_guarded = False
        sys.modules["__main__"], sys.argv = main, arguments
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")
        if self._failed is None:
            self._failed = set(failures)
        caught = [_failure(line, error, matters=True) for line, error in watcher.caught.items()]
        return [*caught, *failures.values()]

    def _matters(self, source: str, namespace: dict[str, Any]) -> bool:
        """Whether the review may have missed something because this statement failed."""
        own = {
            found[1]: code
            for code, _ in self._statements
            if (found := re.match(r"(?:def|class) (\w+)", code))
        }
        called = [source]
        for code in called:  # grows as it goes
            called += [own.pop(name) for name in re.findall(r"(\w+)\(", code) if name in own]
        code = "\n".join(called)
        if _FITS_OR_SCORES.search(code) or (_PREDICTS.search(code) and not self._has_asked):
            return True
        try:
            nodes = list(ast.walk(ast.parse("if 1:\n" * source[:1].isspace() + source)))
        except SyntaxError:
            return "=" in source and not source.lstrip().startswith("print")
        changed = [node for node in nodes if isinstance(getattr(node, "ctx", None), ast.Store)]
        changed += [
            node
            for node in nodes
            if isinstance(node, ast.Call) and "inplace=True" in ast.unparse(node)
        ]
        names = {re.split(r"\W", ast.unparse(node))[0] for node in changed}
        return any(tables.is_array(namespace.get(name)) for name in names - {"_"})

    def _compile(self, source: str, start: Place) -> CodeType:
        """Once, so that each site has the same number in every run."""
        if (source, start) not in self._compiled:
            self._compiled[source, start] = compile_watched(source, start, self.sites)
        return self._compiled[source, start]

    def _main_module(self, watcher: Watcher) -> ModuleType:
        """pickle and dataclasses look the analysis's own classes up in `__main__`."""
        module = ModuleType("__main__")
        vars(module).update(Interpreter().namespace, __file__="analysis.py")
        provided = vars(module)["__builtins__"]
        provided["__import__"] = partial(self._import, provided["__import__"])
        provided |= {HOOK: watcher.hook, SLICE: builtins.slice, "exit": sys.exit, "quit": sys.exit}
        self._helpers.begin(provided)
        return module

    def _import(self, usual: Callable[..., object], name: str, *args: Any, **kwargs: Any) -> object:
        """Libraries that only show things, or only work elsewhere, may be missing."""
        if sys.path != self._path:  # a helper that was found on it would not be watched
            self._path = [each for each in sys.path if not self.folder.holds(Path(each))]
            sys.path[:] = self._path
        top = name.partition(".")[0]
        try:
            return Nothing() if top in _LEFT_OUT else usual(name, *args, **kwargs)
        except ImportError:
            if top in _IF_INSTALLED:
                return Nothing()
            raise


class _Helpers(Modules):
    """The analysis's own modules, which are watched like the rest of it."""

    def __init__(self, files: Mapping[str, bytes], watched: Callable[..., CodeType]) -> None:
        super().__init__({})
        self._watched, self._imported = watched, list[str]()
        for name, data in files.items():
            if name.endswith(".py"):
                self.add(name, data.decode("utf-8-sig", errors="replace"))

    def begin(self, provided: dict[str, object]) -> None:
        """Each run imports them anew."""
        self._builtins = provided
        while self._imported:
            sys.modules.pop(self._imported.pop(), None)

    def exec_module(self, module: ModuleType) -> None:
        self._imported.append(module.__name__)
        if file := module.__spec__ and module.__spec__.origin:
            vars(module).update(__builtins__=self._builtins, __file__=file)
            # A source that begins with white space would be taken for an indented block.
            exec(self._watched(f"#\n{self._sources[file]}", Place(file, 0, 0)), vars(module))


def _failure(line: Place, error: BaseException, matters: bool) -> Failure:
    cause = error.msg if isinstance(error, SyntaxError) else error
    message = " ".join(f"it raised {type(error).__name__}: {cause}".split())[:300].rstrip(".")
    return Failure(line, message, matters, isinstance(error, FileNotFoundError | URLError))


@contextlib.contextmanager
def _time_limit(watcher: Watcher, seconds: float) -> Iterator[None]:
    """Keeps what a slow run has shown so far. On Windows only the runner's limit holds."""
    if not hasattr(signal, "setitimer"):
        yield
        return

    def interrupt(*_: object) -> None:
        watcher.stop()

    before = signal.signal(signal.SIGVTALRM, interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        with contextlib.suppress(Stop):
            yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
