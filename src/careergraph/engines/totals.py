"""Adding a tally across batches on one machine: an external merge of runs that are each in order of the first key.

A run's rows are packed into as few 64-bit words as their values need, which is nearly always one.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np

from careergraph.arrays import Array, Columns, add_up, bit_ranges, packed, sort_order, take
from careergraph.compiled import kernel
from careergraph.cores import working_ahead
from careergraph.engines.protocol import Tally

CHUNK_ROWS = 400_000
_SAMPLE_EVERY = 64


@dataclass(frozen=True)
class Run:
    """`words` is (rows, words), or the file that holds them. `fields` has each column's word, shift, bits and least."""

    words: Array | Path
    shape: tuple[int, int]
    fields: Array

    def rows(self, low: int, high: int) -> Array:
        """Their words, flat."""
        width = self.shape[1]
        if isinstance(self.words, Path):
            return np.fromfile(self.words, np.int64, (high - low) * width, offset=8 * low * width)
        return self.words[low:high].ravel()

    def first_keys(self) -> Array:
        _, shift, _, least = self.fields[0]
        keys: Array = (self.rows(0, self.shape[0])[:: self.shape[1]] >> shift) + least
        return keys


@kernel
def _unpack(words: Array, counts: Array, fields: Array) -> Array:
    """Columns, from so many rows of each run, one run after another."""
    columns, first_row, first_word = np.empty((fields.shape[1], counts.sum()), np.int64), 0, 0
    for run, count in enumerate(counts):
        width = fields[run, -1, 0] + 1
        for column in range(len(columns)):
            word, shift, bits, least = fields[run, column]
            out, own = columns[column, first_row:], words[first_word + word :]
            for row in range(np.uint64(count)):
                out[row] = ((own[row * np.uint64(width)] >> shift) & ((1 << bits) - 1)) + least
        first_row, first_word = first_row + count, first_word + count * width
    return columns


def as_run(counted: Columns, tally: Tally) -> Run:
    columns = [counted[name] for name in tally.keys + tally.sums]
    if not len(columns[0]):
        return Run(np.zeros((0, 1), np.int64), (0, 1), np.zeros((len(columns), 4), np.int64))
    ranges = bit_ranges(columns)
    groups: list[list[int]] = [[]]
    for i, (_, bits) in enumerate(ranges):
        if sum(ranges[j][1] for j in groups[-1]) + bits > 63:
            groups.append([])
        groups[-1].append(i)
    fields = [
        (word, sum(ranges[j][1] for j in group if j > i), ranges[i][1], ranges[i][0])
        for word, group in enumerate(groups)
        for i in group
    ]
    words = [packed([columns[i] for i in group], [ranges[i] for i in group]) for group in groups]
    rows = np.sort(words[0])[:, None] if len(words) == 1 else np.column_stack(words)[sort_order(columns[0])]
    return Run(np.ascontiguousarray(rows), (len(rows), len(words)), np.array(fields))


class RunningTotal:
    """Runs beyond `memory_bytes` wait in files whose names begin with `spill`."""

    def __init__(self, tally: Tally, spill: Path, memory_bytes: int) -> None:
        self._tally, self._spill, self._room = tally, spill, memory_bytes
        self._runs: list[Run] = []

    def add(self, run: Run) -> None:
        assert not isinstance(run.words, Path)
        self._room -= run.words.nbytes
        if self._room < 0 and run.words.size:
            path = self._spill.with_name(f"{self._spill.name}-{len(self._runs)}")
            path.write_bytes(run.words.data)
            run = replace(run, words=path)
        self._runs.append(run)

    def __iter__(self) -> Iterator[Columns]:
        """The total in key order, in chunks. It can be read once."""
        samples = np.sort(np.concatenate([run.first_keys()[::_SAMPLE_EVERY].copy() for run in self._runs]))
        per_chunk = max(CHUNK_ROWS // _SAMPLE_EVERY, 1)
        cuts = np.unique(samples[per_chunk::per_chunk])
        bounds = np.array([np.r_[0, np.searchsorted(run.first_keys(), cuts), run.shape[0]] for run in self._runs]).T
        yield from working_ahead(partial(self._merge, np.array([run.fields for run in self._runs])), pairwise(bounds))
        for run in self._runs:
            if isinstance(run.words, Path):
                run.words.unlink()
        self._runs.clear()

    def _merge(self, fields: Array, bounds: tuple[Array, Array]) -> Columns:
        tally, (lows, highs) = self._tally, bounds
        words = [run.rows(*span) for run, *span in zip(self._runs, lows.tolist(), highs.tolist(), strict=True)]
        rows = _unpack(np.concatenate(words), highs - lows, fields)
        total = add_up(
            dict(zip(tally.keys, rows, strict=False)), **dict(zip(tally.sums, rows[len(tally.keys) :], strict=True))
        )
        total = take(total, total[tally.sums[0]] >= tally.at_least) if tally.at_least else total
        return total | {name: total[name].astype(np.int32, copy=False) for name in tally.keys}
