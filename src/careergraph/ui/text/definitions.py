"""What the figures mean, for the model at hand."""

from careergraph.messages import Message, without_options
from careergraph.model.record import Record
from careergraph.questions.advice.preparation import credit_note
from careergraph.questions.common.phrases import people_text
from careergraph.questions.common.step_columns import has_waits, levels_note

_LEVEL = (
    "A level comes from how people moved between titles, not from pay or an organization chart. A typical promotion "
    "is 1, and 0 is a typical first job. A gap smaller than its ± is a tie."
)
_FAMILY_AND_BAND = (
    "A family is a set of titles that people move among, or that are worded alike, unless it was given. A band cuts "
    "across families. It is the title's commonest grade, or without grades a whole-numbered level."
)
_SHARE_OVER_TIME = (
    "Of everyone in a job, those who had made a move by a stated time. People who left, or are still waiting, count "
    "too. It describes what people did, and is not one person's chance."
)
_SHARE_OF_MOVERS = (
    "Of the people who moved on from a job, those who went that way. The data does not say how many never move."
)
_PAY = "The median of what people were last paid in the job, in {} money. A raise is what the movers themselves got."
_ESTIMATES = "~ marks a figure that leans on similar jobs, and * one that rests on only a few people. Ranges are 90%."
_DIRECTION = "Up, sideways or down, by levels, pay, grades and what the employer calls the move. Otherwise unclear."
_CONFIDENTIAL = "This shows every title and move, even of one person. It is as confidential as the histories."
_PRIVACY = (
    "Titles and moves of fewer than {floor} people are not named, and counts are rounded to {floor}. A dash is a "
    "figure that is unknown, or rests on too few."
)


def definitions(record: Record) -> dict[str, str]:
    """The terms that apply to a model, each with its meaning there."""
    coverage, floor = record.coverage, record.settings.min_people
    terms = {
        "Level": _level(record),
        "Family and band": _FAMILY_AND_BAND,
        "Share": _SHARE_OVER_TIME if coverage.ongoing_tenure_known else _SHARE_OF_MOVERS,
        "Wait": _wait(record) if has_waits(record) else None,
        "Estimates": _ESTIMATES,
        "Direction": _DIRECTION,
        "Routes": _routes(record),
        "Pay": _pay(record),
        "Privacy": _PRIVACY.format(floor=floor) if record.is_published else _CONFIDENTIAL,
        "Data": record.settings.credit and f"From {record.settings.credit.rstrip('.')}.",
        "Occupations": credit_note(record),
    }
    return {term: text for term, text in terms.items() if text}


def _pay(record: Record) -> str:
    sentences = []
    if record.coverage.pay_year:
        sentences.append(_PAY.format(record.coverage.pay_year))
    if record.pay_unit:
        sentences.append(f"It is in {record.pay_unit}.")
    return " ".join(sentences)


def _level(record: Record) -> str:
    if note := levels_note(record):
        return Message(note).worded(without_options)
    if record.settings.choices.job_level == "experience":
        return f"In routes, a job's level is its holders' mean work experience, in months. Not so on ladders. {_LEVEL}"
    return _LEVEL


def _wait(record: Record) -> str:
    if record.settings.choices.step_duration == "movers' mean" or record.coverage.is_table_of_moves:
        return "In routes, the mean time that those who made a move had spent in the job before."
    return (
        "The time by which half of those who ever make a move have made it. Waiting that long does not bring the move."
    )


def _routes(record: Record) -> str:
    least = record.settings.min_evidence if record.is_published else record.evidence.people_for_a_step
    taken = f"Each step was taken by at least {people_text(least)}"
    has_estimates = record.settings.takes_rare_steps and not record.is_published
    estimated = ", or is expected of one mover in ten" if has_estimates else ""
    blind_to = "licences or openings" if credit_note(record) else "licences, degrees or openings"
    return f"{taken}{estimated}. Perhaps nobody took a whole route. Routes know nothing of {blind_to}."
