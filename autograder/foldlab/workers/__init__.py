"""Where a job is graded: in this process, in others on this machine, or on a Dask cluster."""

import atexit
import gc


def collect_garbage_less_often() -> None:
    """The libraries' many objects are searched in vain, while they load and again at the exit."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
