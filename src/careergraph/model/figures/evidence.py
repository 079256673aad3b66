"""What the spells of some jobs show: their steps, their life table, and their movers' raises.

Whatever may be shared is worked out here in the way that is safe, for the owner too. A count below the floor enters
none of it as itself.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from careergraph.methods.estimates.life_table import LifeTable, TimedSpells, UnknownStarts, life_table
from careergraph.methods.estimates.raises import pair_medians
from careergraph.model.figures.spells import JobSpells, count_pairs, effective
from careergraph.model.fitted import DestinationRule
from careergraph.model.record import Dataset
from careergraph.model.schema import OTHER_MOVES, Pairs, Steps
from careergraph.read.inputs.values import Stated
from careergraph.read.tallies.outcomes import LEFT, NO_PAY, RISES_PER_LOG, UNKNOWN, Mark
from careergraph.support.arrays import (
    Array,
    Columns,
    Counts,
    Floats,
    Ids,
    Mask,
    look_up,
    pair_key,
    position_in,
    ratio,
    sort_order,
    sum_by,
)

_EXPECTED_ELSEWHERE = 0.5  # of the expected moves, about so many are to none of the shared steps
_OF_TIMING = ("source", "target", "months", "entry", "start_within", "end_within", "weight", "marks", "spells")


@dataclass(frozen=True)
class JobEvidence:
    """`jobs` are those that enough people held. `target` and the two after it are per outcome."""

    jobs: Ids
    table: LifeTable
    target: Ids
    share_of_moves: Floats
    people_per_event: Floats
    steps: Steps

    @staticmethod
    def joined(parts: Sequence["JobEvidence"]) -> "JobEvidence":
        """The parts hold different jobs, in order. Their steps are left out."""
        jobs, outcomes = (
            np.cumsum([0, *map(len, column)]) for column in zip(*((p.jobs, p.target) for p in parts), strict=True)
        )
        tables = [part.table for part in parts]
        unknown = UnknownStarts.concatenated(
            each.unknown.replace(
                job=each.unknown.job + jobs[i],
                outcome=np.where(each.unknown.outcome < 0, -1, each.unknown.outcome + outcomes[i]),
            )
            for i, each in enumerate(tables)
        )

        def all_of(name: str, owners: Sequence[object] = parts) -> Array:
            return np.concatenate([getattr(owner, name) for owner in owners])

        job = np.concatenate([table.job + jobs[i] for i, table in enumerate(tables)])
        table = LifeTable(job, all_of("events", tables), all_of("at_risk", tables), all_of("lateness", tables), unknown)
        return JobEvidence(
            all_of("jobs"),
            table,
            all_of("target"),
            all_of("share_of_moves"),
            all_of("people_per_event"),
            Steps.some(),
        )


def weigh_evidence(
    spells: JobSpells, people: Counts, mark: Mark, dataset: Dataset, rule: DestinationRule
) -> JobEvidence:
    """`people` is per job, and `mark` counts the people in a pair."""
    enough, steps = dataset.evidence.people_for_a_curve, _steps(spells, mark, dataset, rule)
    spells = spells.select(*_OF_TIMING).take((spells.source >= 0) & (people[spells.source] >= enough))
    jobs, busy = np.unique(spells.source), steps.take(steps.people >= enough)
    source = np.r_[jobs, jobs, busy.source]
    target = np.r_[np.repeat([LEFT, OTHER_MOVES], len(jobs)), busy.target]
    order = sort_order(source, target)
    source, target = source[order], target[order]

    job_of_outcome, job = position_in(jobs, source), position_in(jobs, spells.source)
    own_outcome = position_in(pair_key(source, target), pair_key(spells.source, spells.target))
    other_moves = np.flatnonzero(target == OTHER_MOVES)
    outcome = np.where(spells.target < LEFT, -1, np.where(own_outcome >= 0, own_outcome, other_moves[job]))
    effective = _effective_counts(spells, job, spells.spells)
    timed = TimedSpells(
        job=job,
        outcome=outcome,
        months=np.where(spells.entry >= 0, spells.months, UNKNOWN - spells.months),
        entry=np.maximum(spells.entry, -1),
        start_within=spells.start_within,
        end_within=spells.end_within,
        count=effective,
    )
    table = life_table(timed.take(spells.entry != UNKNOWN), job_of_outcome, len(jobs), enough)

    events, distinct = (sum_by(outcome + 1, counts, len(source) + 1)[1:] for counts in (effective, spells.people(mark)))
    # One person may have made several of the other moves.
    distinct[other_moves] = np.minimum(distinct[other_moves], sum_by(job, spells.people(Mark.DEPARTURE), len(jobs)))
    share_of_moves = np.zeros(len(source))
    share_of_moves[target >= 0] = busy.share_of_movers
    share_of_moves[other_moves] = np.maximum(1 - sum_by(job_of_outcome, share_of_moves, len(jobs)), 1e-9)
    return JobEvidence(jobs, table, target, share_of_moves, ratio(np.maximum(distinct, 1), events, 1), steps)


def _effective_counts(spells: JobSpells, job: Ids, counts: Counts) -> Array:
    """With sampling weights, the counts are weighted, and scaled so that a job's add up to what it is worth (Kish)."""
    if not spells.weight.any():
        return counts
    weighted = counts * spells.weights
    return effective(weighted, ratio(np.bincount(job, weighted), np.bincount(job, weighted * spells.weights), 0)[job])


