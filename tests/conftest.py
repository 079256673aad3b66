import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings

import careergraph as cg
from careergraph.support import compiled

settings.register_profile(
    "quick",
    max_examples=30,
    deadline=None,
    derandomize=True,
    phases=[Phase.explicit, Phase.generate],
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")

# Kernels are always compiled here, so that no test's way depends on those before it. test_kernels.py tries both ways.
compiled.UNCOMPILED_CELLS = 0


@pytest.fixture(scope="session")
def simulated():
    return cg.simulate(6000, seed=1)


@pytest.fixture(scope="session")
def market(simulated):
    """A model of simulated data, with one job per title."""
    return cg.fit(simulated, job_by="title")


@pytest.fixture(scope="session")
def real():
    folder = Path(os.environ.get("CAREERGRAPH_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not (folder / "nypd.csv.gz").exists():
        pytest.skip("the public histories are not here; set CAREERGRAPH_DATA to their folder")
    return lambda name: folder / f"{name}.csv.gz"


@pytest.fixture
def saved(tmp_path):
    """Save text as a file, without its indentation."""

    def save(text, name="histories.csv", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes("".join(line.lstrip(" ") for line in text.lstrip("\n").splitlines(True)).encode(encoding))
        return path

    return save
