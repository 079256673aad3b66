"""Each answer as a table for people: the part that matters, and how to see more."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from careergraph.cli.terminal import note, say, table
from careergraph.options.questions import Jobs, Ladder, Next, Organizations, Plan, Question, Translate
from careergraph.support.writing import RowStream
from careergraph.ui.text import audit_words
from careergraph.ui.text import wording as words

MOST_ROWS = 30
_ARROWS = {"up": "up", "sideways": "side", "down": "down", None: None}


def _head(frame: pd.DataFrame, everything: bool, noun: str) -> tuple[pd.DataFrame, str | None]:
    """The rows with most people, in their own order."""
    if everything or len(frame) <= MOST_ROWS:
        return frame, None
    largest = words.most_held(frame, MOST_ROWS)
    if largest["people"].notna().sum() >= 10:
        largest = largest.dropna(subset="people")
    return largest, f"Showing the {len(largest)} largest of {len(frame):,} {noun}. --all shows them all."


def _notes(*texts: str | None) -> None:
    for text in filter(None, texts):
        note(text, "dim")


def show(frame: pd.DataFrame, question: Question, everything: bool) -> None:
    match question:
        case Organizations():
            organizations(frame, everything)
        case Jobs():
            jobs(frame, everything)
        case Ladder():
            ladder(frame, everything)
        case Next():
            (feeders if question.feeders else destinations if question.title is not None else every_job)(
                frame, everything
            )
        case Plan():
            (every_route if question.all else routes)(frame)
        case Translate():
            translation(frame)
        case _:
            table(list(frame.columns), [list(row.values()) for row in words.plain_rows(frame)])


def jobs(frame: pd.DataFrame, everything: bool) -> None:
    frame, more = _head(frame, everything, "jobs")
    rows = [
        [
            f"#{row['job']}",
            words.job(row),
            words.count(row["people"]),
            words.level_with_sd(row),
            words.count(row["pay"]),
        ]
        for row in words.plain_rows(frame)
    ]
    table(["Id", "Job", "People", "Level", "Pay"], rows, left=2)
    _notes(*words.marks(frame), more)


def organizations(frame: pd.DataFrame, everything: bool) -> None:
    shown = frame if everything else frame.head(MOST_ROWS)
    table(
        ["Organization", "Titles"],
        [[row["organization"] or "(none named)", row["titles"]] for row in words.plain_rows(shown)],
    )
    _notes(
        None
        if len(shown) == len(frame)
        else f"Showing the {len(shown)} largest of {len(frame):,}. --all shows them all."
    )


def ladder(frame: pd.DataFrame, everything: bool) -> None:
    if frame.empty:
        return None
    everything |= "disagreement" in frame and bool(frame["disagreement"].notna().all()) and len(frame) <= 2 * MOST_ROWS
    sizes = frame.groupby(frame["organization"].fillna(""))["people"].sum()
    others = None
    if len(sizes) > 1 and not everything:
        frame = frame[frame["organization"].fillna("") == sizes.idxmax()]
        others = (
            f"This is the largest of {len(sizes):,} organizations. Choose one with --org; "
            "`careergraph organizations` lists them."
        )
    is_steps = "to_title" in frame
    frame, more = _head(frame, everything, "steps" if is_steps else "titles")
    for organization, own in frame.groupby(frame["organization"].fillna(""), sort=False):
        if organization:
            say(str(organization), "bold")
        (_ladder_steps if is_steps else _ladder_titles)(own)
    legend = (
        _STEP_LEGEND
        if is_steps
        else "A typical promotion is 1 level, and 0 is a typical first job. ± is one standard deviation."
    )
    several = not is_steps and frame["ladder"].nunique() > frame["organization"].nunique(dropna=False)
    _notes(
        None if frame.attrs.get("notes") and not is_steps else legend,
        *words.marks(frame),
        "Levels can be compared only within one ladder." if several else None,
        more and more + ("" if is_steps else " --around TITLE shows one title's surroundings."),
        others,
    )


def _ladder_titles(frame: pd.DataFrame) -> None:
    several, is_around = frame["ladder"].nunique() > 1, "next_title" in frame
    disagree = frame["disagreement"].notna().all()
    rows = [
        [
            row["title"],
            row.get("next_title"),
            row["disagreement"] if disagree else None,
            row["ladder"] if several else None,
            words.level_with_sd(row),
            words.count(row["people"]),
            words.count(row["pay"]),
            row["grade"],
            words.years(row, "next_") if is_around else None,
            words.count(row["contrary_moves"]) if disagree else None,
        ]
        for row in words.plain_rows(frame)
    ]
    headers = [
        "Title",
        "Main step up",
        "Finding",
        "Ladder",
        "Level",
        "People",
        "Pay",
        "Grade",
        "Wait",
        "Moves against",
    ]
    table(headers, rows, left=3)


_STEP_LEGEND = (
    "Share: of the people in the job before, those who had taken this step by then. "
    "Wait: when half of them had moved (and the middle half). These describe what people did, not one person's chances."
)


def _ladder_steps(frame: pd.DataFrame) -> None:
    rows = [
        [
            row["from_title"],
            row["to_title"],
            _ARROWS[row["direction"]],
            words.count(row["people"]),
            words.share_in_time(row),
            words.years(row),
        ]
        for row in words.plain_rows(frame)
    ]
    table(["From", "To", "Move", "People", "Share", "Wait"], rows, left=2)


def destinations(frame: pd.DataFrame, everything: bool) -> None:
    horizons = words.share_columns(frame)
    hidden = 0 if everything else max(int((frame["outcome"] == "moved").sum()) - MOST_ROWS, 0)
    shown = frame.drop(index=frame.index[MOST_ROWS : MOST_ROWS + hidden])
    rows = [
        [
            words.destination(row),
            _ARROWS[row["direction"]],
            words.count(row["people"]),
            words.years(row),
            words.signed_percent(row["pay_change"]),
            *([words.share(row, name) for name in horizons] if horizons else [words.share(row, "share_of_movers")]),
            words.share_range(row) if horizons else None,
        ]
        for row in words.plain_rows(shown)
    ]
    table(
        ["Went to", "Move", "People", "Wait", "Raise", *(list(horizons.values()) or ["Of movers"]), "90% range"], rows
    )
    _notes(
        "Each share is of everyone in the job, by that many years in it. Wait: "
        "when half of those who ever go there have gone. "
        f"The range is of the share at {frame['share_years'].max():g} years."
        if horizons
        else None,
        *words.marks(frame),
        f"{hidden} rarer moves are not shown. --all shows them." if hidden else None,
    )


def every_job(frame: pd.DataFrame, everything: bool) -> None:
    first = frame[frame["outcome"] == "moved"].drop_duplicates(["origin", "origin_title"])
    rows = [
        [row["origin_title"], row["title"], words.count(row["people"]), words.share_in_time(row), words.years(row)]
        for row in words.plain_rows(first.sort_values("people", ascending=False, kind="stable").head(MOST_ROWS))
    ]
    table(["From", "Most often to", "People", "Share", "Wait"], rows, left=2)
    _notes(f"These are the most travelled, of {len(first):,} jobs. --format csv or -o FILE gives every row.")


def feeders(frame: pd.DataFrame, everything: bool) -> None:
    rows = [
        [
            words.destination(row),
            _ARROWS[row["direction"]],
            words.count(row["people"]),
            words.percent(row["share_of_arrivals"]),
            words.share_in_time(row),
            words.years(row),
        ]
        for row in words.plain_rows(frame)
    ]
    table(["Came from", "Move", "People", "Of arrivals", "Share", "Wait"], rows)
    _notes(_STEP_LEGEND if rows else None, *words.marks(frame))


def routes(frame: pd.DataFrame) -> None:
    *found, (origin,) = words.routes_of(frame)
    pay = "" if origin["pay"] is None else f", pay {words.count(origin['pay'])}"
    say(f"From {words.job(origin)}: level {words.level(origin['level'])}{pay}", "bold")
    for steps in found[:12]:
        say()
        say(f"{words.route_name(steps)}: {words.route_summary(steps)}", "bold")
        rows = [
            [
                f"{row['step']}. {words.job(row, steps[row['step'] - 1])}",
                words.wait(row),
                words.share_in_time(row),
                words.count(row["people"]),
                words.signed(row["level_change"]),
                words.signed_percent(row["pay_change"]),
            ]
            for row in steps[1:]
        ]
        table(["Step", "Wait", "Share", "People", "Level", "Raise"], rows)
        for line in filter(None, map(words.borrowing, steps)):
            say(line)
        if len(steps) > 2:
            say(words.weakest_step(steps))
    say()
    say(f"Staying as {origin['title']} is the baseline: no wait, and no change in level or pay.")
    _notes(
        _STEP_LEGEND if found else None,
        *words.marks(frame),
        f"Showing the 12 quickest of {len(found)} routes. --format csv gives them all." if len(found) > 12 else None,
    )


def every_route(frame: pd.DataFrame) -> None:
    moving = frame[frame["origin"].isin(frame.loc[frame["step"] == 1, "origin"])]
    busiest = (
        moving[moving["step"] == 1].sort_values("people", ascending=False, kind="stable")["origin"].head(MOST_ROWS)
    )
    rows = [
        [words.job(steps[0]), " > ".join(row["title"] for row in steps[1:]), words.route_years(steps)]
        for origin in busiest
        for steps in words.routes_of(moving[moving["origin"] == origin])
    ]
    table(["From", "Route", "Time"], rows, left=2)
    _notes(
        *words.marks(moving),
        f"{moving['origin'].nunique():,} of {frame['origin'].nunique():,} jobs have a route. "
        "These are the most travelled; "
        "--format csv or -o FILE gives them all.",
    )


def translation(frame: pd.DataFrame) -> None:
    rows = [
        [
            row["title"] + " (same title)" * row["same_title"],
            words.level(row["market_level"]),
            f"{words.signed(row['gap'])} ±{row['gap_sd']:.1f}",
            words.count(row["people"]),
            words.count(row["pay"]),
        ]
        for row in words.plain_rows(frame)
    ]
    say(f"The nearest titles at {frame['organization'].iloc[0]}", "bold")
    table(["Title", "Market level", "Gap", "People", "Pay"], rows)


def first_rows(rows: RowStream, columns: Mapping[str, str]) -> None:
    """The start of a stream of the user's own rows."""
    shown: list[dict[str, Any]] = []
    total = 0
    for batch in rows.batches:
        shown += batch[: MOST_ROWS - len(shown)].to_pylist()
        total += len(batch)
    cells = [
        [words.level(row[name]) if isinstance(row[name], float) else row[name] for name in columns] for row in shown
    ]
    table(list(columns.values()), cells, left=len(columns))
    _notes(f"Showing {len(shown)} of {total:,} rows. -o FILE, or --format csv, gives every row and column.")


