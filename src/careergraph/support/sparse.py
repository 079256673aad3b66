"""Sparse tables that keep only a few cells a row."""

import numpy as np
import scipy.sparse as sp

from careergraph.support.arrays import Array, first_of_each


def nearest(vectors: sp.csr_matrix, most: int) -> sp.csr_matrix:
    """Each row's likeness to the few other rows most like it. Only a block of rows is compared at a time."""
    blocks, others = [], vectors.T.tocsr()
    for first in range(0, vectors.shape[0], 500):
        alike = (vectors[first : first + 500] @ others).toarray()
        alike[np.arange(len(alike)), first + np.arange(len(alike))] = 0
        least = np.partition(alike, -min(most, alike.shape[1]), axis=1)[:, -min(most, alike.shape[1])]
        blocks.append(largest_of_rows(sp.csr_matrix(alike * (alike >= np.maximum(least, 0.1)[:, None])), 2 * most))
    return sp.vstack(blocks, "csr")


def largest_of_rows(table: sp.csr_matrix, most: int) -> sp.csr_matrix:
    cells = table.tocoo()
    kept = first_of_each(cells.row, cells.data, most)
    return sp.csr_matrix((cells.data[kept], (cells.row[kept], cells.col[kept])), table.shape)


def cells_at(table: sp.csr_matrix, row: Array, column: Array) -> Array:
    return np.asarray(table[row, column]).ravel() if len(row) else np.zeros(0)


def row_products(left: sp.csr_matrix, right: sp.csr_matrix, rows: Array, others: Array) -> Array:
    blocks = (slice(first, first + 20_000) for first in range(0, len(rows), 20_000))
    return np.concatenate(
        [np.zeros(0), *(np.asarray(left[rows[at]].multiply(right[others[at]]).sum(axis=1)).ravel() for at in blocks)]
    )


def most_alike(vectors: sp.csr_matrix, choices: sp.csr_matrix) -> Array:
    """For each row, the choice with the greatest product."""
    others = choices.T.tocsr()
    blocks = (vectors[first : first + 2000] @ others for first in range(0, vectors.shape[0], 2000))
    return np.concatenate([np.zeros(0, int), *(np.asarray(block.argmax(axis=1)).ravel() for block in blocks)])
