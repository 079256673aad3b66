"""The stories of layoffs, freezes and intakes."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from careergraph.model.figures.dated_spells import dated_spells
from careergraph.model.figures.effects import LEFT, UP
from careergraph.model.figures.events import FREEZE, INTAKE, LAYOFF, Events, events_of, hiring_freezes, laid_off
from careergraph.model.figures.flow_counts import watched_months
from careergraph.model.figures.scope import Scope, group_columns
from careergraph.questions.workforce.memo.story import HEADCOUNT, OF_GROWTH, Story, two_bars
from careergraph.support.arrays import sum_by

_OUTCOME_OF = {LAYOFF: LEFT, FREEZE: UP, INTAKE: HEADCOUNT}
_MONTHS_OF_REFILLING = 6
_NEARLY_ALL, _A_PART_OF_THE_WHOLE = 0.85, 0.5


def events(scope: Scope) -> Iterator[Story]:
    found, pauses = scope.derived(events_of), hiring_freezes(scope)
    for row in range(len(found)):
        yield _story(scope, found, row, _OUTCOME_OF[found.kind[row]])
    for row in range(len(pauses)):
        yield _story(scope, pauses, row, HEADCOUNT)


def _story(scope: Scope, found: Events, row: int, outcome: str) -> Story:
    kind, first, last = found.kind[row], int(found.first[row]), int(found.last[row])
    beyond, seen, usual = abs(found.seen[row] - found.usual[row]), round(found.seen[row]), round(found.usual[row])
    since_a_layoff = first - found.last[found.kind == LAYOFF]
    refills = kind == INTAKE and bool(((since_a_layoff >= 0) & (since_a_layoff <= _MONTHS_OF_REFILLING)).any())
    weight = 0 if refills else OF_GROWTH if outcome == HEADCOUNT else 1
    return Story(
        kind,
        outcome,
        "all",
        0,
        (first, last),
        people=round(beyond) if kind == FREEZE else seen,
        cost=weight * beyond / (1 + (scope.derived(watched_months)[1] - last) / 12),
        ours=seen,
        theirs=usual,
        ratio=round(seen / usual, 2) if usual else np.nan,
        bars=two_bars(seen, usual),
        mostly=_where_it_fell(scope, first, last) if kind == LAYOFF else None,
        follows_a_layoff=refills,
    )


def _where_it_fell(scope: Scope, first: int, last: int) -> tuple[str, str] | None:
    """A column of groups, and the group that had nearly all of a layoff, though it was only a part of the staff."""
    for by, column in group_columns(scope.record).items():
        group, names = pd.factorize(column, sort=True)
        hit, there = np.zeros((2, len(names) + 1))
        for spells in dated_spells(scope, group):
            row, is_then = spells.group % len(hit), (spells.end_month >= first) & (spells.end_month <= last)
            was_there = (spells.end_month >= first) & (spells.end_month - spells.months < first)
            hit += sum_by(row, spells.spells * laid_off(scope, spells) * is_then, len(hit))
            there += sum_by(row, 1.0 * spells.spells * was_there, len(hit))
        most = int(hit[:-1].argmax()) if len(names) else -1
        if most >= 0 and hit[most] >= _NEARLY_ALL * hit.sum() and there[most] <= _A_PART_OF_THE_WHOLE * there.sum():
            return by, str(names[most])
    return None
