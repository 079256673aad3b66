"""What people call working conditions, and O*NET's measure of each. The names are model-written."""

from typing import NamedTuple

from careergraph.words.occupations.groups import is_among


class Condition(NamedTuple):
    """A job has the condition where its `value` reaches `bound`, a point that O*NET's scale labels as `label`."""

    names: str  # with commas between them
    value: str
    table: str
    bound: int
    label: str


_IMPORTANT = ("Work Activities", 3, "important to the job")
_HALF_THE_TIME = ("Work Context", 3, "about half the time")
_MONTHLY = ("Work Context", 3, "once a month or more")
_WEEKLY = ("Work Context", 4, "once a week or more")  # for what nearly every job has now and then
CONDITIONS = (
    Condition(
        "physical work, physical labor, physical labour, physical effort, physically demanding, manual work, "
        "manual labor, manual labour, heavy work, hands-on work",
        "physical",
        *_IMPORTANT,
    ),
    Condition("lifting, heavy lifting, carrying, lifting and carrying", "lifting", *_IMPORTANT),
    Condition("sitting, sitting down, sitting all day, desk work, sedentary", "sitting", *_HALF_THE_TIME),
    Condition("standing, standing up, standing all day, being on my feet", "standing", *_HALF_THE_TIME),
    Condition("bending, twisting, bending and twisting", "bending", *_HALF_THE_TIME),
    Condition("outdoors, outside, working outdoors, working outside, weather", "outdoors", *_MONTHLY),
    Condition("hazards, hazardous, danger, dangerous", "hazards", *_MONTHLY),
    Condition("noise, noisy, loud, loud noise", "noise", *_WEEKLY),
    Condition("time pressure, pressure, deadlines, tight deadlines", "time_pressure", *_WEEKLY),
    Condition("conflict, confrontation", "conflict", *_WEEKLY),
)
# No value that is read from O*NET measures these. They are listed so that none is taken for a job's title.
UNMEASURED = (
    "nights, night shifts, shifts, evenings, weekends, overtime, long hours, on call, travel, travelling, traveling, "
    "stress, stressful, heights, climbing, ladders, kneeling, walking, heat, cold, dust, chemicals, screens, phones, "
    "indoors"
)


def condition_named(name: str) -> Condition | None:
    return next((each for each in CONDITIONS if is_among(name, each.names)), None)
