"""The DuckDB engine: one machine, spilling to a private folder beyond its memory."""

import glob
from collections import deque
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count as numbers
from pathlib import Path
from typing import TypeVar

import duckdb
import numpy as np
import pyarrow as pa

from careergraph import progress
from careergraph.arrays import Columns
from careergraph.compiled import CORES
from careergraph.engines.protocol import BATCH_ROWS, ID_PADDING, Counter, Encoding, Output, Tally, Totals, whole_people
from careergraph.errors import InputError
from careergraph.sources.parts import STAGED_EXTRAS, Part

Result = TypeVar("Result")

SHARE_OF_MEMORY = 0.4  # the rest is for batches in flight, distinct values and the model
_CHUNK_ROWS = 1_000_000


class DuckDBEngine:
    def __init__(self, scratch: Path, memory_bytes: int, batch_rows: int = BATCH_ROWS) -> None:
        limit = int(memory_bytes * SHARE_OF_MEMORY)
        self._database = duckdb.connect(
            config={
                "temp_directory": str(scratch / "spill"),
                "memory_limit": f"{limit}B",
                "threads": max(1, min(CORES, limit // 250_000_000)),
                "autoinstall_known_extensions": False,
            }
        )
        self._database.execute("SET enable_progress_bar = false; SET GLOBAL TimeZone = 'UTC'")
        self._batch_rows = batch_rows
        self._table_numbers = numbers()
        self._encoding = Encoding(None, {}, {})
        self._rows = 0

    def headers(self, part: Part) -> list[str]:
        with _plain_errors(part.name):
            return list(self._database.sql(f"FROM {_scan(part)}").columns)

    def stack(self, parts: Sequence[Part], names: Sequence[Sequence[str]]) -> None:
        selects = []
        for number, (part, columns) in enumerate(zip(parts, names, strict=True), 1):
            staged = part.headers is not None
            extras = "" if staged else ", row_number() OVER () AS line, false AS misshapen"
            aliases = ", ".join([*columns, *(STAGED_EXTRAS if staged else ())])
            selects.append(f"SELECT *, {number} AS part{extras} FROM {_scan(part)} AS t({aliases})")
        self._run("CREATE VIEW input AS " + " UNION ALL BY NAME ".join(selects))

    def schema(self) -> pa.Schema:
        return self._database.sql("SELECT * EXCLUDE (part, line, misshapen) FROM input LIMIT 0").to_arrow_table().schema

    def encode(self, encoding: Encoding) -> dict[str, pa.Table]:
        self._encoding = encoding
        distinct = {}
        with progress.stage("Listing titles and dates", len(encoding.codes)) as advance:
            for name, columns in encoding.codes.items():
                self._run(
                    f"CREATE TABLE codes_{name} AS SELECT *, (row_number() OVER () - 1)::INTEGER AS code "
                    f"FROM (SELECT {', '.join(columns)}, count(*) AS rows FROM input GROUP BY ALL)"
                )
                texts = ", ".join(f"{column}::VARCHAR AS {column}" for column in columns)
                with _plain_errors():
                    values = self._database.sql(f"SELECT {texts}, rows FROM codes_{name} ORDER BY code")
                    distinct[name] = values.to_arrow_table()
                self._rows = int(distinct[name]["rows"].to_numpy().sum())
                advance(1)
        with progress.stage("Grouping rows by person"):
            self._run(f"CREATE TABLE grouped AS {self._grouped(whole_rows=False)}")
        return distinct

    def tally(self, label: str, count: Counter, tallies: Mapping[str, Tally]) -> Totals:
        tables = {name: f"tally_{next(self._table_numbers)}" for name in tallies}
        for name, tally in tallies.items():
            columns = [*(f'"{key}" INTEGER' for key in tally.keys), *(f'"{sum_}" BIGINT' for sum_ in tally.sums)]
            self._run(f"CREATE TABLE {tables[name]} ({', '.join(columns)})")
        for counted in self._map(label, count, "FROM grouped"):
            for name, tally in tallies.items():
                self._append(tables[name], pa.table({key: counted[name][key] for key in tally.keys + tally.sums}))
        return {name: self._total(tables[name], tally) for name, tally in tallies.items()}

    def stream(self, output: Output) -> Generator[pa.RecordBatch, None, None]:
        table = f"output_{next(self._table_numbers)}"
        self._database.from_arrow(output.schema.empty_table()).create(table)
        rows = self._grouped(whole_rows=True) if output.whole_rows else "FROM grouped"
        for batch in self._map("Reading each person's jobs", output.work, rows):
            self._append(table, pa.table(batch))
        shown = ", ".join(f'"{name}"' for name in output.shown)
        yield from self._batches(f"SELECT {shown} FROM {table} ORDER BY {', '.join(output.order)}", BATCH_ROWS)
        self._run(f"DROP TABLE {table}")

    def close(self) -> None:
        self._database.close()

    def _grouped(self, whole_rows: bool) -> str:
        codes = self._encoding.codes
        columns = [
            f"{self._person()} AS person",
            "misshapen",
            *(f'codes_{name}.code AS "{name}"' for name in codes),
            *(f'input.{column}::DOUBLE AS "{name}"' for name, column in self._encoding.numbers.items()),
            *(["input.* EXCLUDE (misshapen)"] if whole_rows else []),
        ]
        joins = [
            f"JOIN codes_{name} ON " + " AND ".join(f"input.{c} IS NOT DISTINCT FROM codes_{name}.{c}" for c in group)
            for name, group in codes.items()
        ]
        return f"SELECT {', '.join(columns)} FROM input {' '.join(joins)} ORDER BY person"

    def _person(self) -> str:
        if self._encoding.person is None:
            return "part"
        kind, column = self.schema().field(self._encoding.person).type, f"input.{self._encoding.person}"
        if pa.types.is_integer(kind):
            return column
        if pa.types.is_floating(kind):
            return f"nullif(regexp_replace({column}::VARCHAR, '\\.0$', ''), 'nan')"
        return f"nullif(trim({column}::VARCHAR, '{ID_PADDING}'), '')"

    def _map(self, label: str, work: Callable[[pa.RecordBatch], Result], query: str) -> Iterator[Result]:
        """Results in order, with the next few batches being worked on meanwhile."""
        workers = min(CORES, 4)
        pending: deque[Future[Result]] = deque()
        with progress.stage(label, self._rows) as advance, ThreadPoolExecutor(workers) as pool:
            for batch in whole_people(self._batches(query, self._batch_rows)):
                pending.append(pool.submit(work, batch))
                if len(pending) > workers:
                    yield pending.popleft().result()
                advance(len(batch))
            yield from (future.result() for future in pending)

    def _total(self, table: str, tally: Tally) -> Iterator[Columns]:
        keys = ", ".join(f'"{key}"' for key in tally.keys)
        sums = ", ".join(f'sum("{name}")::BIGINT AS "{name}"' for name in tally.sums)
        enough = f'HAVING sum("{tally.sums[0]}") >= {tally.at_least}' if tally.at_least else ""
        yield {key: np.zeros(0, np.int32) for key in tally.keys} | {name: np.zeros(0, np.int64) for name in tally.sums}
        for batch in self._batches(f"SELECT {keys}, {sums} FROM {table} GROUP BY ALL {enough} ORDER BY {keys}"):
            yield {name: batch[name].to_numpy() for name in batch.schema.names}
        self._run(f"DROP TABLE {table}")

    def _batches(self, query: str, rows: int = _CHUNK_ROWS) -> Iterator[pa.RecordBatch]:
        with _plain_errors(), self._database.cursor() as cursor:
            yield from cursor.sql(query).to_arrow_reader(rows)

    def _append(self, table: str, rows: pa.Table) -> None:
        if len(rows):
            with _plain_errors():
                self._database.from_arrow(rows).insert_into(table)

    def _run(self, statement: str) -> None:
        with _plain_errors():
            self._database.execute(statement)


def _scan(part: Part) -> str:
    path = Path(str(part.table)).resolve()
    pattern = glob.escape(str(path)) + ("/**/*.parquet" if path.is_dir() else "")
    literal = "'" + pattern.replace("'", "''") + "'"
    partitions = "hive_types_autocast = false, union_by_name = true" if path.is_dir() else "hive_partitioning = false"
    return f"read_parquet({literal}, {partitions})"


@contextmanager
def _plain_errors(name: str = "The input") -> Iterator[None]:
    try:
        yield
    except (duckdb.Error, OSError, RuntimeError) as error:
        reason = str(error).split("\n")[0]
        if "interrupted" in reason.lower():
            raise KeyboardInterrupt from error
        if "out of memory" in reason.lower() or "no space" in reason.lower() or "could not write" in reason.lower():
            raise InputError(
                f"There is not enough memory or disk ({reason}). Raise --memory, or set TMPDIR to a larger disk."
            ) from error
        raise InputError(f"{name} cannot be read ({reason}). It may be truncated or damaged.") from error
