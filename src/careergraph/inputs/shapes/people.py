"""Names that stand in for ids."""

import re

import pyarrow as pa

from careergraph.inputs.columns import header_key
from careergraph.inputs.roles import NAME_HEADERS
from careergraph.inputs.shapes.joined import name_parts
from careergraph.inputs.shapes.shape import Shape
from careergraph.options.reading import JOIN
from careergraph.titles.spelling import plain_words

_STAND_IN = re.compile(
    r"((name|employee) )?(redacted|withheld|confidential|anonymous|unknown|suppressed|protected|exempt|undisclosed"
    r"|not (provided|disclosed|available|listed|given)|vacant|vacancy|unfilled|tb[adh]|n a|null|none|x{3,}|\s)+"
    r"(name|employee|position)?|"
)


def is_name_header(header: str) -> bool:
    return header_key(header) in NAME_HEADERS or bool(name_parts(header.split(JOIN)))


def key_names(shape: Shape, position: int) -> Shape:
    """People are grouped by a key that ignores case and punctuation. "REDACTED" is nobody."""
    if not is_name_header(shape.headers[position]) or pa.types.is_integer(shape.head.column(position).type):
        return shape
    shape = shape.with_column("name_key", "(name as a key)", _key, [position])
    return shape.with_column("stand_in", "(stand-in name)", _stand_in_mark, [position])


def _key(name: str) -> str | None:
    last, _, first = name.partition(",")
    words = " ".join(plain_words(f"{first} {last}"))
    return None if _STAND_IN.fullmatch(words) else words


def _stand_in_mark(name: str) -> str | None:
    return "yes" if name and _key(name) is None else None
