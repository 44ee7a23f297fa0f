import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quicgap import FolderError
from quicgap.trial_log import parse_trial_log


def trial(name, **fields):
    return {
        "id": name,
        "round": 1,
        "purpose": "measure",
        "factors": {},
        "status": "ok",
        "metrics": {},
        **fields,
    }


def line(data):
    return json.dumps(data, ensure_ascii=False)


logs = st.lists(st.text(), max_size=5).map(
    lambda texts: [trial(f"t{n}", error=text) for n, text in enumerate(texts)]
)


@given(logs, st.sampled_from(["\n", "\r\n", "\n\n", "\r\n \r\n"]), st.sampled_from(["", "\ufeff"]))
def test_line_ends_blank_lines_and_a_byte_order_mark_change_nothing(trials, end, mark):
    assert parse_trial_log(mark + end.join(map(line, trials)), "log") == trials


@given(logs, st.data())
def test_a_log_cut_anywhere_gives_its_whole_lines(trials, data):
    lines = [line(each) for each in trials]
    text = "".join(f"{each}\n" for each in lines)
    cut = text[: data.draw(st.integers(0, len(text)))]
    assert parse_trial_log(cut, "log") == [json.loads(each) for each in cut.split("\n") if each in lines]


@given(st.text())
def test_damage_before_the_last_line_is_named_and_never_a_crash(text):
    with pytest.raises(FolderError, match="^log line 2 is damaged"):
        parse_trial_log(f"{line(trial('a'))}\n[{text}\n{line(trial('b'))}\n", "log")


def test_the_first_of_two_lines_with_one_id_counts():
    assert parse_trial_log(f"{line(trial('a'))}\n{line(trial('a', round=2))}", "log") == [trial("a")]


def test_a_null_metric_was_not_measured():
    [found] = parse_trial_log(line(trial("a", metrics={"aMs": None, "bMs": 0})), "log")
    assert found["metrics"] == {"bMs": 0}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"id": "../a"}, "not a plain file name"),
        ({"id": ".."}, "not a plain file name"),
        ({"status": "fine"}, "status"),
        ({"metrics": {"aMs": "1"}}, "metrics.aMs"),
        ({"factors": {"size": 1}}, "size"),
        ({"round": None}, "round"),
    ],
)
def test_a_whole_last_line_that_is_no_trial_is_refused(fields, cause):
    with pytest.raises(FolderError, match=f"log line 1 is damaged: .*{cause}"):
        parse_trial_log(line({**trial("a"), **fields}), "log")
