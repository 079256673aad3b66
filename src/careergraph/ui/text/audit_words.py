"""An audit in plain sentences."""

from collections.abc import Mapping
from typing import Any

from careergraph.errors import Cure, Message, quoted

Audit = Mapping[str, Any]

_LAYOUTS = {
    "spells": "spells (a row is a job with its start and end)",
    "events": "events (a row is a change with its date)",
    "snapshots": "snapshots (a row is a person on a roster)",
    "moves": "a table of moves (a row counts those who went from one title to another)",
}


def _n(value: int | None, noun: str = "") -> str:
    plural = {"person": "people", "mass switch": "mass switches"}.get(noun, noun + "s") if noun and value != 1 else noun
    if value is None:
        return f"few or no {plural}" if noun else "few or none"
    return f"{value:,} {plural}".strip()


def reading(audit: Audit) -> list[str]:
    order = {True: " Dates put the day first.", False: " Dates put the month first.", None: ""}[audit["day_first"]]
    encodings = f" The text is {', '.join(audit['encodings'])}." if audit.get("encodings") else ""
    groups = [
        f"The groups in {header!r} are {quoted(values, 12)}." for header, values in audit.get("groups", {}).items()
    ]
    return [f"Read as {_LAYOUTS[audit['layout']]}.{order}{encodings}", *groups]


def rows(audit: Audit) -> list[str]:
    reasons = ", ".join(f"{reason}: {_n(number)}" for reason, number in audit["reasons"].items())
    statuses = {"used": "rows_used", "merged into another": "rows_merged", "set aside": "rows_set_aside"}
    counted = ", ".join(f"{_n(audit[name])} {status}" for status, name in statuses.items())
    reclassified = f"{_n(audit['reclassified'])} in a reclassification, " if audit.get("reclassified") else ""
    lines = [
        f"{_n(audit['rows'], 'row')}: {counted}" + (f" ({reasons})." if reasons else "."),
        f"{_n(audit['people'], 'person')} held {_n(audit['spells'], 'job')}: {_n(audit['moves'])} ended in a move, "
        f"{_n(audit['left'])} in leaving, {reclassified}and {_n(audit['ongoing'])} ongoing.",
    ]
    if audit["layout"] == "moves":
        lines[1] = (
            f"{_n(audit['moves'], 'person')} moved, and {_n(audit['ongoing'])} stayed."
            if audit["has_counts"]
            else "It gives shares, so there are no counts or ranges."
        )
    rounding = "These totals are rounded. Whoever has the histories can check the exact account."
    return [*lines, rounding] if audit.get("is_published") else lines


def window(audit: Audit) -> list[str]:
    if audit["layout"] == "moves":
        return ["It has no dates, so there are no shares over time, flows or forecasts."]
    ongoing = "Jobs that end on that day are taken as ongoing." if audit["last_day_means_ongoing"] else ""
    lines: list[str] = [Message(f"The data runs to {audit['as_of']}.", ongoing, Cure("{} sets another date.", "as_of"))]
    if not audit["ongoing_tenure_known"]:
        lines.append("The profiles differ in age, so shares are among those who moved, and there are none over time.")
    elif audit["observed_from"]:
        lines.append(
            Message(
                f"Leavers are seen from {audit['observed_from']}, so shares and waits count from then.",
                Cure("{} sets another date.", "observed_from"),
            )
        )
    if audit["left"] == 0 and (audit["people"] or 0) >= 50:
        lines.append("Nobody leaves in this data. If leavers were left out of the export, its shares are too high.")
    if audit["moves"] and audit["moves_with_unknown_wait"] == audit["moves"]:
        lines.append("No move can be timed, so there are no waits or shares over time.")
    if audit["unknown_starts"]:
        lines.append(f"{_n(audit['unknown_starts'], 'job')} have an unknown start or end.")
    return lines


def titles(audit: Audit) -> list[str]:
    employers = f" in {audit['organizations']:,} organizations" if audit["organizations"] > 1 else ""
    pooled = (
        f" {_n(audit['titles_pooled'], 'one-off title')} pooled into common ones." if audit["titles_pooled"] else ""
    )
    lines = [f"{_n(audit['titles'], 'title')}{employers}, and {_n(len(audit['renames']), 'rename')}.{pooled}"]
    if audit["unmatched_aliases"]:
        lines.append(f"These aliases match no title: {', '.join(audit['unmatched_aliases'][:12])}.")
    return lines


def sufficiency(audit: Audit, min_evidence: int = 5) -> list[str]:
    verdicts = {"yes": "enough data", "thin": "the data is thin", "no": "too little data"}
    lines = [
        f"Ladders: {verdicts[audit['enough_for_ladders']]}. {_n(audit['titles_placed'], 'title')} with five or more "
        f"moves in or out, covering {audit['ladder_coverage']:.0%} of jobs held.",
        f"Routes: {verdicts[audit['enough_for_routes']]}. {_n(audit['route_steps'], 'step')} that "
        f"{_n(min_evidence, 'person')} or more took, leading on from {audit['route_coverage']:.0%} of jobs held.",
    ]
    return lines[1:] if audit["layout"] == "moves" else lines  # whether those give levels is tested in fitting


def unsure(audit: Audit) -> list[str]:
    """The columns that were ignored, and each doubt."""
    ignored, doubtful = audit["ignored_columns"], audit["possible_renames"]
    lines = [f"Ignored columns: {quoted(ignored, 40)}." if ignored else "No column was ignored."]
    if doubtful:
        lines.append(
            f"{_n(len(doubtful), 'mass switch')} of title may have been real moves, and are not counted as moves."
        )
    return [*lines, *audit.get("doubts", ())]


def overview(audit: Audit, min_evidence: int = 5) -> list[str]:
    return [
        *reading(audit),
        *rows(audit),
        *window(audit),
        *titles(audit),
        *sufficiency(audit, min_evidence),
        *unsure(audit),
    ]
