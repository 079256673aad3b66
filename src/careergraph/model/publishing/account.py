"""The published account of the reading. What is not named here is left out."""

import re
from typing import Any

import pandas as pd

from careergraph.model.publishing.selection import Selection
from careergraph.model.schema import AUDIT_COUNTS
from careergraph.model.scope import jobs_are_org_titles
from careergraph.model.workforce.comparison import group_columns
from careergraph.model.workforce.units import why_undated

_KEPT = (
    *("layout", "columns", "ignored_columns", "headers", "encodings", "day_first", "last_day_means_ongoing"),
    *("ongoing_tenure_known", "has_counts", "unknown_start_dates"),
    *("ladder_coverage", "enough_for_ladders", "route_coverage", "enough_for_routes"),
)
_SIZES = ("titles_placed", "route_steps", "jobs_with_a_step")
_SWITCHES = ("renames", "reclassifications", "possible_renames")


def audit(kept: Selection) -> dict[str, Any]:
    whole = kept.record.audit
    shown = {name: whole[name] for name in _KEPT if name in whole}
    shown |= {name: int(kept.rounded(whole[name])) or None for name in (*AUDIT_COUNTS, *_SIZES) if name in whole}
    for name in _SWITCHES:
        switches = (each | {"people": int(kept.rounded(each["people"] or 0))} for each in whole.get(name, ()))
        shown[name] = [each for each in switches if each["people"]]
    # The data's first and last days may be one person's, unless they are a roster's.
    shown |= {
        name: whole[name] if whole["layout"] == "snapshots" else _quarter_of(whole[name])
        for name in ("as_of", "observed_from")
    }
    return shown | {
        "doubts": [doubt for doubt in whole.get("doubts_without_options", ()) if not re.search(r"\d{4}-\d\d", doubt)],
        "organizations": int(kept.organization.max()) + 1,
        "titles": int(kept.title.max()) + 1,
        "jobs": int(kept.job.max()) + 1,
        "titles_pooled": None,
        "reasons": {},
        "unmatched_aliases": [],
        "is_published": True,
    }


def _quarter_of(day: str | None) -> str | None:
    return day and str(pd.Period(day, "Q").end_time.date())


def facts(kept: Selection) -> dict[str, Any]:
    whole = kept.record.facts
    shown = {name: whole[name] for name in ("balanced_weights", "pim_is_positive", "pay_year", "estimates")}
    shown |= {name: whole[name] for name in ("occupations", "levels_from", "level_test") if name in whole}
    rough = {name: whole[name] and float(f"{whole[name]:.2g}") for name in ("mean_months", "premium", "residual")}
    added = {
        "is_published": True,
        "jobs_are_org_titles": kept.record.derived(jobs_are_org_titles),
        "market_families": int((kept.family[: whole["market_families"]] >= 0).sum()),
        "no_summaries": why_undated(kept.record),
        "groups": list(group_columns(kept.record)),
    }
    return shown | rough | added
