"""What a route is judged by. Each criterion is a cost per step, or the difference of a value per job.

Both kinds keep the best policy free of cycles when staying is allowed.
"""

from collections.abc import Sequence

import numpy as np

from careergraph.errors import QueryError, quoted, under
from careergraph.model.schema import VALUE_PREFIX, Ends, JobTable, Pairs, Steps, TimedPairs
from careergraph.options.settings import Settings
from careergraph.support.arrays import Array, ratio

COSTS = {"duration": "cost_months", "likelihood": "rarity"}
PRIOR_PEOPLE = 5  # how many people's worth of pull a thin estimate feels
_MONTHS_IF_NONE_IS_KNOWN = 24.0


class Costs(Ends):
    """As the optimiser sees them."""

    cost_months: Array
    rarity: Array  # -log share


class CostedSteps(Steps, Costs):
    months: Array
    estimated: Array
    shrunk_share: Array


def criterion_values(jobs: JobTable) -> dict[str, Array]:
    """Each per-job criterion, with gaps filled so that an unknown value is neither sought nor shunned."""
    rank = np.nan_to_num(jobs.rank)
    values = {"level": np.nan_to_num(jobs.level), "desirability": jobs.desirability}
    if (paid := ~np.isnan(jobs.pay)).any():
        log_pay = np.log(jobs.pay)
        by_level = np.linalg.lstsq(np.c_[np.ones(paid.sum()), rank[paid]], log_pay[paid])[0]
        values["pay"] = np.where(paid, log_pay, by_level[0] + by_level[1] * rank)
    for name, column in jobs.prefixed(VALUE_PREFIX).items():
        values[name] = np.nan_to_num(column, nan=float(np.nanmedian(column)))
    return values


def check_criteria(names: Sequence[str], available: Sequence[str], option: str) -> None:
    """A leading minus means that less is better, which only a per-job value can be."""
    for name in names:
        if name.removeprefix("-") not in available:
            hint = " This data has no pay." if name == "pay" else ""
            raise QueryError(
                under(option), f"there is no criterion {name!r}.{hint} The criteria are {quoted(available)}."
            )
        if name.startswith("-") and name[1:] in COSTS:
            raise QueryError(under(option), f"{name[1:]} cannot be reversed. Quicker and likelier are always better.")


def payoffs(names: Sequence[str], steps: Costs, values: dict[str, Array]) -> Array:
    """(steps, criteria), in each criterion's own units."""
    columns = []
    for name in names:
        if name in COSTS:
            columns.append(-steps.columns[COSTS[name]])
        else:
            value = -values[name[1:]] if name.startswith("-") else values[name]
            columns.append(value[steps.target] - value[steps.source])
    return np.column_stack(columns).astype(float)


def spreads(raw: Array, moves: Array) -> Array:
    """Each criterion's root mean square over the moves. It is taken about 0, which is what staying is worth."""
    spread = np.sqrt(moves @ raw**2 / max(moves.sum(), 1))
    return np.where(spread > 1e-12, spread, 1.0)


def mean_months(pairs: TimedPairs, floor: int) -> float | None:
    timed = int(pairs.timed_moves.sum())
    return float(pairs.total_months.sum() / timed) if timed >= floor else None


def crude_costs(pairs: TimedPairs, leavers: Array, overall_months: float | None) -> Costs:
    """From plain means, for pairs too thin to be steps. `leavers` counts, per job, those whom a share is out of."""
    mean = ratio(pairs.total_months, pairs.timed_moves, overall_months or _MONTHS_IF_NONE_IS_KNOWN)
    rarity = -np.log(np.maximum(_crude_share(pairs, leavers), 1e-12))
    return Costs(source=pairs.source, target=pairs.target, cost_months=mean, rarity=rarity)


def _crude_share(pairs: Pairs, leavers: Array) -> Array:
    share: Array = np.minimum(pairs.people / np.maximum(leavers[pairs.source], 1), 1)
    return share


def with_costs(steps: Steps, leavers: Array, overall_months: float | None, settings: Settings) -> CostedSteps:
    """Each step's months, whether they are estimated, and its costs, shrunk where they rest on few people."""
    typical = overall_months or _MONTHS_IF_NONE_IS_KNOWN
    pair_mean, crude_share = ratio(steps.total_months, steps.timed_moves, typical), _crude_share(steps, leavers)
    seen = steps.observed_people
    has_wait = seen >= settings.min_people
    share = (seen * steps.share + PRIOR_PEOPLE * crude_share) / (seen + PRIOR_PEOPLE)
    if settings.choices.step_duration == "movers' mean":
        months, estimated, cost = pair_mean, steps.timed_moves == 0, pair_mean
    else:
        has_mean = steps.timed_people >= settings.min_people
        seen_at_least = steps.months_seen / steps.moves * (steps.people >= settings.min_people)
        estimate = np.rint(np.maximum(np.where(has_mean, pair_mean, typical), seen_at_least))
        months, estimated = np.where(has_wait, steps.wait, estimate), ~has_wait
        weight = np.where(has_wait, seen, steps.people)
        cost = np.exp((weight * np.log(months) + PRIOR_PEOPLE * np.log(typical)) / (weight + PRIOR_PEOPLE))
    rarity = -np.log(np.clip(share, 1e-12, 1))
    return CostedSteps(
        **steps.columns, months=months, estimated=estimated, cost_months=cost, shrunk_share=share, rarity=rarity
    )
