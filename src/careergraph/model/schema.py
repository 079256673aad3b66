"""The tables that a model stores. docs/model-format.md describes them."""

from careergraph.support.arrays import Array
from careergraph.support.tables import Table
from careergraph.tallies.schema import DescribedJobs, DescribedOrgTitles, OrganizationTable, OrgJobTable, SpellCounts
from careergraph.titles.resolver import NameTable

VALUE_PREFIX = "value:"


class JobTable(DescribedJobs):
    """It also has a column for each of the user's own values, under VALUE_PREFIX."""

    leavers: Array  # those whom a step's crude share is out of
    path_origins: Array
    ladder: Array
    rank: Array  # by the default ranker
    rank_sd: Array
    level: Array  # by the recipe
    desirability: Array


class Ranking(Table):
    ladder: Array
    level: Array
    level_sd: Array


class OrgTitleTable(DescribedOrgTitles, Ranking):
    market: Array
    market_level: Array
    against_pay: Array  # see `contrary_moves`
    against_grade: Array


class Ends(Table):
    source: Array
    target: Array


class Pairs(Ends):
    """All that anybody moved between, in order of source and then target."""

    moves: Array
    people: Array
    arrivals: Array  # the people for whom this was their first move into the target


class TimedPairs(Pairs):
    timed_moves: Array
    timed_people: Array
    total_months: Array
    months_seen: Array  # counting, where a start is unknown, the months for which the job was seen


class Waits(Table):
    observed_people: Array
    share: Array
    share_low: Array
    share_high: Array
    share_months: Array
    cut_short: Array
    wait: Array
    wait_low: Array
    wait_high: Array


class Steps(TimedPairs, Waits):
    """The pairs that enough people moved between."""


class OrgTitlePairs(Pairs):
    """Within one organization."""


class OrgTitleSteps(Steps):
    """Within one organization."""


class Links(Table):
    """The people who moved, either way, between two ladders of different organizations."""

    low: Array
    high: Array
    movers: Array


class WeightTable(Table):
    """Each weight vector, with a "weight:" and an "improvement:" column for each criterion."""

    pim: Array


STORED_AS: dict[type[Table], str] = {
    OrganizationTable: "organizations",
    NameTable: "names",
    OrgTitleTable: "org_titles",
    OrgTitlePairs: "org_title_pairs",
    OrgTitleSteps: "org_title_steps",
    Links: "links",
    JobTable: "jobs",
    Pairs: "pairs",
    Steps: "steps",
    WeightTable: "weights",
    OrgJobTable: "org_jobs",
    SpellCounts: "spells",
}
