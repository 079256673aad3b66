"""The shape of an answer: its table, what its reader should know, and the columns that many tables share."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from careergraph.messages import Choice, Cure
from careergraph.model.figures.band_names import grade_names
from careergraph.model.figures.scope import family_names
from careergraph.model.record import Record
from careergraph.model.schema import BandGrades, JobTable
from careergraph.options.settings import JOB_ATTRIBUTES
from careergraph.questions.notes import Note
from careergraph.support.arrays import Array, Counts, Ids, look_up
from careergraph.words.titles.casing import readable


@dataclass(frozen=True, eq=False)
class Answer:
    """What a question gives: one tidy table, and whatever is known that has no place in a row."""

    table: pd.DataFrame
    notes: tuple[Note | str, ...] = ()  # how to read the table
    verdicts: tuple[str, ...] = ()  # conclusions, such as why there is no route. A reader is told these first
    doubts: tuple[str, ...] = ()  # those doubts about the histories that bend a figure in the table
    note_columns: tuple[str, ...] = ()  # those columns of the table whose cells are notes
    found: int | None = None  # `jobs` and `families`: how many there are, which the rows may not tell
    openings: float | None = None  # `next` with feeders: the job's expected openings in the coming year
    is_in_the_job: bool = True  # `plan`: false if the routes start from a job that the person has left

    @staticmethod
    def of(
        columns: Mapping[str, Any] | pd.DataFrame,
        notes: Iterable[Note | str | None] = (),
        verdicts: Iterable[str | None] = (),
        note_columns: Iterable[str] = (),
    ) -> "Answer":
        """The rows are numbered afresh, and notes and verdicts that are None are left out."""
        table = pd.DataFrame(columns).reset_index(drop=True)
        return Answer(
            table, tuple(filter(None, notes)), tuple(filter(None, verdicts)), note_columns=tuple(note_columns)
        )


def without_figures(table: pd.DataFrame, *columns: str, rows: Any = True) -> pd.DataFrame:
    """The table with nulls in those columns, and rows, that the data cannot tell."""
    is_untold = pd.Series(rows, table.index)
    return table.assign(**{name: table[name].mask(is_untold) for name in columns if name in table})


def list_column(column: Any) -> Any:
    return pd.Series([list(texts) for texts in column], dtype=object)


def job_names(jobs: JobTable, own_job: Any) -> dict[str, Any]:
    """The columns that name some jobs: the id, the title and the other labels. A job of -1 gives blanks."""
    own_job = np.asarray(own_job, np.int64)
    names = {name: text_column(np.full(len(own_job), None)) for name in ("title", *JOB_ATTRIBUTES)}
    names |= {name: text_column(look_up(jobs.columns[name], own_job, None)) for name in ("title", *_labels(jobs))}
    job = look_up(jobs.job, own_job).astype(np.int64)
    return {"job": pd.arrays.IntegerArray(job, job < 0), **names}


def _labels(jobs: JobTable) -> tuple[str, ...]:
    """The attributes that tell jobs apart, beside the title. Within one organization there are none."""
    return () if "org_title" in jobs.columns else JOB_ATTRIBUTES


def describe_job(jobs: JobTable, job: int) -> str:
    """A job's name for a sentence, with its other labels in brackets."""
    details = [jobs.columns[label][job] for label in _labels(jobs) if jobs.columns[label][job]]
    title = readable(jobs.title[job])
    return f"{title} ({', '.join(details)})" if details else title


def allow_time(months: float) -> Cure:
    return Cure("Try {}.", Choice("within", math.ceil(months / 12)))


def text_column(values: Any) -> Any:
    """A column of text that may be missing. Before pandas 3, the dtype "str" would spell that as "None"."""
    return pd.array(values, pd.StringDtype(na_value=np.nan))


def family_columns(record: Record, family: Ids, band: Counts, organization: Ids | int) -> dict[str, Any]:
    """The columns `family` and `band`, from ids. A family of -1 gives a null."""
    names = look_up(record.derived(family_names).name, family, None)
    return {"family": text_column(names), **band_columns(record, band, organization)}


def band_columns(record: Record, band: Counts, organization: Ids | int, name: str = "band") -> dict[str, Any]:
    """A column of bands, in which 0 gives a null. In a model with grades for bands, their names come beside it."""
    columns = {name: pd.arrays.IntegerArray(band.astype(np.int64), band == 0)}
    if not record.has(BandGrades):
        return columns
    return columns | {f"{name}_name": text_column(grade_names(record, organization, band))}


def shown_counts(record: Record, people: Counts, is_known: Array | bool = True) -> Any:
    """Counts as an answer gives them: null where they are withheld or unknown."""
    is_withheld = (people == 0) & record.withholds_small_counts
    is_null = is_withheld | (not record.coverage.has_counts) | np.logical_not(is_known)
    return pd.arrays.IntegerArray(np.asarray(people, np.int64), is_null)


def shown_now(record: Record, people_now: Counts) -> Any:
    """Headcounts as an answer gives them: null for a table of moves, which tells who stayed but not who is there."""
    return shown_counts(record, people_now, not record.coverage.is_table_of_moves)