def check(audit: Mapping[str, Any], min_evidence: int, everything: bool) -> None:
    def section(heading: str, lines: Sequence[str]) -> None:
        say(heading, "bold")
        say("\n".join(lines))

    section("Columns", audit_words.reading(audit))
    table(["Role", "Column"], audit["columns"].items(), left=2)
    section("\nRows", audit_words.rows(audit))
    examples = [
        [item["reason"], " | ".join(cell or "" for cell in item["cells"].values()), item["line"]]
        for item in audit["examples"]
    ]
    table(["Set aside", "For example", "Line"], examples, left=2)
    if examples:
        say("--set-aside FILE writes them all out.")
    section("\nTime", audit_words.window(audit))
    section("\nTitles", audit_words.titles(audit))
    for heading, name in (("Renamed from", "renames"), ("Reclassified from", "reclassifications")):
        listed = audit[name] if everything else audit[name][:10]
        if listed and name == "reclassifications":
            say("\nThese crowds were given another title together. That is no move, but the titles stay apart.")
        rows = [
            [
                item["from"],
                item["to"],
                item["organization"] if audit["organizations"] > 1 else None,
                item["date"],
                item["people"] or item["found"],
                "doubtful" if item in audit["possible_renames"] else None,
            ]
            for item in listed
        ]
        table([heading, "To", "At", "On", "People", ""], rows, left=3)
        if len(listed) < len(audit[name]):
            say(f"--all lists all {len(audit[name]):,}.")
    if audit["renames"] or audit["reclassifications"]:
        say("--aliases FILE adds a rename, or makes one of these a move.")
    section("\nIs it enough?", audit_words.sufficiency(audit, min_evidence))
    lines = audit_words.unsure(audit)
    section("\nWhat was ignored, and what is unsure", lines if len(lines) > 1 else [*lines, "Nothing was in doubt."])
