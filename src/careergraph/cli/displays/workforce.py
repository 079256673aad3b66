"""Flows, forecasts and comparisons."""

import pandas as pd

from careergraph.cli.displays.common import draw, head
from careergraph.cli.terminal import say
from careergraph.options.questions import Compare, Flows, Forecast
from careergraph.ui.text import findings
from careergraph.ui.text import workforce_tables as tables


def flows(frame: pd.DataFrame, question: Flows, everything: bool) -> None:
    shown, more = head(frame, everything, "rows")
    draw(tables.flows(shown), more)


def forecast(frame: pd.DataFrame, question: Forecast, everything: bool) -> None:
    shown, more = head(tables.forecast_by_unit(frame), everything, "rows")
    draw(tables.forecast(shown), more, "--format csv or -o FILE gives every year.")


def compare(frame: pd.DataFrame, question: Compare, everything: bool) -> None:
    for sentence in findings.of_years(frame) if question.is_by_year else findings.of_groups(frame):
        say(sentence + "\n")
    first = frame[(frame["scope"] == "all") | frame["finding"].notna()]
    shown = frame if everything else frame[frame.index.isin([*first.index, *frame.index[:16]])]
    more = f"Showing {len(shown)} of {len(frame):,} rows. --all shows them all."
    draw(tables.comparison(shown), more if len(shown) < len(frame) else None)
