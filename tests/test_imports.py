"""Large libraries load only when they are needed."""

import subprocess
import sys

import careergraph as cg

PLAIN_USE = """
import sys
import careergraph as cg

cg.simulate(300).to_csv(sys.argv[1], index=False)
cg.fit(sys.argv[1]).plan("Accountant", post="Sr. Acountant (remote)")
print(*sorted({"babel", "sklearn"} & sys.modules.keys()))
"""


def test_a_plain_fit_and_answer_load_neither_babel_nor_scikit_learn(tmp_path):
    command = [sys.executable, "-c", PLAIN_USE, str(tmp_path / "histories.csv")]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout.split() == []


COMMAND = """
import atexit, sys
from careergraph.cli.main import main

atexit.register(lambda: print(*sys.modules, file=sys.stderr))
main()
"""


def loaded_by(*arguments):
    done = subprocess.run([sys.executable, "-c", COMMAND, *arguments], capture_output=True, text=True, check=True)
    return set(done.stderr.split())


def test_small_work_compiles_nothing_and_a_plan_loads_nothing_that_only_fitting_needs(tmp_path):
    histories, model = tmp_path / "histories.csv", tmp_path / "model.cg"
    rows = cg.simulate(40, seed=1).head(80)
    rows.to_csv(histories, index=False)
    assert not {"numba", "scipy.stats"} & loaded_by("fit", histories, "-o", model)
    for_fitting = {"numba", "duckdb", "chardet", "scipy.optimize", "scipy.special"}
    assert not for_fitting & loaded_by("plan", model, rows["title"].mode()[0])
