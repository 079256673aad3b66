"""The private parts of numba that support/compiler.py and support/simd_instructions.py rely on.

If a new release fails here, adapt those two files, or give numba an upper bound in pyproject.toml until they are.
"""

import inspect

import numba
import numpy as np
import pytest
from numba.core import caching

from careergraph.support.compiler import dispatcher
from careergraph.support.simd import SIMD_WIDTH, greater, largest, load, prefetch, simd_table, store


def one():
    return 1


def test_numbas_cache_has_the_parts_that_ours_replaces():
    theirs = numba.njit(cache=True)(one)._cache
    assert type(theirs) is caching.FunctionCache
    assert theirs._py_func is one
    assert theirs._impl.filename_base
    assert isinstance(theirs._cache_file, caching.IndexDataCacheFile)
    assert len(inspect.signature(caching.IndexDataCacheFile).parameters) == 3
    assert len(inspect.signature(theirs.load_overload).parameters) == 2


def test_numba_asks_our_cache_before_it_compiles(monkeypatch):
    compiled, asked = dispatcher(one, fastmath=False), []
    monkeypatch.setattr(compiled._cache, "load_overload", lambda *arguments: asked.append(arguments))
    monkeypatch.setattr(compiled._cache, "save_overload", lambda *arguments: None)
    assert compiled() == 1
    assert len(asked) == 1


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("prepared", [numba.njit, lambda function: function], ids=["compiled", "uncompiled"])
def test_simd_arithmetic_is_numpys(dtype, prepared):
    @prepared
    def work(table):
        prefetch(table, 1)
        first, second = load(table, 0), load(table, 1)
        total = greater(first, second) * 2 - first / second
        total += 1 + first
        store(table, 2, total)
        return largest(total)

    table = simd_table(3, dtype)
    table[:2] = first, second = np.random.default_rng(0).uniform(1, 2, (2, SIMD_WIDTH))
    expected = np.maximum(first, second) * 2 - first / second + 1 + first
    assert work(table) == pytest.approx(expected.max(), rel=1e-5)
    assert table[2] == pytest.approx(expected, rel=1e-5)
