"""The log-odds that a mass switch was no move, as a sum of named terms.

The numbers are judgments, not fits. They were set by reading the mass switches of three public payrolls, and
tests/test_renames.py has a case for each kind. A `Ramp` runs from its first value to its second as its input does.
"""

from typing import NamedTuple

import numpy as np

from careergraph.read.histories.infer.switch_evidence import YEAR_DAYS, Evidence
from careergraph.support.arrays import Columns, Counts, Floats, Ids, Mask, group_ids, ratio, sum_by

SURE = 2.0  # from here on it is not doubtful


class Ramp(NamedTuple):
    inputs: tuple[float, float]
    values: tuple[float, float]

    def at(self, value: Floats | Counts) -> Floats:
        return np.interp(value, self.inputs, self.values)


# What is taken to have become of the two titles.
_KEEPERS_OF_A_DEAD_TITLE = 0.25  # at most, for each who changed
_INTAKE_OF_A_DEAD_TITLE = 0.2  # at most, beside the new title's
_STRAGGLERS = 0.02  # or beside those who switched
_HOLDERS_OF_A_NEWBORN_TITLE = 0.15  # at most, beside those who switched
_WEIGHT_OF_EARLY_HOLDERS = 0.25  # a few may be given a new title some months before the rest
_SAME_WORDING = 0.85
_MOST_OF_THEM = 0.75
_KEEPERS_OF_A_RENAMED_TITLE = 1 / 3

# What each sign adds to the log-odds.
_PRIOR = -1.5
_SHARE_WHO_SWITCHED = Ramp((0, 1), (-2, 2))
_OLD_DIES, _OLD_MAY_DIE, _OLD_LIVES = 1.5, 0.5, -1.0
_NEW_IS_BORN = Ramp((np.log(5), np.log(108)), (1.5, 3.5))  # by the log of the people
_IF_SOME_HELD_IT_LONG_BEFORE = 0.6  # times that
_JOINS_A_LARGER_TITLE = -1.0
_LEAST_FROM_THE_TITLES = -2.0  # one department's holders can be reclassified while both titles live on
_TAKEN_AT_OTHER_TIMES = Ramp((0, 0.25), (0, -2.5))  # by those who took it then, for each who switched
_USUAL_STEP = 0.5  # of the title's other changes
_MOST_FOR_NEVER_TAKEN, _IMAGINED_TAKERS = 2.5, 2
_MANY_TITLES_END, _TITLES_IN_A_REFORM = 0.5, 3
_NO_RAISE = Ramp((0.25, 0.55), (1, 0))  # by the share who were raised, and times:
_PEOPLE_WITH_PAY = Ramp((5, 50), (2.5, 4))
_A_RAISE = Ramp((0.55, 0.8), (0, -1.5))  # less, as a new title may come with a general raise
_LEAST_PAID, _RAISED_WHERE_UNKNOWN = 3, 0.55
_ALL_LEVEL = Ramp((0.6, 0.9), (0, 1))  # by the share who kept their grade and pay
_WORDED_AS_A_STEP = -4.0
_WORDED_ALIKE = Ramp((0.6, 0.9), (0, 3))
_ONE_COHORT = -6.0  # a class of recruits outgrows its title, which a bought firm's staff on the same terms do not


