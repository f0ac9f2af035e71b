import gc
import gzip
import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

gc.set_threshold(200_000)  # sweeping the libraries' lasting objects is much of a run otherwise

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

REFERENCE = Path(__file__).parents[2] / "shared" / "reference"


@pytest.fixture(autouse=True)
def ledger_path(tmp_path, monkeypatch):
    """Every test, and every process that it starts, gets a ledger of its own."""
    path = tmp_path / "ledger.sqlite"
    monkeypatch.setenv("CASINO_LEDGER", str(path))
    return path


@pytest.fixture
def reference():
    """Read a whole file of reference answers, or skip the test where they are not at hand."""

    def rows(name):
        path = REFERENCE / f"{name}.jsonl.gz"
        if not path.exists():
            pytest.skip("the full reference answers are not beside this checkout")
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            return [json.loads(line) for line in lines]

    return rows
