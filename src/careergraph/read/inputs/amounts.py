"""Amounts of money and other numbers, as people write them. Currencies are recognised, and never converted."""

import re
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from careergraph.errors import InputError, quoted
from careergraph.support.arrays import Counts, Floats, Mask
from careergraph.words.titles.spelling import title_key

HOURS_PER_YEAR = 2080
# The first that fits applies. The words in other languages are model-written.
_PERIODS_PER_YEAR = (
    (r"\bbi-? ?(month|annu|mestr)|\b(semi|half)[- ]?(annu|year)|\b(every|per) \w+ (month|day)s", np.nan),
    (r"\d\W*(mo|h)", 1),  # a 9-month appointment's salary is for the year, and so is that for a 40-hour week
    (r"\bhour|^h$|\bhr|^p/?h$|st[uü]nd|heure|\bhora|\borari|\buur", HOURS_PER_YEAR),
    (r"\b(bi|two|2)[- ]?week|fortnight|other week|^b(wk?)?$|zweiwöch|catorcen", 26),
    (r"\b(four|4)[- ]?week|lunar|vierwöch", 13),
    (r"\bsemi-? ?month|twice (a |per )?month|^s$|quincen", 24),
    (r"(\d|three|six)[- ]?week|twice", np.nan),
    (r"\bweek|^(p/?)?wk?$|\bw[oö]che|semaine|hebdo|\bsemana|settiman|wekelijks", 52),
    (r"\bmonth|^m(on?|th)?$|^pcm$|\bmonat|\bmens[uai]|\bmois\b|\bm[eê]se?\b|\bmaand", 12),
    (r"\bquarter|quartal|vierteljähr|trimestr", 4),
    (r"\bdaily|\bday|diem|^d$|täglich|\btag\b|\bjour|\bdi[aá]ri|\bd[ií]a\b", 260),
    (r"\bann?[un]|\byear|^(a|y|yr|an|p\.?a\.?)$|\bj[aä]hr|\baño|\bjaar|salar|academic|^(exempt|)$", 1),
)
_AFTER_THE_AMOUNT = re.compile(r"\d(?:\s*k\b)?(\D+)$")
_PER = re.compile(r"/\s*(?=\w)|\b(?:per|pro|par|por|an?|al|im) (?=\w)")
_PERIOD = r"(?:hour|hr|day|diem|week|fortnight|month|quarter)"
# "Salary (month end)" and "Salary (Workday)" name no period.
_PERIOD_IN_A_HEADER = re.compile(
    rf"\b(?:bi|semi)?[- ]?(?:{_PERIOD}ly|daily)|(?:\bper |\ba |/ ?){_PERIOD}\b|\({_PERIOD}\)"
    rf"|^{_PERIOD} ?(?:rate|pay|wage|sal)|^(?:rate|pay|wage|salary) {_PERIOD}$"
)

