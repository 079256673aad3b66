"""Adding a tally across batches on one machine: an external merge of runs that are each in order of the first key."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from careergraph.arrays import Array, Columns, add_up, sort_order, take
from careergraph.cores import working_ahead
from careergraph.engines.protocol import Tally

CHUNK_ROWS = 250_000
_SAMPLE_EVERY = 64


def as_run(counted: Columns, tally: Tally) -> Array:
    """A matrix with a row for each of the tally's columns."""
    order = sort_order(counted[tally.keys[0]])
    is_narrow = all(counted[name].itemsize <= 4 or np.abs(counted[name]).max(initial=0) < 2**31 for name in tally.sums)
    run = np.empty((len(tally.keys + tally.sums), len(order)), np.int32 if is_narrow else np.int64)
    for row, name in zip(run, tally.keys + tally.sums, strict=True):
        counted[name].astype(run.dtype, copy=False).take(order, out=row, mode="clip")
    return run


@dataclass(frozen=True)
class _Spilled:
    """A run on disk. It is mapped only while it is read, so that it never counts against memory."""

    path: Path
    dtype: np.dtype
    shape: tuple[int, ...]

    def __getitem__(self, part: int | tuple[slice, slice]) -> Array:
        return np.array(np.memmap(self.path, self.dtype, "r", shape=self.shape)[part])


class RunningTotal:
    """Runs beyond `memory_bytes` wait in files whose names begin with `spill`."""

    def __init__(self, tally: Tally, spill: Path, memory_bytes: int) -> None:
        self._tally, self._spill, self._room = tally, spill, memory_bytes
        self._runs: list[Array | _Spilled] = []
        self._samples: list[Array] = []

    def add(self, run: Array) -> None:
        self._samples.append(run[0, ::_SAMPLE_EVERY].copy())
        self._room -= run.nbytes
        if self._room >= 0 or not run.size:
            self._runs.append(run)
        else:
            path = self._spill.with_name(f"{self._spill.name}-{len(self._runs)}")
            path.write_bytes(run.data)
            self._runs.append(_Spilled(path, run.dtype, run.shape))

    def __iter__(self) -> Iterator[Columns]:
        """The total in key order, in chunks. It can be read once."""
        per_chunk = max(CHUNK_ROWS // _SAMPLE_EVERY, 1)
        cuts = np.unique(np.sort(np.concatenate(self._samples))[per_chunk::per_chunk])
        bounds = np.array([np.r_[0, np.searchsorted(run[0], cuts), run.shape[1]] for run in self._runs]).T
        yield from working_ahead(self._merge, pairwise(bounds))
        for run in self._runs:
            if isinstance(run, _Spilled):
                run.path.unlink()
        self._runs.clear()

    def _merge(self, bounds: tuple[Array, Array]) -> Columns:
        tally = self._tally
        rows = np.concatenate([run[:, low:high] for run, low, high in zip(self._runs, *bounds, strict=True)], axis=1)
        keys = {name: row.astype(np.int32, copy=False) for name, row in zip(tally.keys, rows, strict=False)}
        total = add_up(keys, **dict(zip(tally.sums, rows[len(keys) :], strict=True)))
        return take(total, total[tally.sums[0]] >= tally.at_least) if tally.at_least else total
