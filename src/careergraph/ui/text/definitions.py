"""What the figures mean, for the model at hand."""

from careergraph.errors import Message
from careergraph.model.record import Record
from careergraph.queries.preparation import credit_note
from careergraph.queries.step_columns import levels_note


def definitions(record: Record) -> dict[str, str]:
    audit, settings, facts = record.audit, record.settings, record.facts
    has_waits = facts["estimates"]["has_waits"] or (audit["layout"] == "moves" and "months" in audit["columns"])
    terms = {
        "Level": _level(record),
        "Family and band": "A family is a set of titles that people move among, or that are worded alike, unless "
        "it was "
        "given. A band is a whole-numbered level that cuts across families.",
        "Share": "Of everyone in a job, those who had made a move by a stated time. People who left, or are still "
        "waiting, count too. It describes what people did, and is not one person's chance."
        if audit["ongoing_tenure_known"]
        else "Of the people who moved on from a job, those who went that way. The data does not say how many never "
        "move.",
        "Wait": _wait(record) if has_waits else None,
        "Estimates": "Figures for rare jobs and moves lean on similar jobs, and ~ marks them. Ranges are 90%.",
        "Routes": _routes(record),
        "Pay": f"The median of what people were last paid in the job, in {facts['pay_year']} money. A raise is what "
        "the "
        "movers themselves got."
        if facts["pay_year"]
        else None,
        "Privacy": f"Titles and moves of fewer than {settings.min_people} people are not named, and counts are rounded "
        f"to {settings.min_people}. A dash is a figure that is unknown, or rests on too few.",
        "Occupations": credit_note(record),
    }
    return {term: text for term, text in terms.items() if text}


def _level(record: Record) -> str:
    if note := levels_note(record):
        return Message(note).worded({})
    by_moves = (
        "A level comes from how people moved between titles, not from pay or an organization chart. A typical "
        "promotion "
        "is 1, and 0 is a typical first job. A gap smaller than its ± is a tie."
    )
    if record.settings.choices.job_level == "experience":
        return (
            "In routes, a job's level is its holders' mean work experience, in months. On ladders it is "
            f"otherwise. {by_moves}"
        )
    return by_moves


def _wait(record: Record) -> str:
    if record.settings.choices.step_duration == "movers' mean" or record.audit["layout"] == "moves":
        return "In routes, the mean time that those who made a move had spent in the job before."
    return (
        "The time by which half of those who ever make a move have made it. Waiting that long does not bring the move."
    )


def _routes(record: Record) -> str:
    taken = f"Each step was taken by at least {record.settings.min_evidence} people"
    estimated = ", unless it is marked as estimated" * record.settings.choices.estimates_steps
    blind_to = "licences or openings" if credit_note(record) else "licences, degrees or openings"
    return f"{taken}{estimated}. Perhaps nobody took a whole route. Routes know nothing of {blind_to}."
