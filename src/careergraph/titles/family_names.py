"""A name for each family, from the words that set its titles apart."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import groupby

import numpy as np

from careergraph.support.arrays import Array
from careergraph.titles.lexicon import names_the_work
from careergraph.titles.search import is_short_for
from careergraph.titles.spelling import title_words

_MOST_TERMS = 3
_ENOUGH_COVERED = 0.6
_LEAST_NEW = 0.12
_FOR_A_MAIN_NOUN = 0.5  # a title's last word, so that "Nurse" beats "Licensed"
_NO_NAME = {"for", "to", "in", "at", "or", "level", "grade", "hourly", "temporary", "temp", "time", "part", "other"}
_LONGEST_ABBREVIATION = 5


def name_families(titles: Sequence[str], people: Array, family: Array, floor: int) -> list[str]:
    """Only titles that enough people held lend their words, where a family has any."""
    weight, is_common = np.sqrt(people), people >= floor
    words = _spelled_out([_work_words(title) for title in titles], weight * is_common, family)
    everywhere: Counter[str] = Counter()
    for own, amount in zip(words, weight * is_common, strict=True):
        everywhere.update(dict.fromkeys(map(_stem, own), amount))
    names: list[str] = []
    for number in range(family.max() + 1):
        members = np.flatnonzero(family == number)
        members = members[is_common[members]] if is_common[members].any() else members
        largest = titles[members[people[members].argmax()]]
        terms = _telling_terms([words[i] for i in members], weight[members], everywhere)
        name = " and ".join(filter(None, [", ".join(terms[:-1]), *terms[-1:]])) or largest
        names.append(name if name not in names else f"{name} ({largest})")
    return names


def _spelled_out(titles: Sequence[Sequence[str]], weight: Array, family: Array) -> list[list[str]]:
    """An abbreviation gives way to the commonest word that it is short for: in its own family, or else in any."""
    usage: dict[str, Counter[int]] = {}
    for words, amount, number in zip(titles, weight.tolist(), family.tolist(), strict=True):
        for word in words if amount else ():
            usage.setdefault(word.casefold(), Counter())[number] += amount
    by_letter = {letter: list(words) for letter, words in groupby(sorted(usage), key=lambda word: word[0])}

    @cache
    def longer(word: str) -> list[str]:
        may_be_short = len(word) <= _LONGEST_ABBREVIATION and not word.endswith(("e", "y"))
        return [
            full for full in by_letter.get(word[0], ()) if may_be_short and word != full and is_short_for(word, full)
        ]

    def in_full(word: str, number: int) -> str:
        short = word.casefold()
        is_surely_short = not re.search("[aeiou]", short)  # "Hlth" is, but "Sec" may begin any of several words
        choices = [full for full in longer(short) if usage[full][number] or is_surely_short]
        best = max(choices, key=lambda full: (usage[full][number], usage[full].total()), default=None)
        is_commoner_in_short = best is None or usage.get(short, Counter())[number] > 4 * usage[best].total()
        return word if best is None or is_commoner_in_short else best.capitalize()

    return [[in_full(word, number) for word in words] for words, number in zip(titles, family.tolist(), strict=True)]


def _work_words(title: str) -> list[str]:
    """As they are written, so that IT stays IT. Words of rank are left out."""
    written = re.findall(r"[^\W\d_]{2,}", re.sub(r"\(.*?\)", " ", title))
    return [
        _cased(word, title)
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
    for stem in [stem for stem in holders if len(stem) == 4]:  # "Fire" covers "Firefighter"
        holders[stem] = np.any([rows for other, rows in holders.items() if other.startswith(stem)], axis=0)
    main_nouns = {_stem(words[-1]) for words in titles if words}
    left, terms = weight / weight.sum(), list[str]()

    def worth(stem: str) -> float:
        return float(
            (1 + _FOR_A_MAIN_NOUN * (stem in main_nouns))
            * left
            @ holders[stem]
            * min(weight @ holders[stem] / max(everywhere.get(stem, 0), 1e-9), 1)
        )

    while holders and len(terms) < _MOST_TERMS and left.sum() > 1 - _ENOUGH_COVERED:
        stem = max(sorted(holders), key=worth)
        if terms and left @ holders[stem] < _LEAST_NEW * left.sum():
            break
        terms.append(_phrase(stem, titles, weight))
        left = left * ~holders[stem]
        holders = {other: rows for other, rows in holders.items() if not other.startswith(stem[:4])}
    return terms


def _phrase(stem: str, titles: Sequence[Sequence[str]], weight: Array) -> str:
    """The word's usual spelling, with its neighbour if that nearly always comes with it, as in Motor Vehicle."""
    alone: Counter[str] = Counter()
    paired: Counter[str] = Counter()
    for words, amount in zip(titles, weight.tolist(), strict=True):
        for at in [i for i, word in enumerate(words) if _stem(word) == stem][:1]:
            alone[words[at]] += amount
            paired.update({" ".join(words[i : i + 2]): amount for i in (at - 1, at) if 0 <= i < len(words) - 1})
    pair, amount = max(sorted(paired.items()), key=lambda item: item[1], default=("", 0))
    return pair if amount >= 0.75 * alone.total() else max(sorted(alone), key=lambda word: alone[word] * len(word))


def _cased(word: str, title: str) -> str:
    """A known abbreviation of one word is spelled out."""
    (*as_first, _), (_, *as_last) = title_words(f"{word} job"), title_words(f"job {word}")
    if len(as_first) == 1 and as_first == as_last != [word.casefold()]:
        return as_first[0].capitalize()
    is_initials = len(word) == 2 or (word.isupper() and len(word) <= 4 and not title.isupper())
    return word.upper() if is_initials else word.capitalize()
