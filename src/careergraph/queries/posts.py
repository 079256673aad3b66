"""Open posts in order of merit for one person: the root of how reachable each is, times where it leads."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from careergraph.errors import QueryError
from careergraph.model.outlook import Outlook, TimedSteps
from careergraph.options.declaring import text_list
from careergraph.options.questions import Plan
from careergraph.queries import named_routes
from careergraph.queries.answers import job_names, percent_text, text_column
from careergraph.queries.matches import Match, match
from careergraph.queries.person import GOING_BACK, Person
from careergraph.queries.planner import Planner
from careergraph.queries.preparation import preparation_columns
from careergraph.queries.step_columns import step_columns
from careergraph.support.arrays import look_up, sum_by

MOST_POSTS = 500
# How reachable a post is, as a share of movers, where no share says.
_SAME_JOB, _SAME_FAMILY, _UNKNOWN_WAY = 0.1, 0.001, 0.00001
_BY_A_DETOUR, _AFTER_STUDY = 0.5, 0.02
_WORTH_OF_ANY_POST, _WORTH_OF_WHAT_FOLLOWS = 0.4, 0.3
_USUAL = 0.03
_FROM_THE_FAMILY = 0.5
_PAY_PER_LEVEL, _CLEAR_PAY_GAP = 1.2, 0.1


def rank_posts(planner: Planner, person: Person, question: Plan) -> pd.DataFrame:
    scope, places, origin = planner.scope, planner.jobs, person.origin
    found = [match(scope, title) for title in _titles(question)]
    place = np.array([each.place for each in found])
    is_matched, target = place >= 0, np.where(place >= 0, place, origin)
    steps = Outlook.of(scope, [origin], person.served).steps_between(np.full(len(place), origin), target)
    needs = preparation_columns(scope, steps.source, target, question.education)

    ways = _ways(planner, person, steps)
    reach = np.array([share for share, _ in ways]) * np.where(needs.get("needs_study", False), _AFTER_STUDY, 1)
    routes = named_routes.recommended(planner, target, question.months(named_routes.RECOMMENDED_YEARS), np.inf)
    end = np.array([planner.steps.target[route[-1]] if route else -1 for route in routes])
    later = np.array([planner.steps.rise[route].clip(max=1.25).sum() for route in routes])
    # Levels in different families are less sure than pay is. A leap of several is rarer than a step.
    rise = np.log(places.pay[target] / places.pay[origin]) / np.log(_PAY_PER_LEVEL)
    rise = np.where(np.isnan(rise), np.nan_to_num(steps.rise), rise)
    now, reach = np.clip(rise, -0.25, 2), reach * np.where(steps.is_seen, 1, np.exp(-np.maximum(rise - 1.5, 0)))
    score = np.sqrt(reach) * (_WORTH_OF_ANY_POST + now + _WORTH_OF_WHAT_FOLLOWS * np.minimum(later, 2) * (now >= 0))

    figures = pd.DataFrame(step_columns(scope, steps) | {"share_of_movers": steps.share_of_movers} | needs)
    table = pd.DataFrame(
        {
            "post": text_column([each.written for each in found]),
            **job_names(places, place),
            "likeness": [each.likeness for each in found],
            "score": np.where(is_matched, np.round(score, 4), np.nan),
            "level": np.round(look_up(places.level, place, np.nan), 4),
            "pay": look_up(places.pay, place, np.nan),
            "leads_to": text_column(look_up(places.title, np.where(is_matched, end, -1), None)),
        }
    ).join(figures[is_matched & (target != origin)])
    rows = table.astype(object).where(table.notna(), None).to_dict("records")
    table["reasons"] = text_column(
        [_reasons(*about) for about in zip(found, (way for _, way in ways), rows, strict=True)]
    )
    table = table.sort_values("score", ascending=False, kind="stable", ignore_index=True)
    table.insert(0, "rank", np.arange(1, len(table) + 1))
    return table.assign(cut_short=table["cut_short"].eq(True), origin_title=places.title[origin])


def _titles(question: Plan) -> list[str]:
    from careergraph.inputs.lists import read_titles

    titles = [*([] if question.among is None else read_titles(question.among, "among")), *text_list(question.post)]
    if not 0 < len(titles) <= MOST_POSTS:
        raise QueryError(f"From 1 to {MOST_POSTS} posts can be ranked at once, not {len(titles):,}.")
    return titles


def _ways(planner: Planner, person: Person, steps: TimedSteps) -> list[tuple[float, str]]:
    """Per post: how reachable it is, and the best way there in words."""
    scope, places = planner.scope, planner.jobs
    own = Outlook.of(scope, [person.origin]).destinations
    own = own.take(own.is_seen & (own.target != person.origin))
    weight = dict(zip(own.target.tolist(), (_BY_A_DETOUR * own.share_of_movers).tolist(), strict=True))
    through = Outlook.of(scope, sorted({*weight, *person.earlier})).destinations
    through = through.take(through.is_seen)
    kin = np.flatnonzero((places.family == places.family[person.origin]) & (places.moved > 0))
    of_kin = Outlook.of(scope, kin).destinations
    from_kin = sum_by(of_kin.target, of_kin.people * of_kin.is_seen, len(places)) / max(places.moved[kin].sum(), 1)

    ways = []
    for target, share, is_seen, is_lead in zip(
        steps.target.tolist(), steps.share_of_movers, steps.is_seen, steps.is_lead, strict=True
    ):
        is_kin = places.family[target] == places.family[person.origin]
        known = [
            (_SAME_FAMILY, "It is in your job family, but few are seen to go there")
            if is_kin
            else (_UNKNOWN_WAY, "Hardly anybody is seen to go there from your job")
        ]
        if places.title_id[target] == places.title_id[person.origin]:
            known.append((_SAME_JOB, "It is the job that you have"))
        elif is_seen:
            known.append(
                (
                    share,
                    f"{'A usual' if share >= _USUAL else 'A rare'} move: {percent_text(share)} of movers from your "
                    "job go there",
                )
            )
        elif is_lead:
            known.append((share, "People in jobs like yours go there"))
        known.append((_FROM_THE_FAMILY * from_kin[target], "People go there from other jobs in your family"))
        if target in person.earlier:
            known.append((GOING_BACK * person.earlier[target], "You have done this work before"))
        for source, onward in zip(
            *(column[through.target == target].tolist() for column in (through.source, through.share_of_movers)),
            strict=True,
        ):
            if source in person.earlier:
                known.append(
                    (person.earlier[source] * onward, f"People go there from your earlier job, {places.title[source]}")
                )
            if source in weight:
                known.append((weight[source] * onward, f"People mostly get there by way of {places.title[source]}"))
        ways.append(max(known))
    return ways


def _reasons(found: Match, way: str, row: Mapping[Any, Any]) -> str:
    if found.place < 0:
        return "It matches no job here, so it cannot be judged."
    step = {"up": "a step up", "sideways": "a sideways move", "down": "a step down"}.get(row["direction"])
    gap = row["pay_gap"] or 0
    by_pay = "up" if gap > _CLEAR_PAY_GAP else "down" if gap < -_CLEAR_PAY_GAP else row["direction"]
    step = step if by_pay == row["direction"] else None
    pay = (
        None
        if row["pay_gap"] is None
        else f"typical pay is {abs(row['pay_gap']):.0%} {'lower' if row['pay_gap'] < 0 else 'higher'}"
    )
    sentences = [
        way,
        " and ".join(filter(None, [step and f"It is {step}", pay if step else pay and pay.capitalize()])),
        row["leads_to"] and f"It leads on to {row['leads_to']}",
        row.get("needs_study") and f"It usually takes {row['preparation']}, which means years of study",
    ]
    return " ".join(f"{sentence}." for sentence in sentences if sentence)
