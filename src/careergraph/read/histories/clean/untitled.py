"""Being employed and holding a known title are two facts. A blank title, or a class for leave, states only the first.

Such a row is *untitled*. Its person is still there, in the job that they had. Where they had none at that employer,
the row is a spell of its own, which no move leads to or from. `infer/untitled.py` finds the titles that this covers.
"""

from careergraph.read.histories.clean.overlaps import join_rows
from careergraph.read.histories.clean.rows import Rows, retitle
from careergraph.read.histories.row_status import NO_TITLE, SIDE_JOB, USED
from careergraph.support.arrays import Counts, Ids, Mask
from careergraph.support.compiled import kernel


@kernel
def keep_jobs_while_untitled(rows: Rows, untitled: Mask, is_blank: Mask, grade: Ids, longest_break: Counts) -> None:
    """Joins each untitled row to the job that it follows at its employer. The rows must hold one job at a time.

    A stray blank, which has no org title to stand under, takes that of the job that it leads to, or is set aside.
    A blank at another grade is not the job that it follows, unless that job then goes on. It is the job that comes
    next at its grade, or else a spell of its own. An unknown `grade` is -1.
    """
    held, before_regrading = -1, -1
    for row in range(len(rows.person)):
        if rows.status[row] == SIDE_JOB and rows.org_title[row] == -1:
            rows.status[row] = NO_TITLE
        if rows.status[row] != USED:
            continue
        follows_on = (
            held >= 0
            and rows.person[held] == rows.person[row]
            and rows.organization[held] == rows.organization[row]
            and rows.start[row] - rows.end[held] <= longest_break[row]
        )
        is_regraded = (
            follows_on
            and is_blank[row]
            and rows.org_title[row] != -1
            and not untitled[held]
            and min(grade[row], grade[held]) >= 0
            and grade[row] != grade[held]
        )
        if follows_on and untitled[row] and not is_regraded:
            join_rows(rows, held, row)
            continue
        names_the_blank = before_regrading >= 0 and (
            grade[row] == grade[held] or rows.org_title[row] == rows.org_title[before_regrading]
        )
        if follows_on and (rows.org_title[held] == -1 or names_the_blank):
            retitle(rows, held, row)
        held, before_regrading = row, held if is_regraded else -1
    for row in range(len(rows.person)):
        if rows.status[row] == USED and rows.org_title[row] == -1:
            rows.status[row] = NO_TITLE
