"""Jobs, families and ladders as tables in words."""

import pandas as pd

from careergraph.ui.text import wording as words
from careergraph.ui.text.tables import Cell, TextTable, text_table, worded

LEVEL_LEGEND = "A typical promotion is 1 level, and 0 is a typical first job. ± is one standard deviation."
_SIZES = {
    "Now": worded(words.count, "people_now"),
    "Ever": worded(words.count, "people"),
    "Pay": worded(words.count, "pay"),
}


def jobs(frame: pd.DataFrame, with_ids: bool = False) -> TextTable:
    ids: dict[str, Cell] = {"Id": lambda row: (row["job"] is not None and f"#{row['job']}") or None} if with_ids else {}
    figures = {"Band": "band", "Level": words.level_with_sd, **_SIZES}
    return text_table(frame, {**ids, "Job": words.job, "Family": "family"}, figures)


def organizations(frame: pd.DataFrame) -> TextTable:
    return text_table(frame, {"Organization": lambda row: row["organization"] or "(none named)"}, {"Titles": "titles"})


def families(frame: pd.DataFrame) -> TextTable:
    def bands(row: words.Row) -> str:
        ends = dict.fromkeys([row["lowest_band"], row["highest_band"]])
        return words.DASH if None in ends else " to ".join(map(str, ends)) + "*" * (not row["bands_compare"])

    def track(row: words.Row) -> str:
        return str(row["tracks"][0]) if len(row["tracks"]) else ", ".join(row["largest_titles"][:3])

    size = {"Now": _SIZES["Now"]} if frame["people_now"].notna().any() else {"Holders": _SIZES["Ever"]}
    loose = "* Too few people move between this family and any other for its bands to be compared with theirs."
    return text_table(
        frame,
        {"Family": "family", "Main track": track},
        {**size, "Titles": "titles", "Bands": bands},
        None if frame["bands_compare"].all() else loose,
    )


def family_titles(frame: pd.DataFrame) -> TextTable:
    names = {"Title": "title", "Family": "family", "Its moves suggest": "moves_suggest", "Looks like": "looks_like"}
    return text_table(frame, names, {"Band": "band", **_SIZES, "Confidence": "confidence"})


def ladder(frame: pd.DataFrame) -> TextTable:
    has_several = frame["ladder"][frame["level"].notna()].nunique() > 1
    return text_table(
        frame,
        {"Title": "title", "Main step up": "next_title"},
        {
            "Wait": lambda row: words.years(row, "next_") if "next_months" in row else None,
            "Ladder": lambda row: row["ladder"] if has_several and row["level"] is not None else None,
            "Band": "band",
            "Level": words.level_with_sd,
            **_SIZES,
            "Grade": "grade",
        },
        "Levels can be compared only within one ladder." if has_several else None,
    )


def pay_findings(frame: pd.DataFrame) -> TextTable:
    frame = frame.sort_values("contrary_moves", ascending=False, kind="stable").drop(columns="level_is_thin")
    return text_table(
        frame,
        {
            "Title": "title",
            "At": lambda row: row["organization"] if frame["organization"].nunique() > 1 else None,
            "It is": "disagreement",
            "For example": "finding",
        },
        {"Moves against": worded(words.count, "contrary_moves")},
    )


def translation(frame: pd.DataFrame) -> TextTable:
    figures = {
        "Market level": worded(words.level, "market_level"),
        "Gap": lambda row: f"{words.signed(row['gap'])} ±{row['gap_sd']:.1f}",
    }
    return text_table(
        frame, {"Title": lambda row: row["title"] + " (same title)" * row["same_title"]}, {**figures, **_SIZES}
    )


def links(frame: pd.DataFrame) -> TextTable:
    names: dict[str, Cell] = {
        "Title": "title",
        "Occupation": lambda row: row["occupation_title"] or "(unsure)",
        "Code": "occupation",
    }
    return text_table(frame, names, {"Confidence": worded(words.percent, "confidence")})
