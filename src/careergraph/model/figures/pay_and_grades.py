"""Whether pay and grades agree with how people move."""

import re
from collections.abc import Sequence

import numpy as np

from careergraph.methods.ladders.directions import REAL_STEP
from careergraph.model.schema import OrgTitleTable, Pairs
from careergraph.read.tallies.schema import OrgJobTable
from careergraph.support.arrays import (
    Array,
    Columns,
    Floats,
    Ids,
    Mask,
    constant,
    group_ids,
    heaviest_by,
    look_up,
    ratio,
    sum_by,
)
from careergraph.words.titles.spelling import title_words

_SCALES_APART = 1e6
_CLEAR_Z = 3  # of a sign test
PAY_GAP = 0.02
PAY_PER_LEVEL = 1.2  # where pay must stand in for levels


def grade_ranks(grades: Sequence[str], grade: Array, organization: Ids, level: Floats, pairs: Pairs) -> Array:
    """Each title's grade as a number that rises with it, or NaN. The moves say which way each scale runs:
    an employer's own where they are clear, and otherwise everybody's.

    Scales such as P and M lie far apart, so that `grade_gap` can tell them apart.
    """
    if not grades:
        return constant(np.nan, len(grade), np.float32)
    scales: dict[str, int] = {}
    parsed = [_scale_and_step(text) for text in grades]
    scale = look_up(np.array([scales.setdefault(name, len(scales)) for name, _ in parsed], int), grade)
    placed = (grade >= 0) & ~np.isnan(level)
    mean_level = ratio(
        sum_by(grade[placed], level[placed], len(grades)), np.bincount(grade[placed], minlength=len(grades))
    )
    steps = np.array([mean_level[i] if step is None else step for i, (_, step) in enumerate(parsed)], float)
    step, source, target = look_up(steps, grade, np.nan), pairs.source, pairs.target
    rises = np.sign(np.nan_to_num(step[target] - step[source])) * (scale[source] == scale[target])
    flow = sum_by(scale[source] + 1, rises * pairs.moves, len(scales) + 1)
    own_scale, first = group_ids(organization, scale + 1)
    net, moves = (sum_by(own_scale[source], way * pairs.moves, len(first))[own_scale] for way in (rises, np.abs(rises)))
    runs_down = np.where(np.abs(net) > _CLEAR_Z * np.sqrt(moves), net, flow[scale + 1]) < 0
    ranks: Array = scale * 2 * _SCALES_APART + np.where(runs_down, -step, step)
    return ranks


def scale_of(rank: Floats) -> Ids:
    """The scale that each of `grade_ranks` lies on."""
    return np.asarray(np.rint(rank / (2 * _SCALES_APART)), np.int32)


def grade_gap(source_rank: Floats, target_rank: Floats) -> Array:
    """NaN between scales."""
    return np.where(np.abs(target_rank - source_rank) < _SCALES_APART, target_rank - source_rank, np.nan)


def _scale_and_step(grade: str) -> tuple[str, float | None]:
    """GS-12 is step 12 of one scale, and Band C step 3 of another. Named grades are ordered by their titles' levels."""
    text = " ".join(title_words("grade " + grade))
    if number := re.search(r"\d+", text):
        return text[: number.start()], float(number[0])
    if letter := re.search(r" [a-z]$", text):
        return text[: letter.start()] + " letter", float(ord(text[-1]))
    return "", None


def contrary_moves(pairs: Pairs, level: Floats, reward_gap: Floats, floor: int) -> Array:
    """Per title, the people whose clear moves up or down went against its pay or grade, if they are most of them.

    It is positive where the title is rewarded above its level, negative where below, and otherwise 0.
    """
    level_gap = level[pairs.target] - level[pairs.source]
    compared = pairs.people * ((np.abs(level_gap) >= REAL_STEP) & ~np.isnan(reward_gap))
    falls = compared * ((level_gap > 0) & (reward_gap < 0))
    rises = compared * ((level_gap < 0) & (reward_gap > 0))

    def per_title(as_source: Array, as_target: Array) -> Array:
        sums = np.zeros(len(level), np.int32)
        np.add.at(sums, pairs.source, as_source.astype(np.int32))
        np.add.at(sums, pairs.target, as_target.astype(np.int32))
        return sums

    enough = np.maximum(per_title(compared, compared) // 2 + 1, floor)
    contrary, below = per_title(falls, rises), per_title(rises, falls)
    contrary *= contrary >= enough
    contrary -= below * (below >= enough)
    return contrary


def between_known(pairs: Pairs, is_known: Mask) -> Pairs:
    return pairs.take(is_known[pairs.source] & is_known[pairs.target])


def pay_gaps(pay: Floats, pairs: Pairs) -> Array:
    gap = np.log(pay[pairs.target] / pay[pairs.source])
    return np.where(np.abs(gap) <= PAY_GAP, 0, gap)


def pay_gap(source_pay: Floats, target_pay: Floats) -> Array:
    """In logs."""
    gap: Array = np.log(target_pay / source_pay)
    return gap


def grades_of_jobs(org_jobs: OrgJobTable, org_titles: OrgTitleTable, jobs: int, has_grades: bool) -> Columns:
    """Each job's `grade_rank` and `graded`: those of its org title in which most people have a grade."""
    if not has_grades:
        return {"grade_rank": np.full(jobs, np.nan, np.float32), "graded": np.zeros(jobs, np.int32)}
    row = heaviest_by(org_jobs.job + 1, org_titles.graded[org_jobs.org_title], jobs + 1)[1:]
    org_title = look_up(org_jobs.org_title, row)
    return {
        "grade_rank": look_up(org_titles.grade_rank, org_title, np.nan),
        "graded": look_up(org_titles.graded, org_title, 0),
    }
