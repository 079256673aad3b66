"""From the names that a user types to ids. Nothing is guessed: a miss gets near matches, and a tie the candidates."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from careergraph.errors import Cure, QueryError, quoted
from careergraph.inputs.values import SIZE_BANDS, size_band
from careergraph.model.record import Record
from careergraph.options.questions import JobName
from careergraph.queries.answers import describe_job
from careergraph.support.arrays import Array, Columns
from careergraph.titles.spelling import MAX_TITLE_LENGTH, name_key, plain_words, title_key, title_words

_LIST_JOBS = Cure("List the titles with: careergraph jobs MODEL")


def all_jobs(record: Record) -> Columns:
    table = record.tables.arrow("jobs")
    return {name: table[name].to_numpy() for name in table.schema.names if name != "spellings"}


def _title_keys(record: Record) -> pa.Table:
    return record.tables.arrow("names", ("key", "title")).group_by(["key", "title"]).aggregate([])


def titles_holding(record: Record, text: str) -> Array:
    """The titles with a spelling that holds every word of a text, as it was typed or spelled out."""
    found = []
    for words in {title_words(text), tuple(plain_words(text))} - {()}:
        keys = record.derived(_title_keys)
        for word in words:
            keys = keys.filter(pc.match_substring(keys["key"], word))
        found += keys["title"].to_pylist()
    return np.array(found, np.int64)


def near_matches(text: str, choices: Sequence[str], weight: Array | None = None, most: int = 5) -> list[int]:
    """The positions of the choices most like a text. Between similar scores the weightier comes first."""
    from rapidfuzz import fuzz, process, utils

    found = process.extract(
        text[:MAX_TITLE_LENGTH],
        choices,
        scorer=fuzz.WRatio,
        processor=utils.default_process,
        limit=200,
        score_cutoff=65,
    )
    scores = {
        index: score + fuzz.ratio(text.lower(), choice.lower()) / 4 + (0 if weight is None else np.log1p(weight[index]))
        for choice, score, index in found
    }
    return sorted(scores, key=lambda index: -scores[index])[:most]


def _suggestion(text: str, choices: Array, weight: Array, otherwise: str | Cure) -> str | Cure:
    near = dict.fromkeys(choices[near_matches(text, choices.tolist(), weight, most=30)])
    return f"Did you mean {quoted(list(near)[:5])}?" if near else otherwise


def find_organization(record: Record, name: str) -> int:
    organizations = record.tables.read("organizations")
    match = np.flatnonzero(organizations["key"] == name_key(name))
    if len(match):
        return int(organizations["id"][match[0]])
    named = np.flatnonzero(organizations["key"] != "")
    if not len(named):
        raise QueryError("These histories name no organizations.", Cure("Leave out {}.", "org"))
    names, holders = organizations["organization"][named], organizations["holders"][named]
    largest = f"The largest are {quoted(names[np.argsort(-holders, kind='stable')], 5)}."
    raise QueryError(f"There is no organization {quoted([name])}.", _suggestion(name, names, holders, largest))


def find_rungs(record: Record, title: str, org: str | None = None) -> Columns:
    """The rungs that a spelling leads to. A current name hides the same spelling as a former or pooled one."""
    where = {} if org is None else {"organization": find_organization(record, org)}
    found = record.tables.read("names", key=title_key(title), **where)
    if not len(found["key"]):
        own = {"organization_id": where["organization"]} if where else {}
        rungs = record.tables.read("rungs", ("title", "people"), **own)
        hint = _suggestion(title, rungs["title"], rungs["people"], _LIST_JOBS)
        raise QueryError(f"There is no title {quoted([title])}{f' at {org}' if org else ''}.", hint)
    return {name: column[found["kind"] == found["kind"].min()] for name, column in found.items()}


def find_rung(record: Record, title: str, org: str | None) -> int:
    found = find_rungs(record, title, org)["rung"]
    if len(found) > 1:
        rungs = record.tables.read("rungs", ("organization", "people"), rung=found)
        largest = rungs["organization"][np.argsort(-rungs["people"], kind="stable")]
        raise QueryError(
            f"{len(found):,} organizations have {title!r}: {quoted(largest, 8)}.", Cure("Choose one with {}.", "org")
        )
    return int(found[0])


def find_jobs(record: Record, name: JobName) -> Array:
    """Every job that fits a name."""
    jobs = record.derived(all_jobs)
    if not isinstance(name.title, str) or re.fullmatch(r"#\d{1,12}", name.title):
        job = int(str(name.title).removeprefix("#"))
        if not 0 <= job < len(jobs["job"]):
            raise QueryError(f"There is no job with the id {job}.", _LIST_JOBS)
        return np.array([job])
    rungs = find_rungs(record, name.title, name.org)
    if name.org is None:
        found = np.flatnonzero(np.isin(jobs["title_id"], rungs["title"]))
    else:
        found = np.setdiff1d(record.tables.read("positions", ("job",), rung=rungs["rung"])["job"], [-1])
    if not len(found):
        raise QueryError(
            f"{name.title!r} has fewer than {record.settings.min_title_support} holders, so this model has no routes "
            "for it.",
            Cure("Fit again with a lower {}.", "min_title_support"),
        )
    if name.industry is not None:
        found = _narrow(jobs, found, "industry", name.industry, name)
    if name.size is not None:
        if (band := size_band(str(name.size))) < 0 and name_key(str(name.size)) != "other":
            raise QueryError(
                Cure(f"{{}} takes a head count or one of {', '.join(SIZE_BANDS)}, not {name.size!r}.", "size")
            )
        found = _narrow(jobs, found, "company_size", SIZE_BANDS[band] if band >= 0 else "other", name)
    return found


def _narrow(jobs: Columns, found: Array, label: str, wanted: str, name: JobName) -> Array:
    """The jobs with that label, or else the pooled job that stands for it. "other" asks for the pooled job."""
    keys = np.array([name_key(text) for text in jobs[label][found]])
    if (keys == name_key(wanted)).any():
        return found.compress(keys == name_key(wanted))
    known = sorted({text for text in jobs[label] if text})
    option = "industry" if label == "industry" else "size"
    if not known:
        raise QueryError(
            f"This model's jobs are not told apart by {label.replace('_', ' ')}.", Cure("Leave out {}.", option)
        )
    is_real = label == "company_size" or name_key(wanted) in ("other", *map(name_key, known))
    if is_real and (keys == "").any():
        return found.compress(keys == "")
    own = sorted({text or "other" for text in jobs[label][found]}) if is_real else known
    raise QueryError(f"{name.title!r} has no job with the {option} {wanted!r}. Choose from {quoted(own, 30)}.")


def find_job(record: Record, name: JobName) -> int:
    jobs, found = record.derived(all_jobs), find_jobs(record, name)
    if len(found) > 1:
        found = found[np.argsort(-jobs["people"][found], kind="stable")]
        listed = "".join(f"\n  #{job}  {describe_job(jobs, job)}" for job in found[:12])
        raise QueryError(
            f"{name.title!r} could be any of {len(found)} jobs.",
            Cure('Narrow it with {}, {} or {} ("other" means the pooled rest).', "industry", "size", "org"),
            f'An id such as "#{found[0]}" will do in place of the title:{listed}',
        )
    return int(found[0])
