"""Rows of `next` that are no job's own: those of a title that nobody here held, and those from earlier jobs."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from careergraph.messages import Message
from careergraph.model.figures.scope import Scope
from careergraph.options.questions import Next
from careergraph.questions.advice.grounds import grounds_in_the_past
from careergraph.questions.advice.person import Person, having_held, match_titles
from careergraph.questions.common.answers import (
    job_names,
    shown_counts,
    text_column,
)
from careergraph.questions.common.matches import UnsureTitle
from careergraph.questions.common.step_columns import (
    basis,
)
from careergraph.support.arrays import Floats, Ids, heaviest_by, look_up
from careergraph.words.titles.lexicon import is_no_job

LISTED = 10  # estimates from any one source


def of_an_unseen_title(scope: Scope, question: Next, unsure: UnsureTitle) -> tuple[Person, pd.DataFrame]:
    """Where people go from titles like it, among titles that people typed. No job stands for it, so it has no waits."""
    from careergraph.model.fitting.destinations import expected_of_unseen

    record, jobs, title = scope.record, scope.jobs, str(question.title)
    if not (record.header.audit.has_free_text and scope.has_detail) or question.org or is_no_job(title):
        raise unsure
    expected = expected_of_unseen(record, [title])
    expected = expected.take(np.argsort(-expected.share, kind="stable")[:LISTED])
    if not len(expected):
        raise unsure
    commonest = heaviest_by(jobs.title_id, jobs.people, jobs.title_id.max() + 1)
    rows = _estimates(scope, commonest[expected.target], look_up(commonest, expected.similar_job))
    table = rows.assign(share_of_movers=np.round(expected.share, 5))
    note = Message(unsure.message, "These are estimates, from where people go from titles like it.")
    return having_held(scope, Person(-1, notes=[note]), match_titles(scope, question.earlier)), table


def _estimates(scope: Scope, target: Ids, borrowed_from: Ids) -> pd.DataFrame:
    """Rows for moves that nobody is known to have made."""
    return pd.DataFrame(
        {
            "outcome": "moved",
            **job_names(scope.jobs, target),
            "level": np.round(scope.jobs.level[target], 4),
            "people": shown_counts(scope.record, 0 * target, target < 0),
            "basis": basis(scope.record, 0 * target),
            "borrowed_from": text_column(look_up(scope.jobs.title, borrowed_from, None)),
            **dict.fromkeys(("same_title", "cut_short"), False),
            "confidential": scope.has_detail,
        },
        index=target,
    )


def with_the_past(scope: Scope, person: Person, table: pd.DataFrame) -> pd.DataFrame:
    """Also the jobs that the person's earlier ones lead to. The moves are put in order of `reach`, which adds those
    grounds to the share of movers. Every other figure stays that of the job."""
    is_a_move = table["outcome"] == "moved"
    moved, own = table[is_a_move], _Past.of(scope, person)
    shared = _Past.of(scope.shared, person.as_shared(scope))
    is_shared = shared.reach > 0
    reach, lender = np.where(is_shared, shared.reach, own.reach), np.where(is_shared, shared.lender, own.lender)
    opened = np.setdiff1d(np.r_[own.likeliest, shared.likeliest], [*moved.index, person.origin])
    is_a_shared_job = person.origin >= 0 and scope.shared_jobs.people[person.origin] > 0
    is_confidential = ~(np.isin(opened, shared.likeliest) & is_a_shared_job)
    moved = pd.concat([moved, _estimates(scope, opened, lender[opened]).assign(confidential=is_confidential)])
    moved["reach"] = np.round(moved["share_of_movers"].fillna(0) + reach[moved.index], 5)
    return pd.concat([moved.sort_values("reach", ascending=False, kind="stable"), table[~is_a_move]])


class _Past(NamedTuple):
    """Per job: what a person's earlier jobs add to its reach, and the one whose people go there most, or -1."""

    reach: Floats
    lender: Ids

    @staticmethod
    def of(scope: Scope, person: Person) -> "_Past":
        grounds = list(grounds_in_the_past(scope, person, np.arange(len(scope.jobs))))
        by_each = np.array([np.zeros(len(scope.jobs)), *(ground.reach for ground in grounds)])
        lenders = np.array([-1, *(ground.other_job for ground in grounds)])
        return _Past(by_each.sum(axis=0), lenders[by_each.argmax(axis=0)])

    @property
    def likeliest(self) -> Ids:
        return np.argsort(-self.reach, kind="stable")[: min(LISTED, np.count_nonzero(self.reach))]
