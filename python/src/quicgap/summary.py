"""A run's `summary.json`: whether it is about the trials in the folder, and its tables."""

from collections import Counter
from pathlib import Path
from typing import Literal

import pandas as pd

from quicgap.design import Design
from quicgap.files import FolderError, Json, parse_object, read_text
from quicgap.frames import frame_of, interval, numbers, texts

SummaryState = Literal["current", "missing", "stale", "damaged"]

COMPARISON_COLUMNS = (
    texts("versus metric baseline candidate unit")
    | {"n": "int64"}
    | numbers("ratio difference low high confidence baselineMean candidateMean")
    | texts("verdict correctedVerdict")
    | {"baselineFailures": "int64", "candidateFailures": "int64"}
    | texts("warnings")
)
CELL_COLUMNS = texts("metric") | dict.fromkeys(["ok", "failed", "n"], "int64") | numbers("mean low high")

_PROBLEMS = {
    "missing": "There is no summary.json",
    "stale": "summary.json is about other trials than the folder holds",
    "damaged": "summary.json is damaged",
}


class SummaryWarning(UserWarning):
    """A frame is empty because `summary.json` is missing, stale or damaged."""


def summary_problem(state: SummaryState, lost: str) -> str:
    return f"{_PROBLEMS[state]}, so there is no {lost}. `quicgap report DIR` writes it anew."


def trial_counts(trials: list[Json]) -> dict[str, int]:
    counts = Counter(trial["status"] for trial in trials)
    return {"ok": counts["ok"], "failed": counts["failed"]}


def read_summary(folder: Path, trials: list[Json], needs: str) -> tuple[SummaryState, Json]:
    """The summary is empty unless it is current. Counts decide, since a clone loses files' times."""
    try:
        text = read_text(folder / "summary.json")
        if text is None:
            return "missing", {}
        summary = parse_object(text, "summary.json")
    except FolderError:
        return "damaged", {}
    if not isinstance(summary.get("trials"), dict) or not isinstance(summary.get(needs), list):
        return "damaged", {}
    is_current = all(summary["trials"].get(name) == count for name, count in trial_counts(trials).items())
    return ("current", summary) if is_current else ("stale", {})


def comparison_frame(comparisons: list[Json], design: Design, confidence: float) -> pd.DataFrame:
    rows = (
        {
            **design.columns(comparison["factors"]),
            "side": design.level_label(design.compare, comparison["candidate"]),
            **{name: comparison.get(name) for name in COMPARISON_COLUMNS},
            **interval(comparison["ci95"]),
            "versus": design.level_label(design.compare, comparison["baseline"]),
            "unit": comparison.get("unit", "round"),
            "confidence": confidence,
            "baselineFailures": comparison["failures"]["baseline"],
            "candidateFailures": comparison["failures"]["candidate"],
            "warnings": " | ".join(comparison.get("warnings", [])),
        }
        for comparison in comparisons
    )
    return frame_of(rows, COMPARISON_COLUMNS, ["setting", "side"]).drop(columns="member", errors="ignore")


def cell_frame(cells: list[Json], design: Design) -> pd.DataFrame:
    """A cell whose trials all failed keeps one row, without a metric."""
    rows = (
        {
            **design.columns(cell["factors"]),
            "metric": metric,
            "ok": cell["ok"],
            "failed": cell["failed"],
            "n": figures.get("n", 0),
            "mean": figures.get("mean"),
            **interval(figures.get("ci95")),
        }
        for cell in cells
        for metric, figures in (cell["metrics"] or {None: {}}).items()
    )
    return frame_of(rows, CELL_COLUMNS, ["setting", "side", "member"])
