"""Everything that a model is: its settings, what was read, a few fitted figures, and its tables."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from careergraph.model.tables import Tables
from careergraph.options.settings import Settings

Derived = TypeVar("Derived")

TABLES = (
    "organizations",
    "names",
    "rungs",
    "rung_pairs",
    "rung_steps",
    "links",
    "jobs",
    "pairs",
    "steps",
    "weights",
    "positions",
    "spells",
)


@dataclass(frozen=True)
class Record:
    """`for_sharing` marks a view whose answers go to people who may not see the model itself."""

    settings: Settings
    audit: Mapping[str, Any]
    facts: Mapping[str, Any]
    tables: Tables
    for_sharing: bool = False
    _derived: dict[object, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    def derived(self, make: Callable[["Record"], Derived]) -> Derived:
        """Something worked out from this record alone, which never changes, so it is made once."""
        if make not in self._derived:
            self._derived[make] = make(self)
        result: Derived = self._derived[make]
        return result
