"""What each distinct cell means, as arrays indexed by the engine's codes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np

from careergraph.errors import InputError, quoted, under
from careergraph.histories.table import Table
from careergraph.inputs.amounts import periods_per_year, read_amounts
from careergraph.inputs.columns import RECORD_NUMBER_HEADERS, header_key
from careergraph.inputs.dates import Dates, read_dates
from careergraph.inputs.values import action_of, job_precedence
from careergraph.options.reading import ReadOptions
from careergraph.support.arrays import Array
from careergraph.titles.spelling import name_key

DATE_ROLES = ("start", "end", "date", "exit", "observed", "graduation")


@dataclass(frozen=True)
class Cells:
    dates: Mapping[str, Dates]
    values: Mapping[str, Array]
    day_first: bool | None
    grades: tuple[str, ...]
    pay_periods: float  # per year, where the salary's own header says so
    pay_is_full_time: bool


def read_cells(table: Table, options: ReadOptions, today: date) -> Cells:
    date_roles = [role for role in DATE_ROLES if role in table.roles]
    columns = {role: (table.texts(role), table.distinct[role]["rows"].to_numpy()) for role in date_roles}
    dates, day_first = read_dates(columns, options.day_first, today, table.earlier.get("day_first"))
    values: dict[str, Array] = {}

    def interpret(role: str, meaning: Callable[[str | None], Any], dtype: type) -> None:
        if role in table.roles:
            values[role] = np.array([meaning(text) for text in table.texts(role)], dtype)

    is_record_number = "primary" in table.roles and header_key(table.header("primary")) in RECORD_NUMBER_HEADERS
    interpret("action", action_of, np.int8)
    interpret("status", action_of, np.int8)
    interpret("primary", lambda text: job_precedence(text, is_record_number), np.int32)
    interpret("pay_basis", periods_per_year, np.float64)
    for role in ("salary", "fte", "sequence"):
        if role in table.distinct:
            values[role] = read_amounts(table.distinct[role].column(0), table.header(role), role == "fte")
    if "fte" in values:
        values["fte"] = np.where(values["fte"] > 2, values["fte"] / 100, values["fte"])

    grades: tuple[str, ...] = ()
    if "grade" in table.roles:
        grades = tuple(sorted({_grade(text) for text in table.texts("grade")} - {""}))
        number = {grade: i for i, grade in enumerate(grades)}
        interpret("grade", lambda text: number.get(_grade(text), -1), np.int32)
    if table.where:
        values["where"] = _wanted(table)
    pay_header = table.header("salary").casefold() if "salary" in table.roles else ""
    is_pay_day = "pay_basis" in table.roles and header_key(table.header("pay_basis")) == "payfrequency"
    if "annual" in pay_header or (is_pay_day and "salary" in pay_header):
        values.pop("pay_basis", None)  # then it says only how often the salary is paid
    is_full_time = "fte" in header_key(pay_header) or "fte" in pay_header or "fulltime" in header_key(pay_header)
    return Cells(dates, values, day_first, grades, periods_per_year(pay_header), is_full_time)


def _grade(text: str | None) -> str:
    grade = " ".join((text or "").split()).upper().removesuffix(".0")
    return str(int(grade)) if grade.isdecimal() else "" if grade in ("N/A", "NULL", "-") else grade


def _wanted(table: Table) -> Array:
    combinations = table.distinct["where"]
    wanted = np.ones(len(combinations), bool)
    for column, choices in table.where.items():
        texts = combinations[column].to_pylist()
        keys = [name_key(text) for text in texts]
        chosen = {name_key(choice): choice for choice in choices}
        if absent := [chosen[key] for key in chosen.keys() - set(keys)]:
            raise InputError(
                under("where"),
                f"no row has {quoted(sorted(absent))} in the column {table.headers[column]!r}. "
                f"Its values are {quoted(sorted({text for text in texts if text}))}.",
            )
        wanted &= np.array([key in chosen for key in keys])
    return wanted
