"""Placing things so that they do not cover each other."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

SLOTS = 5


def spread(heights: Sequence[float], gap: float) -> list[float]:
    """Heights moved as little as possible so that none is within `gap` of another, in their own order."""
    from scipy.optimize import isotonic_regression

    order, room_below = np.argsort(heights, kind="stable"), gap * np.arange(len(heights))
    moved = np.empty(len(heights))
    moved[order] = isotonic_regression(np.take(heights, order) - room_below).x + room_below
    return [float(height) for height in moved]


def assign_slots(levels: Sequence[float], edges: Sequence[tuple[int, int, float]], room: float) -> list[int]:
    """A slot for each title, so that heavy arrows are upright, and few cross each other or pass through a title.

    Titles are placed in the order given, and then each may move once more. `room` is a title's height in levels.
    """
    slots: dict[int, int] = {}

    def cost(node: int, slot: int) -> float:
        at = slots | {node: slot}
        total = 0.01 * abs(slot - SLOTS // 2)
        total += 20 * sum(
            at[other] == slot and abs(levels[other] - levels[node]) < room for other in at if other != node
        )
        drawn = [(a, b, weight) for a, b, weight in edges if a in at and b in at]
        for a, b, weight in drawn:
            is_own = node in (a, b)
            total += is_own * (0.3 + weight) * abs(at[a] - at[b])
            for other in at if is_own else [node]:
                if min(levels[a], levels[b]) < levels[other] < max(levels[a], levels[b]):
                    passes_at = at[a] + (at[b] - at[a]) * (levels[other] - levels[a]) / (levels[b] - levels[a])
                    total += 4 * (abs(passes_at - at[other]) < 0.2)
        own = [edge for edge in drawn if node in edge[:2]]
        points = {i: (at[i], levels[i]) for i in at}
        return total + 0.7 * sum(_cross(*(points[i] for i in (*one[:2], *other[:2]))) for one in own for other in drawn)

    for _ in range(2):
        for node in range(len(levels)):
            slots[node] = min(range(SLOTS), key=lambda slot: cost(node, slot))
    return [slots[node] for node in range(len(levels))]


def _cross(*points: tuple[float, float]) -> bool:
    def turn(p: tuple[float, float], q: tuple[float, float], r: tuple[float, float]) -> float:
        return (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0])

    a, b, c, d = points
    return turn(a, b, c) * turn(a, b, d) < 0 and turn(c, d, a) * turn(c, d, b) < 0


def first_apart(points: Sequence[tuple[float, float]], width: float, height: float) -> list[bool]:
    """Which labels to keep: each in turn, unless it would overlap one that was kept."""
    kept = [True] * len(points)
    for i, j in combinations(range(len(points)), 2):
        if kept[i] and abs(points[i][0] - points[j][0]) < width and abs(points[i][1] - points[j][1]) < height:
            kept[j] = False
    return kept
