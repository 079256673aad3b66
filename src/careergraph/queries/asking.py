"""Putting a question to a model."""

from importlib import import_module

import pandas as pd

from careergraph.model.record import Record
from careergraph.options.questions import Question


def ask(record: Record, question: Question) -> pd.DataFrame:
    """The module named as the question answers it. Loading only that one keeps simple questions quick."""
    frame: pd.DataFrame = import_module(f"careergraph.queries.{question.name()}").answer(record, question)
    return frame
