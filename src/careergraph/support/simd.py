"""SIMD arithmetic for kernels that solve SIMD_WIDTH problems at once, one to a column of a table.

`load` gives a table's row as one value, on which + - * / work lane by lane, with a plain number standing for every
lane. These functions are what an uncompiled kernel runs. `simd_instructions` has what they are compiled to.
"""

from typing import Any

import numpy as np

from careergraph.support.arrays import Array

SIMD_WIDTH = 32
CACHE_LINE = 64


def simd_table(rows: int, dtype: Any = np.float64) -> Array:
    """A table of zeros with SIMD_WIDTH columns. It begins on a cache line, so that no load straddles two."""
    size = rows * SIMD_WIDTH * np.dtype(dtype).itemsize
    memory = np.zeros(size + CACHE_LINE, np.uint8)
    first = -memory.ctypes.data % CACHE_LINE
    table: Array = memory[first : first + size].view(dtype).reshape(rows, SIMD_WIDTH)
    return table


class _Lanes(np.ndarray[Any, Any]):
    """A row that behaves as a number does: `+=` makes a new value, and leaves the old one to its other names."""

    def __iadd__(self, other: Any) -> Any:  # type: ignore[misc]
        return self + other


def load(table: Array, row: int) -> Any:
    """A row as one value. `table` is contiguous, with SIMD_WIDTH columns."""
    return table[row].view(_Lanes).copy()


def store(table: Array, row: int, value: Any) -> None:
    table[row] = value


def prefetch(table: Array, row: int) -> None:
    """Start fetching a row that will soon be loaded. Only compiled code gains by it."""


def greater(first: Any, second: Any) -> Any:
    """The greater of two values, lane by lane."""
    return np.maximum(first, second)


def largest(value: Any) -> float:
    """The greatest of the lanes."""
    return float(max(value.tolist()))
