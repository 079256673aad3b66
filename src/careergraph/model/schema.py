"""The tables that a model stores. docs/model-format.md describes them."""

from careergraph.read.tallies.schema import (
    DescribedJobs,
    DescribedOrgTitles,
    GroupPay,
    GroupTable,
    OrganizationTable,
    OrgJobTable,
    SpellCounts,
)
from careergraph.support.arrays import Array, Counts, Floats, Ids, Mask
from careergraph.support.tables import Table, Texts
from careergraph.words.titles.resolver import NameTable

VALUE_PREFIX = "value:"
NAMED_BY_THE_USER = 2**31 - 1  # a name from a file of families is nobody's own
ALL_ORGANIZATIONS = -1  # in place of one, for a row about all the data
OTHER_MOVES = -1  # the target of the outcome for all the moves that have none of their own
FOUND, BORROWED, GIVEN = "moves and words", "words and other employers", "given"  # what a family rests on
UNPLACED = "Unplaced titles"  # they are no family, but add up with the families
NOTHING = "nothing"  # their basis


class JobTable(DescribedJobs):
    """It also has a column for each of the user's own values, under VALUE_PREFIX."""

    path_origins: Counts
    ladder: Ids
    rank: Floats  # by the default ranker
    rank_sd: Floats
    level: Floats  # by the recipe
    desirability: Floats


class Ranking(Table):
    ladder: Ids
    level: Floats
    level_sd: Floats


class OrgTitleTable(DescribedOrgTitles, Ranking):
    market: Ids
    market_level: Floats
    against_pay: Array  # see `contrary_moves`
    against_grade: Array


class RecipeLevels(Table):
    """A row for each org title, by the recipe's own ranker. A published model lacks the spells to work these out."""

    level: Floats
    level_sd: Floats
    market_level: Floats


class Ends(Table):
    source: Ids
    target: Ids


class Pairs(Ends):
    """All that anybody moved between, in order of source and then target."""

    moves: Counts
    people: Counts
    # Only ranking needs these, so they are not stored.
    returns: Counts  # the moves to a title held before
    weights: Floats  # the sum of the moves' sampling weights, where there are any

    @property
    def weighted_moves(self) -> Array:
        """In the units of an average move."""
        if "weights" not in self.columns:
            return self.moves
        weighted: Array = self.weights * (self.moves.sum() / max(self.weights.sum(), 1e-300))
        return weighted


class TimedPairs(Pairs):
    timed_people: Counts
    total_months: Array  # of one move by each of them


class OrgTitlePairs(Pairs):
    """Within one organization."""


class Hazards(Ends):
    """A job's ways out, in order: LEFT, OTHER_MOVES, and each move that enough people made."""

    hazard: Floats  # by period
    at_risk: Floats  # by period, rounded
    lateness: Floats


class Steps(Ends):
    """What is known of each pair of jobs that people moved between."""

    moves: Counts
    people: Counts
    effective_people: Floats  # those people, by their sampling weights, as a part of what the job's movers are worth
    share_of_movers: Floats  # NaN unless the floor of people took it. Rarer steps divide what these leave
    timed_people: Counts
    mean_months: Floats
    pay_rise: Floats  # the median, in logs, or NaN if nobody was paid
    pay_rise_error: Floats
    stated_rise: Floats  # the mean of what the export calls these moves, from -1 for demotions to 1 for promotions
    stating: Counts  # the moves of which it says anything


class OrgSteps(Steps):
    """Within one organization. Only a published model stores them."""


class DecidedSteps(Ends):
    """What the published model says of each step by its pay and its leavers. Only a careers-only model stores this."""

    direction: Texts
    rise: Floats
    level_change: Floats
    probability_up: Floats
    median_low: Floats
    median_high: Floats
    cut_short: Mask


class OrgDecidedSteps(DecidedSteps):
    """The same, within one organization."""


class ExpectedMoves(Ends):
    """Between titles, whatever their industry or employer: each one's likeliest destinations."""

    share: Floats  # of movers, before the title's own movers are counted
    people: Counts  # who did
    movers: Counts  # who went anywhere
    same_step: Counts  # the people of other roles who moved between the same two ranks
    similar_job: Ids  # a title like the source whose people made this move, or -1


class OrgHazards(Hazards):
    """Of org titles, for which a move to another employer is leaving. Only a published model stores them."""


class Turnover(Table):
    """A row for each job."""

    people_now: Counts
    hired: Counts  # from outside, at a known time
    rehired: Counts
    moved_in: Counts
    moved: Counts
    leaving_movers: Counts  # the people behind `moved`
    left: Counts


