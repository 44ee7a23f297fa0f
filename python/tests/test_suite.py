import json
import math

import pytest
from conftest import edit_json, read_trials, write_trials

import quicgap
from quicgap import published

#: Synthetic.
ROW = {
    "id": "a",
    "where": "Fig. 1",
    "what": "curl",
    "study": "sizes",
    "metric": "goodputMbps",
    "select": {"client": "curl", "link": "1gbit"},
    "baseline": {"protocol": "h2"},
    "candidate": {"protocol": "h3"},
    "published": {"text": "-50%", "ratio": [0.5, 0.5], "baseline": 800, "candidate": 400},
    "ours": {
        "ratio": 0.9,
        "ci95": [0.8, 1.0],
        "n": 3,
        "unit": "round",
        "baselineMean": 10,
        "candidateMean": 9,
    },
    "verdict": "smaller",
    "why": "",
    "standIns": ["a quota"],
}
UNMEASURED = {**ROW, "id": "b", "published": {"text": "higher", "ratio": None}, "ours": None}


@pytest.fixture
def folder(stored, tmp_path):
    for name in ("probes", "format-1"):
        stored(name)
    (stored("traces") / "trials.jsonl").write_text("")
    studies = [{"name": name, "study": "sizes"} for name in ("probes", "format-1", "traces")]
    (tmp_path / "suite.json").write_text(
        json.dumps({"formatVersion": 1, "name": "synthetic", "studies": studies})
    )
    summary = {
        "trials": {"ok": 24, "failed": 0},
        "studies": studies,
        "scorecard": {"rows": [ROW, UNMEASURED]},
    }
    (tmp_path / "summary.json").write_text(json.dumps(summary))
    return tmp_path


def test_runs_made_from_one_study_are_joined(folder):
    suite = quicgap.load(folder)
    assert list(suite.runs) == ["probes", "format-1", "traces"]
    assert suite.ok("sizes", client="curl")["run"].value_counts().to_dict() == {"probes": 6, "format-1": 2}
    assert suite.ok("web").empty and suite.ok("sizes", abr="bb").empty
    assert "traces: The run has no trial yet." in suite.notes


def test_the_scorecard_keeps_published_and_measured_figures_apart(folder):
    measured, unmeasured = quicgap.load(folder).scorecard.to_dict("records")
    assert [measured[name] for name in ("publishedLow", "ratio", "low", "high")] == [0.5, 0.9, 0.8, 1.0]
    assert all(math.isnan(unmeasured[name]) for name in ("publishedLow", "ratio", "low", "n"))


def test_published_points_are_those_of_the_chosen_levels(folder):
    suite = quicgap.load(folder)
    points = published.points(suite, "sizes", "goodputMbps", client="curl")
    assert points[["side", "link_mbps", "value"]].to_numpy().tolist() == [
        ["HTTP/2", 1000, 800],
        ["HTTP/3", 1000, 400],
    ]
    assert published.points(suite, "sizes", "goodputMbps", client="chromium").empty
    assert published.stand_ins(suite, "Fig. 1") == ["a quota"]


def test_a_scorecard_of_other_trials_is_withheld(folder):
    write_trials(folder / "probes", read_trials(folder / "probes")[1:])
    with pytest.warns(quicgap.SummaryWarning, match="other trials"):
        assert quicgap.load(folder).scorecard.empty


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"formatVersion": 2}, "format version 2"),
        ({"studies": [{"name": "../x", "study": "x"}]}, "plain file name"),
    ],
)
def test_a_newer_suite_or_one_that_leads_out_of_its_folder_is_refused(folder, fields, cause):
    edit_json(folder / "suite.json", lambda header: header.update(fields))
    with pytest.raises(quicgap.FolderError, match=cause):
        quicgap.load(folder)
