"""Everything that a model is: its settings, what was read, a few fitted figures, and its tables."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from careergraph.errors import QueryError
from careergraph.model.schema import STORED_AS
from careergraph.options.settings import Settings
from careergraph.support.packed import PackedTable, as_arrays
from careergraph.support.tables import Table

Derived = TypeVar("Derived")
Stored = TypeVar("Stored", bound=Table)


@dataclass(frozen=True)
class Record:
    """`for_sharing` marks a view whose answers go to people who may not see the model itself."""

    settings: Settings
    audit: Mapping[str, Any]
    facts: Mapping[str, Any]
    tables: Mapping[str, PackedTable]
    for_sharing: bool = False
    _derived: dict[object, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy, or another process, works out again what it needs."""
        return Record, (self.settings, self.audit, self.facts, self.tables, self.for_sharing)

    def packed(self, kind: type[Table]) -> PackedTable:
        if (name := STORED_AS[kind]) not in self.tables:
            raise QueryError(f"This model has no table of {name}, which that needs. Fit it again from the histories.")
        return self.tables[name]

    def read(self, kind: type[Stored], /, *columns: str, **wanted: Any) -> Stored:
        """Some columns of a table, or all. Each keyword keeps the rows with that value, or with one of those."""
        return kind(**as_arrays(self.packed(kind).read(*columns, **wanted)))

    def derived(self, make: Callable[["Record"], Derived]) -> Derived:
        """Something worked out from this record alone, which never changes, so it is made once."""
        if make not in self._derived:
            self._derived[make] = make(self)
        result: Derived = self._derived[make]
        return result
