import shutil

import numpy as np
import pytest
from conftest import STORED

import quicgap


def integral(series, name):
    """By trial, of a rate that holds for the step that ends at its time."""
    own = series[series["series"] == name].groupby("id")
    return {id: (np.diff([0, *steps["timeS"]]) * steps["value"]).sum() for id, steps in own}


def test_rates_over_time_add_up_to_the_trial_s_metrics():
    run = quicgap.load(STORED["format-1"])
    trials = run.trials.set_index("id")
    seconds = trials["durationMs"] / 1000
    assert integral(run.series, "goodputMbps") == pytest.approx((trials["bodyBytes"] * 8 / 1e6).to_dict())
    assert integral(run.series, "linkMbps") == pytest.approx(
        (trials["linkMbps"] * seconds).to_dict(), rel=1e-4
    )
    # The series has whole samples only, where the metric interpolates the window's ends.
    cpu = integral(run.series, "receiverCpuPercent")
    assert cpu == pytest.approx((100 * trials["receiverCpuS"]).to_dict(), rel=0.2)


def test_chunks_carry_their_cell_and_an_unfinished_request_has_no_bytes(stored):
    folder = stored("format-1-video")
    with (folder / "raw/r001-49428dca7f04/chunks.csv").open("a") as file:
        file.write("video,3,1,0,1,,,2,,170,,,,0\n")
    run = quicgap.load(folder)
    chunks = run.chunks[run.chunks["protocol"] == "h2"]
    assert list(chunks["bytes"]) == pytest.approx([123538, 125353, 125663, np.nan], nan_ok=True)
    assert chunks["throughputMbps"].iloc[0] == pytest.approx(123538 * 8 / 12_000)
    assert np.isnan(chunks["throughputMbps"].iloc[3])
    assert "bufferS" in set(run.series["series"])


@pytest.mark.parametrize(
    "torn", ["video,3,1,0,1,123", "video,3,1,0,1,123\n", "video,3,1,0,1,9,h2,2,,1,2,3,4,0."]
)
def test_a_torn_line_of_chunks_gives_no_value(stored, torn):
    folder = stored("format-1-video")
    with (folder / "raw/r001-49428dca7f04/chunks.csv").open("a") as file:
        file.write(torn)
    with pytest.warns(UserWarning, match="chunks.csv is cut short"):
        assert set(quicgap.load(folder).chunks["protocol"]) == {"h3"}


def test_objects_add_up_to_the_page():
    run = quicgap.load(STORED["format-1-web"])
    assert (
        run.objects.groupby("id")["bytes"].sum().to_dict()
        == run.trials.set_index("id")["bodyBytes"].to_dict()
    )
    assert (run.objects["observedProtocol"] == run.objects["protocol"]).all()


def test_evidence_may_be_partly_absent_or_damaged(stored):
    folder = stored("format-1")
    gone, damaged, bare, whole = sorted((folder / "raw").iterdir())
    shutil.rmtree(gone)
    (damaged / "download.json").write_text('{"flows": 1}')
    for file in bare.iterdir():
        if file.name != "download.json":
            file.unlink()
    with pytest.warns(UserWarning, match=f"raw/{damaged.name} is damaged"):
        names = quicgap.load(folder).series.groupby("id")["series"].agg(set).to_dict()
    assert set(names) == {bare.name, whole.name}
    assert names[bare.name] == {"receivedBytes", "goodputMbps"}


def test_examples_are_the_first_round_in_which_both_sides_have_evidence(stored):
    run = quicgap.load(stored("probes"))
    kept = run.measured.query("client == 'curl' and (round > 1 or protocol == 'h2')")
    for name in kept["id"]:
        (run.path / "raw" / name).mkdir(parents=True)
        (run.path / "raw" / name / "download.json").touch()
    assert run.examples("download.json")[["round", "protocol"]].to_numpy().tolist() == [[2, "h2"], [2, "h3"]]
