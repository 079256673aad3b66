"""The errors that careergraph raises. Each message names the cause and the cure."""

from collections.abc import Iterable
from itertools import islice


class CareerGraphError(Exception):
    """The base of every error that a user can put right."""


class InputError(CareerGraphError, ValueError):
    """Histories or options that cannot be read as they are."""


class ModelFileError(CareerGraphError):
    """A file that is not a model, is damaged, or comes from a newer release."""


class QueryError(CareerGraphError, ValueError):
    """A question that the model cannot answer as it was put."""


class ConvergenceError(CareerGraphError):
    """A solver stopped short of its tolerance."""


def quoted(values: Iterable[object], most: int = 12) -> str:
    """Users' words as a list for a message, cut short where they are many or long."""
    texts = [str(value) for value in islice(values, most + 1)]
    shown = [repr(text if len(text) <= 80 else text[:77] + "...") for text in texts[:most]]
    return ", ".join(shown) + (", ..." if len(texts) > most else "")
