"""One run's folder as frames."""

import csv
import os
import warnings
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path

import pandas as pd

from quicgap import evidence
from quicgap.design import Design
from quicgap.effects import EFFECT_COLUMNS, effect_frame
from quicgap.files import Json, read_header, read_text, require_fields
from quicgap.flows import FLOW_COLUMNS
from quicgap.frames import Columns, frame_of, numbers, texts
from quicgap.machines import environment_frame, machine_frame
from quicgap.summary import (
    CELL_COLUMNS,
    COMPARISON_COLUMNS,
    SummaryWarning,
    cell_frame,
    comparison_frame,
    read_summary,
    summary_problem,
)
from quicgap.trial_log import parse_trial_log, with_reported_metrics

_TRIAL_COLUMNS = (
    texts("id purpose status error observedProtocol bottleneck bottleneckReason warnings startedAt")
    | {"round": "int64", "order": "int64"}
    | numbers("elapsedMs")
)
_EVIDENCE_COLUMNS = {
    *evidence.SERIES_COLUMNS,
    *evidence.CHUNK_COLUMNS,
    *evidence.OBJECT_COLUMNS,
    *evidence.DISTRIBUTION_COLUMNS,
    *FLOW_COLUMNS,
}


class Run:
    """A run, finished or not. Its frames are read when first used, and hold NaN for what was not measured.

    Rows carry their cell's factors and three labels: `side`, the compared level; `setting`, the other levels
    that vary; and `member`, the trace or page within a group.
    """

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.path = Path(folder).expanduser().absolute()
        #: `run.json`.
        self.header = read_header(self.path, "run")
        where = str(self.path / "run.json")
        self._columns = _TRIAL_COLUMNS | (texts("machine") if "machines" in self.header else {})
        require_fields(self.header, {"study": dict, "environment": dict}, where)
        self.study: Json = self.header["study"]
        require_fields(self.study, {"workload": str, "factors": dict, "compare": str, "metric": list}, where)
        self.workload: str = self.study["workload"]
        self.title: str = self.study.get("title") or f"A {self.workload} study"
        #: Of every interval from `summary.json`. Stopping on precision is paid for with a wider one.
        self.confidence = 0.98 if self.study.get("precision") else 0.95

        log = self.path / "trials.jsonl"
        #: The lines of `trials.jsonl`, with any fields that the frames leave out.
        self.records = parse_trial_log(read_text(log) or "", str(log))
        self.summary_state, self.summary = read_summary(self.path, self.records, "comparisons")
        if self.summary:
            self.records = with_reported_metrics(self.records, self.path / "trials.csv") or self.records
        self.metrics = list(dict.fromkeys(name for trial in self.records for name in trial["metrics"]))
        taken = {
            *self._columns,
            *COMPARISON_COLUMNS,
            *CELL_COLUMNS,
            *EFFECT_COLUMNS,
            *_EVIDENCE_COLUMNS,
            *self.metrics,
            "unsupportedReason",
            "run",
        }
        self.design = Design(self.study, self.summary.get("compare", self.study["compare"]), taken, where)

    def __repr__(self) -> str:
        return f"<Run {self.path.name!r}: {self.workload}, {len(self.records)} trials>"

    @property
    def notes(self) -> list[str]:
        """What a reader has to know before trusting the figures."""
        notes = [] if self.records else ["The run has no trial yet."]
        if not self.summary:
            notes.append(summary_problem(self.summary_state, "comparison"))
        if failed := sum(trial["status"] == "failed" for trial in self.records):
            notes.append(f"{failed} of {len(self.records)} trials failed, and are in no mean or ratio.")
        if declined := sum(trial["status"] == "unsupported" for trial in self.records):
            notes.append(f"In {declined} of {len(self.records)} trials a program did not support the cell.")
        if doubted := sum(bool(trial.get("warnings")) for trial in self.records):
            notes.append(f"{doubted} of {len(self.records)} trials carry a warning; the overview lists them.")
        if any(self.design.stand_ins(trial["factors"]) for trial in self.records):
            notes.append("Over TCP, another program stood in for an HTTP/3-only one; `standIn` names it.")
        if any(trace.get("synthetic") for trace in self.header.get("traces", [])):
            notes.append("The run uses synthetic traces.")
        return [
            *notes,
            *self.summary.get("notes", []),
            *self.header["environment"].get("fidelityNotes", []),
            *self.header.get("setup", {}).get("standIns", []),
        ]

    @cached_property
    def environment(self) -> pd.DataFrame:
        """The machine and the programs, as `what` and `value`: a row for each value that machines have."""
        return environment_frame(self.header)

    @cached_property
    def machines(self) -> pd.DataFrame:
        """For a shard or a merged run: each `machine` of `trials`, with its `host` and its hardware."""
        return machine_frame(self.header)

    @cached_property
    def trials(self) -> pd.DataFrame:
        """Every trial, failed, unsupported and extra ones too, in the order of the study's levels."""
        ranked = sorted(enumerate(self.records, 1), key=lambda entry: self.design.rank(entry[1]["factors"]))
        rows = (
            {
                **self.design.columns(trial["factors"]),
                **{name: trial.get(name) for name in self._columns},
                **(trial["metrics"] if trial["status"] == "ok" else {}),
                "order": order,
                "bottleneck": (trial.get("bottleneck") or {}).get("cause"),
                "bottleneckReason": (trial.get("bottleneck") or {}).get("reason"),
                "warnings": " | ".join(trial.get("warnings", [])),
            }
            for order, trial in ranked
        )
        metrics = dict.fromkeys([*self.metrics, *self.study["metric"]], "float64")
        frame = frame_of(rows, self._columns | metrics, ["id", "setting", "side", "member"])
        # A category keeps its place, and so its colour, in every part of the frame.
        sides = self.design.sides([trial["factors"] for trial in self.records])
        return frame.assign(side=pd.Categorical(frame["side"], categories=sides))

    def ok(self, purpose: str) -> pd.DataFrame:
        """The successful trials of a purpose: `measure`, `capture`, `profile` or `qlog`."""
        return self.trials[(self.trials["status"] == "ok") & (self.trials["purpose"] == purpose)]

    @property
    def measured(self) -> pd.DataFrame:
        """The trials that comparisons rest on. Captures and profiles slow a transfer, and are not here."""
        return self.ok("measure")

    @cached_property
    def absent(self) -> pd.DataFrame:
        """Why each metric that a successful trial lacks was not measured."""
        rows = (
            {"id": trial["id"], "metric": metric, "reason": reason}
            for trial in self.records
            for metric, reason in trial.get("absent", {}).items()
            if metric not in trial["metrics"]
        )
        return frame_of(rows, texts("id metric reason"))

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        """quicgap's own; `low` and `high` bound the `ratio`, or the `difference` that stands in its place."""
        return comparison_frame(self._summarized("comparisons"), self.design, self.confidence)

    @cached_property
    def sites(self) -> pd.DataFrame:
        """In a web study, each site's own comparison; `member` is its name."""
        members = [member for across in self._summarized("across") for member in across["members"]]
        spreads = [across["factors"] for across in self.summary.get("across", []) for _ in across["members"]]
        shared = [{**member, "factors": factors} for member, factors in zip(members, spreads, strict=True)]
        frame = comparison_frame(shared, self.design, self.confidence)
        return frame.assign(member=[member["name"] for member in members])

    @cached_property
    def across(self) -> pd.DataFrame:
        """In a web study, one comparison over all the sites, in which each counts once."""
        pooled = [across["pooled"] for across in self._summarized("across")]
        return comparison_frame(pooled, self.design, self.confidence)

    @cached_property
    def effects(self) -> pd.DataFrame:
        """The two-level factors' main effects and interactions, and the rest of the variation."""
        return effect_frame(self._summarized("factorial"), self.design, self.confidence)

    @cached_property
    def cells(self) -> pd.DataFrame:
        """Each cell's mean of each metric: geometric, or arithmetic for a metric that can be zero."""
        return cell_frame(self._summarized("cells"), self.design)

    @cached_property
    def unsupported(self) -> pd.DataFrame:
        """The cells that the plan left out, or that a program did not support, each with the reason."""
        rows = (
            {**self.design.columns(cell["factors"]), "unsupportedReason": cell["reason"]}
            for cell in self._summarized("unsupported")
        )
        return frame_of(rows, texts("unsupportedReason"), ["setting", "side", "member"])

    @cached_property
    def series(self) -> pd.DataFrame:
        """`value` over `timeS`, for the measured trials whose evidence is there."""
        return self.series_of(self.measured)

    @cached_property
    def chunks(self) -> pd.DataFrame:
        """Each request for a chunk of video or audio, likewise."""
        return self.chunks_of(self.measured)

    @cached_property
    def objects(self) -> pd.DataFrame:
        """Each object of a page, likewise."""
        return self.objects_of(self.measured)

    @cached_property
    def distributions(self) -> pd.DataFrame:
        """Each `value` of `latencyMs` and `handshakeMs` in a trial of requests, with how often it came."""
        return self._evidence(self.measured, evidence.distribution_rows, evidence.DISTRIBUTION_COLUMNS)

    @cached_property
    def flows(self) -> pd.DataFrame:
        """Each flow of a tunnel trial, rivals too, in each step that ends at `timeS`."""
        return self.flows_of(self.measured)

    def flows_of(self, trials: pd.DataFrame) -> pd.DataFrame:
        return self._evidence(trials, evidence.flow_rows, FLOW_COLUMNS)

    def series_of(self, trials: pd.DataFrame) -> pd.DataFrame:
        return self._evidence(trials, evidence.series_rows, evidence.SERIES_COLUMNS)

    def chunks_of(self, trials: pd.DataFrame) -> pd.DataFrame:
        return self._evidence(trials, evidence.chunk_rows, evidence.CHUNK_COLUMNS)

    def objects_of(self, trials: pd.DataFrame) -> pd.DataFrame:
        return self._evidence(trials, evidence.object_rows, evidence.OBJECT_COLUMNS)

    def having(self, file: str) -> pd.DataFrame:
        """The measured trials that still have this file of evidence."""
        trials = self.measured
        return trials.loc[[(self.path / "raw" / name / file).is_file() for name in trials["id"]]]

    def examples(self, file: str) -> pd.DataFrame:
        """For each setting, the first round (of one trace or page) in which most sides have this file."""
        trials = self.having(file).sort_values("round", kind="stable")
        blocks = trials.groupby(["setting", "member", "round"], dropna=False, sort=False).ngroup()
        sizes = blocks.map(blocks.value_counts())
        chosen = blocks[sizes.groupby(trials["setting"]).idxmax()]
        return trials[blocks.isin(chosen)].sort_index()

    def typical(self, file: str, metric: str) -> pd.DataFrame:
        """Of each cell's trials that have this file, the one nearest to the median of all its trials."""
        trials = self.measured.reindex(columns=["setting", "side", metric])
        cells = trials.groupby(["setting", "side"], observed=True, dropna=False).ngroup()
        distances = (trials[metric] - trials[metric].groupby(cells).transform("median")).abs()
        nearest = distances.loc[self.having(file).index].sort_values(kind="stable").index
        return self.measured.loc[cells.loc[nearest].drop_duplicates().index].sort_index()

    def _summarized(self, field: str) -> list[Json]:
        if not self.summary:
            warnings.warn(summary_problem(self.summary_state, "comparison"), SummaryWarning, stacklevel=4)
        return list(self.summary.get(field, []))

    def _evidence(
        self, trials: pd.DataFrame, read: Callable[[Path], Iterable[Json]], columns: Columns
    ) -> pd.DataFrame:
        rows: list[Json] = []
        for name in trials["id"]:
            try:
                rows += [{"id": name, **row} for row in read(self.path / "raw" / name)]
            except (
                ValueError,
                LookupError,
                TypeError,
                AttributeError,
                ZeroDivisionError,
                csv.Error,
            ) as error:
                warnings.warn(f"The evidence in raw/{name} is damaged and left out: {error}", stacklevel=3)
        left_out = {*self._columns, *self.metrics, *self.study["metric"]} - {"id", "round", "purpose"}
        labels = self.trials[[name for name in self.trials.columns if name not in left_out]]
        return labels.merge(frame_of(rows, columns, ["id"]), on="id")
