"""Finding titles from some of their words, or from a misspelling."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

import numpy as np

from careergraph.support.arrays import Array
from careergraph.titles.lexicon import without_level_suffix
from careergraph.titles.spelling import MAX_TITLE_LENGTH, plain_words, singular, title_words


class TitleIndex:
    """The one search. It goes by whole words, and knows abbreviations, initials and plurals."""

    def __init__(self, spellings: Iterable[Iterable[str]]) -> None:
        """Each entry has the spellings of one title."""
        self._by_word: dict[str, set[int]] = {}
        self._by_initials: dict[str, set[int]] = {}
        for entry, own in enumerate(spellings):
            for spelling in own:
                words = title_words(spelling)
                for word in {*words, *plain_words(spelling), *map("".join, pairwise(words))}:
                    self._by_word.setdefault(singular(word), set()).add(entry)
                self._by_initials.setdefault(_initials(without_level_suffix(words)), set()).add(entry)

    def find(self, text: str) -> Array:
        """The entries with every word of the text. Failing that, those with its initials or its beginnings."""
        words, typed = title_words(text), plain_words(text)
        found = self._with_all(words, is_short_for) | self._with_all(typed, is_short_for)
        found |= self._by_word.get(singular("".join(words)), set())
        if len(words) > 2:
            found |= self._by_word.get(_initials(words), set())
        if not found and len(typed) == 1 and len(words) == 1:
            found = self._by_initials.get(typed[0], set()) if len(typed[0]) > 1 else found
        if not found and typed:
            found = self._with_all(
                typed, lambda known, word: is_short_for(known, word) or (len(word) > 2 and known.startswith(word))
            )
        return np.array(sorted(found), np.int64)

    def _with_all(self, words: Sequence[str], stands_for: Callable[[str, str], bool]) -> set[int]:
        holders = [
            set[int]().union(
                *(
                    entries
                    for known, entries in self._by_word.items()
                    if known[0] == word[0] and stands_for(known, word)
                )
            )
            for word in map(singular, words)
        ]
        return set.intersection(*holders) if holders else set()


def _initials(words: Sequence[str]) -> str:
    return "".join(word[0] for word in words if word not in ("and", "of", "the", "for"))


def is_short_for(known: str, word: str) -> bool:
    """As "clin" is for "clinical", and "crrctnl" for "correctional"."""
    if known == word or len(known) < 3 or len(known) > len(word) - 2:
        return known == word
    letters = iter(word)
    is_skeleton = (
        len(known) > 3
        and len(re.findall("[aeiou]", known[1:])) <= len(known) // 6
        and all(letter in letters for letter in known)
    )
    return is_skeleton or (word.startswith(known) and len(known) <= 6)


def near_matches(text: str, choices: Sequence[str], weight: Array | None = None, most: int = 5) -> list[int]:
    """The positions of the choices most like a text. Between similar scores the weightier comes first."""
    from rapidfuzz import fuzz, process, utils

    found = process.extract(
        text[:MAX_TITLE_LENGTH],
        choices,
        scorer=fuzz.WRatio if len(text) > 4 else fuzz.ratio,  # three letters lie inside any long title
        processor=utils.default_process,
        limit=200,
        score_cutoff=65,
    )
    scores = {
        index: score + fuzz.ratio(text.lower(), choice.lower()) / 4 + (0 if weight is None else np.log1p(weight[index]))
        for choice, score, index in found
    }
    return sorted(scores, key=lambda index: -scores[index])[:most]