def shares_of_movers(
    dataset: Dataset, rule: DestinationRule, source: Ids, effective: Floats, others: Array, is_known: Mask
) -> Array:
    """Each shared step's share of its job's movers. `others` are the job's other movers, and `is_known` says whether
    they are enough to be counted. All are per step.

        share = n / N * (N + k (1 - e)) / (N + k)

    n of the job's N movers took the step. The second factor leaves room for destinations that nobody has reached yet:
    k is the strength of the estimates, and e the part of them that is expected to lead elsewhere.
    """
    if not dataset.coverage.has_counts:  # the table's own shares stand
        return effective / (np.bincount(source, effective)[source] + others)
    floor, strength = dataset.floor, rule.shared_strength
    unseen = min(max(strength * _EXPECTED_ELSEWHERE, 1), (floor.people - 1) / 2)
    effective, others = floor.blurred(effective, effective), np.where(is_known, floor.blurred(others, others), unseen)
    movers = np.bincount(source, effective)[source] + others
    share: Array = effective / movers * (movers + strength * (1 - _EXPECTED_ELSEWHERE)) / (movers + strength)
    return share


def _movers(spells: JobSpells, mark: Mark, pairs: Pairs, dataset: Dataset, rule: DestinationRule) -> Columns:
    """Each pair's `effective_people` and `share_of_movers`."""
    moves = spells.select("source", "target", "weight", "marks", "spells")
    moves = moves.take((moves.source >= 0) & (moves.target >= OTHER_MOVES))
    pair = position_in(pair_key(pairs.source, pairs.target), pair_key(moves.source, moves.target))
    people = moves.people(mark)
    of_rows = _effective_counts(moves, moves.source, people)
    effective = sum_by(pair + 1, of_rows, len(pairs) + 1)[1:]
    is_shared = pairs.people >= dataset.floor.people
    source, is_other = pairs.source[is_shared], ~look_up(is_shared, pair, False).astype(bool)

    def of_source(amounts: Array) -> Array:
        return sum_by(moves.source, amounts, 0)[source]

    # One person may have made several of the other moves.
    is_known = np.minimum(of_source(people * is_other), of_source(moves.people(Mark.DEPARTURE))) >= dataset.floor.people
    share = np.full(len(pairs), np.nan)
    share[is_shared] = shares_of_movers(
        dataset, rule, source, effective[is_shared], of_source(of_rows * is_other), is_known
    )
    return {"effective_people": effective, "share_of_movers": share}


def _steps(spells: JobSpells, mark: Mark, dataset: Dataset, rule: DestinationRule) -> Steps:
    pairs, floor = count_pairs(spells, mark), dataset.floor.people
    is_shared = pairs.people >= floor
    moves = spells.select("source", "target", "pay_rise", "stated", "marks", "spells")
    moves = moves.take((moves.target >= 0) & ((moves.pay_rise != NO_PAY) | (moves.stated != Stated.NOTHING)))
    pair = position_in(pair_key(pairs.source, pairs.target), pair_key(moves.source, moves.target))

    def of_enough_people(counted: Mask) -> Array:
        """Which moves those are. Those of a shared step count only if the floor of distinct people made them."""
        counted = counted & (pair >= 0)
        people = sum_by(pair[counted], moves.people(mark)[counted], len(pairs))
        is_enough: Array = counted & look_up((people >= floor) | ~is_shared, pair, False).astype(bool)
        return is_enough

    is_paid, is_stated = of_enough_people(moves.pay_rise != NO_PAY), of_enough_people(moves.stated != Stated.NOTHING)
    median, error = _raises(pair[is_paid], moves.take(is_paid), len(pairs), dataset.evidence.people_for_a_curve)
    stating = sum_by(pair[is_stated], moves.spells[is_stated], len(pairs))
    stated = sum_by(pair[is_stated], (moves.spells * (moves.stated - np.int32(Stated.SIDEWAYS)))[is_stated], len(pairs))
    counts = pairs.select("source", "target", "moves", "people", "timed_people").columns | {"stating": stating}
    means = {
        "pay_rise": median,
        "pay_rise_error": error,
        "stated_rise": ratio(stated, stating, 0),
        **_movers(spells, mark, pairs, dataset, rule),
    }
    return Steps.some(
        mean_months=ratio(pairs.total_months, pairs.timed_people),
        **{name: column.astype(np.int32) for name, column in counts.items()},
        **{name: column.astype(np.float32) for name, column in means.items()},
    )


def _raises(pair: Ids, moves: JobSpells, pairs: int, enough: int) -> tuple[Array, Array]:
    """Each pair's median raise in logs, and its error. Fresh pay is used where there is enough."""
    fresh = moves.people(Mark.FRESH_PAY)
    has_enough_fresh = sum_by(pair, fresh, pairs)[pair] >= enough
    return pair_medians(pair, moves.pay_rise, np.where(has_enough_fresh, fresh, moves.spells), pairs, RISES_PER_LOG)[:2]
