"""The tally of spells as moves between places, which are jobs or org titles."""

from collections.abc import Iterator

import numpy as np

from careergraph.model.schema import Ends, TimedPairs
from careergraph.support.arrays import Array, add_up
from careergraph.support.packed import PackedTable
from careergraph.tallies.chunks import whole_titles
from careergraph.tallies.outcomes import LEFT, NO_PAY, Mark
from careergraph.tallies.schema import SpellCounts

CHUNK_ROWS = 400_000
_ABSENT_FROM_FORMAT_1 = {"start_within": 0, "end_within": 0, "pay_rise": NO_PAY}


class PlacedSpells(SpellCounts, Ends):
    """With their `source` and `target` place. An ending keeps its own code as the target."""

    def people(self, mark: Mark) -> Array:
        marked: Array = self.spells * ((self.marks & np.int16(mark)) != 0)
        return marked


def between(spells: SpellCounts, place_of_org_job: Array) -> PlacedSpells:
    absent = {
        name: np.full(len(spells), value, np.int16)
        for name, value in _ABSENT_FROM_FORMAT_1.items()
        if name not in spells.columns
    }
    return PlacedSpells(
        **spells.columns | absent,
        source=place_of_org_job[spells.org_job],
        target=np.where(spells.outcome >= 0, place_of_org_job[np.maximum(spells.outcome, 0)], spells.outcome),
    )


def within_employers(spells: PlacedSpells, organization: Array) -> PlacedSpells:
    """For an organization, those who go to another have left."""
    crosses = (spells.target >= 0) & (organization[spells.source] != organization[np.maximum(spells.target, 0)])
    return spells.replace(target=np.where(crosses, LEFT, spells.target))


def by_whole_titles(spells: PackedTable, title_of_org_job: Array) -> Iterator[SpellCounts]:
    return whole_titles((SpellCounts(**chunk) for chunk in spells.chunks(CHUNK_ROWS)), title_of_org_job)


def count_pairs(spells: PlacedSpells, mark: Mark) -> TimedPairs:
    moves = spells.select("source", "target", "months", "marks", "spells").take(
        (spells.source >= 0) & (spells.target >= 0)
    )
    timed = moves.spells * (moves.months >= 0)
    sums = add_up(
        {"source": moves.source, "target": moves.target},
        moves=moves.spells,
        people=moves.people(mark),
        timed_moves=timed,
        timed_people=moves.people(Mark.TIMED),
        total_months=timed * moves.months,
    )
    return TimedPairs(**sums)