_SIGNS = {"$": "USD", "US$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "￥": "JPY", "円": "JPY", "₹": "INR"}
_SIGN = re.compile(r"[A-Z]{0,2}\$|[¢-¥₠-⃀￥円元]|\b(KR|ZŁ|KČ|FT|RS|РУБ)\b")


def periods_per_year(text: str | None) -> float:
    """Returns how many of the pay periods that a text names make a year. A blank gives 1, and unknown words NaN."""
    text = (text or "").strip().casefold()
    return next((periods for pattern, periods in _PERIODS_PER_YEAR if re.search(pattern, text)), np.nan)


def period_beside(amount: str) -> str | None:
    """Returns the words for a period that follow an amount, as in "$25/hr", whether or not they are understood."""
    if not (after := _AFTER_THE_AMOUNT.search(amount.casefold())):
        return None
    *before, words = _PER.split(after[1].strip(), maxsplit=1)
    return words if before or (len(words) > 1 and periods_per_year(words) > 0) else None


def periods_in_header(spaced_header: str) -> float:
    """Returns the periods per year that a header such as "Hourly rate" states: 1 if none, and NaN if unclear."""
    stated = _PERIOD_IN_A_HEADER.search(spaced_header)
    return periods_per_year(stated[0]) if stated else 1


def read_amounts(texts: pa.ChunkedArray, header: str, marks_are_decimal: bool = False) -> Floats:
    """Reads numbers with any currency sign, thousands mark and decimal mark. A text with no number gives NaN.

    "40.000" alone is forty thousand, since money has no third decimal, unless other values show a decimal point.
    """
    thousands = pc.match_substring_regex(texts, r"\d\s*[kK]\b").fill_null(False).to_numpy()
    negative = pc.match_substring_regex(texts, r"^[^\d]*[-(]").fill_null(False).to_numpy()
    bare = pc.replace_substring_regex(texts, r"^[^\d.,]*(\.\s)?|[^\d]*$|[\s'’\x{a0}\x{202f}]", "")

    def any_like(pattern: str) -> bool:
        return bool(pc.any(pc.match_substring_regex(bare, pattern)).as_py())

    point = any_like(r"^\d*\.(\d{1,2}|\d{4,})$|^(\d{4,}|0)\.\d+$|,\d{3}\.\d+$|,\d+,\d{3}$")
    comma = any_like(r"^\d*,(\d{1,2}|\d{4,})$|^(\d{4,}|0),\d+$|\.\d{3},\d+$|\.\d{3}\.\d{3}$")
    if point and comma:
        unclear = bare.filter(pc.match_substring_regex(bare, r"^[1-9]\d{0,2}[.,]\d{3}$"))
        if len(unclear):
            raise InputError(
                f"The column {header!r} has both decimal points and decimal commas, so {pc.min(unclear).as_py()!r} "
                "could be read two ways.",
                "Make them agree, or leave the column out.",
            )
    if point == comma and not marks_are_decimal:
        bare = pc.replace_substring_regex(bare, r"[.,](\d{3})\b", r"\1")
    elif point != comma:
        bare = pc.replace_substring_regex(bare, "," if point else r"\.", "")
    bare = pc.replace_substring(bare, ",", ".")
    readable = pc.match_substring_regex(bare, r"^(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,2})?$")
    amounts = pc.if_else(readable, bare, None).cast(pa.float64()).to_numpy()
    signed: Floats = amounts * np.where(thousands, 1000, 1) * np.where(negative, -1, 1)
    return signed


def read_periods(texts: pa.ChunkedArray, header: str) -> Floats:
    return np.array([periods_per_year(text) for text in texts.to_pylist()], float)


def read_fractions(texts: pa.ChunkedArray, header: str) -> Floats:
    """Reads shares of full time, written as 0.8 or as 80."""
    amounts = read_amounts(texts, header, marks_are_decimal=True)
    return np.where(amounts > 2, amounts / 100, amounts)


def read_weights(texts: pa.ChunkedArray, header: str) -> Floats:
    """Reads sampling weights. A blank gives NaN, and anything else but a number of 0 or more is refused."""
    weights = read_amounts(texts, header, marks_are_decimal=True)
    written = zip(texts.to_pylist(), weights, strict=True)
    if bad := [text for text, weight in written if title_key(text) and not weight >= 0]:
        raise InputError(f"The weights in {header!r} must be numbers of 0 or more, unlike {quoted(bad, 3)}.")
    if not (weights > 0).any():
        raise InputError(f"No weight in {header!r} is above 0, so nobody would count. Name another column, or none.")
    return weights


@cache
def _codes() -> frozenset[str]:
    from babel.numbers import list_currencies

    return frozenset(list_currencies())


def currency_of(text: str) -> str:
    """Returns the ISO code of a text's currency where that is plain, or else its sign, or else a blank."""
    text = text.upper()
    if codes := [word for word in re.findall(r"\b[A-Z]{3}\b", text) if word in _codes()]:
        return str(codes[0])
    sign = _SIGN.search(text)
    return _SIGNS.get(sign[0], sign[0]) if sign else ""


def foreign_amounts(texts: pa.ChunkedArray, rows: Counts) -> tuple[Mask, dict[str, float]]:
    """Marks the values that are not known to be in the commonest currency.

    Also returns each currency's share of the rows, commonest first.
    """
    marks = pc.replace_substring_regex(texts.fill_null(""), r"[\d.,]+", " ").combine_chunks().dictionary_encode()
    of_mark = np.array([currency_of(mark) for mark in marks.dictionary.to_pylist()], str)
    currency = of_mark[marks.indices.to_numpy()]
    share = {name: float(rows[currency == name].sum() / rows.sum()) for name in set(of_mark.tolist()) - {""}}
    found = sorted(share, key=lambda name: (-share[name], name))
    is_foreign = currency != found[0] if len(found) > 1 else np.zeros(len(rows), bool)
    return is_foreign, {name: share[name] for name in found}
