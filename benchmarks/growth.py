"""How time grows with ten times the titles, the employers or the columns, and what a query costs. Data is simulated."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd

import careergraph as cg
from benchmarks.histories import command
from benchmarks.timing import best_of


def split(rows, column, ways):
    """Each of a column's values becomes so many, by the person's number."""
    return rows.assign(**{column: rows[column] + " X" + (rows["person_id"].str[3:].astype(int) % ways).astype(str)})


def tenfold():
    rows = cg.simulate(100_000)
    few = rows.head(2000)

    def wide(columns):
        return pd.concat([few, pd.DataFrame({f"note {i}": "x" for i in range(columns)}, index=few.index)], axis=1)

    model = cg.fit(few)
    works = {
        "titles, in fit": [partial(cg.fit, split(rows, "title", ways)) for ways in (10, 100)],
        "employers, in fit": [partial(cg.fit, split(rows, "organization", ways)) for ways in (10, 100)],
        "columns, in label": [partial(model.label, wide(columns)) for columns in (100, 1000)],
    }
    for name, both in works.items():
        (small, _), (large, _) = best_of(2, *both)
        print(
            f"ten times the {name}: {small:.1f} s and {large:.1f} s; {large / small:.1f}x (target at most 12)",
            flush=True,
        )


def queries():
    with tempfile.TemporaryDirectory() as folder:
        cg.fit(split(cg.simulate(30_000), "title", 25)).save(model := Path(folder) / "model.cg")
        asked = [
            ["next", model, "Accountant X1"],
            ["plan", model, "Accountant X1"],
            ["ladder", model],
            ["flows", model],
        ]
        importing = partial(subprocess.run, [sys.executable, "-c", "import pandas"], check=True)
        (peer, _), *ours = best_of(5, importing, *(partial(command, *query) for query in asked))
    for query, (seconds, _) in zip(asked, ours, strict=True):
        target = 2.5 if query[0] == "plan" else 2
        print(f"careergraph {query[0]}: {seconds:.2f} s; {seconds / peer:.1f} times importing pandas (target {target})")
