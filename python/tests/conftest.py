"""`runs/` holds real runs, cut down to a few metrics and without evidence or a summary."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).parents[2]
STORED = {
    path.name: path for folder in ("test/samples", "python/tests/runs") for path in (ROOT / folder).iterdir()
}

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=100)
settings.load_profile("seeded")


def read_trials(folder):
    return [json.loads(line) for line in (folder / "trials.jsonl").read_text().splitlines()]


def write_trials(folder, trials):
    (folder / "trials.jsonl").write_text("".join(f"{json.dumps(trial)}\n" for trial in trials))


def edit_json(path, change):
    data = json.loads(path.read_text())
    change(data)
    path.write_text(json.dumps(data))


def report(folder, *flags):
    subprocess.run(["node", ROOT / "bin/quicgap.js", "report", folder, *flags], check=True)


@pytest.fixture
def stored(tmp_path):
    """Copies a stored run."""
    return lambda name: shutil.copytree(STORED[name], tmp_path / name)


@pytest.fixture(scope="session")
def _reports():
    return {}


@pytest.fixture
def reported(_reports, tmp_path_factory, tmp_path):
    """Copies a stored run, with the summary that quicgap computes for it today."""

    def copy(name):
        if name not in _reports:
            _reports[name] = shutil.copytree(STORED[name], tmp_path_factory.mktemp("reported") / name)
            report(_reports[name])
        return shutil.copytree(_reports[name], tmp_path / name)

    return copy
