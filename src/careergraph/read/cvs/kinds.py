"""Which entries are real jobs, which one advice starts from, and which degree was finished."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from careergraph.read.cvs.degrees import RANKED, UNFINISHED, degree_in
from careergraph.read.cvs.entries import BREAK, JOB, SIDE_JOB, SKILLS, STUDY, VOLUNTEERING, Entry
from careergraph.words.titles.lexicon import is_no_job, names_the_work
from careergraph.words.titles.spelling import name_key, title_words

_AN_OFFICE = re.compile(
    r"(club |class |chapter |team |co |vice )*(president|treasurer|secretary|captain|chair\w*)|(committee )?member"
)
_A_CLUB = re.compile(
    r"\b(club|(?<!building )society|fraternity|sorority|chapter|varsity|pta|students?'? \w+)\b", re.IGNORECASE
)
_A_LICENCE = re.compile(r"\b(licen[cs]e|certificate)$", re.IGNORECASE)
_A_STUDENT = re.compile(r"((full time|university|college|graduate|undergraduate|\w+) )?student")
_A_GIG = re.compile(r"ride-?shar|\b(uber|lyft|doordash|deliveroo|instacart|gig|side (job|business))\b", re.IGNORECASE)
_LEAVES_TIME = re.compile(
    r"part[- ]time|freelanc|self[- ]employed|owner|founder|adjunct|board|casual|reserv", re.IGNORECASE
)
_ONLY_TOWARDS_IT = re.compile(
    r"coursework|towards?\b|\b(student|prep\w*|courses?|level|mini|pre|attended)\b(?! \d)", re.I
)
_MONTHS_BETWEEN_JOBS = 36
_MONTHS_OF_OVERLAP = 3  # fewer are a handover, or dates that were rounded


def highest_education(entries: Sequence[Entry]) -> tuple[str, Entry] | None:
    """Returns the highest degree that was surely finished, and its entry."""
    finished = [(degree, entry) for entry in entries if (degree := _level(entry)) and _is_finished(entry)]
    return max(finished, key=lambda each: RANKED.index(each[0]), default=None)


def _level(entry: Entry) -> str | None:
    if entry.kind != STUDY or entry.title == SKILLS:
        return None
    if entry.title.casefold() == "diploma" and "high school" in entry.organization.casefold():
        return "high-school"
    return degree_in(entry.title)


def _is_finished(entry: Entry) -> bool:
    is_over = entry.end < date.today().isoformat()[: len(entry.end)] if entry.end else not entry.start
    title = re.sub(r"(?i)\ba[- ]level", "", entry.title)
    return is_over and not UNFINISHED.search(f"{title} {entry.details}") and not _ONLY_TOWARDS_IT.search(title)


def with_kinds(entries: Sequence[Entry]) -> list[Entry]:
    """Gives each entry a kind, unless it has one, and puts the latest first."""
    worded = [replace(entry, kind=entry.kind or _by_its_words(entry)) for entry in entries]
    paid = [entry for entry in worded if entry.kind in ("", JOB)]
    told = [replace(entry, kind=entry.kind or (SIDE_JOB if _is_on_the_side(entry, paid) else JOB)) for entry in worded]
    return sorted(told, key=_lateness, reverse=True)


def _lateness(entry: Entry) -> tuple[bool, int, int]:
    return (
        bool(entry.start or entry.end) or entry.kind not in (STUDY, VOLUNTEERING),
        entry.last_month + entry.is_held,
        entry.first_month,
    )


def _by_its_words(entry: Entry) -> str:
    words = title_words(entry.title)
    if is_no_job(entry.title):
        return BREAK
    if (
        _A_LICENCE.search(entry.title.partition(",")[0])
        or _A_STUDENT.fullmatch(" ".join(words))
        or degree_in(entry.title) in RANKED[3:]
    ):
        return STUDY
    if _AN_OFFICE.fullmatch(" ".join(title_words(entry.title.partition(",")[0]))) and _A_CLUB.search(
        f"{entry.title} {entry.organization}"
    ):
        return VOLUNTEERING
    # A volunteer coach is unpaid, and a volunteer coordinator is at work.
    is_unpaid = "volunteer" in words and (words[-1] == "volunteer" or names_the_work(words[-1]))
    return VOLUNTEERING if is_unpaid else ""


def _says(pattern: re.Pattern[str], entry: Entry) -> bool:
    return pattern.search(f"{entry.title} {entry.terms}") is not None


def _is_on_the_side(entry: Entry, paid: Sequence[Entry]) -> bool:
    plain = [each for each in paid if each is not entry and not _says(_A_GIG, each) and not _says(_LEAVES_TIME, each)]
    if _says(_A_GIG, entry):
        return any(each.last_month > entry.first_month - _MONTHS_BETWEEN_JOBS for each in plain)
    for other in plain:
        # An earlier title at one employer is often left open after a promotion.
        if name_key(other.organization) == name_key(entry.organization) and not _says(_LEAVES_TIME, entry):
            continue
        overlap = min(entry.last_month, other.last_month) - max(entry.first_month, other.first_month)
        is_within = other.first_month < entry.first_month and entry.last_month <= other.last_month
        is_sure = len(entry.start) > 4 or entry.months > 12 or entry.last_month < other.last_month
        if is_within and is_sure and (other.is_held or not entry.is_held):
            return True
        if _says(_LEAVES_TIME, entry) and overlap > _MONTHS_OF_OVERLAP and entry.last_month <= other.last_month:
            return True
    return False


def real_jobs(entries: Sequence[Entry]) -> list[Entry]:
    """Returns the jobs that advice starts from. The first is the main job that is held, or else the last one."""
    begun = [entry for entry in entries if not entry.is_still_to_come]
    for kind in (JOB, SIDE_JOB):
        if found := [entry for entry in begun if entry.kind == kind]:
            return found
    return []
