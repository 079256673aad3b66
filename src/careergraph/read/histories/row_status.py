"""What can become of a row. Every row has exactly one of these statuses."""

USED = 0
MERGED = 1
BLANK = 2  # not counted as a row at all
MISSHAPEN = 3
NO_PERSON = 4
NO_TITLE = 5
NO_DATE = 6
BAD_START = 7
BACKWARDS = 8
NOT_WANTED = 9
TOO_LATE = 10
TOO_EARLY = 11
NOT_PRIMARY = 12
SUPERSEDED = 13
AFTER_EXIT = 14
SIDE_JOB = 15
STAND_IN = 16
CANCELLED = 17
TEMPORARY = 18
EMPLOYER_LINE = 19
RETIRED = 20
BREAK = 21
DELETED = 22

REASONS = {
    MISSHAPEN: "more cells than the header",
    NO_PERSON: "no person id",
    NO_TITLE: "no title",
    NO_DATE: "no date",
    BAD_START: "unreadable date",
    BACKWARDS: "ends before it starts",
    NOT_WANTED: "left out by --where",
    TOO_LATE: "starts after the as-of date",
    TOO_EARLY: "ends before --observed-from",
    NOT_PRIMARY: "not the primary job",
    SUPERSEDED: "replaced by another row of that day",
    AFTER_EXIT: "dated when the person had left",
    SIDE_JOB: "side job",
    STAND_IN: "a name that is nobody's, or many people's",
    CANCELLED: "never took effect",
    TEMPORARY: "temporary posting",
    EMPLOYER_LINE: "the employer's name, not a title",
    RETIRED: "a title that marks retirement, which is leaving",
    BREAK: "time out of work, not a job",
    DELETED: "flagged as deleted",
}
UNREADABLE_STATUSES = range(MISSHAPEN, BACKWARDS + 1)
STATUS_COUNT = max(REASONS) + 1
