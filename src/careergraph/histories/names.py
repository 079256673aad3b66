"""Ids for the organizations, titles and industries of a table.

A *raw job* is one distinct combination of those cells and company size, as the input spells them. Ids follow the
order of the names' keys, so they do not depend on row order, engine or spelling.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from careergraph.errors import InputError, name_column
from careergraph.histories.table import InputTable
from careergraph.inputs.values import size_band
from careergraph.support.arrays import Array, heaviest_by, sum_by
from careergraph.titles.spelling import MAX_TITLE_LENGTH, name_key, title_key

# Profiles print the kind of contract, or the length of service, after a name: "Alder · Part-time".
_SCRAPED_TAIL = re.compile(
    r"\s+[·•]\s+((full|part).?time|self.?employed|freelance|contract|intern|apprentice|seasonal|permanent|temporary"
    r"|remote|hybrid|on.?site|\d+ (yr|mo|year)).*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Vocabulary:
    """`keys` and `shown` are per id. `spelling` and `id` are per raw job, and `id` is -1 for a blank."""

    keys: Sequence[str]
    shown: Sequence[str]
    spellings: Sequence[str]
    spelling: Array
    id: Array


@dataclass(frozen=True)
class Names:
    organizations: Vocabulary
    titles: Vocabulary
    industries: Vocabulary
    families: Vocabulary
    size: Array
    rows: Array


def read_names(table: InputTable) -> Names:
    raw_jobs = table.distinct["raw_job"]
    rows = raw_jobs["rows"].to_numpy()

    def cells(role: str) -> tuple[list[str], Array]:
        if role not in table.roles:
            return [""], np.zeros(len(rows), np.int32)
        encoded = raw_jobs[table.roles[role]].fill_null("").cast(pa.large_string()).combine_chunks().dictionary_encode()
        texts = encoded.dictionary.to_pylist()
        if len(longest := max(texts, key=len)) > MAX_TITLE_LENGTH:
            raise InputError(
                f"The column {table.header(role)!r} has a value of {len(longest):,} characters ({longest[:40]!r}...), "
                f"and the limit is {MAX_TITLE_LENGTH}.",
                name_column("Shorten it, or name the right column with {}.", role),
            )
        return [_SCRAPED_TAIL.sub("", text) for text in texts], encoded.indices.to_numpy()

    sizes, size_of_raw_job = cells("company_size")
    return Names(
        organizations=vocabulary(*cells("organization"), rows, name_key, blank_has_id=True),
        titles=vocabulary(*cells("title"), rows, title_key),
        industries=vocabulary(*cells("industry"), rows, name_key),
        families=vocabulary(*cells("family"), rows, name_key),
        size=np.array([size_band(text) for text in sizes], np.int32)[size_of_raw_job],
        rows=rows,
    )


def vocabulary(
    texts: list[str], text_of_raw_job: Array, rows: Array, key_of: Callable[[str], str], blank_has_id: bool = False
) -> Vocabulary:
    spellings = sorted({text.strip() for text in texts})
    number = {spelling: i for i, spelling in enumerate(spellings)}
    spelling_of_raw_job = np.array([number[text.strip()] for text in texts], np.int32)[text_of_raw_job]
    key_of_spelling = [key_of(spelling) for spelling in spellings]
    keys = sorted(set(key_of_spelling) - (set() if blank_has_id else {""}))
    id_of_key = {key: i for i, key in enumerate(keys)}
    id_of_spelling = np.array([id_of_key.get(key, -1) for key in key_of_spelling], np.int32)
    commonest = heaviest_by(id_of_spelling + 1, sum_by(spelling_of_raw_job, rows, len(spellings)), len(keys) + 1)[1:]
    shown = [" ".join(spellings[i].split()) for i in commonest]
    return Vocabulary(keys, shown, spellings, spelling_of_raw_job, id_of_spelling[spelling_of_raw_job])
