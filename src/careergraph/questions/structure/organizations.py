"""Which organizations are there?"""

import numpy as np
import pandas as pd

from careergraph.model.record import Record
from careergraph.options.questions import Organizations
from careergraph.questions.common.answers import Answer, list_column
from careergraph.questions.notes import Note, Reason
from careergraph.read.tallies.schema import OrganizationTable
from careergraph.support.arrays import Mask
from careergraph.words.titles.search import TitleIndex
from careergraph.words.titles.spelling import name_key


def answer(record: Record, question: Organizations) -> Answer:
    table = record.read(OrganizationTable)
    if question.text:
        table = table.take(_named(record, table, question.text))
    table = table.take(np.argsort(-table.holders, kind="stable"))
    left_out = Note(Reason.SMALL_ORGANIZATIONS_LEFT_OUT, min_people=record.settings.min_people)
    return Answer.of(
        {"organization": table.organization, "titles": table.titles, "spellings": list_column(table.spellings)},
        [left_out if record.withholds_small_counts else None],
    )


def _named(record: Record, table: OrganizationTable, text: str) -> Mask:
    """Which organizations have a spelling that holds a text, or all its words in any order, abbreviated or not."""
    index, wanted = record.derived(_name_index), name_key(text)
    is_named = np.array([any(wanted in name_key(each) for each in own) for own in table.spellings], bool)
    is_named[index.find(index.corrected(text))] = True
    return is_named


def _name_index(record: Record) -> TitleIndex:
    return TitleIndex(record.read(OrganizationTable, "spellings").spellings)


def largest_organizations(record: Record, most: int) -> list[str]:
    """The names of the organizations with most holders, largest first. A nameless one is ""."""
    names: list[str] = record.derived(_by_size)["organization"].head(most).fillna("").tolist()
    return names


def _by_size(record: Record) -> pd.DataFrame:
    return answer(record, Organizations()).table
