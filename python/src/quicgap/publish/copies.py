"""A notebook's copy in a run's folder, which its user may have edited since."""

import hashlib
import json
import os
from itertools import count
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from quicgap.publish.choice import Choice


def _fingerprint(notebook: Any) -> str:
    """Of the cells' text alone: running a notebook is no edit, nor is the empty cell that this adds."""
    cells = [(cell["cell_type"], "".join(cell["source"])) for cell in notebook["cells"]]
    return hashlib.sha256(json.dumps([cell for cell in cells if cell[1].strip()]).encode()).hexdigest()


def bind(templates: Path, choice: Choice) -> NotebookNode:
    notebook: NotebookNode = nbformat.read(templates / f"{choice.template}.ipynb", as_version=4)
    [cell] = [cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", [])]
    cell.source = f"FOLDER = {choice.bound_to!r}\nFIGURES = {f'figures/{choice.stem}'!r}"
    notebook.metadata["quicgap"] = {"sourceSha256": _fingerprint(notebook)}
    return notebook


def is_edited(path: Path) -> bool:
    """Also true of a file that quicgap did not write, or cannot read."""
    if not os.path.lexists(path):
        return False
    try:
        notebook = json.loads(path.read_bytes())
        return bool(notebook["metadata"]["quicgap"]["sourceSha256"] != _fingerprint(notebook))
    except (OSError, ValueError, LookupError, TypeError):
        return True


def places(folder: Path, stem: str) -> tuple[Path, list[Path]]:
    """Where a fresh copy goes, and the edited notebooks that it leaves alone."""
    kept: list[Path] = []
    for number in count():
        path = folder / (f"{stem}.fresh-{number}.ipynb" if number else f"{stem}.ipynb")
        if not is_edited(path):
            break
        kept.append(path)
    return path, kept


def figures_of(notebook: Any) -> list[str]:
    """The names of the PDFs that it saved when it ran."""
    outputs = [output for cell in notebook["cells"] for output in cell.get("outputs", [])]
    names = [output.get("metadata", {}).get("quicgap", {}).get("figure") for output in outputs]
    return list(dict.fromkeys(Path(name).name for name in names if name))


def remove_old_figures(copy: Path, figures: Path) -> None:
    """Those of an unedited copy's last execution, which may show data that has since changed."""
    if copy.exists():
        for name in figures_of(json.loads(copy.read_bytes())):
            if name.endswith(".pdf"):
                (figures / name).unlink(missing_ok=True)


def write_atomically(path: Path, text: str) -> None:
    temporary = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        temporary.write_text(text, encoding="utf-8", errors="replace")
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
