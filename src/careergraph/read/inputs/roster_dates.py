"""The date of each roster, where only the name of its file, folder or sheet gives it."""

import re
from collections.abc import Sequence

from careergraph.errors import InputError, quoted
from careergraph.messages import under
from careergraph.read.inputs.dates import is_date

ROSTER_DATE_HEADER = "date in the name"
_YEAR = r"(?:19|20)\d\d"
_WORD = r"[^\W\d_]{3,}"
# The fullest spellings come first. Each is taken only where it reads as a date: "staff 2019" does not.
_SPELLINGS = (
    rf"{_YEAR}[-./]?\d\d[-./]?\d\d|\d\d?[-.]\d\d?[-.]{_YEAR}|{_WORD}[- ]\d\d?[-, ]+{_YEAR}",
    rf"{_WORD}[- ]?{_YEAR}",
    rf"{_YEAR}[- /]?(?:q[1-4]|{_WORD})|q[1-4][- ]?{_YEAR}",
    rf"(?:fy\W?)?{_YEAR}[-/]?(?:\d\d){{1,2}}|\d\d[-.]{_YEAR}",
    rf"{_YEAR}|fy\W?\d\d",
)


def dates_in(name: str) -> list[str]:
    """Returns the dates in a name, in order."""
    name, found = name.casefold().replace("\\", "/").replace("_", "-"), {}
    for spelling in _SPELLINGS:
        for match in re.finditer(rf"(?<!\d)(?:{spelling})(?!\d)", name):
            if is_date(match[0]):
                found[match.start()] = match[0]
                name = name[: match.start()] + "#" * len(match[0]) + name[match.end() :]
    return [found[position] for position in sorted(found)]


def dates_from_names(names: Sequence[str]) -> list[str] | None:
    """Returns each name's last date that is not the same in all, so that the day of a download does not count."""
    for dates in zip(*(reversed(dates_in(name)) for name in names), strict=False):
        if len(set(dates)) > 1:
            return list(dates)
    return None


def spelled_like(stated: str, in_a_name: str) -> str:
    """Writes a name's year as another roster states its own, so that FY2014 beside 2015-06-30 is a year before it."""
    year = re.fullmatch(rf"(?:fy\W?)?({_YEAR})", in_a_name)
    if year is None or len(re.findall(_YEAR, stated)) != 1:
        return in_a_name
    alike = re.sub(_YEAR, year[1], stated)
    return alike if is_date(alike) and not re.fullmatch(rf".*{_YEAR}[-/]\d\d", stated) else in_a_name


def stated_dates(names: Sequence[str], given: Sequence[str]) -> list[str]:
    """Reads --roster-date: a date for each part in order, or each as NAME=DATE with any unique piece of the name."""
    pieces, _, dates = zip(*(text.rpartition("=") for text in given), strict=True)
    if unclear := [text for text in dates if not is_date(text)]:
        raise InputError(under("roster_date"), f"{unclear[0]!r} is not a date. Write it as YYYY-MM-DD.")
    if not any(pieces) and len(dates) == len(names):
        return list(dates)
    matching = [[day for piece, day in zip(pieces, dates, strict=True) if piece and piece in name] for name in names]
    if undated := [name for name, found in zip(names, matching, strict=True) if len(found) != 1]:
        raise InputError(under("roster_date"), f"give exactly one NAME=DATE for each of {quoted(undated)}.")
    return [found[0] for found in matching]
