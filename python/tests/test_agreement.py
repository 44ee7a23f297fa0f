"""SciPy, given the frame of trials, finds the figures that quicgap's own statistics wrote."""

import math

import numpy as np
import pytest
from conftest import ROOT, read_trials, report, write_trials
from scipy import stats

import quicgap


def recomputed(run, row, confidence):
    trials = run.measured[run.measured["setting"] == row["setting"]]
    baseline, *others = run.trials["side"].cat.categories
    # An A/A copy is the one side that no candidate's label names.
    candidate = row["side"] if row["side"] in others else others[0]
    pairs = (
        trials.assign(member=trials["member"].fillna(""))
        .pivot(index=["member", "round"], columns="side", values=row["metric"])[[baseline, candidate]]
        .dropna()
    )
    is_ratio = not math.isnan(row["ratio"])
    effects = np.log(pairs[candidate] / pairs[baseline]) if is_ratio else pairs[candidate] - pairs[baseline]
    if row["unit"] != "round":
        effects = effects.groupby("member").mean()
    ends = (math.nan, math.nan) if len(effects) < 3 else (effects.mean(),) * 2
    if len(effects) >= 3 and effects.std() > 0:
        ends = stats.ttest_1samp(effects, 0).confidence_interval(confidence)
    figures = np.array([effects.mean(), *ends])
    return len(effects), np.exp(figures) if is_ratio else figures


def assert_agreement(run, confidence):
    rows = run.comparisons[run.comparisons["n"] > 0].to_dict("records")
    assert len(rows) >= 7
    for row in rows:
        n, expected = recomputed(run, row, confidence)
        found = [row["difference"] if math.isnan(row["ratio"]) else row["ratio"], row["low"], row["high"]]
        assert (row["n"], row["confidence"]) == (n, confidence)
        assert found == pytest.approx(expected, rel=1e-6, abs=1e-9, nan_ok=True), row


@pytest.mark.parametrize(
    ("name", "confidence", "unit"),
    [
        ("probes", 0.95, "round"),
        ("precision", 0.98, "round"),
        ("traces", 0.95, "trace"),
        ("sites", 0.95, "page"),
    ],
)
def test_ratios_differences_and_intervals_agree(reported, name, confidence, unit):
    run = quicgap.load(reported(name))
    assert set(run.comparisons["unit"]) == {unit}
    assert run.comparisons.dropna(subset="low")[["ratio", "difference"]].notna().any().all()
    assert_agreement(run, confidence)


def test_a_failed_trial_takes_its_pair_out_and_two_pairs_have_no_interval(stored):
    folder = stored("probes")
    first, *rest = read_trials(folder)
    write_trials(folder, [{**first, "status": "failed", "error": "synthetic", "metrics": {}}, *rest])
    report(folder)
    run = quicgap.load(folder)
    goodput = run.comparisons.query("metric == 'goodputMbps'").sort_values("n")
    assert list(goodput["n"]) == [2, 3]
    assert list(goodput["low"].isna()) == [True, False]
    assert list(goodput["baselineFailures"] + goodput["candidateFailures"]) == [1, 0]
    assert_agreement(run, 0.95)


def test_a_cell_has_the_geometric_mean_of_its_measured_trials(reported):
    run = quicgap.load(reported("probes"))
    cells = run.cells.query("metric == 'goodputMbps'").set_index(["setting", "side"])["mean"]
    expected = run.measured.groupby(["setting", "side"], observed=True)["goodputMbps"].agg(stats.gmean)
    assert cells.to_dict() == pytest.approx(expected.to_dict())


def test_each_site_has_the_ratio_of_its_own_pairs(reported):
    run = quicgap.load(reported("sites"))
    loads = run.measured.pivot(index=["member", "round"], columns="protocol", values="pltMs")
    expected = (loads["h3"] / loads["h2"]).groupby("member").agg(stats.gmean)
    found = run.sites.query("metric == 'pltMs'").set_index("member")["ratio"]
    assert found.to_dict() == pytest.approx(expected.to_dict())


def test_the_published_sites_pool_into_one_ratio_for_each_link():
    run = quicgap.load(ROOT / "results/paper-quick/web")
    loads = run.measured.pivot(index=["link", "site", "round"], columns="protocol", values="pltMs")
    sites = (loads["h3"] / loads["h2"]).groupby(["link", "site"]).agg(stats.gmean)
    pooled = run.across.query("metric == 'pltMs'")
    assert list(pooled["link"]) == ["1gbit", "100mbit"]
    for row in pooled.itertuples():
        bounds = stats.ttest_1samp(np.log(sites[row.link]), 0).confidence_interval()
        assert (row.n, row.ratio) == (20, pytest.approx(stats.gmean(sites[row.link])))
        assert (row.low, row.high) == pytest.approx(tuple(np.exp(bounds)))
