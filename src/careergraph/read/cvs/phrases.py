"""A line as its dates and its phrases, with what the words of each phrase suggest that it is."""

import re
from dataclasses import dataclass
from functools import cached_property

from careergraph.read.cvs.lines import Line, Style
from careergraph.read.cvs.periods import Period, periods_in
from careergraph.read.cvs.sections import Placed, Section
from careergraph.words.titles.lexicon import is_a_break
from careergraph.words.titles.spelling import plain_title
from careergraph.words.titles.title import is_a_person, read_title
from careergraph.words.titles.workers import WORKERS

_EMPLOYER = re.compile(
    r"\b(inc|llc|llp|ltd|limited|plc|gmbh|corp|corporation|company|co(?!-)|group|holdings|partners|associates"
    r"|university|college|school|academy|institute|hospital|clinic|cent(er|re)|bank|stores|council|trust|foundation"
    r"|brothers"
    r"|agency|department|county|district|services|systems|solutions|industries|restaurant|hotel)\b",
    re.IGNORECASE,
)
_APART = re.compile(r"\t| {2,}|\s[-–—]+\s|[|·•–—:;]|(,|\sat\s|@)(?![^(]{0,80}\))|$")
_STATES = (
    "(?:A[BKLRZ]|BC|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ABDEINOST]|N[BCDEHJLMSVY]|O[HKNR]|PA|QC|RI|S[CDK]|T[NX]"
    "|U[KST]|V[AT]|W[AIVY]|USA)"
)
_PLACE = re.compile(rf"([\w.]+ ){{0,3}}{_STATES}( \d{{5}})?|United (States|Kingdom)|Remote|Hybrid|On-site")
_TOWN_AND_STATE = re.compile(rf"(?:^|(?<=[\t|·•,(–—-]))\s?(?:[A-Z][a-z.]+ ?){{1,3}}, ?{_STATES}\b(?! ?[A-Za-z/&])")
_IN_A_SENTENCE = re.compile(r"\b(in|of|by|during|for|on|the|until|and) $")
# The names of a form's fields: left where a template was not filled in, or standing as labels.
_FORM_LABEL = re.compile(
    r"\bcompany name\b|\bcity\s*,\s*state\b"
    r"|\b(job title|title|position|role|employer|company|dates?|duration|period) ?:",
    re.IGNORECASE,
)
TERMS = re.compile(
    r"(full|part)[- ]time|contract|freelance|self-employed|seasonal|temporary|permanent|internship", re.IGNORECASE
)
_LENGTH = re.compile(r"\(?(\d{1,2} (y(ea)?rs?|mo(nth)?s?)\b ?){1,2}\)?(?! ?[^\W\d])")
_A_DUTY = re.compile(
    r"(?!licens|regist|certif|skill|embed|advanc|unit|chart|qualif|appli|alli|integrat|associat)[a-z]{3,}ed"
    r"|led|ran|built|i|responsible"
)
_MOST_WORDS = 9
SURELY, PERHAPS = 1.0, 0.5


@dataclass(frozen=True)
class Phrase:
    text: str
    at: int  # its place in its line
    style: Style
    follows_a_comma: bool
    needs_no_capital: bool  # the writer of its line uses none

    @cached_property
    def names_an_employer(self) -> bool:
        return _EMPLOYER.search(self.text) is not None

    @cached_property
    def is_prose(self) -> bool:
        words = self.text.split()
        has_a_full_stop = self.text.endswith(".") and len(words[-1]) > 5
        is_lower = sum(word.islower() and len(word) > 3 for word in words) > 3
        return len(words) > _MOST_WORDS or is_lower or has_a_full_stop or bool(_A_DUTY.fullmatch(words[0].casefold()))

    @cached_property
    def is_a_name(self) -> bool:
        """Whether it could name an employer, or a job that no word gives away."""
        is_lower = self.text.islower() and not self.needs_no_capital
        is_a_place = _PLACE.fullmatch(self.text) and self.as_a_title < SURELY and not self.names_an_employer
        return not (self.is_prose or is_lower or is_a_place or TERMS.fullmatch(self.text))

    @cached_property
    def as_a_title(self) -> float:
        """How surely the phrase is a job title, from 0 to SURELY."""
        if is_a_break(self.text):
            return SURELY
        words, noun = plain_title(self.text).split(), read_title(self.text).noun
        if self.is_prose or not words:
            return 0
        if noun in WORKERS and not _EMPLOYER.fullmatch(self.text.split()[-1]):
            return SURELY
        if WORKERS.intersection(words):
            return (SURELY + PERHAPS) / 2 - PERHAPS * self.names_an_employer
        return PERHAPS * (is_a_person(noun) and not self.names_an_employer)


@dataclass(frozen=True)
class Row:
    """A line in its section, with its dates taken out of its phrases."""

    line: Line
    section: Section
    is_a_heading: bool
    phrases: list[Phrase]
    periods: list[Period]

    @cached_property
    def period(self) -> Period | None:
        """The first span on the line, or else its first date."""
        return max(self.periods, key=lambda each: each.is_a_span, default=None)

    @cached_property
    def names(self) -> list[Phrase]:
        return [phrase for phrase in self.phrases if phrase.is_a_name or phrase.as_a_title == SURELY]

    @cached_property
    def is_prose(self) -> bool:
        """Whether the line is a sentence. One that only goes on into a sentence may still head an entry."""
        if self.period and _IN_A_SENTENCE.search(self.line.text[: self.period.first][-10:]):
            return True
        if not self.phrases:
            return False
        if self.period and self.period.is_a_span:
            return self.phrases[0].is_prose and all(each.as_a_title < SURELY for each in self.phrases[1:2])
        return any(phrase.is_prose for phrase in self.phrases) and self.phrases[0].as_a_title < SURELY


def row_of(placed: Placed, day_first: bool) -> Row:
    line = placed.line
    text, periods = line.text, periods_in(line.text, day_first)
    for period in periods:  # what is taken out is blanked, so that the rest keeps its place
        text = text[: period.first] + "\t" * (period.last - period.first) + text[period.last :]
    for pattern in (_FORM_LABEL, _LENGTH, re.compile(r"[(\[]\s*[)\]]")):
        text = pattern.sub(_blank, text)
    if town := _TOWN_AND_STATE.search(text):
        # With nothing before it, it may be an employer and its state, unless it has the line to itself.
        is_placed = any(map(str.isalpha, text[: town.start()])) or town[0] == text
        is_second = "," in text[: town.start()][-1:] and len(_APART.findall(text[: town.start()].strip())) <= 2
        if is_placed and not is_second and not _EMPLOYER.search(town[0]):
            text = text[: town.start()] + _blank(town) + text[town.end() :]
    phrases, at, sign = [], 0, None
    for apart in _APART.finditer(text):
        piece = re.sub(r"^[\W_]+|[^\w).+#]+$", "", text[at : apart.start()])
        piece = piece if piece.count("(") == piece.count(")") else re.sub("[()]", "", piece).strip()
        if sum(map(str.isalpha, piece)) > 1:
            phrases.append(Phrase(piece, at, line.style_at(at), sign == ",", bool(periods) and text.islower()))
        at, sign = apart.end(), apart[1]
    return Row(line, placed.section, placed.is_a_heading, phrases, periods)


def _blank(found: re.Match[str]) -> str:
    return "\t" * len(found[0])
