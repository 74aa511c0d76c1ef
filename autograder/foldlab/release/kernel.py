"""Run a notebook as a student would: in a real kernel, in the unzipped bundle."""

import asyncio
import io
import logging
import os
import subprocess
import sys
import tempfile
import zipfile
from copy import deepcopy
from pathlib import Path
from threading import Event
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell

from foldlab.release.bundle import notebook_bytes

CELL_SECONDS = 900
_QUIET = logging.Logger(__name__, logging.CRITICAL)  # what goes wrong is raised as CellFailed
# An installed foldlab must not stand in for a file that the bundle lacks.
USES_THE_BUNDLE = """\
import foldlab, pathlib, simulator
for package in foldlab, simulator:
    assert pathlib.Path(package.__file__).parent.parent.samefile("."), package.__file__"""


class CellFailed(Exception):
    def __init__(self, source: str, cause: str) -> None:
        super().__init__(cause)
        self.source = source


def run_in_bundle(
    lab: str, archive: bytes, notebook: NotebookNode, stop: Event | None = None
) -> NotebookNode:
    """The notebook with its outputs, which name no path of this machine. `stop` ends the kernel."""
    with tempfile.TemporaryDirectory(prefix="foldlab-") as name:
        scratch = Path(name).resolve()
        zipfile.ZipFile(io.BytesIO(archive)).extractall(scratch)
        folder = scratch / lab
        (folder / f"{lab}.ipynb").write_bytes(notebook_bytes(notebook))  # for submit() to find
        ran = deepcopy(notebook)
        ran.cells.append(new_code_cell(USES_THE_BUNDLE))
        _execute(ran, folder, f"{lab}.ipynb", stop or Event())
    ran.cells.pop()
    ran.metadata = notebook.metadata
    places = {f"{folder}{os.sep}": "", str(folder): lab, str(scratch): "."}
    places |= {prefix: "<python>" for prefix in (sys.prefix, sys.base_prefix) if prefix != "/usr"}
    for cell in ran.cells:
        if cell.cell_type == "code":
            cell.outputs = from_dict(_without_paths(cell.outputs, places))
    return ran


def _execute(notebook: NotebookNode, folder: Path, file_name: str, stop: Event) -> None:
    # With no folders to search, the only kernel is this interpreter's own.
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    if os.name == "posix":  # kernels that start together can race for a port, but not for a file
        manager.transport, manager.ip = "ipc", str(folder.with_name(".kernel"))
    started: list[str] = []
    client = NotebookClient(
        notebook,
        km=manager,
        timeout=CELL_SECONDS,
        startup_timeout=CELL_SECONDS,
        record_timing=False,
        coalesce_streams=True,
        log=_QUIET,
        on_cell_execute=lambda cell, cell_index: started.append(cell.source),
    )
    environment = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"} | {
        "PYTHONPATH": str(folder),
        "IPYTHONDIR": str(folder.with_name(".ipython")),
        "JPY_SESSION_NAME": str(folder / file_name),
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
    }

    async def execute() -> None:
        options: dict[str, Any] = {"cwd": folder, "env": environment, "stderr": subprocess.DEVNULL}
        run = asyncio.create_task(client.async_execute(cleanup_kc=True, **options))
        while not (await asyncio.wait([run], timeout=0.1))[0]:
            if stop.is_set() and manager.provisioner and manager.has_kernel:
                await manager.provisioner.kill()  # Ctrl-C does not reach a kernel
        await run

    try:
        asyncio.run(execute())
    except CellExecutionError as error:
        raise CellFailed(started[-1], f"{error.ename}: {error.evalue}") from None
    except CellTimeoutError:
        raise CellFailed(started[-1], f"it ran for over {CELL_SECONDS} s") from None
    except DeadKernelError:
        raise CellFailed(started[-1], "the kernel died") from None


def _without_paths(value: Any, places: dict[str, str]) -> Any:
    if isinstance(value, dict):
        return {key: _without_paths(item, places) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_paths(item, places) for item in value]
    if isinstance(value, str):
        for path, stand_in in places.items():
            value = value.replace(path, stand_in)
    return value
