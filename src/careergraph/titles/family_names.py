"""A name for each family, from the words that set its titles apart."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from careergraph.support.arrays import Array
from careergraph.titles.lexicon import names_the_work
from careergraph.titles.spelling import title_words

_MOST_TERMS = 3
_ENOUGH_COVERED = 0.6
_LEAST_NEW = 0.12
_NO_NAME = {"for", "to", "in", "at", "or", "inst", "ne", "ao", "hourly", "temporary", "temp", "time", "part", "other"}


def name_families(titles: Sequence[str], people: Array, family: Array, floor: int) -> list[str]:
    """Only titles that enough people held lend their words, where a family has any."""
    words = [_work_words(title) for title in titles]
    weight = np.sqrt(people)
    everywhere: Counter[str] = Counter()
    for own, amount in zip(words, weight * (people >= floor), strict=True):
        everywhere.update(dict.fromkeys(map(_stem, own), amount))
    names: list[str] = []
    for number in range(family.max() + 1):
        members = np.flatnonzero(family == number)
        members = members[people[members] >= floor] if (people[members] >= floor).any() else members
        terms = _telling_terms([words[i] for i in members], weight[members], everywhere)
        name = (
            " and ".join(filter(None, [", ".join(terms[:-1]), *terms[-1:]]))
            or titles[members[people[members].argmax()]]
        )
        names.append(name if name not in names else f"{name} ({titles[members[people[members].argmax()]]})")
    return names


def _work_words(title: str) -> list[str]:
    """As they are written, so that IT stays IT. Words of rank are left out."""
    written = re.findall(r"[^\W\d_]{2,}", re.sub(r"\(.*?\)", " ", title))
    return [
        word
        for word in written
        if word.casefold() not in _NO_NAME and all(map(names_the_work, title_words(f"job {word}")[1:]))
    ]


def _stem(word: str) -> str:
    return word.casefold()[:5]


def _telling_terms(titles: Sequence[Sequence[str]], weight: Array, everywhere: Mapping[str, float]) -> list[str]:
    """Each next word is the one that covers most of the rest, if it is common here and rare elsewhere."""
    holders: dict[str, Array] = {}
    for row, words in enumerate(titles):
        for word in words:
            holders.setdefault(_stem(word), np.zeros(len(titles), bool))[row] = True
    left, terms = weight / weight.sum(), list[str]()

    def worth(stem: str) -> float:
        return float(left @ holders[stem] * min(weight @ holders[stem] / max(everywhere.get(stem, 0), 1e-9), 1))

    while holders and len(terms) < _MOST_TERMS and left.sum() > 1 - _ENOUGH_COVERED:
        stem = max(sorted(holders), key=worth)
        if terms and left @ holders[stem] < _LEAST_NEW * left.sum():
            break
        terms.append(_phrase(stem, titles, weight))
        left = left * ~holders.pop(stem)
    return terms


def _phrase(stem: str, titles: Sequence[Sequence[str]], weight: Array) -> str:
    """The word's fullest usual spelling, with its neighbour if that nearly always comes with it, as in Motor Vehicle."""
    alone: Counter[str] = Counter()
    paired: Counter[str] = Counter()
    for words, amount in zip(titles, weight.tolist(), strict=True):
        for at in [i for i, word in enumerate(words) if _stem(word) == stem][:1]:
            alone[_cased(words[at])] += amount
            paired.update(
                {" ".join(map(_cased, words[i : i + 2])): amount for i in (at - 1, at) if 0 <= i < len(words) - 1}
            )
    pair, amount = max(sorted(paired.items()), key=lambda item: item[1], default=("", 0))
    return pair if amount >= 0.75 * alone.total() else max(sorted(alone), key=lambda word: alone[word] * len(word))


def _cased(word: str) -> str:
    return word.upper() if len(word) <= 3 and (word.isupper() or len(word) == 2) else word.capitalize()
