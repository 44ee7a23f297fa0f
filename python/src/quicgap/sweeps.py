"""The factors of a run along which a line can be drawn."""

import pandas as pd

from quicgap.run import Run
from quicgap.units import NUMERIC_FACTORS


def _levels(run: Run, key: str) -> list[str]:
    """Of each measured trial; empty where the key does not apply."""
    factors = {trial["id"]: trial["factors"] for trial in run.records}
    return [factors[name].get(key, "") for name in run.measured["id"]]


def sweeps_of(run: Run) -> dict[str, str]:
    """By swept key, a numeric column in which each of its levels has a value of its own."""
    sweeps: dict[str, str] = {}
    for key in run.design.swept:
        for factor, (column, _) in NUMERIC_FACTORS.items():
            if key != run.design.compare and factor in run.design.set_by(key) and column in run.measured:
                points = run.measured[[column]].assign(level=_levels(run, key)).dropna().drop_duplicates()
                if len(points) > 1 and points[column].is_unique:
                    sweeps.setdefault(key, column)
    return sweeps


def panels_of(run: Run, key: str) -> dict[str, pd.DataFrame]:
    """The measured trials, by the levels of every swept key but this one and the compared one."""
    words: list[list[str]] = [[] for _ in range(len(run.measured))]
    for other in run.design.swept:
        if other not in (key, run.design.compare):
            for own, level in zip(words, _levels(run, other), strict=True):
                own += [run.design.level_label(other, level)] if level else []
    labels = pd.Series([", ".join(own) for own in words], index=run.measured.index, dtype=object)
    return {str(label): trials for label, trials in run.measured.groupby(labels, sort=False)}
