"""What the cells that hold a word or a range mean: company sizes, actions and flags."""

import re
from enum import IntEnum

import numpy as np
import pyarrow as pa

from careergraph.support.arrays import Array

SIZE_BANDS = ("2-10", "11-50", "51-200", "201-1000", "1001-5000", "5001-10000", "10001+")
_BAND_TOPS = (10, 50, 200, 1000, 5000, 10000)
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


def read_actions(texts: pa.ChunkedArray, header: str) -> Array:
    return np.array([action_of(text) for text in texts.to_pylist()], np.int8)


def read_precedence(texts: pa.ChunkedArray, header: str) -> Array:
    """0 for a person's primary job, and more for the others. The column is a flag, or numbers the job records."""
    is_record_number = re.search("rcd|record", header, re.IGNORECASE) is not None

    def precedence(text: str) -> int:
        if text.isdecimal() and (is_record_number or int(text) > 1):
            return min(int(text), 255)
        return int(bool(re.fullmatch(r"no?|f(alse)?|0|s|secondary.*|additional.*|concurrent.*|non.?primary", text)))

    return np.array(
        [precedence((text or "").strip().casefold().removesuffix(".0")) for text in texts.to_pylist()], np.int32
    )


def read_grades(texts: pa.ChunkedArray, header: str) -> Array:
    """Each one's place among `grade_names`, or -1."""
    number = {grade: i for i, grade in enumerate(grade_names(texts))}
    return np.array([number.get(_grade(text), -1) for text in texts.to_pylist()], np.int32)


def grade_names(texts: pa.ChunkedArray) -> tuple[str, ...]:
    return tuple(sorted(set(map(_grade, texts.to_pylist())) - {""}))


def _grade(text: str | None) -> str:
    grade = " ".join((text or "").split()).upper().removesuffix(".0")
    return str(int(grade)) if grade.isdecimal() else "" if grade in ("N/A", "NULL", "-") else grade
