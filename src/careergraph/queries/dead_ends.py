"""The jobs that are no step in a career."""

import pandas as pd

from careergraph.model.scope import Scope
from careergraph.support.arrays import Array
from careergraph.titles.lexicon import RETIREMENT_WORDS


def dead_ends(scope: Scope) -> Array:
    """Titles that were reclassified away, and those such as Professor Emeritus, which follow a career."""
    titles = pd.Series(scope.places.title, dtype="str")
    replaced = titles.isin([each["from"] for each in scope.record.audit.get("reclassifications", ())])
    retired = titles.str.contains(rf"\b(?:{'|'.join(RETIREMENT_WORDS)})\b", case=False)
    return (retired | (replaced & (scope.places.people_now < scope.record.settings.min_people))).to_numpy(bool)
