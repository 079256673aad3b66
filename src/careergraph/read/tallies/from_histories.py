"""From histories to tallies."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from careergraph.options.reading import ReadOptions
from careergraph.options.settings import Settings
from careergraph.read.header.records import Header
from careergraph.read.histories.infer.reading import Reading, infer_reading
from careergraph.read.histories.rules import Rules
from careergraph.read.histories.table import open_source, read_table
from careergraph.read.tallies import naming
from careergraph.read.tallies.audit import make_header
from careergraph.read.tallies.catalog import Catalog, make_catalog
from careergraph.read.tallies.counting import SECOND_PASS, GradeCounts, OrgJobCounts, PayCounts, count_batch
from careergraph.read.tallies.from_move_table import tally_move_table
from careergraph.read.tallies.rewards import if_typical, median_pay, usual_grade
from careergraph.read.tallies.schema import GROUP_COLUMNS, DescribedOrgTitles, GroupPay, Holding, SpellCounts, Tallies
from careergraph.support import progress
from careergraph.support.memory import release_memory
from careergraph.support.packed import PackedTable
from careergraph.support.tables import Table
from careergraph.words.titles.spelling import title_key

_OF_ORG_TITLES = dict.fromkeys(("org_title_people", "org_title_movers", "spells", "first_jobs"), "int32") | {
    "age": "int64"
}

Pooling = Callable[[Sequence[str]], list[str]]  # from titles to the wider ones that they count under


def tally_histories(
    source: Any, options: ReadOptions, settings: Settings, pool: Pooling | None = None, earlier: Header | None = None
) -> Tallies:
    """Tallies histories or a table of moves, whichever the source holds."""
    with open_source(source, options) as opened:
        if opened.is_move_table:
            return tally_move_table(source, options, settings)
        table = read_table(opened, options, one_person_allowed=False, earlier=earlier)
        return tally_pooled(infer_reading(table, options), settings, pool)


def tally_pooled(reading: Reading, settings: Settings, pool: Pooling | None = None) -> Tallies:
    """Tallies a reading, with each title counted under the wider one that `pool` gives it."""
    if pool is None:
        return tally_reading(reading, make_catalog(reading, settings), settings)
    titles = reading.names.titles
    wider = pool(titles.shown)
    shown = dict(zip(titles.keys, titles.shown, strict=True))
    shown |= {title_key(title): title for title in wider}
    pooled = pd.Index(list(shown)).get_indexer(pd.Index(list(map(title_key, wider))))
    reading = replace(
        reading, names=replace(reading.names, titles=replace(titles, keys=list(shown), shown=list(shown.values())))
    )
    return tally_reading(reading, make_catalog(reading, settings, pooled), settings)


def tally_reading(reading: Reading, catalog: Catalog, settings: Settings) -> Tallies:
    """Makes the second pass over the histories, and gathers its tallies."""
    # The names come first, while there is most room.
    names = PackedTable.of_chunks(naming.name_tables(reading, catalog))
    named = naming.named_org_titles(reading, catalog)
    named_jobs = naming.named_jobs(reading, catalog)
    release_memory()
    count = partial(count_batch, rules=reading.rules, catalog=catalog, recipe=settings.choices)
    totals = reading.table.engine.tally("Tallying spells", count, SECOND_PASS)
    header = make_header(reading, catalog, totals)
    release_memory()
    with progress.stage("Adding up the tallies", header.audit.totals.spells) as advance:
        org_title_pay, job_pay = median_pay(totals.chunks(PayCounts), catalog)
        used = _columns_in_use(reading.rules, settings)
        spells = PackedTable.of_chunks(_narrowed(chunk.select(*used), advance) for chunk in totals.chunks(SpellCounts))
        release_memory()
        by_job, by_org_title = _sums(totals.chunks(OrgJobCounts), catalog)
    release_memory()
    org_title_pay, job_pay = (
        if_typical(org_title_pay, by_org_title.org_title_people),
        if_typical(job_pay, by_job.job_people),
    )
    grades = reading.rules.cells.grades
    grade, graded = usual_grade(totals.whole(GradeCounts), catalog)
    org_titles = DescribedOrgTitles.some(
        **named.columns,
        people=by_org_title.org_title_people,
        movers=by_org_title.org_title_movers,
        **org_title_pay.columns,
        grade=naming.texts(grades, grade),
        graded=graded,
    )
    return Tallies(
        settings=settings,
        header=header,
        titles=reading.names.titles.shown,
        names=names,
        organizations=naming.organization_table(reading, org_titles),
        jobs=named_jobs.replace(people=by_job.job_people, movers=by_job.job_movers, **job_pay.columns),
        job_holding=Holding(**by_job.select(*Holding.names()).columns),
        org_titles=org_titles,
        org_title_holding=Holding.some(**by_org_title.select("spells", "first_jobs", "age").columns),
        org_jobs=catalog.org_jobs,
        spells=spells,
        families=naming.given_families(reading, catalog),
        groups=naming.group_table(reading),
        group_pay=totals.whole(GroupPay),
        memory_bytes=reading.table.memory_bytes,
        grades=grades,
        usual_grade=grade,
    )


def _columns_in_use(rules: Rules, settings: Settings) -> list[str]:
    """Returns the columns of SpellCounts that this reading fills. The others hold only 0, and are not stored."""
    is_used = {
        "gap": settings.choices.tenure_runs_to_next_start,
        "stated": rules.layout == "events",
        "exit_reason": bool(rules.cells.exits),
        "weight": "weight" in rules.cells.values,
        **dict.fromkeys(("start_within", "end_within"), rules.observation.noticed is not None),
        **dict.fromkeys(GROUP_COLUMNS, "groups" in rules.cells.values),
    }
    return [name for name in SpellCounts.names() if is_used.get(name, True)]


def _narrowed(spells: SpellCounts, advance: Callable[[int], None]) -> Table:
    advance(int(spells.spells.sum()))
    return spells.narrowed()


def _sums(chunks: Iterable[OrgJobCounts], catalog: Catalog) -> tuple[OrgJobCounts, OrgJobCounts]:
    """Adds up the org jobs' counts for each job, and those that are wanted for each org title."""
    of_jobs = {name: np.zeros(len(catalog.jobs) + 1, np.int64) for name in OrgJobCounts.sum_names()}
    of_org_titles = {name: np.zeros(len(catalog.org_titles), kind) for name, kind in _OF_ORG_TITLES.items()}
    for counts in chunks:
        for sums, owner in ((of_jobs, catalog.org_jobs.job), (of_org_titles, catalog.org_jobs.org_title)):
            own = owner[counts.org_job]
            for name, total in sums.items():
                np.add.at(total, own, counts.columns[name].astype(total.dtype))
    return OrgJobCounts(**of_jobs).take(slice(-1)), OrgJobCounts(**of_org_titles)  # the last row took the job -1
