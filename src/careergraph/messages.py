"""Messages that name options. Each medium calls an option by its own name: a flag, a keyword or a form's field."""

import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True)
class Choice:
    """An option, and perhaps what to give it."""

    option: str
    value: object = None


@dataclass(frozen=True)
class ColumnChoice:
    """A role's column: any header if it is None, and no column if it is blank."""

    role: str
    header: str | None = None
    option = "column"


@dataclass(frozen=True)
class Command:
    name: str
    option = None


Mention = Choice | ColumnChoice | Command
Medium = Callable[[Mention], str | None]  # None for what it does not offer


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def on_the_command_line(mention: Mention) -> str:
    match mention:
        case Choice(option, value):
            return flag(option) if value is None else f"{flag(option)} {shlex.quote(str(value))}"
        case ColumnChoice(role, header):
            return f"--column {role}={'HEADER' if header is None else header and repr(header)}"
        case Command(name):
            return f"`careergraph {name}`"


def in_python(mention: Mention) -> str:
    match mention:
        case Choice(option, value):
            return f"`{option}`" if value is None else f"{option}={value!r}"
        case ColumnChoice(role, header):
            return f"column={{{role!r}: {'HEADER' if header is None else repr(header or None)}}}"
        case Command(name):
            return f"`{name}()`"


@dataclass(frozen=True)
class Fields:
    """A form or an address, with a label for each option and role that it offers."""

    options: Mapping[str, str]
    roles: Mapping[str, str]

    def __call__(self, mention: Mention) -> str | None:
        match mention:
            case Choice(option, value) if option in self.options:
                return self._set_to(self.options[option], value)
            case ColumnChoice(role, header) if role in self.roles:
                return self._set_to(self.roles[role], "Ignore" if header == "" else header)
        return None

    @staticmethod
    def _set_to(label: str, value: object) -> str:
        return f"“{label}”" if value is None else f"“{label}” set to {value}"


without_options = Fields({}, {})


class Cure:
    """Advice with a {} for each thing that it mentions. A bare name is an option."""

    def __init__(self, advice: str, *mentions: str | Mention) -> None:
        self.advice = advice
        self.mentions = [Choice(each) if isinstance(each, str) else each for each in mentions]

    def worded(self, medium: Medium) -> str | None:
        """The advice with a medium's names filled in, or None if the medium lacks one of them."""
        names = [name for name in map(medium, self.mentions) if name]
        if len(names) < len(self.mentions):
            return None
        # Not str.format: the advice may go on to quote a user's text, braces and all.
        first, *rest = self.advice.split("{}", len(names))
        return first + "".join(name + text for name, text in zip(names, rest, strict=True))

    def __str__(self) -> str:
        return self.worded(in_python) or ""


class Message(str):
    """Sentences and cures, which each medium words in its own way. As a plain string, it is worded for Python."""

    parts: list[str | Cure]

    def __new__(cls, *parts: str | Cure | None) -> Self:
        given = [part for part in parts if part]
        message = super().__new__(cls, " ".join(map(str, given)))
        message.parts = [piece for part in given for piece in (part.parts if isinstance(part, Message) else [part])]
        return message

    def worded(self, medium: Medium) -> str:
        """The message for a medium, without the cures that the medium does not offer."""
        offered = [part if isinstance(part, str) else part.worded(medium) for part in self.parts]
        return " ".join(filter(None, offered))


def under(option: str) -> Cure:
    """A heading for a message about the value that an option was given."""
    return Cure("{}:", option)


def name_column(advice: str, role: str) -> Cure:
    return Cure(advice, ColumnChoice(role))
