"""What a user can choose: how histories are read, and how a model is fitted."""

import math
import os
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from datetime import date
from typing import Any

from careergraph.errors import InputError, quoted

LAYOUTS = ("spells", "events", "snapshots")
ENGINES = ("duckdb", "spark")
RECIPES = ("default", "paper")
TRANSFORMS = ("log", "sqrt", "cbrt", "fourth-root")
JOB_ATTRIBUTES = ("organization", "industry", "company_size")
PAPER_CRITERIA = ("duration", "level", "desirability")
_BYTES_PER_UNIT = {"mb": 10**6, "gb": 10**9, "tb": 10**12, "mib": 2**20, "gib": 2**30, "m": 10**6, "g": 10**9}
LEAST_MEMORY = 10**9
_ROLE_NAMES = {"org": "organization", "size": "company_size", "pay": "salary", "id": "person"}

PathName = str | os.PathLike[str]


def check_choice(option: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(f"{option} cannot be {value!r}. Choose from {', '.join(choices)}.")


def check_range(option: str, value: float, low: float, high: float = math.inf) -> None:
    if not (isinstance(value, int | float) or hasattr(value, "__float__")) or not low <= value <= high:
        limits = f"at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
        raise InputError(f"{option} must be a number {limits}, not {value!r}.")


def name_list(names: str | Sequence[str]) -> tuple[str, ...]:
    """Names given as a sequence, or as one text with commas."""
    return tuple(name.strip() for name in (names.split(",") if isinstance(names, str) else names) if name.strip())


@dataclass(frozen=True)
class ReadOptions:
    """The options of everything that reads histories. Each has the name of its command-line option."""

    column: Mapping[str, str | None] = field(default_factory=dict)
    where: Mapping[str, str | Sequence[str]] = field(default_factory=dict)
    layout: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    day_first: bool | None = None
    as_of: str | date | None = None
    observed_from: str | date | None = None
    aliases: PathName | Mapping[str, str | None] | None = None
    engine: str | None = None
    memory: str | None = None
    earlier: Mapping[str, Any] | None = None  # a model's audit, whose reading applies again to the same kind of export

    def __post_init__(self) -> None:
        if self.layout is not None:
            check_choice("--layout", self.layout, LAYOUTS)
        if self.engine is not None:
            check_choice("--engine", self.engine, ENGINES)
        if self.memory_bytes < LEAST_MEMORY:
            raise InputError("--memory must be at least 1GB.")

    @property
    def memory_bytes(self) -> int:
        match = re.fullmatch(r"(\d+(?:\.\d+)?)\s*([a-z]+)", str(self.memory or "6GB").strip().lower())
        if not match or match[2] not in _BYTES_PER_UNIT:
            raise InputError(f"--memory takes a size such as 2GB or 1500MB, not {self.memory!r}.")
        return int(float(match[1]) * _BYTES_PER_UNIT[match[2]])


@dataclass(frozen=True)
class Settings:
    """How a model is fitted. The defaults are those of the default recipe."""

    recipe: str = "default"
    min_people: int = 5
    min_evidence: int = 5
    min_title_support: int = 1
    job_by: tuple[str, ...] = ("industry", "company_size")
    criteria: tuple[str, ...] = PAPER_CRITERIA
    horizon: float = 10.0
    transform: str = "log"
    beta: float = 1.0
    mu0: float = 0.0
    sigma0: float = 5.0
    gamma: float = 0.7
    grid: int = 10
    max_sweeps: int = 50
    jump: float = 0.15
    seed: int = 0

    def __post_init__(self) -> None:
        check_choice("--recipe", self.recipe, RECIPES)
        check_choice("--transform", self.transform, TRANSFORMS)
        for attribute in self.job_by:
            check_choice("--job-by", attribute, ("title", *JOB_ATTRIBUTES))
        for name, (low, high) in _RANGES.items():
            check_range("--" + name.replace("_", "-"), getattr(self, name), low, high)
        if self.gamma > 0.999 and not self.as_published:
            raise InputError("--gamma must be at most 0.999, except under --recipe paper.")
        if not self.criteria:
            raise InputError("--criteria needs at least one name, such as level.")

    @property
    def as_published(self) -> bool:
        return self.recipe == "paper"

    @property
    def horizon_months(self) -> int:
        return round(self.horizon * 12)


_RANGES = {
    "min_people": (1, 10**9),
    "min_evidence": (1, 10**9),
    "min_title_support": (1, 10**9),
    "horizon": (1, 50),
    "beta": (1e-3, 1e3),
    "mu0": (-1e6, 1e6),
    "sigma0": (1e-3, 1e3),
    "gamma": (1e-3, 1),
    "grid": (1, 100),
    "max_sweeps": (1, 10_000),
    "jump": (0.01, 1),
    "seed": (0, 2**32 - 1),
}


def _pairs(given: str | Sequence[str], option: str, form: str) -> list[tuple[str, str]]:
    texts = [given] if isinstance(given, str) else given
    if bad := [text for text in texts if "=" not in text]:
        raise InputError(f"{option} takes the form {form}, not {bad[0]!r}.")
    return [(name.strip(), value.strip()) for name, _, value in (text.partition("=") for text in texts)]


def read_options(given: Mapping[str, Any], others: Sequence[str] = ()) -> ReadOptions:
    """`column` and `where` may be mappings, or texts as on the command line."""
    chosen = {name: value for name, value in given.items() if value is not None}
    if "month_first" in chosen:
        chosen["day_first"] = not chosen.pop("month_first")
    known = [option.name for option in fields(ReadOptions) if option.name != "earlier"]
    if unknown := [name for name in chosen if name not in known]:
        raise InputError(f"There is no option {quoted(unknown)}. The options are {', '.join([*known, *others])}.")
    if not isinstance(column := chosen.get("column", {}), Mapping):
        column = dict(_pairs(column, "--column", "ROLE=HEADER"))
    chosen["column"] = {_ROLE_NAMES.get(role.lower(), role.lower()): header for role, header in column.items()}
    if not isinstance(chosen.get("where", {}), Mapping):
        pairs = _pairs(chosen["where"], "--where", "HEADER=VALUE")
        chosen["where"] = {header: [value for own, value in pairs if own == header] for header, _ in pairs}
    return ReadOptions(**chosen)


def split_options(given: Mapping[str, Any]) -> tuple[ReadOptions, Settings]:
    """Sort keyword arguments into the two records. None means the recipe's default."""
    defaults = Settings()
    chosen = {option.name: given[option.name] for option in fields(Settings) if given.get(option.name) is not None}
    for name in ("job_by", "criteria"):
        if name in chosen:
            chosen[name] = name_list(chosen[name])
    if chosen.get("recipe") == "paper":
        defaults = Settings(recipe="paper", min_evidence=1, min_title_support=100)
    setting_names = [option.name for option in fields(Settings)]
    reading = read_options({name: value for name, value in given.items() if name not in setting_names}, setting_names)
    return reading, replace(defaults, **chosen)
