"""The labelled codes by which a survey says that it has no answer, such as -9 "refusal" and 98 "Don't know"."""

import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

# Model-written, after the codebooks of household panels.
_NO_ANSWER = re.compile(
    r"refus(al|ed)( to answer)?|(do ?n.?t|do not|does not|not) know.*|dk|unknown|missing( .*)?|inapplicable|n/a|niu\b.*"
    r"|not (applicable|answered|asked|stated|reported|available|ascertained|in universe).*|does not apply.*"
    r"|no (answer|response)|non.?(response|interview)|(in)?valid skip|prefer not to .*"
    r"|keine angabe|trifft nicht zu|weiß nicht|verweigert|ne sait pas|refus|no sabe.*|no contesta"
)
_LEADING_CODE = re.compile(r"^[\W\d]+")  # as in "[-1] No answer"
_STATAS_FIRST_DAY = pd.Timestamp("1960-01-01")


def with_labels(values: "pd.Series[Any]", labels: Mapping[float, str]) -> "pd.Series[Any]":
    """Returns a column with its labels in place of its codes, and blanks for those that mean no answer."""
    codes = (values - _STATAS_FIRST_DAY).dt.days if values.dtype.kind == "M" else values
    blanks = _non_answers(labels)
    answered = values.mask(codes.isin(blanks))
    is_labelled = codes.isin(labels.keys() - blanks)
    return answered.astype(object).mask(is_labelled, codes.map(labels)) if is_labelled.any() else answered


def _non_answers(labels: Mapping[float, str]) -> set[float]:
    """Returns the codes that are worded as no answer, and the negative ones, unless a scale runs through zero."""
    worded = {
        code for code, label in labels.items() if _NO_ANSWER.fullmatch(_LEADING_CODE.sub("", label).casefold().strip())
    }
    lowest_of_the_scale = 1
    while lowest_of_the_scale - 1 in labels.keys() - worded:
        lowest_of_the_scale -= 1
    return worded | {code for code in labels if code < min(lowest_of_the_scale, 0)}
