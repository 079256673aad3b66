"""The other things that cells say: company sizes, actions, flags and amounts of money."""

import re
from enum import IntEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from careergraph.arrays import Array
from careergraph.errors import InputError

SIZE_BANDS = ("2-10", "11-50", "51-200", "201-1000", "1001-5000", "5001-10000", "10001+")
_BAND_TOPS = (10, 50, 200, 1000, 5000, 10000)
HOURS_PER_YEAR = 2080
_PERIODS_PER_YEAR = (
    (r"\d\W*mo", 1),  # a 9-month appointment's salary is for the year
    (r"hour|^h$|^hr|/hr", HOURS_PER_YEAR),
    (r"bi-? ?week|fortnight|other week|^b(wk)?$", 26),
    (r"semi-? ?month|twice a month|^s$", 24),
    (r"week|^wk?$", 52),
    (r"month|^m(on)?$", 12),
    (r"quarter", 4),
    (r"daily|day|diem|^d$", 260),
)
_EXIT = re.compile(
    r"^(ter|ret|twp|twb|rwp|t|left|inactive|former|ended|rif|died)$|^term\b(?! (of|ext))|\b(in)?vol(untary)? term\b"
    r"|\b(termed|terminat|retire[de]?\b|retirement|resign|separat|dismiss|death|deceased|lay-?off|laid off|quit|exit"
    r"|leaver|redundan|fired|discharge|offboard|austritt|reduction in force|left (the )?company"
    r"|end (of )?(contingent worker )?(contract|employment|assignment)|(contract|employment) (end|expir))"
)
_NO_EXIT_AFTER_ALL = re.compile(r"\bplan\b|rescind|revers|cancel|withdraw|(?<!with )benefit")
_HIRE = re.compile(r"hire|^hir$|^reh$|recall|reinstat|return|join|start|^active$|^a$|eintritt")


class Action(IntEnum):
    """In the order in which they prevail over each other on one day."""

    UNSTATED = 0
    CHANGE = 1
    EXIT = 2
    HIRE = 3
    SECOND_JOB = 4


def size_band(text: str | None) -> int:
    """The paper's band for a head count, or for the top of a range. -1 if there is none."""
    text = re.sub(r"(?<=\d)[,.'\s](?=\d{3}\b)", "", (text or "").casefold())
    counts = [float(digits) * (1000 if k else 1) for digits, k in re.findall(r"(\d+(?:\.\d+)?)\s*(k\b)?", text)]
    if not counts:
        return 0 if "self" in text else -1
    open_above = re.search(r"\+|>|over|more", text) is not None
    return int(np.searchsorted(_BAND_TOPS, max(counts) + open_above)) if max(counts) else -1


def action_of(text: str | None) -> Action:
    text = " ".join((text or "").casefold().replace("_", " ").split())
    if re.search(r"(additional|concurrent|secondary) job|^adl$", text):
        return Action.SECOND_JOB
    # Whichever comes first is the action: "Termination, eligible for rehire" and "Rehire after layoff".
    leaving, hiring = None if _NO_EXIT_AFTER_ALL.search(text) else _EXIT.search(text), _HIRE.search(text)
    if leaving and not (hiring and hiring.start() < leaving.start()):
        return Action.EXIT
    if hiring:
        return Action.HIRE
    return Action.CHANGE if text else Action.UNSTATED


def job_precedence(text: str | None, is_record_number: bool) -> int:
    """0 for a person's primary job, and more for the others."""
    text = (text or "").strip().casefold().removesuffix(".0")
    if text.isdecimal() and (is_record_number or int(text) > 1):
        return min(int(text), 255)
    return int(bool(re.fullmatch(r"no?|f(alse)?|0|s|secondary.*|additional.*|concurrent.*|non.?primary", text)))


def periods_per_year(text: str | None) -> float:
    text = (text or "").strip().casefold()
    return next((periods for pattern, periods in _PERIODS_PER_YEAR if re.search(pattern, text)), 1)


def read_amounts(texts: pa.ChunkedArray, header: str, marks_are_decimal: bool = False) -> Array:
    """Numbers with any currency sign, thousands mark and decimal mark. NaN where there is none.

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
                "could be read two ways. Make them agree, or leave the column out with --column ROLE=."
            )
    if point == comma and not marks_are_decimal:
        bare = pc.replace_substring_regex(bare, r"[.,](\d{3})\b", r"\1")
    elif point != comma:
        bare = pc.replace_substring_regex(bare, "," if point else r"\.", "")
    bare = pc.replace_substring(bare, ",", ".")
    readable = pc.match_substring_regex(bare, r"^(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,2})?$")
    amounts = pc.if_else(readable, bare, None).cast(pa.float64()).to_numpy()
    signed: Array = amounts * np.where(thousands, 1000, 1) * np.where(negative, -1, 1)
    return signed
