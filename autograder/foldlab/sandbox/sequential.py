"""Makes parallel code run in order, in one thread: no new process, and the same result each time.

A task that would have gone to another process works on copies, as it would have there.
"""

import concurrent.futures
import copy
import functools
import multiprocessing.context
import multiprocessing.dummy
import multiprocessing.pool
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import ExitStack, contextmanager
from typing import Any, Self
from unittest.mock import patch

import joblib
from joblib.externals import loky
from joblib.parallel import BACKENDS

Task = Callable[..., Any]


def _on_copies(task: Task, /, *args: Any, **kwargs: Any) -> Any:
    task, args, kwargs = copy.deepcopy((task, args, kwargs))
    return copy.deepcopy(task(*args, **kwargs))


class ThreadPoolExecutor(Executor):
    def __init__(
        self,
        max_workers: int | None = None,
        _name_or_context: object = None,
        initializer: Task | None = None,
        initargs: Iterable[Any] = (),
        **_: object,
    ) -> None:
        if initializer:
            initializer(*initargs)

    def submit(self, task: Task, /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        try:
            future.set_result(task(*args, **kwargs))
        except Exception as error:
            future.set_exception(error)
        return future


class ProcessPoolExecutor(ThreadPoolExecutor):
    def submit(self, task: Task, /, *args: Any, **kwargs: Any) -> Future[Any]:
        return super().submit(_on_copies, task, *args, **kwargs)


class _Result:
    def __init__(self, future: Future[Any], callback: Task | None, on_error: Task | None) -> None:
        self.get, self.wait, self.ready = future.result, future.exception, future.done
        if self.successful() and callback:
            callback(future.result())
        elif not self.successful() and on_error:
            on_error(future.exception())

    def successful(self) -> bool:
        return self.wait() is None


class ThreadPool:
    _executor = ThreadPoolExecutor

    def __init__(
        self,
        processes: int | None = None,
        initializer: Task | None = None,
        initargs: Iterable[Any] = (),
        *_: object,
        **__: object,
    ) -> None:
        self._submit = self._executor(None, None, initializer, initargs).submit

    def apply(self, func: Task, args: Iterable[Any] = (), kwds: Any = None) -> Any:
        return self._submit(func, *args, **(kwds or {})).result()

    def imap(self, func: Task, iterable: Iterable[Any], chunksize: int = 1) -> Iterator[Any]:
        return iter(self.map(func, iterable))

    def map(self, func: Task, iterable: Iterable[Any], chunksize: int = 1) -> list[Any]:
        return self.starmap(func, zip(iterable))

    def starmap(self, func: Task, iterable: Iterable[Any], chunksize: int = 1) -> list[Any]:
        return [self.apply(func, args) for args in iterable]

    def _later(
        self,
        method: str,
        *args: Any,
        callback: Task | None = None,
        error_callback: Task | None = None,
        **kwargs: Any,
    ) -> _Result:
        future = ThreadPoolExecutor().submit(getattr(self, method), *args, **kwargs)
        return _Result(future, callback, error_callback)

    def __enter__(self) -> Self:
        return self

    def close(self, *_: object) -> None:
        """There are no workers to stop."""

    apply_async = functools.partialmethod(_later, "apply")
    map_async = functools.partialmethod(_later, "map")
    starmap_async = functools.partialmethod(_later, "starmap")
    imap_unordered = imap
    __exit__ = join = terminate = close


class Pool(ThreadPool):
    _executor = ProcessPoolExecutor


POOLS = (
    (concurrent.futures, "ThreadPoolExecutor", ThreadPoolExecutor),
    (concurrent.futures, "ProcessPoolExecutor", ProcessPoolExecutor),
    (multiprocessing.pool, "ThreadPool", ThreadPool),
    (multiprocessing.pool, "Pool", Pool),  # contexts look it up here
)


def install() -> None:
    """For a sandbox, for good."""
    loky.cpu_count = lambda *args, **kwargs: 1  # the real one reads files that are out of reach
    for owner, name, stand_in in (*POOLS, *_joblib_stand_ins()):
        setattr(owner, name, stand_in)


@contextmanager
def in_this_process(namespace: dict[str, Any]) -> Iterator[None]:
    """For a student's kernel, during one call: a worker would keep its log of fits to itself."""
    with ExitStack() as undo:
        for owner, name, stand_in in POOLS:
            real = getattr(owner, name)
            for alias in [alias for alias, value in namespace.items() if value is real]:
                undo.callback(namespace.__setitem__, alias, real)
                namespace[alias] = stand_in
        for replacement in (*POOLS, *_joblib_stand_ins()):
            undo.enter_context(patch.object(*replacement))
        yield


def _joblib_stand_ins() -> list[tuple[object, str, object]]:
    """The attributes to replace, so that no task of joblib leaves this thread."""
    prepare, run = joblib.Parallel.__init__, joblib.Parallel.__call__

    @functools.wraps(prepare)
    def remember(self: Any, *args: Any, **kwargs: Any) -> None:
        prepare(self, *args, **kwargs)
        wants_threads = kwargs.get("prefer") == "threads" or kwargs.get("require")
        shared = wants_threads or isinstance(self._backend, BACKENDS["threading"])
        self.wants_processes = self.n_jobs not in (None, 1) and not shared

    def call(self: Any, tasks: Iterable[tuple[Task, Any, Any]]) -> Any:
        # A Parallel that was made in a kernel before the call has not been through `remember`.
        if getattr(self, "wants_processes", self.n_jobs not in (None, 1)):
            tasks = ((_on_copies, (task, *args), kwargs) for task, args, kwargs in tasks)
        return run(self, tasks)

    return [
        (joblib.Parallel, "__init__", remember),
        (joblib.Parallel, "__call__", call),
        *((backend, "effective_n_jobs", lambda self, n_jobs: 1) for backend in BACKENDS.values()),
    ]
