"""How histories are read."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import Annotated, Any

from careergraph.errors import InputError
from careergraph.messages import Cure
from careergraph.options.declaring import Option, Options, check_choice

LAYOUTS = ("spells", "events", "snapshots")
EXIT_KINDS = ("resigned", "retired", "dismissed", "other")
JOIN = " + "  # between the headers of columns that play one role together
LEAST_MEMORY = 10**9
MOST_GROUP_COLUMNS = 6
_BYTES_PER_UNIT = {"mb": 10**6, "gb": 10**9, "tb": 10**12, "mib": 2**20, "gib": 2**30, "m": 10**6, "g": 10**9}
_SHORT_ROLE_NAMES = {"org": "organization", "size": "company_size", "pay": "salary", "id": "person"}
_option = partial(Option, panel="Reading the histories")


@dataclass(frozen=True, kw_only=True, eq=False)
class ReadOptions(Options):
    """`column` and `where` may be mappings, or texts as on the command line. They are kept as mappings."""

    column: Annotated[
        Any,
        _option(
            "Name a role's column, or ignore it with ROLE=. A role named twice joins the columns.",
            "ROLE=HEADER",
            repeatable=True,
        ),
    ] = ()
    where: Annotated[Any, _option("Keep only these rows.", "HEADER=VALUE", repeatable=True)] = ()
    group: Annotated[Any, _option("A column whose groups `compare` may compare.", "HEADER", repeatable=True)] = ()
    layout: Annotated[str | None, _option("What a row is.", "NAME", choices=LAYOUTS)] = None
    encoding: Annotated[str | None, _option("The text's encoding, if it was guessed wrongly.", "NAME")] = None
    sheet: Annotated[Any, _option("A sheet of the workbook. Several are read together.", "NAME", repeatable=True)] = ()
    roster_date: Annotated[
        Any, _option("The date of a file or sheet that is one roster.", "[NAME=]DATE", repeatable=True)
    ] = ()
    day_first: Annotated[bool | None, _option("03/04/2020 is in April.")] = None
    month_first: Annotated[bool | None, _option("03/04/2020 is in March.")] = None
    as_of: Annotated[str | date | None, _option("Cut the histories back to this date.", "DATE")] = None
    observed_from: Annotated[str | date | None, _option("Leave out earlier moves and time.", "DATE")] = None
    aliases: Annotated[
        Any,
        _option("Spellings of titles and organizations to add or veto: columns from, to.", "FILE"),
    ] = None
    exit_reason: Annotated[
        Any,
        _option(
            "How to take a reason for leaving: resigned, retired, dismissed or other.", "TEXT=KIND", repeatable=True
        ),
    ] = ()
    titles: Annotated[
        str | None, _option("Whether titles stay apart, or are pooled.", "KIND", choices=("official", "free-text"))
    ] = None
    engine: Annotated[str | None, _option("What reads the rows.", "NAME", choices=("duckdb", "spark"))] = None
    memory: Annotated[str, _option("Spill to disk beyond this.", "SIZE")] = "6GB"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.memory_bytes < LEAST_MEMORY:
            raise InputError(Cure("{} must be at least 1GB.", "memory"))
        if self.month_first is not None:
            if self.day_first == self.month_first:
                raise InputError(Cure("Give only one of {} and {}.", "day_first", "month_first"))
            self._set("day_first", not self.month_first)
            self._set("month_first", None)
        named: dict[str, list[str]] = {}
        for role, headers in _pairs(self.column, "column", "ROLE=HEADER"):
            named.setdefault(_SHORT_ROLE_NAMES.get(role.lower(), role.lower()), []).extend(_texts(headers or ()))
        self._set("column", {role: JOIN.join(dict.fromkeys(headers)) for role, headers in named.items()})
        wanted: dict[str, list[str]] = {}
        for header, values in _pairs(self.where, "where", "HEADER=VALUE"):
            wanted.setdefault(header, []).extend(_texts(values))
        self._set("where", wanted)
        reasons = {text: str(kind).lower() for text, kind in _pairs(self.exit_reason, "exit_reason", "TEXT=KIND")}
        for kind in reasons.values():
            check_choice("exit_reason", kind, EXIT_KINDS)
        self._set("exit_reason", reasons)
        self._set("group", list(dict.fromkeys(_texts(self.group))))
        if len(self.group) > MOST_GROUP_COLUMNS:
            raise InputError(Cure(f"{{}} takes at most {MOST_GROUP_COLUMNS} columns.", "group"))
        self._set("sheet", _texts(self.sheet or ()))
        dates = self.roster_date
        self._set(
            "roster_date",
            [f"{name}={day}" for name, day in dates.items()] if isinstance(dates, Mapping) else _texts(dates),
        )

    @property
    def memory_bytes(self) -> int:
        match = re.fullmatch(r"(\d+(?:\.\d+)?)\s*([a-z]+)", str(self.memory).strip().lower())
        if not match or match[2] not in _BYTES_PER_UNIT:
            raise InputError(Cure(f"{{}} takes a size such as 2GB or 1500MB, not {self.memory!r}.", "memory"))
        return int(float(match[1]) * _BYTES_PER_UNIT[match[2]])


def _pairs(given: str | Sequence[str] | Mapping[str, Any], option: str, form: str) -> list[tuple[str, Any]]:
    if isinstance(given, Mapping):
        return list(given.items())
    texts = [given] if isinstance(given, str) else given
    if bad := [text for text in texts if "=" not in text]:
        raise InputError(Cure(f"{{}} takes the form {form}, not {bad[0]!r}.", option))
    return [(name.strip(), value.strip()) for name, _, value in (text.partition("=") for text in texts)]


def _texts(given: Any) -> list[str]:
    return [str(value) for value in (given if isinstance(given, list | tuple | set) else [given])]
