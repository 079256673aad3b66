"""From a table of moves to tallies. A row with one title at both ends counts those who stayed."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from careergraph.errors import InputError, quoted
from careergraph.messages import Cure
from careergraph.options.reading import ReadOptions
from careergraph.options.settings import Settings
from careergraph.read.header.doubts import NotPeople, OnlyShares
from careergraph.read.header.records import Audit, Coverage, Header, Precedent, RowTotals
from careergraph.read.histories.clean.spells import MAX_MONTHS
from careergraph.read.histories.names import Vocabulary, vocabulary
from careergraph.read.inputs.amounts import read_amounts
from careergraph.read.inputs.lists import TextColumns
from careergraph.read.inputs.move_tables import read_moves
from careergraph.read.tallies import naming
from careergraph.read.tallies.outcomes import NO_PAY, ONGOING, UNKNOWN, Mark, weight_bins
from careergraph.read.tallies.schema import (
    GROUP_COLUMNS,
    DescribedJobs,
    DescribedOrgTitles,
    GivenFamilies,
    Holding,
    OrganizationTable,
    OrgJobTable,
    SpellCounts,
    Tallies,
)
from careergraph.support.arrays import Columns, Floats, Ids, Mask, add_up, offsets, sum_by, take
from careergraph.support.packed import PackedTable
from careergraph.words.titles.resolver import CURRENT, NameTable
from careergraph.words.titles.spelling import MAX_TITLE_LENGTH, title_key

# A table of shares gets made-up sizes for its jobs, which are never shown. A finer share implies a larger job.
_NOMINAL_PEOPLE, _IN_THE_RAREST_SHARE = 1000, 10
_MOST_PEOPLE = 2_000_000_000
_ROWS_WITH_A_RARE_MOVE, _NO_RARE_MOVE = 50, 200  # so many counts of people are never all so large
_OF_ONE_PERSON = 0.1  # the quantile of weighted counts that is taken for one
_ELSEWHERE = -1
_NO_JOBS = {"", "total", "totals", "subtotal", "grandtotal", "rowtotal", "sum", "all", "alloccupations", "alljobs"}
_NO_JOBS |= {"n", "count", "base", "obs", "observations", "samplesize"}
_EACH_IS_ANOTHER_PERSON = Mark.ORG_TITLE_PAIR | Mark.JOB_PAIR | Mark.DEPARTURE


def tally_move_table(source: Any, options: ReadOptions, settings: Settings) -> Tallies:
    """Reads a table of moves, and tallies it as if each person in it had one spell."""
    unused = [name for name in ("group", "aliases", "as_of", "observed_from", "roster_date") if getattr(options, name)]
    if unused or "occupation" in settings.job_by:
        raise InputError(Cure("{} applies to histories, and this is a table of moves.", [*unused, "job_by"][0]))
    cells, headers, others = read_moves(source, options)
    if max(map(len, [*cells["from_title"], *cells["to_title"]]), default=0) > MAX_TITLE_LENGTH:
        raise InputError(f"A title has at most {MAX_TITLE_LENGTH} characters.")
    is_used = _name_jobs(cells["from_title"]) & _name_jobs(cells["to_title"])
    amounts = _amounts(cells, is_used, are_people="people" in options.column)
    is_used &= np.all([column > 0 for column in amounts.values()], axis=0)
    texts = [text for end in ("from_title", "to_title") for text in compress(cells[end], is_used)]
    titles = vocabulary(texts, np.arange(len(texts)), np.ones(len(texts), int), title_key)
    origin, target = np.split(titles.id, 2)
    if (origin == target).all():
        raise InputError("No row of this table has two different titles and a number above 0.")
    months = _numbers(cells, "months") if "months" in cells else np.full(len(is_used), np.nan)
    spells = _spells(origin, target, take(amounts, is_used), months[is_used])
    has_counts, has_weights = "people" in amounts, "weight" in amounts
    header = Header(
        Coverage(layout="moves", has_counts=has_counts, has_weights=has_weights, has_stated_waits="months" in cells),
        Precedent(columns=headers),
        replace(_audit(spells, is_used, len(titles.keys), has_counts), ignored_columns=tuple(others)),
        () if has_counts else (NotPeople() if has_weights else OnlyShares(),),
    )
    return _tallies(spells, titles, header, settings, options.memory_bytes)


def _amounts(cells: TextColumns, is_used: Mask, are_people: bool) -> Columns:
    """Returns the numbers as people, weight or both, or else as share. What is plainly no count is a weight."""
    if "moves" in cells:  # of a matrix
        are_shares = _add_up_to_a_whole(cells, "from_title", is_used)
        if not are_shares and _add_up_to_a_whole(cells, "to_title", is_used):
            raise InputError(
                "This matrix's columns add up to 100%, so it says where each job's people came from. Give counts, or "
                "shares of each row, where the rows are the jobs that people left."
            )
        cells = {"share" if are_shares else "people": cells["moves"]}
    amounts: Columns = {name: _numbers(cells, name) for name in ("people", "weight") if name in cells}
    counts = amounts.get("people", np.zeros(len(is_used)))
    counts = counts[is_used & (counts > 0)]
    are_all_large = len(counts) >= _ROWS_WITH_A_RARE_MOVE and counts.min() >= _NO_RARE_MOVE and not are_people
    if (counts % 1 != 0).any() or are_all_large:
        amounts.setdefault("weight", amounts.pop("people"))
    return amounts or {"share": _numbers(cells, "share")}


def _add_up_to_a_whole(cells: TextColumns, end: str, is_used: Mask) -> bool:
    totals = np.bincount(
        pd.factorize(np.array(cells[end], object))[0], np.nan_to_num(_numbers(cells, "moves")) * is_used
    )
    return any(np.allclose(totals[totals > 0], whole, rtol=0.02) for whole in (1, 100))


def tally_jobs(titles: Sequence[str], employment: Floats, settings: Settings, memory_bytes: int) -> Tallies:
    """Tallies jobs between which no moves are known. Their sizes are nominal, and only say which are the commoner."""
    names = vocabulary(list(titles), np.arange(len(titles)), np.ones(len(titles), int), title_key)
    people = _NOMINAL_PEOPLE + np.nan_to_num(employment) // 10
    spells = _spells(names.id, names.id, {"people": people}, people * np.nan)
    audit = _audit(spells, np.ones(len(titles), bool), len(names.keys), has_counts=False)
    header = Header(Coverage(layout="moves", has_moves=False, has_counts=False), Precedent(), audit)
    return _tallies(spells, names, header, settings, memory_bytes)


def _name_jobs(texts: Sequence[str]) -> Mask:
    return np.array([title_key(text) not in _NO_JOBS for text in texts], bool)


def _numbers(cells: Mapping[str, list[str]], name: str) -> Floats:
    texts = [text.removesuffix("%").strip() for text in cells[name]]
    numbers = read_amounts(
        pa.chunked_array([texts], pa.string()), name, marks_are_decimal=name not in ("people", "moves")
    )
    if bad := [text for text, number in zip(texts, numbers, strict=True) if title_key(text) and not number >= 0]:
        raise InputError(f"The column of {name} must hold numbers of 0 or more, and has {quoted(bad, 3)}.")
    return numbers


def _spells(origin: Ids, target: Ids, amounts: Columns, months: Floats) -> SpellCounts:
    """Turns each row's people, weight or share into a count of spells."""
    if "share" in amounts:  # what the shares leave went to jobs that the table does not name
        total = np.bincount(origin, amounts["share"])
        if (whole := 1 if total.max() <= 1.05 else 100) * 1.05 < total.max():
            raise InputError(
                "The shares from one title add up to more than 100%. Each must be of its from_title's people."
            )
        rest = np.flatnonzero((total > 0) & (total < whole))
        origin, target = np.r_[origin, rest], np.r_[target, np.full(len(rest), _ELSEWHERE)]
        rarest = np.ones(len(total))
        np.minimum.at(rarest, origin[: len(months)], amounts["share"] / whole)
        people = np.clip(_IN_THE_RAREST_SHARE / rarest, _NOMINAL_PEOPLE, _MOST_PEOPLE / 2 / len(total))
        amount = np.r_[amounts["share"], whole - total[rest]] * people[origin] / whole
        months = np.r_[months, rest * np.nan]
    elif "people" in amounts:
        amount = amounts["people"]
    else:
        one_person = np.quantile(amounts["weight"], _OF_ONE_PERSON, method="lower")
        amount = np.maximum(np.rint(amounts["weight"] / one_person), 1)
    if amount.sum() > _MOST_PEOPLE:
        raise InputError(f"A table of moves may count at most {_MOST_PEOPLE:,} people.")
    is_timed = (months > 0) & (origin != target)
    zeros = np.zeros(len(origin), np.int32)
    spells = SpellCounts(
        org_job=origin,
        outcome=np.where(origin == target, ONGOING, target),
        months=np.where(is_timed, np.clip(np.rint(months), 1, MAX_MONTHS), UNKNOWN).astype(np.int32),
        entry=zeros + UNKNOWN,
        gap=zeros,
        start_within=zeros,
        end_within=zeros,
        pay_rise=zeros + NO_PAY,
        stated=zeros,
        end_month=zeros,
        start_shift=zeros,
        part_time=zeros,
        **dict.fromkeys(GROUP_COLUMNS, zeros),
        rehired=zeros,
        exit_reason=zeros,
        weight=weight_bins(amounts["weight"] / amount) if "weight" in amounts else zeros,
        marks=(_EACH_IS_ANOTHER_PERSON + Mark.TIMED * is_timed).astype(np.int32),
        spells=np.rint(amount).astype(np.int64),
    )
    return spells.take(spells.spells > 0).added_up()


