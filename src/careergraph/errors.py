"""The errors that careergraph raises. Each names its cause, and carries the options that cure it."""

from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from typing import Self


class Cure:
    """Advice with a {} for each option, which every interface calls by its own name. `value` is the first one's.

    With no option, it is advice that takes a command line.
    """

    def __init__(self, advice: str, *options: str, value: object = "") -> None:
        self.advice, self.options, self.value = advice, options, value

    def worded(self, name_of: Callable[[str], str], with_placeholder: bool = True) -> str:
        names = [name_of(option) for option in self.options]
        value = self.value if with_placeholder or "HEADER" not in str(self.value) else ""
        names[:1] = [f"{name} {value}".strip() for name in names[:1]]
        # Not str.format: the advice may go on to quote a user's text, braces and all.
        first, *rest = self.advice.split("{}", len(names))
        return first + "".join(name + text for name, text in zip(names, rest, strict=True))

    def __str__(self) -> str:
        return self.worded(flag)


class Message(str):
    """Sentences and cures. As text, it is worded for the command line."""

    parts: list[str | Cure]

    def __new__(cls, *parts: str | Cure) -> Self:
        message = super().__new__(cls, " ".join(filter(None, map(str, parts))))
        message.parts = [piece for part in parts for piece in (part.parts if isinstance(part, Message) else [part])]
        return message

    def worded(self, names: Mapping[str, str]) -> str:
        """For an interface that offers only these options, by these names. Cures that need others are left out."""
        offered = [
            part if isinstance(part, str) else part.worded(names.__getitem__, with_placeholder=False)
            for part in self.parts
            if isinstance(part, str) or (part.options and names.keys() >= set(part.options))
        ]
        plainly = (
            part.worded(lambda option: option.replace("_", " "), False) for part in self.parts if isinstance(part, Cure)
        )
        return " ".join(filter(None, offered)) or " ".join(plainly)


class CareerGraphError(Exception):
    """The base of every error that a user can put right."""

    def __init__(self, *parts: str | Cure) -> None:
        self.message = Message(*parts)
        super().__init__(self.message)

    @property
    def option(self) -> str | None:
        """The keyword of the option that would cure it, if one would."""
        return next((part.options[0] for part in self.message.parts if isinstance(part, Cure) and part.options), None)


class InputError(CareerGraphError, ValueError):
    """Histories or options that cannot be read as they are."""


class ModelFileError(CareerGraphError):
    """A file that is not a model, is damaged, or comes from a newer release."""


class QueryError(CareerGraphError, ValueError):
    """A question that the model cannot answer as it was put."""


class UnclearName(QueryError):
    """A name that means nothing here, or several things. Its first sentence says which.

    `choices` has what to give in its place (or for the option `sets`), under a label for each.
    """

    def __init__(
        self, *parts: str | Cure, name: object = "", choices: Mapping[str, str] | None = None, sets: str | None = None
    ) -> None:
        super().__init__(*parts)
        self.name, self.choices, self.sets = str(name), choices or {}, sets


class ConvergenceError(CareerGraphError):
    """A solver stopped short of its tolerance."""


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def quoted(values: Iterable[object], most: int = 12) -> str:
    """Users' words as a list for a message, cut short where they are many or long."""
    texts = [str(value) for value in islice(values, most + 1)]
    shown = [repr(text if len(text) <= 80 else text[:77] + "...") for text in texts[:most]]
    return ", ".join(shown) + (", ..." if len(texts) > most else "")


def under(option: str) -> Cure:
    """Heads a message about the value that an option was given."""
    return Cure("{}:", option)


def name_column(advice: str, role: str) -> Cure:
    return Cure(advice, "column", value=f"{role}=HEADER")
