"""Telling that a CV is not in English. Foreign names of people, places and employers count for nothing."""

import re
import unicodedata
from collections.abc import Sequence

from careergraph.errors import InputError
from careergraph.read.cvs.lines import Line
from careergraph.read.cvs.sections import Section, heading_of

# These lists are model-written. They have the commonest small words, and the headings over work and education.
_ENGLISH = re.compile(r"the|and|of|to|for|with|in|on|at|by|from|as|an?|my|was")
_FOREIGN = re.compile(
    r"de|del|la|las|el|los|y|en|con|para|por|du|des|les?|et|pour|dans|avec|sur|und|der|die|das|von|für|mit|im|bei"
    r"|zur?|di|della|dei|il|e|da|dos|em|com|na|van|het|een|voor|met"
    r"|och|og|för|av|af|på|til|w|z|oraz|dla|ve|ile|și|dan|yang"
)
_FOREIGN_HEADING = re.compile(
    r"(experiencia|experiência|expériences?|esperienz[ae]|experiență|doświadczenie|pengalaman|formación)( \w+)*"
    r"|formação( \w+)*"
    r"|experiences? professionnelles?|parcours professionnel|educación|istruzione|formazione|wykształcenie"
    r"|\w*(erfahrung|ervaring|erfarenhet|erfaring)(en)?|(beruflicher )?werdegang|ausbildung|opleiding(en)?|utbildning"
    r"|uddannelse|utdanning|työkokemus|iş deneyimi|kinh nghiệm( \w+)*"
)
_LEAST_SMALL_WORDS = 6


def refuse_another_language(lines: Sequence[Line]) -> None:
    if _is_foreign(lines):
        raise InputError(
            "it does not seem to be in English, and only English can be read.",
            "Translate it, or give its jobs in English as a table with the columns title, start_date and end_date.",
        )


def _is_foreign(lines: Sequence[Line]) -> bool:
    text = "\n".join(line.text for line in lines)
    letters = [letter for letter in text if letter.isalpha()]
    if 2 * sum(not unicodedata.name(letter, "").startswith("LATIN") for letter in letters) > len(letters):
        return True
    firsts = [line.cells[0].text.strip(": ").casefold() for line in lines]
    is_headed_in_english = any(first.isascii() and heading_of(first) is Section.WORK for first in firsts)
    if not is_headed_in_english and any(map(_FOREIGN_HEADING.fullmatch, firsts)):
        return True
    # In a name, such as Banco de la Nación, a small word is followed by a capital or by another small word.
    pairs = re.findall(r"\b([^\W\d_]+) (?=([^\W\d_]+))", text)
    foreign = sum(
        bool(_FOREIGN.fullmatch(word)) and after.islower() and not _FOREIGN.fullmatch(after) for word, after in pairs
    )
    english = sum(bool(_ENGLISH.fullmatch(word)) for word, _ in pairs)
    return foreign >= _LEAST_SMALL_WORDS * (1 + is_headed_in_english) and foreign > 2 * english
