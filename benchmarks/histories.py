"""Reading histories beside pandas, and all of `fit` beside DuckDB. The data is simulated."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pyarrow.parquet as pq

import careergraph as cg
from benchmarks.timing import best_of, in_own_process, peak_gb, report, timed, timed_with_cpu
from careergraph.options.reading import ReadOptions
from careergraph.options.settings import Settings
from careergraph.read.histories.infer.reading import read
from careergraph.read.tallies.catalog import make_catalog
from careergraph.read.tallies.counting import SECOND_PASS, count_batch
from careergraph.read.tallies.schema import SpellCounts

PLAIN_COLUMNS = ["person_id", "organization", "title", "start_date", "end_date"]
MOVES_IN_SQL = """
    WITH spells AS (
        SELECT organization, title, lead(organization) OVER career AS next_organization,
            lead(title) OVER career AS next_title
        FROM read_parquet(?) WINDOW career AS (PARTITION BY person_id ORDER BY start_date)
    ), pairs AS (
        SELECT organization, title, next_organization, next_title, count(*) AS moves
        FROM spells WHERE next_title IS NOT NULL GROUP BY ALL
    )
    SELECT count(*), sum(moves) FROM pairs
"""


def command(*arguments, **environment):
    subprocess.run(
        [sys.executable, "-m", "careergraph", *map(str, arguments)],
        check=True,
        capture_output=True,
        env=os.environ | environment,
    )


def simulated(people, folder, shape="payrolls", columns="*"):
    """Resumes are shuffled, as they come from a vendor."""
    path = Path(folder) / f"{people}-{shape}.parquet"
    command("simulate", "--people", people, "--shape", shape, "-o", path)
    if shape == "resumes":
        in_own_process(shuffle, path, columns)
    return path


def shuffle(path, columns):
    ordered = path.rename(path.with_suffix(".ordered"))
    with duckdb.connect(config={"memory_limit": "8GB", "temp_directory": str(path.parent)}) as database:
        database.execute("SET enable_progress_bar = false")
        database.read_parquet(str(ordered)).select(columns).order("hash(person_id, start_date)").write_parquet(
            str(path)
        )
    ordered.unlink()


def pandas_moves(path):
    """A sort, a shift and a group-by, with no cleaning, on only the columns that it needs."""
    rows = pd.read_parquet(path, columns=PLAIN_COLUMNS, to_pandas_kwargs={"date_as_object": False})
    rows = rows.sort_values(["person_id", "start_date"])
    following = rows[PLAIN_COLUMNS[:3]].shift(-1)
    following = following.where(following["person_id"] == rows["person_id"])
    months = ((rows["end_date"] - rows["start_date"]).dt.days / 30.4375).round()
    keys = [rows["organization"], rows["title"], following["organization"], following["title"], months]
    tally = rows.groupby(keys, dropna=False, sort=False).size()
    return int(tally[tally.index.get_level_values(3).notna()].sum())


def our_moves(path):
    with read(path, ReadOptions()) as reading:
        count = partial(
            count_batch, rules=reading.rules, catalog=make_catalog(reading, Settings()), recipe=Settings().choices
        )
        totals = reading.table.engine.tally("Tallying spells", count, SECOND_PASS)
        chunks = (chunk for kind in SECOND_PASS for chunk in totals.chunks(kind))
        return sum(int(chunk.spells[chunk.outcome >= 0].sum()) for chunk in chunks if isinstance(chunk, SpellCounts))


def tallies():
    """First on the very columns that pandas reads. Then with pay, graduation, industry and size to tally too."""
    with tempfile.TemporaryDirectory() as folder:
        whole, plain = simulated(2_000_000, folder), Path(folder) / "plain.parquet"
        pq.write_table(
            pq.read_table(whole, columns=PLAIN_COLUMNS),
            plain,
            row_group_size=pq.read_metadata(whole).row_group(0).num_rows,
        )
        (peer, expected), *ours = best_of(
            4, partial(pandas_moves, plain), partial(our_moves, plain), partial(our_moves, whole)
        )
    for columns, (seconds, moves) in zip(("the same five columns", "four more columns than pandas"), ours, strict=True):
        assert abs(moves - expected) <= 1e-4 * expected, (moves, expected)  # pooling joins a few one-off titles
        report(f"histories to tallies, 2 million people, {columns}", seconds, "pandas", peer, 1.5)


def first_run():
    with tempfile.TemporaryDirectory() as folder:
        work = partial(
            command, "fit", simulated(20_000, folder), "-o", Path(folder) / "model.cg", NUMBA_CACHE_DIR=folder
        )
        print(
            f"fit, 20,000 people: {timed(work)[0]:.1f} s with compilation, and then {timed(work)[0]:.1f} s", flush=True
        )


def scan(path):
    duckdb.execute("SET enable_progress_bar = false")
    return duckdb.execute("SELECT count(*), sum(hash(*COLUMNS(*))) FROM read_parquet(?)", [str(path)]).fetchone()[0]


def fit(path, memory=None):
    cg.fit(cg.simulate(500))  # loads the compiled code

    def work():
        model = cg.fit(path, memory=memory)
        model.save(path.with_suffix(".cg"))
        return model.audit["rows"]

    return *timed(work), peak_gb()


def sql_moves(path, memory):
    """Counts the moves between each two org titles, with no cleaning."""
    with duckdb.connect(config={"memory_limit": memory, "temp_directory": str(path.parent / "spill")}) as database:
        database.execute("SET enable_progress_bar = false")
        return database.execute(MOVES_IN_SQL, [str(path)]).fetchone()[1]


def fitted_moves(path):
    cg.fit(cg.simulate(500))  # loads the compiled code

    def work():
        model = cg.fit(path)
        model.save(path.with_suffix(".cg"))
        return model.record.header.audit.totals.moves

    return *timed_with_cpu(work), peak_gb()


def beside_sql(people=20_000_000):
    """DuckDB runs with ample memory, and then with the fit's. Where the cores are shared, go by processor time."""
    with tempfile.TemporaryDirectory() as folder:
        path = simulated(people, folder, "resumes")
        seconds, cpu, moves, peak = in_own_process(fitted_moves, path)
        print(f"fit, {people:,} resumes: {seconds:.0f} s, {cpu:.0f} s of processor; peak {peak:.1f} GB (target 6)")
        for memory in ("14GB", "6GB"):
            peer, peer_cpu, expected = in_own_process(timed_with_cpu, sql_moves, path, memory)
            assert abs(moves - expected) <= 1e-2 * expected, (moves, expected)  # SQL cleans nothing
            print(
                f"DuckDB's lead and GROUP BY in {memory}: {peer:.0f} s, {peer_cpu:.0f} s of processor; "
                f"fit takes {seconds / peer:.1f} and {cpu / peer_cpu:.1f} times that (target at most 5)",
                flush=True,
            )


