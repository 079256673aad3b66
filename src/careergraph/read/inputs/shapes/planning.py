"""Settling one part's shape, and its columns' roles."""

from collections.abc import Sequence

import pyarrow as pa

from careergraph.errors import InputError, quoted
from careergraph.messages import under
from careergraph.read.inputs.columns import Named, assign_roles, missing_title
from careergraph.read.inputs.roles import ROLES, USERS_ROLES
from careergraph.read.inputs.shapes.joined import (
    join_date_parts,
    join_name_parts,
    join_named_columns,
    join_spanned_name,
    split_date_range,
)
from careergraph.read.inputs.shapes.people import key_names
from careergraph.read.inputs.shapes.restated import join_deletion_flags, split_pay_period
from careergraph.read.inputs.shapes.shape import Shape
from careergraph.read.inputs.shapes.wide import unstack_numbered_jobs, unstack_old_and_new, unstack_years

_SHAPES = (
    unstack_numbered_jobs,
    unstack_years,
    join_named_columns,
    join_date_parts,
    join_name_parts,
    join_spanned_name,
    split_date_range,
    unstack_old_and_new,
    join_deletion_flags,
    split_pay_period,
)


def plan_shape(
    headers: Sequence[str], head: pa.Table, named: Named, one_year_will_do: bool = False
) -> tuple[Shape, dict[str, int]]:
    """Returns a part's shape, and the position of each role's column once it is applied."""
    if unknown := [role for role in named if role not in ROLES]:
        raise InputError(
            under("column"), f"there is no role {quoted(unknown)}. The roles are {', '.join(USERS_ROLES)}."
        )
    shape = Shape(headers, head, named, least_years=1 if one_year_will_do else 2)
    for recognise in _SHAPES:
        shape = recognise(shape)
    roles = assign_roles(shape.headers, shape.named, ROLES, shape.head, shape.helpers)
    if "title" not in roles:
        raise missing_title(headers)
    if "person" in roles:
        shape = key_names(shape, roles["person"])
    return shape, assign_roles(shape.headers, shape.named, ROLES, shape.head, shape.helpers)
