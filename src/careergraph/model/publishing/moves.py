"""The published moves and estimates."""

import numpy as np

from careergraph.model.outlook import Outlook
from careergraph.model.publishing.selection import Selection
from careergraph.model.schema import Destinations, Exits, OrgDestinations, OrgExits, Pairs, Turnover
from careergraph.model.scope import Scope, org_scopes
from careergraph.support.arrays import Array, look_up
from careergraph.support.tables import Table


def pairs(kept: Selection, kind: type[Pairs], new_id: Array) -> Pairs:
    rows = kept.record.read(kind, "source", "target", "people", "moves")
    rows = kept.with_rounded(rows.take(rows.people >= kept.floor), "people", "moves")
    return rows.replace(source=new_id[rows.source], target=new_id[rows.target])


def turnover(kept: Selection, kind: type[Turnover], new_id: Array) -> Turnover:
    rows = kept.record.read(kind).take(new_id >= 0)
    return kept.with_rounded(rows.replace(moved=rows.moved * (rows.leaving_movers >= kept.floor)), *Turnover.names())


def job_estimates(kept: Selection) -> list[Table]:
    return list(_estimates(kept, Outlook.of(Scope.of(kept.record), np.flatnonzero(kept.job >= 0)), kept.job))


def org_estimates(kept: Selection) -> list[Table]:
    parts = [
        _estimates(kept, Outlook.of(scope, places), kept.org_title)
        for scope, places in org_scopes(kept.record, np.flatnonzero(kept.org_title >= 0))
    ] or [_estimates(kept, Outlook.of(Scope.of(kept.record), []), kept.job)]
    exits, destinations = zip(*parts, strict=True)
    return [OrgExits.concatenated(exits), OrgDestinations.concatenated(destinations)]


def _estimates(kept: Selection, outlook: Outlook, new_id: Array) -> tuple[Exits, Destinations]:
    """The estimates are already blind to small counts. What remains is to drop the rare titles and those counts."""
    places, exits, listed = outlook.scope.places, outlook.exits, outlook.destinations
    new_id = new_id[outlook.scope.first_id :]
    listed = listed.take((listed.is_seen | listed.is_lead) & (new_id[listed.target] >= 0))
    is_placed = (places.movers[listed.source] >= kept.floor) & (places.movers[listed.target] >= kept.floor)
    listed = kept.with_rounded(listed.replace(moves=listed.moves * listed.is_seen), "people", "moves", "timed_people")
    return (
        exits.replace(source=new_id[exits.source], target=look_up(new_id, exits.target, exits.target)),
        listed.replace(
            source=new_id[listed.source],
            target=new_id[listed.target],
            lender=look_up(new_id, listed.lender),
            rise=np.where(is_placed, listed.rise, listed.rise_by_likeness),
            mean_months=np.where(listed.timed_people > 0, np.maximum(np.rint(listed.mean_months / 3) * 3, 1), np.nan),
        ),
    )
