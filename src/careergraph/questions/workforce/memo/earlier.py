"""The findings of a published model that stores no memo, from the rows that its tables mark."""

from collections.abc import Iterator

from careergraph.model.figures.flows import BOTTLENECK, HEAVY_LOSSES
from careergraph.model.record import Record
from careergraph.options.questions import Compare, Flows
from careergraph.questions.asking import ask
from careergraph.questions.common.phrases import percent_text
from careergraph.questions.workforce.memo.sentences import group_name
from careergraph.questions.workforce.memo.story import GAP, PAY_GAP
from careergraph.questions.workforce.memo.tables import NOTE
from careergraph.questions.workforce.memo.totals import Row, rows_of
from careergraph.words.titles.casing import readable

_MOST_OF_A_KIND = 3
_DO = {
    "up": "are promoted {:.2f} times as often as",
    "left": "leave {:.2f} times as often as",
    "pay": "are paid {:.2f} times as much as",
}


def from_its_tables(record: Record, org: str | None) -> Iterator[Row]:
    for by in record.coverage.groups:
        # Those models marked no gap of the whole. One that is as large again as its range is wide would pass any test.
        table = ask(record, Compare(by, org=org)).table
        is_plain = (table["ratio"] - 1).abs() > table["ratio_high"] - table["ratio_low"]
        is_marked = table["scope"].eq("all") | (table["scope"].eq("step") & table["finding"].notna())
        yield from (
            _gap(by, row)
            for row in rows_of(table[is_marked & (is_plain | table["scope"].eq("step"))].head(_MOST_OF_A_KIND))
        )
    jobs = ask(record, Flows(by="job", org=org)).table
    for kind, outcome, words in ((HEAVY_LOSSES, "left", "Many leave"), (BOTTLENECK, "up", "Few are promoted from")):
        for row in rows_of(jobs[jobs["finding"].str.contains(kind, na=False)].head(_MOST_OF_A_KIND)):
            text = f"{words} the job {readable(row['title'])}: {percent_text(row[outcome])} of its holders a year."
            yield {"kind": kind, "text": text, "people": row["people_now"], "question": "flows", "by": "job"}
    yield {"kind": NOTE, "text": "This model was published without its memo. Publish the original again for the whole."}


def _gap(by: str, row: Row) -> Row:
    where = f"From {row['title']} to {row['to_title']}" if row["scope"] == "step" else "In the same job and tenure"
    text = (
        f"{where}, {group_name(by, row['group'])} {_DO[row['outcome']].format(row['ratio'])} "
        f"{group_name(by, row['reference'])} (90% range {row['ratio_low']:.2f} to {row['ratio_high']:.2f})."
    )
    kind = PAY_GAP if row["outcome"] == "pay" else GAP
    return {"kind": kind, "text": text, "people": row["people"], "question": "compare", "by": by}
