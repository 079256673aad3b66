"""What is this title worth over there?"""

import numpy as np
import pandas as pd

from careergraph.errors import QueryError
from careergraph.model.record import Record
from careergraph.options.questions import Translate
from careergraph.queries.answers import with_notes
from careergraph.queries.disclosure import Floor
from careergraph.queries.ladder import rung_table
from careergraph.queries.lookup import find_organization, find_rung
from careergraph.support.arrays import Array, Columns, concatenate, look_up, position_in, take
from careergraph.titles.spelling import BARE_RANK_WORDS, is_level_mark, title_words

MOST_MATCHES = 6
_KINSHIP_LEVELS = 0.6  # how far off in level a title in the same line of work may be, and still come first


def answer(record: Record, question: Translate) -> pd.DataFrame:
    """The titles at another organization that stand nearest on the market scale, and the same title if it has one."""
    floor, here = Floor.of(record), record.tables.read("rungs", rung=find_rung(record, question.title, question.org))
    there = record.tables.read("rungs", organization_id=find_organization(record, question.to_org))
    own = {name: column[0] for name, column in here.items()}
    movers = _checked_links(record, here, there, f"{own['title']} at {own['organization']}")
    there = take(there | {"linking": movers}, movers > 0)
    level, own_level = (
        floor.level(np.asarray(rungs["market_level"]), np.asarray(rungs["movers"])) for rungs in (there, own)
    )
    gap, same_title = level - own_level, there["title_id"] == own["title_id"]
    subject = _subject_words(str(own["title"]))
    kinship = np.array([len(subject & _subject_words(other)) / max(len(subject), 1) for other in there["title"]])
    distance = np.abs(gap) + _KINSHIP_LEVELS * (1 - kinship) + 1.0 * (there["movers"] < floor.people)
    nearest = np.argsort(distance, kind="stable")[:MOST_MATCHES]
    rows = np.r_[nearest, np.setdiff1d(np.flatnonzero(same_title), nearest)]
    own_sd, their_sd = (np.nan_to_num(rungs["level_sd"], nan=1.0) for rungs in (own, there))
    table = {
        "organization": there["organization"],
        "title": there["title"],
        "same_title": same_title,
        "market_level": level,
        "gap": np.round(gap, 4),
        "gap_sd": floor.level_sd(np.sqrt(own_sd**2 + their_sd**2 + 1 / there["linking"]), there["movers"]),
        "level": floor.level(there["level"], there["movers"]),
        "people": there["people"],
        "pay": there["pay"],
        "linking_movers": there["linking"],
    }
    table = take(table, rows)
    notes = [
        f"{own['title']} at {own['organization']} stands at {own_level:.1f} on the market scale"
        + ("." if np.isnan(own["pay"]) else f", and pays {own['pay']:,.0f}.")
    ]
    notes.append("Titles in the same line of work come first. A gap smaller than its ± is a tie.")
    if (premium := record.facts["premium"]) is not None:
        notes.append(f"People who change employer gain {premium:.1f} of a level on average, and that is allowed for.")
    return with_notes(table | {"people": floor.count(table["people"])}, notes)


def side_by_side(record: Record, org: str, to_org: str) -> pd.DataFrame:
    """The titles of two organizations' main ladders, on the market scale."""
    sides = [record.tables.read("rungs", organization_id=find_organization(record, name)) for name in (org, to_org)]
    here, there = (take(rungs, rungs["ladder"] == rungs["ladder"].min()) for rungs in sides)
    movers = _checked_links(record, take(here, slice(1)), there, here["organization"][0])[0]
    note = f"The comparison rests on {movers:,} people who moved between them, directly or through one other employer."
    return with_notes(rung_table(record, concatenate([here, there])), [note])


def _checked_links(record: Record, own: Columns, there: Columns, name: str) -> Array:
    """Per rung over there, the movers who link it with one rung here, or 0 where they are too few."""
    if there["organization_id"][0] == own["organization_id"][0]:
        raise QueryError("Those are the same organization. Name two different ones.")
    least = max(record.settings.min_evidence, record.settings.min_people)
    movers = linking_movers(record, int(own["ladder"][0]), there["ladder"])
    if movers.max() < least:
        raise QueryError(
            f"Too few people link {name} with {there['organization'][0]}: fewer than {least} moved between their "
            "ladders, directly or through one other employer. Their levels cannot be compared."
        )
    return np.where(movers >= least, movers, 0)


def linking_movers(record: Record, ladder: int, others: Array) -> Array:
    """Per other ladder, those who moved between it and this one, plus the weaker half of each link through a third."""

    def links_of(ladders: Array) -> dict[str, Array]:
        sides = [
            (end, far, record.tables.read("links", **{end: ladders})) for end, far in (("low", "high"), ("high", "low"))
        ]
        return concatenate(
            [{"near": links[end], "far": links[far], "movers": links["movers"]} for end, far, links in sides]
        )

    wanted = np.unique(others)
    links = links_of(np.r_[ladder, wanted])
    own, theirs = take(links, links["near"] == ladder), take(links, links["near"] != ladder)
    own = take(own, np.argsort(own["far"]))
    through = np.minimum(theirs["movers"], look_up(own["movers"], position_in(own["far"], theirs["far"]), 0))
    movers = np.where(theirs["far"] == ladder, theirs["movers"], through)
    totals: Array = np.bincount(np.searchsorted(wanted, theirs["near"]), movers, len(wanted)).astype(np.int64)
    return totals[np.searchsorted(wanted, others)]


def _subject_words(title: str) -> set[str]:
    return {word for word in title_words(title) if word not in BARE_RANK_WORDS and not is_level_mark(word)}
