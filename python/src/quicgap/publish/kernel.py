"""A kernel that executes one notebook after another. Its start and imports take longer than most of them."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import nbformat
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import run_sync
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode


class Kernel:
    def __init__(self, manager: AsyncKernelManager, folder: Path) -> None:
        self._manager = manager
        self._reset = f"%reset -f\n__import__('os').chdir({str(folder)!r})"

    def execute(self, notebook: NotebookNode) -> str | None:
        """Fills in the outputs, up to the first cell that fails. Returns that cell's error."""
        notebook.cells.insert(0, nbformat.v4.new_code_cell(self._reset))
        client = NotebookClient(notebook, km=self._manager, record_timing=False)
        try:
            client.execute()
        except CellExecutionError as error:
            return f"{error.ename}: {error.evalue}"
        except DeadKernelError:
            run_sync(self._manager.restart_kernel)(now=True)
            return "Python ended while it ran the notebook; it may have run out of memory"
        finally:
            del notebook.cells[0]
            for cell in notebook.cells:
                if cell.get("execution_count"):
                    cell.execution_count -= 1
            if client.kc is not None:
                client.kc.stop_channels()
        return None


@contextmanager
def kernel_in(folder: Path) -> Iterator[Kernel]:
    """It imports nothing from `folder`, which may have come from someone else, and opens no port."""
    with tempfile.TemporaryDirectory(prefix="quicgap-") as scratch:
        manager = AsyncKernelManager(transport="ipc", ip=os.path.join(scratch, "kernel"))
        run_sync(manager.start_kernel)(
            cwd=scratch,
            env={**os.environ, "IPYTHONDIR": scratch, "MPLBACKEND": "agg"},
            extra_arguments=["--InteractiveShellApp.ignore_cwd=True", "--HistoryManager.enabled=False"],
            stdout=subprocess.DEVNULL,
        )
        try:
            yield Kernel(manager, folder)
        finally:
            run_sync(manager.shutdown_kernel)(now=True)
