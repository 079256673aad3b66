"""Families as communities of titles, by Louvain's method.

Two titles are tied by the square root of the people who moved between them, so that no one busy step decides, and more
weakly by being among each other's nearest in wording. Titles in one line of work are tied through it, and a tie across
lines counts for less. One run of Louvain is partly luck, so ties are first weighted by how often several runs keep them
together.
"""

import numpy as np
import scipy.sparse as sp

from careergraph.methods.families.louvain import louvain
from careergraph.support.arrays import Floats, Ids
from careergraph.support.sparse import cells_at, nearest

NEIGHBOURS = 15
WORDING_WEIGHT = 0.25
LINE_WEIGHT, ACROSS_LINES = 0.35, 0.7
_RESOLUTION_FOR_FEW, _RESOLUTION_FOR_MANY = (0.6, 1.1), 1.3
_RUNS = 5
_MOST_TITLES_TO_RUN_AGAIN = 2500


def ties_between(movers: sp.csr_matrix, vectors: sp.csr_matrix) -> sp.csr_matrix:
    """The symmetric ties between titles, from their movers and their vectors of wording."""
    alike = nearest(vectors, NEIGHBOURS).power(2)
    return sp.csr_matrix((movers + movers.T).sqrt() + WORDING_WEIGHT * (alike + alike.T))


def within_lines(ties: sp.csr_matrix, line: Ids) -> sp.csr_matrix:
    """The ties, with those across lines of work weakened. `line` is -1 for a title that names none.

    Such a title goes with the line that pulls it most, so that a Manager whom everybody becomes joins no two lines.
    """
    pull = pull_of_families(ties, line)
    line = np.where((line < 0) & (pull.getnnz(axis=1) > 0), np.asarray(pull.argmax(axis=1)).ravel(), line)
    cells = ties.tocoo()
    is_across = (line[cells.row] != line[cells.col]) & (line[cells.row] >= 0) & (line[cells.col] >= 0)
    return sp.csr_matrix((cells.data * np.where(is_across, ACROSS_LINES, 1), (cells.row, cells.col)), ties.shape)


def communities(ties: sp.csr_matrix, line: Ids, seed: int) -> Ids:
    """Each title's family, numbered from 0. Each line of work is a further node, which is tied to its titles."""
    titles, known = len(line), np.flatnonzero(line >= 0)
    to_lines = sp.csr_matrix(
        (np.full(len(known), LINE_WEIGHT), (known, line[known])), (titles, line.max(initial=0) + 1)
    )
    ties = sp.csr_matrix(sp.bmat([[ties, to_lines], [to_lines.T, None]]))
    # A few dozen titles are a few chains, which a fine resolution would cut in half.
    # Lines of work hold them together, as far as they are known.
    for_few = np.interp(len(known) / titles, [0, 1], _RESOLUTION_FOR_FEW)
    resolution = float(np.interp(np.log(titles), np.log([40, 600]), [for_few, _RESOLUTION_FOR_MANY]))
    if titles <= _MOST_TITLES_TO_RUN_AGAIN:
        cells = ties.tocoo()
        runs = np.array([louvain(ties, resolution, seed + run) for run in range(_RUNS)])
        together = (runs[:, cells.row] == runs[:, cells.col]).mean(axis=0)
        ties = sp.csr_matrix((cells.data * (0.3 + together), (cells.row, cells.col)), ties.shape)
    return np.unique(louvain(ties, resolution, seed)[:titles], return_inverse=True)[1]


def pull_of_families(ties: sp.csr_matrix, family: Ids) -> sp.csr_matrix:
    """The sum of each title's ties to each family, as (titles, families). A title whose family is -1 adds to none."""
    known = np.flatnonzero(family >= 0)
    return sp.csr_matrix(
        ties @ sp.csr_matrix((np.ones(len(known)), (known, family[known])), (len(family), family.max(initial=0) + 1))
    )


def filled_in(ties: sp.csr_matrix, family: Ids) -> Ids:
    """The families, after each title with none has joined the one that pulls it most, if any does."""
    for _ in range(4):
        pull = pull_of_families(ties, family)
        family = np.where((family < 0) & (pull.getnnz(axis=1) > 0), np.asarray(pull.argmax(axis=1)).ravel(), family)
    return family


def confidence(ties: sp.csr_matrix, family: Ids) -> Floats:
    """The share of a title's ties that are to its own family. Few ties cannot make it sure."""
    own = cells_at(pull_of_families(ties, family), np.arange(len(family)), family)
    sure: Floats = np.round(own / (np.asarray(ties.sum(axis=1)).ravel() + 0.5), 1)
    return sure