def terms_of_no_move(seen: Evidence, is_step: Mask, likeness: Floats, organization: Ids, as_of: int) -> Columns:
    """Returns each named term of each switch's log-odds. `is_step` and `likeness` compare the two titles' wording."""
    old_dies = (seen.keepers <= _KEEPERS_OF_A_DEAD_TITLE * seen.changers) & _takes_over_the_intake(seen)
    holders_before = seen.new_holders_long_before + _WEIGHT_OF_EARLY_HOLDERS * seen.new_holders_lately
    new_is_born = holders_before <= _HOLDERS_OF_A_NEWBORN_TITLE * seen.people

    is_the_usual_step = ~old_dies & (seen.same_switch_otherwise > _USUAL_STEP * seen.changes_otherwise)
    taken_otherwise = np.where(is_the_usual_step, np.inf, seen.same_switch_otherwise / seen.people)
    expected_otherwise = seen.people / seen.changers * seen.changes_otherwise
    surprise = np.log((expected_otherwise + _IMAGINED_TAKERS) / (seen.same_switch_otherwise + _IMAGINED_TAKERS))

    that_day = group_ids(organization, seen.day)[0]
    raised = ratio(seen.raised, np.where(seen.paid >= _LEAST_PAID, seen.paid, 0), _RAISED_WHERE_UNKNOWN)
    level = _ALL_LEVEL.at(seen.level / seen.people) * old_dies
    no_raise = _NO_RAISE.at(raised) * _PEOPLE_WITH_PAY.at(seen.paid)
    return {
        "most switches are moves": np.full(len(seen), _PRIOR),
        "what became of the titles": _of_the_titles(seen, old_dies, new_is_born, as_of),
        "the step is taken at other times": _TAKEN_AT_OTHER_TIMES.at(taken_otherwise),
        "it is never taken otherwise": np.clip(surprise, 0, _MOST_FOR_NEVER_TAKEN) * ~new_is_born,
        "other titles ended that day": _MANY_TITLES_END
        * (sum_by(that_day, old_dies, 0)[that_day] >= _TITLES_IN_A_REFORM),
        "grade and pay": np.maximum(no_raise, level * _PEOPLE_WITH_PAY.at(seen.level)) + _A_RAISE.at(raised),
        "wording": np.where(is_step, _WORDED_AS_A_STEP, _WORDED_ALIKE.at(likeness)),
        "one cohort": _ONE_COHORT * seen.is_one_cohort * np.where(is_step, 1, (likeness < _SAME_WORDING) * (1 - level)),
    }


def _of_the_titles(seen: Evidence, old_dies: Mask, new_is_born: Mask, as_of: int) -> Floats:
    """Returns the term for how many switched together, whether the old title died, and whether the new one was born."""
    together = _SHARE_WHO_SWITCHED.at(seen.people / (seen.changers + seen.keepers))
    # Near the end of the data, a title that still takes people on cannot be told from a dead one.
    death = np.where(old_dies, np.where(seen.day + YEAR_DAYS < as_of, _OLD_DIES, _OLD_MAY_DIE), _OLD_LIVES)
    birth = _NEW_IS_BORN.at(np.log(seen.people)) * np.where(
        seen.new_holders_long_before, _IF_SOME_HELD_IT_LONG_BEFORE, 1
    )
    merger = _JOINS_A_LARGER_TITLE * (seen.new_holders_long_before + seen.new_holders_lately > seen.people)
    return np.maximum(together + death + np.where(new_is_born, birth, merger), _LEAST_FROM_THE_TITLES)


def _takes_over_the_intake(seen: Evidence) -> Mask:
    most = np.maximum(_INTAKE_OF_A_DEAD_TITLE * seen.new_intake_after, _STRAGGLERS * seen.people)
    takes_over: Mask = seen.old_intake_after <= most
    return takes_over


def are_mapped(seen: Evidence, organization: Ids) -> Mask:
    """Marks the switches that end their title at the same grade and pay, on a day on which several titles end so."""
    ends_level = (seen.keepers == 0) & (seen.old_intake_after == 0) & (_ALL_LEVEL.at(seen.level / seen.people) == 1)
    that_day = group_ids(organization, seen.day)[0]
    is_first = np.zeros(len(seen), bool)
    is_first[np.flatnonzero(ends_level)[group_ids(seen.old[ends_level], seen.day[ends_level])[1]]] = True
    mapped: Mask = ends_level & (sum_by(that_day, is_first, 0)[that_day] >= _TITLES_IN_A_REFORM)
    return mapped


def one_became_the_other(seen: Evidence, likeness: Floats) -> Mask:
    """Marks the switches whose old title was not split and does not live on, and whose new one was no larger job."""
    is_whole = (seen.people >= _MOST_OF_THEM * seen.changers) & (
        seen.keepers <= _KEEPERS_OF_A_RENAMED_TITLE * seen.people
    )
    is_the_smaller = seen.new_holders_long_before + seen.new_holders_lately <= _MOST_OF_THEM * seen.people
    return is_whole & _takes_over_the_intake(seen) & (is_the_smaller | (likeness >= _SAME_WORDING))
