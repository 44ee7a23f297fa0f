"""A profile's metrics as a table of stages."""

import pandas as pd

#: By their part of a metric's name, in the order in which a packet meets them.
STAGES = {
    "KernelReceive": "kernel receive",
    "Syscall": "system calls and copies",
    "Crypto": "crypto",
    "Framing": "packet and frame handling",
    "Ack": "ACKs",
    "File": "file I/O",
    "Other": "other",
    "Unattributed": "unattributed",
    "Link": "the lab's link",
    "Profiler": "perf's own counting",
}


def stage_table(profiles: pd.DataFrame, end: str) -> pd.DataFrame:
    """Mean ns per byte at the `receiver` or the `sender`: a row for each cell, and a column for each stage.

    A stage that only some of a cell's trials tell apart is NaN, since the others count its time elsewhere.
    """
    names = {f"{end}{stage}NsPerByte": label for stage, label in STAGES.items()}
    stages = profiles.reindex(columns=list(names)).astype(float).rename(columns=names).dropna(how="all")
    labels = [
        f"{setting}: {side}" for setting, side in profiles.loc[stages.index, ["setting", "side"]].to_numpy()
    ]
    cells = stages.groupby(pd.Series(labels, index=stages.index, dtype=object), sort=False)
    return cells.mean().where(cells.count().eq(cells.size(), axis="index"))