class OrgTurnover(Turnover):
    """A row for each org title."""


class Statuses(Table):
    """A row for each job."""

    status: Counts  # see model/figures/statuses.py


class OrgStatuses(Statuses):
    """A row for each org title."""


class JobPriors(Table):
    """What is expected of each job before its own people are counted, as ratios to the common curves."""

    leaving: Floats
    moving: Floats
    inside: Floats  # the share of its moves that keep the employer


class Likenesses(Table):
    """A row for each job."""

    expected_like: Ids  # the title whose expected moves it has: its own, unless the model has very many


class Membership(Table):
    """A row for each job."""

    family: Ids
    confidence: Floats
    suggested: Ids  # another family that most of its movers go to or come from, or -1
    band: Counts  # 0 where there is no level


class OrgMembership(Membership):
    """A row for each org title."""


class BandGrades(Table):
    """The bands that are an employer's own grades. A model whose bands all come from levels lacks this."""

    organization_id: Ids  # or ALL_ORGANIZATIONS in every row, where all have the same
    band: Counts
    name: Texts
    people: Counts  # the fewest who are known to have the grade


class FamilyTable(Table):
    """The market's families, and then those of each organization that has its own."""

    name: Texts
    basis: Texts
    named_by: Counts  # the fewest people whose rows have a given name, or NAMED_BY_THE_USER


class OccupationTable(Table):
    """The occupations of a model's jobs."""

    code: Texts
    title: Texts
    job_zone: Floats
    needs: Floats  # of each of the skills and fields of knowledge that `OccupationSource` names
    least_school: Floats  # the years that a quarter of its holders say will do
    usual_school: Floats


class KnownOccupations(Table):
    """All of O*NET's, in order of code."""

    code: Texts
    title: Texts
    description: Texts


class KnownTitles(Table):
    """O*NET's everyday titles."""

    code: Texts
    title: Texts
    is_reported: Mask  # by its holders


class KnownWork(Table):
    """A row for each known occupation. A model lacks this if O*NET's tasks and software were not at hand."""

    tasks: Texts
    tools: Texts  # with semicolons between them


class RelatedOccupations(Ends):
    """O*NET's, as rows of the known occupations."""

    rank: Floats  # 1 is the closest


class JobOccupations(Table):
    """A row for each job."""

    occupation: Ids  # -1 where it is unsure


class LastingKeys(Table):
    """The titles whose key, from an earlier model, is not what their present name would give."""

    title: Texts
    key: Texts
    people: Counts  # who had held it under its earlier name


class EarlierJobs(Table):
    """A row for each job: how it stood in the model that this one refreshes."""

    was_known: Mask
    band: Counts
    was_in_another_family: Mask


class Links(Table):
    """The people who moved, either way, between two ladders of different organizations."""

    low: Ids
    high: Ids
    movers: Counts


class WeightTable(Table):
    """Each weight vector, with a "weight:" and an "improvement:" column for each criterion."""

    pim: Floats


STORED_AS: dict[type[Table], str] = {
    OrganizationTable: "organizations",
    NameTable: "names",
    OrgTitleTable: "org_titles",
    RecipeLevels: "recipe_levels",
    OrgTitlePairs: "org_title_pairs",
    Links: "links",
    JobTable: "jobs",
    Pairs: "pairs",
    Steps: "job_steps",
    OrgSteps: "org_steps",
    DecidedSteps: "decided_steps",
    OrgDecidedSteps: "org_decided_steps",
    Hazards: "chances",
    Membership: "membership",
    OrgMembership: "org_membership",
    FamilyTable: "families",
    BandGrades: "band_grades",
    GroupTable: "groups",
    GroupPay: "group_pay",
    LastingKeys: "lasting_keys",
    EarlierJobs: "earlier_jobs",
    OccupationTable: "occupations",
    KnownOccupations: "known_occupations",
    KnownTitles: "known_titles",
    KnownWork: "known_work",
    RelatedOccupations: "related_occupations",
    JobOccupations: "job_occupations",
    ExpectedMoves: "expected_moves",
    Likenesses: "likenesses",
    JobPriors: "priors",
    Turnover: "turnover",
    OrgTurnover: "org_turnover",
    Statuses: "statuses",
    OrgStatuses: "org_statuses",
    OrgHazards: "org_chances",
    WeightTable: "weights",
    OrgJobTable: "org_jobs",
    SpellCounts: "spells",
}
