"""Next jobs and routes."""

import pandas as pd

from careergraph.cli.displays.common import MOST_ROWS, draw, hints
from careergraph.cli.terminal import say, table
from careergraph.options.questions import Next, Plan
from careergraph.ui.text import career_tables as tables
from careergraph.ui.text import wording as words

_MOST_ROUTES = 12


def next_jobs(frame: pd.DataFrame, question: Next, everything: bool) -> None:
    moves = frame[frame["outcome"] == "moved"]
    if question.feeders:
        draw(tables.feeders(frame))
    elif question.title is None:
        first = moves.drop_duplicates(["origin", "origin_title"]).sort_values("people", ascending=False, kind="stable")
        more = f"These are the most travelled, of {len(first):,} jobs. --format csv or -o FILE gives every row."
        draw(tables.first_destinations(first.head(MOST_ROWS)), more)
    else:
        hidden = moves.index[len(moves) if everything else MOST_ROWS :]
        more = f"{len(hidden)} rarer moves are not shown. --all shows them."
        draw(tables.destinations(frame.drop(index=hidden)), more if len(hidden) else None)


def plan(frame: pd.DataFrame, question: Plan, everything: bool) -> None:
    if question.ranks_posts:
        return draw(tables.posts(frame))
    if question.all:
        return _every_route(frame)
    *found, (origin,) = words.routes_of(frame)
    say(f"From {words.standing(origin)}", "bold")
    for route in found[:_MOST_ROUTES]:
        say(f"\n{words.route_name(route)}: {words.route_summary(route)}", "bold")
        worded = tables.route(route)
        table(worded.headers, worded.cells, left=worded.names)
        for line in worded.legend:
            say(line)
    say(f"\nStaying as {origin['title']} is the baseline: no wait, and no change in level or pay.")
    more = f"Showing the {_MOST_ROUTES} quickest of {len(found)} routes. --format csv gives them all."
    hints(
        tables.step_legend(frame) if found else None, *words.marks(frame), more if len(found) > _MOST_ROUTES else None
    )


def _every_route(frame: pd.DataFrame) -> None:
    first_steps = frame[frame["step"] == 1].sort_values("people", ascending=False, kind="stable")
    route = (frame["step"] == 0).cumsum()
    busiest = [words.routes_of(frame[route == route[row]])[0] for row in first_steps.index[:MOST_ROWS]]
    draw(
        tables.routes_in_brief(busiest),
        f"{len(first_steps):,} of {route.max():,} jobs have a route. These are the most travelled; "
        "--format csv or -o FILE gives them all.",
    )
