"""Ids for the organizations, titles and industries of a table.

A *raw job* is one distinct combination of those cells and company size, as the input spells them. Ids follow the
order of the names' keys, so they do not depend on row order, engine or spelling.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from careergraph.errors import InputError
from careergraph.messages import name_column
from careergraph.read.inputs.values import size_band
from careergraph.support.arrays import Counts, Ids, constant, heaviest_by, sum_by
from careergraph.words.employers import employer_key, without_terms
from careergraph.words.titles.spelling import MAX_TITLE_LENGTH, name_key, title_key

_NUMERAL_WITH_AN_L = re.compile(r"(?<= )(?=[IV]*l)(V?[Il]{1,3}|lV)\s*$")


@dataclass(frozen=True)
class Vocabulary:
    """The distinct names of one kind, such as titles.

    `keys` and `shown` are per id. `id_of_spelling` and `rows_of_spelling` are per spelling. `spelling` and `id` are per
    raw job, and `id` is -1 for a blank. Only titles keep each raw job's spelling.
    """

    keys: Sequence[str]
    shown: Sequence[str]
    spellings: Sequence[str]
    id_of_spelling: Ids
    rows_of_spelling: Counts
    spelling: Ids
    id: Ids

    @property
    def rows(self) -> Counts:
        """The rows of each id, where a blank has one."""
        return sum_by(self.id_of_spelling, self.rows_of_spelling, len(self.keys))


@dataclass(frozen=True)
class Names:
    """The names in a table, with each raw job's band of company size and its count of rows."""

    organizations: Vocabulary
    titles: Vocabulary
    industries: Vocabulary
    families: Vocabulary
    size: Ids
    rows: Counts
    no_jobs: Ids = field(default_factory=lambda: np.zeros(0, np.int32))  # the raw jobs that the user says are none
    named_blanks: Ids = field(default_factory=lambda: np.zeros(0, np.int32))  # the raw jobs of "(no title)"
    leave_classes: Ids = field(default_factory=lambda: np.zeros(0, np.int32))  # titles

    def organization_named(self, name: str | None) -> int | None:
        """Returns the organization that has this spelling, if any does."""
        return self._organization_of_key.get(employer_key(name or ""))

    @cached_property
    def _organization_of_key(self) -> dict[str, int]:
        known = self.organizations
        return dict(zip(map(name_key, known.spellings), known.id_of_spelling.tolist(), strict=True))

    def as_one_organization(self) -> "Names":
        unnamed = vocabulary([""], constant(0, len(self.rows), np.int32), self.rows, name_key, blank_has_id=True)
        return replace(self, organizations=unnamed)

    def with_organizations_joined(self, became: Ids) -> "Names":
        """Returns the names in which each organization goes by the one that it `became`."""
        old = self.organizations
        kept, new_id = np.unique(became, return_inverse=True)
        keys, shown = ([texts[i] for i in kept.tolist()] for texts in (old.keys, old.shown))
        ids, of_spelling = (new_id.astype(np.int32)[own] for own in (old.id, old.id_of_spelling))
        return replace(self, organizations=replace(old, keys=keys, shown=shown, id=ids, id_of_spelling=of_spelling))


def read_names(raw_jobs: pa.Table, roles: Mapping[str, str], headers: Mapping[str, str]) -> Names:
    """Numbers the names in the distinct raw jobs. `roles` gives each role's column, and `headers` its header."""
    rows = raw_jobs["rows"].cast(pa.uint32()).to_numpy()

    def cells(role: str) -> tuple[list[str], Ids]:
        if role not in roles:
            return [""], constant(0, len(rows), np.int32)
        texts, numbers = numbered_texts(raw_jobs[roles[role]])
        if len(longest := max(texts, key=len)) > MAX_TITLE_LENGTH:
            raise InputError(
                f"The column {headers[roles[role]]!r} has a value of {len(longest):,} characters "
                f"({longest[:40]!r}...), and the limit is {MAX_TITLE_LENGTH}.",
                name_column("Shorten it, or name the right column with {}.", role),
            )
        return [without_terms(text) for text in texts], numbers

    titles, title_of_raw_job = cells("title")
    sizes, size_of_raw_job = cells("company_size")

    def without_spellings(known: Vocabulary) -> Vocabulary:
        return replace(known, spelling=known.spelling[:0].copy())

    return Names(
        organizations=without_spellings(vocabulary(*cells("organization"), rows, name_key, blank_has_id=True)),
        titles=vocabulary(_with_numerals_mended(titles), title_of_raw_job, rows, title_key),
        industries=without_spellings(vocabulary(*cells("industry"), rows, name_key)),
        families=without_spellings(vocabulary(*cells("family"), rows, name_key)),
        size=np.array([size_band(text) for text in sizes], np.int8)[size_of_raw_job],
        rows=rows,
    )


def _with_numerals_mended(titles: list[str]) -> list[str]:
    """Reads a small L in a last Roman numeral as I, where the table also has the title that this makes."""
    mended = {
        title: title[: numeral.start()] + numeral[0].replace("l", "I")
        for title in titles
        if "l" in title[-5:] and (numeral := _NUMERAL_WITH_AN_L.search(title))
    }
    written = set(map(title_key, titles)) if mended else set()
    return [mended[title] if title in mended and title_key(mended[title]) in written else title for title in titles]


def numbered_texts(column: pa.ChunkedArray) -> tuple[list[str], Ids]:
    """Returns a column's distinct texts, with a blank for a null, and each row's place among them."""
    coded = column if pa.types.is_dictionary(column.type) else column.cast(pa.large_string()).dictionary_encode()
    coded = coded.combine_chunks()
    texts = coded.dictionary.to_pylist()
    numbers = coded.indices.fill_null(len(texts)).to_numpy()
    if coded.null_count:
        texts.append("")
    return texts, numbers


def vocabulary(
    texts: list[str], text_of_raw_job: Ids, rows: Counts, key_of: Callable[[str], str], blank_has_id: bool = False
) -> Vocabulary:
    """Gives one id to the texts that share a key. Each is shown in the spelling that most rows have."""
    spellings = sorted({text.strip() for text in texts})
    number = {spelling: i for i, spelling in enumerate(spellings)}
    spelling_of_text = np.array([number[text.strip()] for text in texts], np.int32)
    key_of_spelling = [key_of(spelling) for spelling in spellings]
    keys = sorted(set(key_of_spelling) - (set() if blank_has_id else {""}))
    id_of_key = {key: i for i, key in enumerate(keys)}
    id_of_spelling = np.array([id_of_key.get(key, -1) for key in key_of_spelling], np.int32)
    rows_of_spelling = sum_by(spelling_of_text, sum_by(text_of_raw_job, rows, len(texts)), len(spellings))
    commonest = heaviest_by(id_of_spelling + 1, rows_of_spelling, len(keys) + 1)[1:]
    shown = [" ".join(spellings[i].split()) for i in commonest]
    return Vocabulary(
        keys,
        shown,
        spellings,
        id_of_spelling,
        rows_of_spelling,
        *(_per_raw_job(own, text_of_raw_job) for own in (spelling_of_text, id_of_spelling[spelling_of_text])),
    )


def _per_raw_job(of_text: Ids, text_of_raw_job: Ids) -> Ids:
    return constant(of_text[0], len(text_of_raw_job), np.int32) if len(of_text) == 1 else of_text[text_of_raw_job]
