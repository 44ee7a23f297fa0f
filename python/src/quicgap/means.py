"""Arithmetic means with intervals, for charts. Ratios and verdicts are in a run's `comparisons`."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import stdtrit

FEWEST_FOR_INTERVAL = 3


def having(frame: pd.DataFrame, *columns: str) -> pd.DataFrame:
    """The rows that have all these values. The columns are there even where the run never had them."""
    return frame.reindex(columns=list(dict.fromkeys([*frame.columns, *columns]))).dropna(subset=list(columns))


def units(trials: pd.DataFrame, metric: str, by: Sequence[str]) -> pd.DataFrame:
    """What an interval counts: a trial, or within a group the mean of one trace or page."""
    trials = having(trials, metric, *by)
    if "member" in by or "member" not in trials:
        return trials[[*by, metric]]
    unit = trials["member"].where(trials["member"].notna(), trials.index.astype(str))
    keys = [*by, "unit of interval"]
    grouped = trials.assign(**{keys[-1]: unit}).groupby(keys, observed=True, sort=False)
    return grouped[[metric]].mean().reset_index()[[*by, metric]]


def means(trials: pd.DataFrame, metric: str, by: Sequence[str] = ("setting", "side")) -> pd.DataFrame:
    """`n`, `mean`, and Student's 95% interval as `low` and `high`, which are NaN below three values."""
    grouped = units(trials, metric, by).groupby(list(by), observed=True, sort=False)[metric]
    table = grouped.agg(n="count", mean="mean", error="sem").reset_index()
    freedom = table["n"].where(table["n"] >= FEWEST_FOR_INTERVAL, np.nan) - 1
    half = table.pop("error") * stdtrit(freedom.astype(float), 0.975)
    return table.assign(low=table["mean"] - half, high=table["mean"] + half)
