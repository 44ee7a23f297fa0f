import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quicgap.units import NUMERIC_FACTORS, axis_label, quantity


@pytest.mark.parametrize(
    ("factor", "level", "value"),
    [
        ("link", "1gbit", 1000),
        ("link", "500kbit", 0.5),
        ("size", "1.5MB", 1_500_000),
        ("size", "64KiB", 65_536),
        ("rtt", "250us", 0.25),
        ("duration", "4min", 240),
        ("loss", "0.1%", 0.1),
        ("parallel", "10", 10),
    ],
)
def test_a_level_is_a_number_in_its_column_s_unit(factor, level, value):
    assert quantity(factor, level) == pytest.approx(value)


@given(st.integers(1, 10**9))
def test_a_thousand_of_a_unit_are_the_next(count):
    assert quantity("link", f"{count}000mbit") == quantity("link", f"{count}gbit") == 1000 * count


@given(st.sampled_from(list(NUMERIC_FACTORS)), st.text())
def test_a_name_is_no_number(factor, text):
    assert math.isnan(quantity(factor, f"5g-{text}"))


@pytest.mark.parametrize(
    ("metric", "label"),
    [
        ("receiverCpuNsPerByte", "Receiver CPU (ns/byte)"),
        ("receiverCpuPercent", "Receiver CPU (% of a core)"),
        ("stallPercent", "Stall (%)"),
        ("pltMs", "PLT (ms)"),
        ("linkDrops", "Link drops"),
    ],
)
def test_a_label_ends_in_the_metric_s_unit(metric, label):
    assert axis_label(metric) == label
