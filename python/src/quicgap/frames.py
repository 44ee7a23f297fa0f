"""Frames that have their columns and types even without a row."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

#: By column, its pandas type.
Columns = Mapping[str, str]


def frame_of(rows: Iterable[Mapping[str, Any]], columns: Columns, first: Sequence[str] = ()) -> pd.DataFrame:
    """`first` leads, then come the rows' further keys, then `columns`. An absent number is NaN."""
    frame = pd.DataFrame(list(rows))
    further = [name for name in frame.columns if name not in columns]
    frame = frame.reindex(columns=list(dict.fromkeys([*first, *further, *columns])))
    # The copy joins the columns into blocks again; pandas warns of a frame with a hundred of them.
    return frame.astype({**dict.fromkeys(first, "object"), **columns}).copy()


def interval(ci95: Sequence[float] | None) -> dict[str, float | None]:
    return {"low": ci95[0], "high": ci95[1]} if ci95 else {"low": None, "high": None}


def numbers(names: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), "float64")


def texts(names: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), "object")
