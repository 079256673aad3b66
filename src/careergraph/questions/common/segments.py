"""Naming the rows of a summary."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from careergraph.errors import QueryError, quoted
from careergraph.messages import Cure
from careergraph.model.figures.band_names import organization_of
from careergraph.model.figures.keys import job_keys
from careergraph.model.figures.scope import Scope, family_names
from careergraph.questions.common.answers import band_columns, family_columns, job_names, text_column
from careergraph.read.inputs.columns import header_key
from careergraph.support.arrays import Array, Ids, look_up


def segment_columns(scope: Scope, by: str, segment: Ids) -> dict[str, Any]:
    segment, jobs = segment.astype(np.int64), scope.jobs
    if by == "job":
        key = text_column(job_keys(scope.record, jobs.job[segment], jobs.title[segment]))
        return (
            job_names(jobs, segment)
            | {"key": key}
            | family_columns(scope.record, jobs.family[segment], jobs.band[segment], organization_of(scope))
        )
    if by == "all":
        return {}
    if by == "band":
        return band_columns(scope.record, segment, organization_of(scope))
    return {"family": text_column(look_up(scope.record.derived(family_names).name, segment, None))}


def in_usual_order(table: pd.DataFrame, by: str, size: Array) -> pd.DataFrame:
    """Bands from the top, and otherwise the largest first."""
    key = table["band"].fillna(0).to_numpy(float) if by == "band" else size
    return table.take(np.argsort(-key, kind="stable")).reset_index(drop=True)


def find_column(wanted: str, choices: Sequence[str]) -> str:
    if found := [choice for choice in choices if header_key(choice) == header_key(wanted)]:
        return found[0]
    raise QueryError(
        f"This model can go by {quoted(choices)}, and not by {wanted!r}.",
        Cure("To add a column, fit again with {}.", "group"),
    )
