"""From a document's lines to its entries."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from careergraph.read.cvs.entries import VOLUNTEERING, Entry, is_day_first, shortened
from careergraph.read.cvs.language import refuse_another_language
from careergraph.read.cvs.lines import Line, tidied
from careergraph.read.cvs.periods import dates_written, periods_in
from careergraph.read.cvs.phrases import SURELY, Row, row_of
from careergraph.read.cvs.sections import Placed, Section, in_sections
from careergraph.read.cvs.studies import studies_in
from careergraph.read.cvs.templates import jobs_in
from careergraph.words.titles.spelling import MAX_TITLE_LENGTH


def find_entries(lines: Sequence[Line]) -> list[Entry]:
    """Returns what a CV lists. The order of day and month must be clear only if some entry depends on it."""
    lines = tidied(lines)
    refuse_another_language(lines)
    placed, text = in_sections(lines), "\n".join(line.text for line in lines)
    entries = _entries(placed, day_first=True)
    if periods_in(text, True) == periods_in(text, False) or entries == (others := _entries(placed, day_first=False)):
        return entries
    return entries if is_day_first(dates_written(text)) else others


def _entries(placed: Sequence[Placed], day_first: bool) -> list[Entry]:
    if all(each.section is not Section.WORK for each in placed):  # the jobs then come before any heading
        first = next((at for at, each in enumerate(placed) if each.is_a_heading), len(placed))
        placed = [_as_work(each) if at < first else each for at, each in enumerate(placed)]
    rows = [row_of(each, day_first) for each in placed]
    entries = [*jobs_in(rows), *_undated_volunteering(rows), *studies_in(rows)]
    return [replace(each, title=shortened(each.title, MAX_TITLE_LENGTH)) for each in entries]


def _as_work(placed: Placed) -> Placed:
    """Lone dates are left out, since at the top of a CV they are of birth, or parts of an address."""
    periods = periods_in(placed.line.text, day_first=True)
    is_lone = bool(periods) and not any(period.is_a_span for period in periods)
    return placed._replace(section=Section.WORK) if placed.section is Section.UNKNOWN and not is_lone else placed


def _undated_volunteering(rows: Sequence[Row]) -> Iterator[Entry]:
    """Yields the roles in a list of activities that has no dates."""
    for section, run in groupby(rows, lambda row: row.section):
        listed = [row for row in run if not row.is_a_heading]
        if section is Section.VOLUNTEERING and not any(row.period for row in listed):
            for row in listed:
                role = next((each for each in row.names if each.as_a_title == SURELY), None)
                if role and not row.is_prose:
                    others = (each.text for each in row.names if each is not role)
                    yield Entry(role.text, next(others, ""), kind=VOLUNTEERING)
