"""Placing things so that they do not cover each other."""

from collections.abc import Sequence


def assign_lanes(spans: Sequence[tuple[int, int]], lanes: int) -> list[int | None]:
    """A lane for each span, so that those in one lane at most touch. Earlier spans come first if there is no room for
    all, and short ones lie inside long ones."""

    def packed(chosen: Sequence[int]) -> dict[int, int]:
        lane_of: dict[int, int] = {}
        for one in sorted(chosen, key=lambda number: spans[number][1] - spans[number][0]):
            (low, high), others = spans[one], lane_of.items()
            taken = {lane for other, lane in others if spans[other][0] < high and low < spans[other][1]}
            lane_of[one] = min(set(range(len(taken) + 1)) - taken)
        return lane_of

    kept: list[int] = []
    for number in range(len(spans)):
        if max(packed([*kept, number]).values()) < lanes:
            kept.append(number)
    lane_of = packed(kept)
    return [lane_of.get(number) for number in range(len(spans))]
