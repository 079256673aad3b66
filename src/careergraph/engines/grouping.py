"""Bringing each person's rows together on one machine, in bounded memory and with no sort of the whole table.

Rows are dealt by a hash of their id into piles on disk, each about the size of a batch, and a pile is then grouped in
memory by the ids themselves. A pile that is still too large is dealt again.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from careergraph.engines.protocol import joined, person_starts, without_null_words
from careergraph.errors import InputError
from careergraph.support.arrays import Array, offsets, sort_order
from careergraph.support.threads import working_ahead

HASH = "hash_of_person"
MOST_PILES = 256  # so that a pile's number is one byte
_LARGEST_PILE = 1.25  # batches


def piles_of_people(
    batches: Iterable[pa.RecordBatch], rows: int, batch_rows: int, scratch: Path, advance: Callable[[int], None]
) -> Iterator[pa.RecordBatch]:
    """Batches that each hold all the rows of their people, in any order. Those given have a HASH column of uint64."""

    def cleaned() -> Iterator[pa.RecordBatch]:
        seen = 0
        for batch in working_ahead(without_null_words, batches):
            if not seen and rows > len(batch):  # a column that is no id at all is refused without reading on
                grouped(batch)
            advance(len(batch))
            seen += len(batch)
            yield batch
        if seen != rows:
            raise InputError("The input changed while it was being read. Try again once nothing is writing to it.")

    if rows <= _LARGEST_PILE * batch_rows:
        return joined(cleaned(), rows)
    return _dealt(cleaned(), rows, batch_rows, scratch, 1)


def grouped(pile: pa.RecordBatch) -> tuple[pa.RecordBatch, Array]:
    """Each person's rows side by side, and where each person's begin."""
    hashes, pile = pile[HASH].to_numpy(), pile.drop_columns(HASH)
    starts = person_starts(pile["person"])
    of_runs = np.sort(hashes[starts[pile["person"].is_valid().to_numpy(zero_copy_only=False)[starts]]])
    if (of_runs[1:] != of_runs[:-1]).all():  # as in most exports
        return pile, starts
    pile = pile.take(sort_order(pc.dictionary_encode(pile["person"]).indices.fill_null(-1).to_numpy()))
    return pile, person_starts(pile["person"])


def _dealt(
    batches: Iterable[pa.RecordBatch], rows: int, batch_rows: int, scratch: Path, used: int
) -> Iterator[pa.RecordBatch]:
    """`used` is the product of the numbers of piles in earlier deals, which is how much of the hash they took."""
    paths = [scratch / f"pile{used}-{pile}" for pile in range(min(-(-rows // batch_rows), MOST_PILES))]
    sizes = np.zeros(len(paths), np.int64)
    for pieces in working_ahead(partial(_deal, count=len(paths), used=used), batches):
        for pile, piece in enumerate(pieces):
            with paths[pile].open("ab") as file:
                file.write(b"" if file.tell() else piece.schema.serialize())
                file.write(piece.serialize())
            sizes[pile] += len(piece)
    for pile in np.argsort(-sizes, kind="stable"):
        path, size = paths[pile], int(sizes[pile])
        if size > _LARGEST_PILE * batch_rows:  # it may be one person, past the limit, whom no deal can split
            grouped(next(joined(spooled(path), batch_rows)))
        if _LARGEST_PILE * batch_rows < size < rows:
            yield from _dealt(joined(spooled(path), batch_rows), size, batch_rows, scratch, used * len(paths))
        else:
            yield from joined(spooled(path), size)
        path.unlink()


def spooled(path: Path) -> Iterator[pa.RecordBatch]:
    with pa.OSFile(str(path)) as file:
        yield from pa.ipc.open_stream(file)


def _deal(batch: pa.RecordBatch, count: int, used: int) -> list[pa.RecordBatch]:
    pile = batch[HASH].to_numpy() // np.uint64(used)
    if batch["person"].null_count:  # rows with no id belong to nobody, and must not all fall on one pile
        nameless = np.flatnonzero(batch["person"].is_null().to_numpy(zero_copy_only=False))
        pile[nameless] = np.arange(len(nameless))
    pile = (pile % np.uint64(count)).astype(np.uint8)
    order = np.argsort(pile, kind="stable")
    bounds, batch = offsets(pile[order], count), batch.take(order)
    return [batch[low:high] for low, high in pairwise(bounds)]
