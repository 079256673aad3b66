"""Everything that a model is: its settings, what was read, a few fitted figures, and its tables."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from careergraph.errors import QueryError
from careergraph.model.schema import STORED_AS
from careergraph.options.settings import Settings
from careergraph.support.packed import PackedTable, as_arrays
from careergraph.support.tables import Table
from careergraph.support.threads import on_all_cores

Derived = TypeVar("Derived")
Stored = TypeVar("Stored", bound=Table)


@dataclass(frozen=True)
class Record:
    settings: Settings
    audit: Mapping[str, Any]
    facts: Mapping[str, Any]
    tables: Mapping[str, PackedTable]
    _derived: dict[object, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy, or another process, works out again what it needs."""
        return Record, (self.settings, self.audit, self.facts, self.tables)

    @property
    def is_published(self) -> bool:
        return bool(self.facts.get("is_published"))

    def packed(self, kind: type[Table]) -> PackedTable:
        if (name := STORED_AS[kind]) not in self.tables:
            if self.is_published:
                raise QueryError(f"That needs the original model. A published one holds no table of {name}.")
            raise QueryError(f"This model has no table of {name}, which that needs. Fit it again from the histories.")
        return self.tables[name]

    def read(self, kind: type[Stored], /, *columns: str, **wanted: Any) -> Stored:
        """Some columns of a table, or all. Each keyword keeps the rows with that value, or with one of those."""
        return kind(**as_arrays(self.packed(kind).read(*columns, **wanted)))

    def has(self, kind: type[Table]) -> bool:
        return STORED_AS[kind] in self.tables

    def having(self, *tables: Table) -> "Record":
        packed = on_all_cores(lambda table: (STORED_AS[type(table)], PackedTable.of(table)), tables)
        return replace(self, tables={**self.tables, **dict(packed)})

    def derived(self, make: Callable[["Record"], Derived]) -> Derived:
        """Something worked out from this record alone, which never changes, so it is made once."""
        if make not in self._derived:
            self._derived[make] = make(self)
        result: Derived = self._derived[make]
        return result
