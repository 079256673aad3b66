"""Which jobs are there?"""

from dataclasses import replace

import numpy as np
import pandas as pd

from careergraph.errors import QueryError, quoted
from careergraph.messages import Command, Cure
from careergraph.model.figures.band_names import organization_of
from careergraph.model.figures.keys import job_keys
from careergraph.model.figures.scope import Scope, family_names
from careergraph.model.figures.statuses import Status, status_of
from careergraph.model.record import Record
from careergraph.model.schema import VALUE_PREFIX, OrgTitleTable
from careergraph.options.questions import JobName, Jobs
from careergraph.questions.common.answers import (
    Answer,
    family_columns,
    job_names,
    list_column,
    shown_counts,
    shown_now,
    text_column,
)
from careergraph.questions.common.lookup import find_jobs, find_scope, spellings_of, title_index
from careergraph.questions.common.matches import match
from careergraph.questions.common.step_columns import levels_note
from careergraph.questions.notes import Note, Reason
from careergraph.read.tallies.schema import OrgJobTable
from careergraph.support.arrays import Ids, Mask
from careergraph.words.titles.spelling import name_key, singular, title_words
from careergraph.words.titles.title import read_title

_ALL = slice(None)
_LEAST_CONFIDENCE = 0.25  # that the nearest title needs, to be offered


def answer(record: Record, question: Jobs, rows: slice = _ALL) -> Answer:
    """Only the `rows` that are wanted are described, since there may be millions of jobs."""
    scope, text = find_scope(record, question.org), question.text
    people = scope.jobs.people
    found, note = _search(scope, text) if text else (np.argsort(-people, kind="stable"), None)
    if question.family:
        found = found[in_family(scope, question.family)[found]]
    return replace(Answer.of(describe_jobs(scope, found[rows]), [note, levels_note(record)]), found=len(found))


def in_family(scope: Scope, name: str) -> Mask:
    """Which of a scope's jobs are in the family of a name."""
    names, own = scope.record.derived(family_names).name, np.unique(scope.jobs.family)
    named = [family for family in own.tolist() if name_key(names[family]) == name_key(name)]
    if not named:
        raise QueryError(f"No family here is called {quoted([name])}.", Cure("{} lists them.", Command("families")))
    return np.isin(scope.jobs.family, named)


def describe_jobs(scope: Scope, found: Ids) -> pd.DataFrame:
    """A row for each of some jobs in a scope, with its names, headcounts, level and values."""
    record, rows = scope.record, scope.jobs.take(found)
    is_rank = scope.organization is not None or record.settings.choices.job_level == "rank"
    parts = list(map(read_title, rows.title))
    standard = job_names(scope.jobs, found) | {
        "key": text_column(job_keys(record, rows.job, rows.title)),
        "role": text_column([_as_written(each.role, title) for each, title in zip(parts, rows.title, strict=True)]),
        "rank_word": text_column([each.rank or None for each in parts]),
        "spellings": list_column(scope.derived(spellings_of).take(found).to_pylist()),
        "people": shown_counts(record, rows.people),
        "people_now": shown_now(record, rows.people_now),
        **family_columns(record, rows.family, rows.band, organization_of(scope)),
        "ladder": rows.ladder,
        "level": np.round(rows.level, 4),
        "level_sd": np.round(rows.rank_sd, 4) * (1 if is_rank else np.nan),
        "level_is_thin": scope.record.evidence.is_thin(rows.rank, rows.movers)
        & (scope.record.fitted.levels_from == "moves"),
        "pay": rows.pay,
        "desirability": np.round(rows.desirability, 4),
        "status": text_column(
            [Status(each).name.lower() if each else None for each in scope.derived(status_of)[found]]
        ),
    }
    values = {f"{name}_value" if name in standard else name: own for name, own in rows.prefixed(VALUE_PREFIX).items()}
    return pd.DataFrame(standard | values)


def _as_written(role: str, title: str) -> str:
    """A role, which is held in the singular, with the plurals that its title has."""
    written = {singular(word): word for word in title_words(title)}
    return " ".join(written.get(word, word) for word in role.split())


def _search(scope: Scope, text: str) -> tuple[Ids, Note | None]:
    """The jobs with a spelling that holds every word of a text, commonest first, or else the nearest."""
    if text.startswith("#") and text[1:].isdecimal():
        return find_jobs(scope, JobName(text)), None
    index, people = scope.derived(title_index), scope.jobs.people
    for tried in dict.fromkeys([index.corrected(text), text]):
        if len(found := index.find(tried)):
            note = None if tried == text else Note(Reason.SPELLING_CORRECTED, text=text, corrected=tried)
            return found[np.argsort(-people[found], kind="stable")], note
    nearest = match(scope, text)
    near = np.array(nearest.candidates if nearest.confidence >= _LEAST_CONFIDENCE else (), np.int64)
    return near, Note(Reason.NEAREST_TITLES if len(near) else Reason.NO_SUCH_TITLE, text=text)


def employers_of(record: Record, jobs: int | Ids) -> list[str]:
    """The organizations that have any of some jobs, those with most holders first. A nameless one is ""."""
    held = np.unique(record.read(OrgJobTable, "org_title", job=jobs).org_title)
    org_titles = record.read(OrgTitleTable, "organization", "people", org_title=held)
    people = (
        pd.Series(org_titles.people).groupby(np.array([name or "" for name in org_titles.organization], object)).sum()
    )
    return list(people.sort_values(ascending=False, kind="stable").index)


def employers_in_family(record: Record, name: str) -> list[str]:
    """The organizations that have jobs of one of all the data's families, those with most holders first."""
    return employers_of(record, np.flatnonzero(in_family(Scope.of(record), name)))
