"""A kernel runs as plain Python until it has had enough work, and gives the same answers either way."""

import numpy as np
import pandas as pd
import pytest

import careergraph as cg
from careergraph.support import compiled
from careergraph.support.compiled import kernel, many_passes


@pytest.fixture
def both_ways(monkeypatch):
    """Does some work uncompiled, and then compiled."""

    def run(work):
        results = []
        for cells in (float("inf"), 0):
            monkeypatch.setattr(compiled, "UNCOMPILED_CELLS", cells)
            results.append(work())
        return results

    return run


@kernel
def _doubled(number):
    return number + number


@kernel
def _arithmetic(small, flags, single, zero):
    total = 0
    for number in small:
        total += _doubled(number)
    small[0] = 1
    return total, flags[0] + flags[1], single[0] * 0.1, 1 / zero, small.copy()


def test_narrow_numbers_widen_and_zero_divides_as_in_compiled_code(both_ways):
    def work():
        small = np.array([100, 120], np.int8)
        *numbers, copy = _arithmetic(small, np.ones(2, bool), np.ones(1, np.float32), 0.0)
        return numbers, [type(each) for each in (*numbers, copy)], small.tolist()

    expected = [440, 2, 0.1, np.inf], [int, int, float, float, np.ndarray], [1, 120]
    assert both_ways(work) == [expected, expected]


@pytest.mark.parametrize(
    ("marked", "sizes", "is_compiled"),
    [(False, [60], False), (False, [60, 60], True), (False, [100], True), (True, [4] * 5, False), (True, [5], True)],
)
def test_a_kernel_is_compiled_once_its_work_adds_up(monkeypatch, marked, sizes, is_compiled):
    monkeypatch.setattr(compiled, "UNCOMPILED_CELLS", 100)
    monkeypatch.setattr(compiled._Kernel, "cells_of_all", 0)
    loop = many_passes(kernel(lambda _: False)) if marked else kernel(lambda _: False)
    loop.compiled = lambda _: True
    assert [loop(np.zeros(size)) for size in sizes][-1] == is_compiled


def test_every_kernel_is_compiled_once_the_data_is_seen_to_be_large(monkeypatch):
    monkeypatch.setattr(compiled, "UNCOMPILED_CELLS", 100)
    monkeypatch.setattr(compiled._Kernel, "cells_of_all", 0)
    first, second = kernel(lambda _: False), kernel(lambda _: False)
    first.compiled = second.compiled = lambda _: True
    assert [second(np.zeros(1)), first(np.zeros(10_000)), second(np.zeros(1))] == [False, True, True]


@pytest.mark.parametrize("recipe", ["default", "paper"])
def test_both_ways_give_the_same_model_and_routes(both_ways, recipe):
    histories = cg.simulate(200, seed=3)

    def answers():
        model = cg.fit(histories, job_by="title", recipe=recipe, min_people=2, min_title_support=2)
        start = model.jobs().nlargest(1, "people")["title"].item()
        return [model.jobs(), model.ladder(), model.next(all=True), model.plan(all=True), model.plan(start)]

    for plain, fast in zip(*both_ways(answers), strict=True):
        pd.testing.assert_frame_equal(plain, fast, rtol=1e-6, atol=1e-9)
