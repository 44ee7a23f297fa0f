"""What a notebook shows: sentences, tables and saved figures. Text from a run stays text."""

import html
import io
import os
import re
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import quote

import matplotlib.pyplot as plt
import pandas as pd
from IPython.display import display
from matplotlib.figure import Figure

from quicgap.style import fitted, use_style
from quicgap.summary import SummaryWarning

_MOST_ROWS = 200
_PAGE_ROWS = 20
_PREVIEW_DPI = 144


def _show(markup: str, text: str, **metadata: Any) -> None:
    # The classes keep Jupyter from reading dollar signs as TeX.
    safe = f'<div class="tex2jax_ignore mathjax_ignore">{markup}</div>'
    display({"text/html": safe, "text/plain": text}, raw=True, metadata=metadata)


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def say(*sentences: str) -> None:
    if sentences:
        _show("".join(f"<p>{html.escape(text)}</p>" for text in sentences), "\n".join(sentences))


def table(frame: pd.DataFrame, missing: str = "Nothing to list.", index: bool = False) -> None:
    """Without the columns that are empty throughout. An absent value is a dash."""
    if frame.empty:
        say(missing)
        return
    filled = frame.loc[:, (frame.notna() & (frame.astype(object) != "")).any()].head(_MOST_ROWS)
    shown = filled.astype(object).map(
        lambda value: "–" if pd.isna(value) else _number(value) if isinstance(value, float) else str(value)
    )
    with pd.option_context("display.max_colwidth", None):
        _show(shown.to_html(index=index, border=0), shown.to_string(index=index))
    if len(frame) > _MOST_ROWS:
        say(f"These are the first {_MOST_ROWS} of {len(frame):,} rows.")


def first(items: Iterable[Any], most: int, what: str) -> list[Any]:
    """So that a study of hundreds of cells does not get as many figures."""
    every = list(items)
    if len(every) > most:
        say(f"Only the first {most} of {len(every)} {what} are drawn.")
    return every[:most]


def parts(items: Iterable[Any], name: str, what: str) -> dict[str, list[Any]]:
    """The rows of a chart, by the name of their figure, in parts that each fit on a printed page."""
    every = first(items, 2 * _PAGE_ROWS, what)
    if len(every) <= _PAGE_ROWS:
        return {name: every}
    half = -(-len(every) // 2)
    return {f"{name} 1": every[:half], f"{name} 2": every[half:]}


def spread(items: Iterable[Any], most: int, what: str) -> list[Any]:
    """Examples from the first to the last, since a sweep's ends tend to be its most telling levels."""
    every = list(items)
    if len(every) <= most:
        return every
    say(f"Only {most} of the {len(every)} {what} are drawn.")
    return [every[round(place * (len(every) - 1) / max(most - 1, 1))] for place in range(most)]


class Figures:
    """Saves each figure as a PDF in a folder, and shows it. Making one sets the paper style."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder)
        self._names: dict[str, str] = {}
        use_style()
        # A notebook says this once, among the run's notes.
        warnings.filterwarnings("ignore", category=SummaryWarning)
        # Python's own display names the kernel's temporary file, and pages get shared.
        warnings.showwarning = lambda message, *_, **__: say(str(message))

    def save(self, figure: Figure, name: str, caption: str, note: str = "", missing: str = "") -> None:
        """`note` is printed in the figure. Axes without data are removed, and `missing` says why."""
        plt.close(figure)
        empty = [ax for ax in figure.axes if not ax.has_data()]
        why = missing or "no successful trial has the values for it."
        if len(empty) == len(figure.axes):
            say(f"Not drawn ({name}): {why}")
            return
        for ax in empty:
            ax.remove()
        _add_legend(figure)
        if note:
            figure.supxlabel(fitted(note, int(figure.get_figwidth() * 22), 8), fontsize=5.5, color="0.25")
        path = self.folder / f"{self._file_name(name)}.pdf"
        self.folder.mkdir(parents=True, exist_ok=True)
        # A link in its place is replaced, not written through.
        path.unlink(missing_ok=True)
        preview = io.BytesIO()
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            # Without a date, the same data gives the same file.
            figure.savefig(path, metadata={"Title": name, "Subject": caption, "CreationDate": None})
            figure.set_layout_engine("none")
            figure.savefig(preview, format="png", dpi=_PREVIEW_DPI)
        picture = {"image/png": preview.getvalue(), "text/plain": f"<Figure: {name}>"}
        display(picture, raw=True)
        link = f'<a href="{quote(path.as_posix())}">PDF</a>'
        _show(f"<p>{html.escape(caption)} {link}</p>", caption, quicgap={"figure": path.name})
        if empty:
            say(f"{len(empty)} of this figure's panels are left out: {why}")
        if any("missing from font" in str(warning.message) for warning in caught):
            say('The font lacks some of these characters. Set plt.rcParams["font.family"] to another.')

    def _file_name(self, name: str) -> str:
        """Safe on any file system, and never that of another figure."""
        stem = re.sub(r"[^a-z0-9]+", "-", name.lower())[:80].strip("-") or "figure"
        unique, number = stem, 1
        while self._names.setdefault(unique, name) != name:
            number += 1
            unique = f"{stem}-{number}"
        return unique


def _add_legend(figure: Figure) -> None:
    """One for all the axes, above them, where it hides nothing."""
    entries = {
        label: handle
        for ax in figure.axes
        for handle, label in zip(*ax.get_legend_handles_labels(), strict=True)
    }
    if not entries or figure.legends or any(ax.get_legend() for ax in figure.axes):
        return
    labels = sorted(entries, key=lambda label: label.endswith(", published"))
    longest = max(len(line) for label in labels for line in label.split("\n"))
    columns = max(1, min(len(labels), int(figure.get_figwidth() / (0.4 + 0.052 * longest))))
    figure.legend([entries[label] for label in labels], labels, loc="outside upper center", ncols=columns)
