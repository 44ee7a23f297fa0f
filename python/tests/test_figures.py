import math

import matplotlib.pyplot as plt
import pandas as pd
import pytest
from scipy import stats

from quicgap import draw, page
from quicgap.means import means
from quicgap.stages import stage_table
from quicgap.style import COLUMN

HOSTILE = "_$\\nosuch{$ <script>"


@pytest.fixture
def shown(monkeypatch):
    outputs = []
    monkeypatch.setattr(page, "display", lambda data, **_: outputs.append(data))
    return outputs


def synthetic(values, members=None, side="HTTP/2"):
    return pd.DataFrame({"setting": HOSTILE, "side": side, "member": members, "pltMs": values})


def test_a_mean_is_arithmetic_with_student_s_interval_and_skips_absent_values():
    [row] = means(synthetic([1, 2, 6, math.nan]), "pltMs").to_dict("records")
    assert (row["n"], row["mean"]) == (3, 3)
    assert (row["low"], row["high"]) == pytest.approx(
        tuple(stats.ttest_1samp([1, 2, 6], 0).confidence_interval())
    )


def test_a_group_s_member_counts_once_and_two_give_no_interval():
    [row] = means(synthetic([1, 1, 1, 5], ["a", "a", "a", "b"]), "pltMs").to_dict("records")
    assert (row["n"], row["mean"]) == (2, 3) and math.isnan(row["low"])


def test_a_stage_that_only_some_trials_tell_apart_has_no_mean():
    profiles = synthetic([1, 1]).assign(receiverCryptoNsPerByte=[1, math.nan], receiverFileNsPerByte=[1, 3])
    [row] = stage_table(profiles, "receiver").to_dict("records")
    assert math.isnan(row["crypto"]) and row["file I/O"] == 2


def test_a_figure_is_a_column_wide_with_truetype_fonts_and_names_stay_text(tmp_path, shown):
    figures = page.Figures(tmp_path / "figures")
    for name in ("../A/b", "a b", "../A/b"):
        fig, ax = plt.subplots()
        draw.dots(ax, synthetic([1, 2, 3], side=HOSTILE), "pltMs")
        figures.save(fig, name, HOSTILE, HOSTILE)
    assert sorted(path.name for path in tmp_path.rglob("*.pdf")) == ["a-b-2.pdf", "a-b.pdf"]
    pdf = (tmp_path / "figures/a-b.pdf").read_bytes()
    assert b"/FontFile2" in pdf and b"/Type3" not in pdf
    assert f"/MediaBox [ 0 0 {COLUMN * 72:g}".encode() in pdf
    assert [text.get_text().strip() for text in fig.legends[0].get_texts()] == [HOSTILE]
    assert "&lt;script&gt;" in shown[-1]["text/html"]


def test_a_figure_without_data_is_a_sentence_and_no_file(tmp_path, shown):
    fig, ax = plt.subplots()
    draw.bars(ax, synthetic([1.0]), "cdtMs")
    page.Figures(tmp_path).save(fig, "empty", "caption", missing="nothing ran.")
    assert [output["text/plain"] for output in shown] == ["Not drawn (empty): nothing ran."]
    assert not list(tmp_path.iterdir())


def test_a_table_escapes_its_text_and_shows_an_absent_value_as_a_dash(shown):
    page.table(pd.DataFrame({HOSTILE: [HOSTILE, "b"], "x": [0.0, math.nan]}))
    [markup] = [output["text/html"] for output in shown]
    assert "<script>" not in markup and "<td>0</td>" in markup and "<td>–</td>" in markup


@pytest.mark.parametrize(("rows", "sizes"), [(0, [0]), (20, [20]), (21, [11, 10]), (500, [20, 20])])
def test_a_long_chart_is_cut_into_pages_and_says_what_is_left_out(shown, rows, sizes):
    assert [len(part) for part in page.parts(range(rows), "chart", "rows").values()] == sizes
    assert bool(shown) == (rows > 40)
