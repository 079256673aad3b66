"""Columns that restate others: one flag for several flags of deletion, and the period that is written beside pay."""

from careergraph.options.reading import JOIN
from careergraph.read.inputs.amounts import period_beside
from careergraph.read.inputs.columns import assign_roles
from careergraph.read.inputs.roles import ROLES
from careergraph.read.inputs.shapes.shape import Shape
from careergraph.read.inputs.values import says_deleted


def join_deletion_flags(shape: Shape) -> Shape:
    """A row is deleted if any flag says so: the source system's, a sync tool's, or its whole profile's."""
    flags = shape.positions("deleted")
    if len(flags) < 2 or "deleted" in shape.named:
        return shape
    return shape.with_column("deleted", JOIN.join(shape.headers[i] for i in flags), _telling_flag, flags)


def _telling_flag(*flags: str) -> str | None:
    return next((flag for flag in flags if says_deleted(flag) is not False), None)


def split_pay_period(shape: Shape) -> Shape:
    """Pay such as "$25 an hour" gives its own basis, where no column does."""
    named = {role: header for role, header in shape.named.items() if role == "salary"}
    pay = assign_roles(shape.headers, named, {"salary": ROLES["salary"]}, shape.head, shape.helpers).get("salary")
    if pay is None or shape.has("pay_basis") or "pay_basis" in shape.named:
        return shape
    if not any(map(period_beside, set(shape.texts(pay)))):
        return shape
    return shape.with_column("pay_basis", "(period of the pay)", period_beside, [pay])