def _audit(spells: SpellCounts, is_used: Mask, titles: int, has_counts: bool) -> Audit:
    def people(which: Mask) -> int | None:
        return int(spells.spells[which].sum()) if has_counts else None

    moved, set_aside = spells.outcome != ONGOING, int((~is_used).sum())
    totals = RowTotals(
        rows=len(is_used),
        rows_used=int(is_used.sum()),
        rows_set_aside=set_aside,
        people=people(spells.spells > 0),
        spells=people(spells.spells > 0),
        moves=people(moved),
        ongoing=people(~moved),
        moves_with_unknown_wait=people(moved & (spells.months < 0)),
    )
    reasons: dict[str, int | None] = {"no title, a total, or nobody": set_aside} if set_aside else {}
    return Audit(totals=totals, organizations=1, titles=titles, jobs=titles, reasons=reasons)


def _tallies(spells: SpellCounts, titles: Vocabulary, header: Header, settings: Settings, memory_bytes: int) -> Tallies:
    """Each title is a job, and a title of the one nameless organization."""
    count, moves = len(titles.keys), spells.take(spells.outcome >= 0)
    ids = np.arange(count, dtype=np.int32)
    zeros = np.zeros(count, np.int32)
    blank = pa.nulls(count, pa.string())
    departures, arrivals = (sum_by(end, moves.spells, count) for end in (moves.org_job, moves.outcome))
    people = np.maximum(sum_by(spells.org_job, spells.spells, count), arrivals)
    written = add_up({"title": titles.id[titles.id >= 0], "spelling": titles.spelling[titles.id >= 0]})
    bounds = pa.array(offsets(written["title"], count), pa.int32())
    described = {
        "title_id": ids,
        "title": naming.texts(titles.shown, ids),
        "organization": blank,
        "spellings": pa.ListArray.from_arrays(bounds, naming.texts(titles.spellings, written["spelling"])),
        "people": people,
        "movers": np.maximum(departures, arrivals),
        "pay": np.full(count, np.nan),
        "paid": zeros,
        "grade_rank": np.full(count, np.nan, np.float32),
    }
    holding = Holding(spells=people, first_jobs=people, path_origins=departures, experience=zeros, age=zeros)
    return Tallies(
        settings=settings,
        header=header,
        titles=titles.shown,
        names=PackedTable.of(
            NameTable(
                key=np.array(titles.keys, object), org_title=ids, kind=zeros + CURRENT, organization=zeros, title=ids
            )
        ),
        organizations=OrganizationTable(
            id=zeros[:1],
            holders=people.sum(keepdims=True),
            titles=np.array([count]),
            key=pa.array([""]),
            organization=blank[:1],
            spellings=OrganizationTable.only_spellings([None]),
        ),
        jobs=DescribedJobs(**described, job=ids, industry=blank, company_size=blank),
        job_holding=holding,
        org_titles=DescribedOrgTitles(**described, org_title=ids, organization_id=zeros, grade=blank, graded=zeros),
        org_title_holding=holding,
        org_jobs=OrgJobTable(org_job=ids, job=ids, org_title=ids),
        spells=PackedTable.of(spells.narrowed()),
        grades=(),
        usual_grade=zeros - 1,
        families=GivenFamilies.none(count),
        groups=None,
        group_pay=None,
        memory_bytes=memory_bytes,
    )
