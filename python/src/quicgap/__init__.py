"""Reads the folder of a quicgap run or suite as tidy pandas frames."""

import os
from pathlib import Path

from quicgap.files import FolderError
from quicgap.run import Run
from quicgap.suite import Suite
from quicgap.summary import SummaryWarning

__all__ = ["FolderError", "Run", "Suite", "SummaryWarning", "load"]


def load(folder: str | os.PathLike[str]) -> Run | Suite:
    """Opens a run, or a suite of runs, finished or not. It changes nothing and reads only that folder."""
    path = Path(folder).expanduser()
    return Suite(path) if (path / "suite.json").is_file() else Run(path)
