"""How figures look: sized for a two-column paper, and readable without colour."""

import math
import textwrap
from dataclasses import dataclass
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, NullLocator

#: Inches: one column, and both, of ACM's and IEEE's conference formats.
COLUMN = 3.33
PAGE = 7.0

_SETTINGS: dict[Any, Any] = {
    "figure.figsize": (COLUMN, 2.3),
    "figure.constrained_layout.use": True,
    "font.size": 7.5,
    "axes.titlesize": 7.5,
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
    "legend.fontsize": 6.5,
    "legend.frameon": False,
    "legend.columnspacing": 1.2,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.linewidth": 0.6,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-6, 9),
    "grid.color": "0.9",
    "grid.linewidth": 0.5,
    "lines.linewidth": 1.1,
    "lines.markersize": 4,
    "hatch.linewidth": 0.4,
    # TrueType: publishers refuse the default, Type 3.
    "pdf.fonttype": 42,
    # Names are the user's text, and may hold a dollar sign.
    "text.parse_math": False,
    "text.usetex": False,
}


@dataclass(frozen=True)
class Look:
    color: str
    marker: str
    dashes: Any
    hatch: str


#: Okabe and Ito's colours. Neighbours differ in lightness, marker, dashes and hatching too.
_LOOKS = (
    Look("#0072B2", "o", "-", ""),
    Look("#E69F00", "s", (0, (4, 1.5)), "/////"),
    Look("#009E73", "^", (0, (1, 1)), "\\\\\\\\\\"),
    Look("#CC79A7", "D", (0, (5, 1, 1, 1)), "....."),
    Look("#D55E00", "v", (0, (2, 2)), "xxxxx"),
    Look("#56B4E9", "P", (0, (7, 2)), "-----"),
    Look("#F0E442", "X", (0, (3, 1, 1, 1, 1, 1)), "|||||"),
    Look("#999999", "*", (0, (1, 3)), "+++++"),
)


def use_style() -> None:
    mpl.rcParams.update(_SETTINGS)


def look(place: int) -> Look:
    return _LOOKS[place % len(_LOOKS)]


def looks(values: "pd.Series[Any]") -> dict[str, Look]:
    """For the values that occur. A category has the same look whichever of the others do."""
    present = list(values.dropna().unique())
    order = list(values.cat.categories) if isinstance(values.dtype, pd.CategoricalDtype) else present
    return {value: look(place) for place, value in enumerate(order) if value in present}


def fitted(text: object, width: int = 30, lines: int = 2) -> str:
    """Wrapped and cut short, so that a long name leaves room for the chart."""
    return textwrap.fill(str(text), width, max_lines=lines, placeholder="…", break_on_hyphens=False)


def legend_label(text: object) -> str:
    """Matplotlib leaves a label out of the legend if it starts with an underscore."""
    label = fitted(text, 34)
    return f" {label}" if label.startswith("_") else label


def plain_log(ax: Axes, low: float, high: float, most_ticks: int) -> None:
    """A logarithmic x axis with plain numbers, since powers would need mathtext."""
    decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    ticks: list[float] = []
    for steps in ((1,), (1, 3), (1, 2, 5), (1, 1.5, 2, 3, 5, 7)):
        finer = [tick for power in decades for step in steps if low <= (tick := step * 10.0**power) <= high]
        ticks = finer if len(finer) <= most_ticks or not ticks else ticks
    if high / low < 2.5:
        even = MaxNLocator(most_ticks - 1, steps=[1, 2, 5, 10]).tick_values(low, high)
        ticks = [float(tick) for tick in even if low <= tick <= high]
    ax.set_xscale("log")
    ax.set_xticks(ticks, [f"{tick:,.10g}" for tick in ticks])
    ax.xaxis.set_minor_locator(NullLocator())
    ax.set_xlim(low, high)


def label_rows(ax: Axes, labels: list[str], width: int = 30) -> None:
    ax.set_yticks(range(len(labels)), [fitted(label, width) for label in labels])
    ax.set_ylim(len(labels) - 0.5, -0.5)
    ax.tick_params(axis="y", length=0)
    ax.grid(axis="x")


def rows_height(rows: int, row_inches: float = 0.3) -> float:
    """Of a figure with so many labelled rows."""
    return 1.05 + row_inches * max(rows, 1)
