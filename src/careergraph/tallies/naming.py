"""The text in a model: what each rung and job is called, and every spelling that finds it."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from careergraph.histories.infer.reading import Reading
from careergraph.support.arrays import Array, Columns, add_up, offsets, sort_order
from careergraph.tallies.catalog import Catalog

CURRENT, FORMER, POOLED = 0, 1, 2


def texts(shown: Sequence[str], ids: Array) -> pa.Array:
    """The name of each id, or null for -1 and for a blank name."""
    return pa.array([name or None for name in shown], pa.string()).take(pa.array(ids, pa.int64(), mask=ids < 0))


def spellings(reading: Reading, catalog: Catalog, owner_of_post: Array, owners: int) -> pa.Array:
    """Per rung or title, the input's spellings of it, commonest first."""
    names, held = reading.names, catalog.rung >= 0
    counts = add_up({"owner": owner_of_post[held], "spelling": names.titles.spelling[held]}, rows=names.rows[held])
    order = sort_order(counts["owner"], -counts["rows"])
    bounds = pa.array(offsets(counts["owner"], owners), pa.int32())
    return pa.ListArray.from_arrays(bounds, texts(names.titles.spellings, counts["spelling"][order]))


def name_index(reading: Reading, catalog: Catalog) -> Columns:
    """In order of key: each title key, a rung that it leads to, and whether as its current, former or pooled name."""
    held = catalog.rung >= 0
    own, renamed, title = reading.names.titles.id[held], reading.rules.posts.title[held], catalog.title[held]
    rung = catalog.rung[held]
    index = add_up(
        {
            "key": np.r_[own, renamed, title],
            "rung": np.r_[rung, rung, rung],
            "kind": np.r_[
                np.where(own == title, CURRENT, np.where(own == renamed, POOLED, FORMER)),
                np.where(renamed == title, CURRENT, POOLED),
                np.full(len(title), CURRENT),
            ].astype(np.int8),
        }
    )
    return index | {
        "key": np.array(reading.names.titles.keys, object)[index["key"]],
        "organization": catalog.rungs["organization"][index["rung"]],
        "title": catalog.rungs["title"][index["rung"]],
    }


def title_of_each_key(index: Columns) -> dict[str, int]:
    """Where a key is one title's current name and another's former one, the current name wins."""
    order = sort_order(-index["kind"])
    return dict(zip(index["key"][order].tolist(), index["title"][order].tolist(), strict=True))
