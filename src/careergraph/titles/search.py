"""Finding titles from some of their words, or from a misspelling."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from careergraph.support.arrays import Array
from careergraph.titles.spelling import MAX_TITLE_LENGTH, plain_words, title_words


def titles_holding(keys: pa.Table, text: str) -> Array:
    """The titles with a `key` that holds every word of a text, as it was typed or spelled out."""
    found = []
    for words in {title_words(text), tuple(plain_words(text))} - {()}:
        holding = keys
        for word in words:
            holding = holding.filter(pc.match_substring(holding["key"], word))
        found += holding["title"].to_pylist()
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
