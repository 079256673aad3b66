"""How many went from each job, family or band to each other?"""

import numpy as np
import pandas as pd

from careergraph.errors import QueryError
from careergraph.model.figures.structure import MoveMatrix
from careergraph.model.figures.summaries import summary
from careergraph.model.record import Record
from careergraph.options.questions import Matrix
from careergraph.questions.common.answers import Answer, shown_counts
from careergraph.questions.common.lookup import find_scope
from careergraph.questions.common.segments import segment_columns
from careergraph.questions.common.step_columns import NO_MOVES, parts_of_total, scope_note
from careergraph.questions.notes import Note, Reason

_NAMES = {"job": ("job", "title", "key"), "family": ("family",), "band": ("band", "band_name")}


def answer(record: Record, question: Matrix) -> Answer:
    scope, by = find_scope(record, question.org), question.by
    if not record.coverage.has_moves:
        raise QueryError(NO_MOVES)
    cells = summary(scope, MoveMatrix, by)
    cells = cells.take(cells.by == by)
    moves, rest, weights = (
        np.bincount(cells.source, own)[cells.source] for own in (cells.moves, cells.target < 0, cells.weights)
    )
    share = parts_of_total(record, cells.weights * moves / weights, moves, rest == 0)
    is_weighted = record.coverage.has_weights
    table = pd.DataFrame(
        {
            f"{end}_{name}": column
            for end, own in (("from", cells.source), ("to", np.maximum(cells.target, 0)))
            for name, column in segment_columns(scope, by, own).items()
            if name in _NAMES[by]
        }
        | {"moves": shown_counts(record, cells.moves)}
        | ({"weighted_moves": np.round(cells.weights, 2)} if is_weighted else {})
        | {"share_of_moves": np.round(share, 5)}
    )
    notes = [Note(Reason.SHARES_OF_MOVES, is_weighted=is_weighted)]
    if by != "job" and scope.organization is None and record.organization_count > 1:
        notes.append(Note(Reason.FAMILIES_OF_ALL_DATA))
    if record.withholds_small_counts:
        notes.append(Note(Reason.RARE_MOVES_LEFT_OUT))
    return Answer.of(table[cells.target >= 0], [*notes, scope_note(scope)])
