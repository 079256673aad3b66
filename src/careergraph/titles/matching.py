"""The known titles that are most like one from a CV or a post, which has seldom been seen as it is written."""

import re
from collections.abc import Sequence

import numpy as np
import scipy.sparse as sp

from careergraph.support.arrays import Array
from careergraph.titles.lexicon import SENIORITY, names_the_work
from careergraph.titles.pooling import QUALIFIER_BREAK
from careergraph.titles.spelling import plain_title

LEAST_LIKENESS = 0.42
_PER_STEP_OF_RANK = 0.08
_OF_WHAT_FOLLOWS = 0.9  # in "Accountant, Payroll" or "Cashier at a bank", the first part is tried alone too
_TERMS_OF_WORK = re.compile(r" (\w+ shift|(full|part) ?time|remote|hybrid|temp|temporary)\b")  # they name no job


class Matcher:
    def __init__(self, spellings: Sequence[str]) -> None:
        from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
        from sklearn.pipeline import make_pipeline, make_union

        # Hashing keeps the words that no known title has, which must count against a match.
        self._to_vectors = make_union(
            *(
                make_pipeline(HashingVectorizer(analyzer=terms, alternate_sign=False, norm=None), TfidfTransformer())
                for terms in (_work_terms, _letter_terms)
            )
        )
        texts = list(map(plain_title, spellings))
        self._vectors = sp.csc_matrix(self._to_vectors.fit_transform(texts))
        self._seniority = np.array(list(map(_seniority, texts)))

    def likeness(self, title: str) -> Array:
        """To each spelling, from 0 to 1."""
        text, first_part = (
            _TERMS_OF_WORK.sub("", plain_title(part)) for part in (title, QUALIFIER_BREAK.split(title)[0].split("/")[0])
        )
        asked = sp.csr_matrix(self._to_vectors.transform([text, first_part]))
        terms = np.unique(asked.indices)
        whole, first = (self._vectors[:, terms] @ asked[:, terms].T).toarray().T / 2
        apart = np.minimum(np.abs(self._seniority - _seniority(text)), 3)
        likeness: Array = np.maximum(whole, _OF_WHAT_FOLLOWS * first) * (1 - _PER_STEP_OF_RANK * apart)
        return likeness


def _work_terms(text: str) -> list[str]:
    """The last is usually the main noun, and counts twice. So that "accounting" is like "accountant", stems count."""
    words = list(filter(names_the_work, text.split())) or text.split()
    return [term for word in (*words, *words[-1:]) for term in (word, word[:5] + "-")]


def _letter_terms(text: str) -> list[str]:
    return [f" {word} "[i : i + 3] for word in text.split() for i in range(len(word))]


def _seniority(text: str) -> float:
    return sum(SENIORITY.get(word, 0.0) for word in set(text.split()))
