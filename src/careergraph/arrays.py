"""Grouping for columns of integers, which is what tallies are."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]
Columns = dict[str, Array]


def take(columns: Mapping[str, Array], rows: Array | slice) -> Columns:
    return {name: column[rows] for name, column in columns.items()}


def concatenate(parts: Sequence[Mapping[str, Array]]) -> Columns:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def pair_key(first: Array | int, second: Array | int) -> Array:
    """One sortable number for two 32-bit ones."""
    return (np.asarray(first, np.int64) << 32) + np.asarray(second, np.int64)


def run_starts(*sorted_keys: Array) -> Array:
    """Where each run of equal keys begins."""
    changed = np.zeros(len(sorted_keys[0]), bool)
    changed[:1] = True
    for key in sorted_keys:
        changed[1:] |= key[1:] != key[:-1]
    return np.flatnonzero(changed)


def sort_order(*keys: Array) -> Array:
    """The stable order by the first key, then the second, and so on."""
    count = len(keys[0])
    if count == 0:
        return np.zeros(0, np.int64)
    lows = [int(key.min()) for key in keys]
    spans = [int(key.max()) - low + 1 for key, low in zip(keys, lows, strict=True)]
    row_bits = count.bit_length()
    if math.prod(spans).bit_length() + row_bits > 63:
        if len(keys) == 1:
            return np.argsort(keys[0], kind="stable")
        order = sort_order(*keys[len(keys) // 2 :])
        return order[sort_order(*(key[order] for key in keys[: len(keys) // 2]))]
    # Sorting plain numbers is several times faster than argsort, so each carries its row in its low bits.
    packed = np.zeros(count, np.int64)
    for key, low, span in zip(keys, lows, spans, strict=True):
        packed *= span
        packed += key
        packed -= low
    packed <<= row_bits
    packed |= np.arange(count)
    packed.sort()
    packed &= (1 << row_bits) - 1
    return packed


def group_ids(*keys: Array) -> tuple[Array, Array]:
    """Each row's group, numbered in key order, and one row of each group."""
    order = sort_order(*keys)
    starts = run_starts(*(key[order] for key in keys))
    group = np.empty(len(order), np.int32)
    group[order] = np.repeat(np.arange(len(starts), dtype=np.int32), np.diff(starts, append=len(order)))
    return group, order[starts]


def add_up(keys: Mapping[str, Array], **amounts: Array) -> Columns:
    """One row per distinct key, in key order, with the sum of each amount."""
    group, member = group_ids(*keys.values())
    sums = {name: sum_by(group, amount, len(member)) for name, amount in amounts.items()}
    return take(keys, member) | sums


def sum_by(group: Array, amount: Array, groups: int) -> Array:
    """Sums per group. Whole numbers stay whole, and are exact below 2^53."""
    sums = np.bincount(group, amount, groups)
    return sums.astype(np.float64 if amount.dtype.kind == "f" else np.int64, copy=False)


def ratio(top: Array, bottom: Array, otherwise: float = np.nan) -> Array:
    quotient: Array = np.divide(top, bottom, out=np.full(np.shape(top), otherwise, float), where=bottom != 0)
    return quotient


def position_in(sorted_keys: Array, wanted: Array) -> Array:
    """Where each wanted key is, or -1."""
    if len(sorted_keys) == 0:
        return np.full(np.shape(wanted), -1)
    at = np.minimum(np.searchsorted(sorted_keys, wanted), len(sorted_keys) - 1)
    return np.where(sorted_keys[at] == wanted, at, -1)


def look_up(values: Array, at: Array, missing: float = -1) -> Array:
    """values[at], with `missing` wherever `at` is negative."""
    if len(values) == 0:
        return np.full(np.shape(at), missing)
    return np.where(at >= 0, values[np.maximum(at, 0)], missing)


def offsets(sorted_ids: Array, count: int) -> Array:
    """Rows offsets[i] to offsets[i + 1] have id i."""
    return np.searchsorted(sorted_ids, np.arange(count + 1))


def quantile_by(group: Array, value: Array, weight: Array, groups: int, fraction: float = 0.5) -> Array:
    """Per group, the least value at which the running weight reaches a fraction of the whole; NaN if it has none."""
    kept = weight > 0
    group, value, weight = group[kept], value[kept], weight[kept]
    order = np.lexsort((value, group)) if value.dtype.kind == "f" else sort_order(group, value)
    group, value = group[order], value[order]
    result = np.full(groups, np.nan)
    if len(group):
        starts = run_starts(group)
        # Each group's weights are scaled to sum to 1, so that rounding in one cannot swamp the next.
        running = np.cumsum(weight[order] / sum_by(group, weight[order], groups)[group])
        before = np.r_[0.0, running][starts]
        result[group[starts]] = value[np.searchsorted(running, before + fraction - 1e-9)]
    return result


def weighted_quantile(value: Array, weight: Array, fraction: float = 0.5) -> float:
    return float(quantile_by(np.zeros(len(value), np.int32), value, weight, 1, fraction)[0])


def heaviest_by(group: Array, weight: Array, groups: int) -> Array:
    """Per group, its row of greatest weight (the first of equals), or -1."""
    order = sort_order(group, -weight.astype(np.int64))
    first = order[run_starts(group[order])]
    rows = np.full(groups, -1)
    rows[group[first]] = first
    return rows
