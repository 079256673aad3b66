"""The user's own values per job, such as benefits or automation risk."""

from typing import Any

import numpy as np
import pyarrow as pa

from careergraph.errors import InputError
from careergraph.messages import under
from careergraph.model.schema import VALUE_PREFIX, OrgTitleTable
from careergraph.options.settings import JOB_ATTRIBUTES
from careergraph.read.inputs.amounts import read_amounts
from careergraph.read.inputs.lists import read_list
from careergraph.read.inputs.roles import ROLES, Role
from careergraph.read.inputs.values import SIZE_BANDS, size_band
from careergraph.read.tallies.schema import DescribedJobs, Tallies
from careergraph.support.arrays import Array, Columns, heaviest_by, look_up
from careergraph.words.titles.spelling import name_key, plain_words, title_key

MOST_VALUES = 12
_RESERVED = ("duration", "level", "desirability", "likelihood")
# Any other column is a value, so only the plainest headers name an industry or a size.
_COLUMNS = {
    "title": ROLES["title"],
    "organization": ROLES["organization"],
    "industry": Role("industry"),
    "company_size": Role("companysize size"),
}

JobValues = tuple[dict[str, list[str]], dict[str, Array]]


def read_job_values(source: Any) -> JobValues:
    """The columns that name a job, and each other column as numbers under the name of its criterion."""
    known, others = read_list(source, _COLUMNS, required=("title",), option="job_values")
    if not 1 <= len(others) <= MOST_VALUES:
        raise InputError(
            under("job_values"), f"the file needs from 1 to {MOST_VALUES} columns of numbers beside the title."
        )
    values = {}
    for header, texts in others.items():
        name = "_".join(plain_words(header))
        if not name or name in _RESERVED or name in values:
            raise InputError(under("job_values"), f"the name {header!r} is taken. Give that column another header.")
        values[name] = read_amounts(pa.chunked_array([texts], pa.string()), header, marks_are_decimal=True)
        for text, value in zip(texts, values[name], strict=True):
            if np.isnan(value) and title_key(text):
                raise InputError(under("job_values"), f"{text!r} in the column {header!r} is not a number.")
    return known, values


def match_job_values(given: JobValues, tallies: Tallies) -> dict[str, Array]:
    """Each job's values. A row that also names an employer, industry or size overrides one that does not."""
    (known, values), jobs, title = given, tallies.jobs, tallies.jobs.title_id
    title_of_row = tallies.resolved_titles(known["title"]).tolist()
    attributes = {role: jobs.columns[role].to_pylist() for role in JOB_ATTRIBUTES}
    jobs_of_title: dict[int, list[int]] = {}
    for job, job_title in enumerate(title.tolist()):
        jobs_of_title.setdefault(job_title, []).append(job)
    row_of_job, precision = np.full(len(title), -1), np.full(len(title), -1)
    seen: dict[object, int] = {}
    for row, text in enumerate(known["title"]):
        stated = {role: _key(role, cells[row]) for role, cells in known.items() if role != "title" and cells[row]}
        first = seen.setdefault((title_key(text), *stated.items()), row)
        if not all(np.array_equal(column[row], column[first], equal_nan=True) for column in values.values()):
            raise InputError(under("job_values"), f"there are two different rows for {text!r}. Keep one.")
        for job in jobs_of_title.get(title_of_row[row], ()):
            if len(stated) > precision[job] and all(
                name_key(attributes[role][job]) == key for role, key in stated.items()
            ):
                row_of_job[job], precision[job] = row, len(stated)
    matched = {name: np.where(row_of_job >= 0, column[row_of_job], np.nan) for name, column in values.items()}
    for name, column in matched.items():
        if np.isnan(column).all():
            raise InputError(
                under("job_values"), f"no job in the histories has a value for {name!r}. Check the titles."
            )
    return matched


def _key(role: str, text: str) -> str:
    return name_key(SIZE_BANDS[size_band(text)] if role == "company_size" and size_band(text) >= 0 else text)


def with_job_values(
    given: JobValues | None, public: Columns, tallies: Tallies, jobs: DescribedJobs, org_titles: OrgTitleTable
) -> tuple[DescribedJobs, OrgTitleTable]:
    """The user's own values come before those of the jobs' occupations."""
    values = dict(public)
    if "pay" in values and tallies.header.coverage.pay_year is not None:
        values["national_pay"] = values.pop("pay")
    values |= {} if given is None else match_job_values(given, tallies)
    if (pay := values.pop("pay", None)) is not None:
        if tallies.header.coverage.pay_year is not None or (pay <= 0).any():
            raise InputError(
                under("job_values"),
                "a column headed pay must be above 0, and is only for data that has no pay of its own.",
            )
        job = look_up(
            tallies.org_jobs.job, heaviest_by(tallies.org_jobs.org_title, tallies.org_jobs.job >= 0, len(org_titles))
        )
        jobs = jobs.replace(pay=pay, paid=jobs.people)  # it is the job's, and no holder's own
        org_titles = org_titles.replace(pay=look_up(pay, job, np.nan), paid=org_titles.people)
    return jobs.replace(**{VALUE_PREFIX + name: column for name, column in values.items()}), org_titles
