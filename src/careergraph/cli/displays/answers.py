"""Which display shows which question's answer."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from careergraph.cli.displays import careers, structure, workforce
from careergraph.options.questions import Question

_DISPLAYS: dict[str, Callable[[pd.DataFrame, Any, bool], None]] = {
    "organizations": structure.organizations,
    "jobs": structure.jobs,
    "families": structure.families,
    "ladder": structure.ladder,
    "translate": structure.translate,
    "next": careers.next_jobs,
    "plan": careers.plan,
    "flows": workforce.flows,
    "forecast": workforce.forecast,
    "compare": workforce.compare,
}


def show(frame: pd.DataFrame, question: Question, everything: bool = False) -> None:
    if not frame.empty:
        _DISPLAYS[question.name()](frame, question, everything)
