"""Naming the rows of a summary."""

from typing import Any

import numpy as np
import pandas as pd

from careergraph.model.scope import Scope
from careergraph.queries.answers import family_columns, job_names
from careergraph.support.arrays import Array


def unit_columns(scope: Scope, by: str, unit: Array) -> dict[str, Any]:
    unit, places = unit.astype(np.int64), scope.places
    if by == "job":
        return job_names(places, unit) | family_columns(scope.record, places.family[unit], places.band[unit])
    if by == "all":
        return {}
    return {by: family_columns(scope.record, unit * (by == "family"), unit)[by]}


def in_usual_order(table: pd.DataFrame, by: str, size: Array) -> pd.DataFrame:
    """Bands from the top, and otherwise the largest first."""
    key = table["band"].fillna(0).to_numpy(float) if by == "band" else size
    return table.take(np.argsort(-key, kind="stable")).reset_index(drop=True)