def whole_fit(shape, most_scans, most_gb, columns="*"):
    with tempfile.TemporaryDirectory() as folder:
        small, large = (simulated(people, folder, shape, columns) for people in (2_000_000, 20_000_000))
        scans, tenths = [], []

        def compare():
            scans.extend(timed(scan, large) for _ in range(3))
            tenths.append(in_own_process(fit, small)[0])

        compare()
        seconds, rows, peak = in_own_process(fit, large)
        compare()
        assert rows == scans[0][1]
        fastest, usual = np.quantile([taken for taken, _ in scans], [0, 0.5])
        model, job = large.with_suffix(".cg"), ["Accountant", "--org", "Alder Systems"]
        print(
            f"fit, 20 million people as {shape} ({rows:,} rows): {seconds:.0f} s; "
            f"peak {peak:.1f} GB (target {most_gb}); "
            f"{seconds / fastest:.1f} times the fastest of six scans, {fastest:.1f} s (target at most {most_scans}), "
            f"and {seconds / usual:.0f} times their median; a model of {model.stat().st_size / 1e6:.0f} MB\n"
            f"a tenth of the people, before and after: {tenths[0]:.1f} s and {tenths[1]:.1f} s; "
            f"ten times the people take {seconds / np.mean(tenths):.1f} times their mean (target at most 12)",
            flush=True,
        )
        for query in (["next", model, *job], ["plan", model, *job], ["ladder", model, "--around", *job]):
            print(
                f"careergraph {query[0]} on that model: {best_of(2, partial(command, *query))[0][0]:.2f} s", flush=True
            )
