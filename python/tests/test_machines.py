from conftest import ROOT, STORED

from quicgap.run import Run

SAMPLES = ROOT / "test" / "samples-shards"


def test_a_merged_run_says_which_machine_ran_each_trial():
    run = Run(SAMPLES / "merged")
    hosts = run.trials.merge(run.machines, on="machine")["host"]
    assert hosts.value_counts().to_dict() == {"node1": 2, "node2": 4}
    assert run.environment["what"].is_unique


def test_a_shard_has_its_machine_and_a_whole_run_none():
    assert list(Run(SAMPLES / "shard-2").machines["host"]) == ["node2"]
    whole = Run(STORED["format-1"])
    assert whole.machines.empty
    assert "machine" not in whole.trials
