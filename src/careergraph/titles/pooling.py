"""Pooling a title that is too rare to stand alone into a common one that it contains, or misspells."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np

from careergraph.support.arrays import Array
from careergraph.titles.lexicon import RANK_WORDS, is_level_mark, names_the_work
from careergraph.titles.spelling import joined, title_words

ONE_OFF_HOLDERS = 2
COMMON_HOLDERS = 5
_LONG_WORD = 8  # letters. A slip in a shorter word is often another word
QUALIFIER_BREAK = re.compile(r"[,;:(|~–—]|\s-|-\s|\b(?:for|to|at|in|with)\b", re.IGNORECASE)


def pool_titles(shown: Sequence[str], keys: Sequence[str], holders: Array) -> Array:
    """For each title, itself, or the common title that a one-off title contains."""
    common = {keys[title]: title for title in np.flatnonzero(holders >= COMMON_HOLDERS).tolist()}
    pooled = np.arange(len(keys), dtype=np.int32)
    one_offs = np.flatnonzero((holders > 0) & (holders <= ONE_OFF_HOLDERS)).tolist() if common else []
    meant = _misspellings({word for title in common.values() for word in title_words(shown[title])} if one_offs else ())
    for title in one_offs:
        corrected = joined([meant.get(word, word) for word in title_words(shown[title])])
        pooled[title] = common[corrected] if corrected in common else wider_title(shown[title], common, default=title)
    return pooled


def _misspellings(words: Collection[str]) -> dict[str, str]:
    """Each long word, by what it becomes when an inner letter is dropped, doubled or swapped with the next."""
    return {
        slip: word
        for word in sorted(words)
        if len(word) >= _LONG_WORD and word.isalpha()
        for i in range(1, len(word) - 1)
        for slip in (
            word[:i] + word[i + 1 :],
            word[: i + 1] + word[i:],
            word[:i] + word[i + 1] + word[i] + word[i + 2 :],
        )
        if slip not in words
    }


def wider_title(title: str, common: Mapping[str, int], default: int) -> int:
    """The longest common title that keeps this one's main noun and every word of rank."""
    ranks = _words_of_rank(title_words(title))
    # A slash joins two titles, either of which may be the common one. Other breaks only begin a qualifier.
    parts = QUALIFIER_BREAK.split(title)[0].split("/")
    for words in (core for part in parts for core in _cores(title_words(part))):
        if any(map(names_the_work, words)) and _words_of_rank(words) == ranks and joined(words) in common:
            return common[joined(words)]
    return default


def _cores(words: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """From "senior tax accountant": itself, "senior accountant", then "tax accountant", and so on."""
    if "of" in words:  # the main noun comes first, as in "director of finance and strategy"
        yield from (words[:stop] for stop in range(len(words), words.index("of") + 1, -1))
        words = words[: words.index("of")]
    for start in range(len(words)):
        yield (*(word for word in words[:start] if word in RANK_WORDS), *words[start:])


def _words_of_rank(words: tuple[str, ...]) -> list[str]:
    return [word for word in words if word in RANK_WORDS or is_level_mark(word)]
