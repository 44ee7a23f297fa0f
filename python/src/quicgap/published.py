"""What a suite's scorecard says was published, in the form in which charts overlay it."""

import pandas as pd

from quicgap.design import Design
from quicgap.frames import frame_of, numbers, texts
from quicgap.suite import Suite

_UNNAMED = Design({"factors": {}}, "protocol", (), "the scorecard")


def findings(suite: Suite, study: str, metric: str, **levels: str) -> pd.DataFrame:
    """The scorecard's rows on a metric at these levels, with a column for each level that a row selects."""
    rows = suite.scorecard
    rows = rows[(rows["study"] == study) & (rows["metric"] == metric)]
    rows = rows.loc[[levels.items() <= select.items() for select in rows["select"]]]
    single = [
        {key: level for key, level in select.items() if isinstance(level, str)} for select in rows["select"]
    ]
    cells = pd.DataFrame([_UNNAMED.columns(select) for select in single], index=rows.index)
    return rows.join(cells.drop(columns=list(rows.columns), errors="ignore"))


def points(suite: Suite, study: str, metric: str, **levels: str) -> pd.DataFrame:
    """A row with `side` and `value` for each side of which the source gives the figure itself."""
    rows = (
        {**row, **row[side], "side": _UNNAMED.side(row[side]), "value": row[f"published{side.title()}"]}
        for row in findings(suite, study, metric, **levels).to_dict("records")
        for side in ("baseline", "candidate")
        if "protocol" in row[side]
    )
    return frame_of(rows, texts("side") | numbers("value")).dropna(subset="value")


def stand_ins(suite: Suite, *places: str) -> list[str]:
    """What stood in for the source's own set-up in the rows on these figures and tables."""
    rows = suite.scorecard
    joined = rows.loc[rows["where"].isin(places), "standIns"]
    return list(dict.fromkeys(text for each in joined for text in each.split(" | ") if text))
