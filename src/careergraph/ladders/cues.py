"""What a title's words and dates hint about its level, as arrays for the ranker."""

from collections.abc import Sequence

import numpy as np
import scipy.sparse as sp

from careergraph.arrays import Array

AGE_WEIGHT = 0.75
SENIORITY_WEIGHT = 0.2
_SENIORITY = {
    **dict.fromkeys(("intern", "trainee", "apprentice", "student", "junior", "aide", "assistant", "helper"), -1.0),
    **dict.fromkeys(("associate", "deputy", "vice", "1"), -0.5),
    **dict.fromkeys(("senior", "lead", "principal", "supervisor", "manager", "head", "4"), 1.0),
    **dict.fromkeys(("director", "chief", "president", "executive"), 2.0),
    "3": 0.5,
    "5": 1.5,
}


def word_table(titles: Sequence[Sequence[str]]) -> tuple[sp.csr_matrix, Array]:
    """Titles by words, and each title's seniority by a short English list."""
    numbers: dict[str, int] = {}
    columns = [numbers.setdefault(word, len(numbers)) for words in titles for word in dict.fromkeys(words)]
    starts = np.cumsum([0, *(len(set(words)) for words in titles)])
    table = sp.csr_matrix((np.ones(len(columns)), columns, starts), shape=(len(titles), len(numbers)))
    return table, table @ np.array([_SENIORITY.get(word, 0.0) for word in numbers])


def shared_words(words: sp.csr_matrix) -> sp.csr_matrix:
    """Only a word that two titles have can carry anything from one to the other."""
    return words[:, np.bincount(words.indices, minlength=words.shape[1]) > 1]


def level_cue(seniority: Array, total_age_months: Array, spells: Array) -> Array:
    """Moves run forward in time, so they flatter titles that came into use lately. The age of a title's spells
    takes that back. It is shrunk towards the mean by three spells."""
    age = np.log1p(total_age_months / np.maximum(spells, 1) / 12)
    shrunk = (spells * age + 3 * (spells * age).sum() / max(spells.sum(), 1)) / (spells + 3)
    cue: Array = AGE_WEIGHT * shrunk + SENIORITY_WEIGHT * seniority
    return cue
