"""The years ahead, and what a scenario changes."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from careergraph.messages import Choice, Cure, Message
from careergraph.model.record import Record
from careergraph.options.questions import Forecast
from careergraph.questions.asking import ask
from careergraph.questions.common.phrases import MOST_NAMED, last_day_text, listed, years_text
from careergraph.questions.notes import Note, Reason
from careergraph.questions.workforce.forecast import FEEDER_GAP, TARGET_MISSED
from careergraph.ui.charts.drawing import Drawing
from careergraph.ui.charts.ranges import MOST_RANGES, Estimate, first_of, ranges_drawing
from careergraph.ui.text import wording as words
from careergraph.ui.text.columns import segment_heading
from careergraph.ui.text.notes import sentence
from careergraph.ui.text.tables import Cell, TextTable, text_table, worded
from careergraph.ui.views.view import Section, View, Viewport

_LEGENDS = {
    "pipeline runs dry": (
        "A pipeline runs dry where a job is mostly filled from inside, and too few will come up to it."
    ),
    FEEDER_GAP: "A feeder gap is where the scenario draws people up and away, so that more must be hired.",
    TARGET_MISSED: "A row ends above its target where too few leave it, since nobody is let go.",
}


def forecast_view(record: Record, question: Forecast, viewport: Viewport) -> View:
    answer = ask(record, question)
    segments, whole, jobs = (
        _by_segment(ask(record, replace(question, by=by)).table) for by in (question.by, "all", "job")
    )
    shown, more = viewport.cut(_most_changed_first(segments) if question.is_a_scenario else segments)
    if question.is_a_scenario:
        asked, *missed = (sentence(note) for note in answer.notes if _says_what_is_asked(note))
        sentences = [asked, *missed, *_of_a_scenario(whole, jobs)]
    else:
        sentences = _sentences(whole, jobs, last_day_text(record))
    return View(
        "The years ahead",
        answer,
        [Section(_table(shown))],
        sentences=sentences,
        remarks=[more, Message(Cure("{} gives every year.", Choice("format", "csv")))],
        draw=lambda: _drawing(_most_changed_first(segments) if question.is_a_scenario else segments, question.hiring),
    )


def _says_what_is_asked(note: Note | str) -> bool:
    """Whether a note states the scenario, or a target of it that is missed."""
    return isinstance(note, Note) and note.reason in (Reason.SCENARIO, Reason.TARGET_MISSED)


def _by_segment(frame: pd.DataFrame) -> pd.DataFrame:
    """A row for each segment: its last year's people and totals, its first year's leavers, and all its moves."""
    now, first, last = (frame[frame["year"] == year].reset_index(drop=True) for year in (0, 1, frame["year"].max()))
    segment = (frame["year"] == 0).cumsum() - 1
    return last.assign(
        **first.filter(regex="^(leavers|hires(?!_so))"),
        **frame.filter(regex="^moves_in(_baseline)?$").groupby(segment).sum(),
        people_now=now["people"],
        finding=frame["finding"].groupby(segment).last(),
    )


def _most_changed_first(segments: pd.DataFrame) -> pd.DataFrame:
    change = sum(
        (segments[name] - segments[f"{name}_baseline"]).abs() for name in ("people", "hires_so_far", "moves_in")
    )
    return segments.iloc[np.argsort(-np.round(change), kind="stable")]


def _sentences(whole: pd.DataFrame, jobs: pd.DataFrame, today: str) -> list[str]:
    """What to expect with no scenario. Both tables are from `_by_segment`."""
    sentences = []
    for row in words.plain_rows(whole):
        span, hires = years_text(12 * row["year"]), words.count_with_range(row, "hires_so_far")
        leavers = words.count_with_range(row, "leavers")
        sentences.append(
            f"There were {words.count(row['people_now'])} people at {today}. Expect {leavers} leavers "
            "in the year after."
        )
        if row["people_assumed"]:
            sentences.append(f"To keep that many for {span} takes {hires} hires.")
        else:
            hired = f"With {hires} hires" if row["hires_so_far"] else "With no hires"
            sentences.append(f"{hired}, there will be {words.count_with_range(row, 'people')} in {span}.")
    if dry := words.plain_rows(jobs.dropna(subset="finding").head(MOST_NAMED)):
        sentences.append(f"Too few will come up from inside to fill {listed(map(words.segment, dry))}.")
    return sentences


def _of_a_scenario(whole: pd.DataFrame, jobs: pd.DataFrame) -> list[str]:
    sentences = []
    for row in words.plain_rows(whole):
        people = words.count(row["people"]) if row["people_assumed"] else words.count_with_range(row, "people")
        hires = "no hires"
        if row["hires_so_far"] or row["hires_so_far_baseline"]:
            hires = f"{words.count_with_range(row, 'hires_so_far')} hires ({_beside(row, 'hires_so_far')})"
        sentences.append(
            f"In {years_text(12 * row['year'])} the whole staff goes from {words.count(row['people_now'])} to {people} "
            f"people ({_beside(row, 'people')} beside the baseline), with {hires} and "
            f"{words.count(row['moves_in'])} moves ({_beside(row, 'moves_in')})."
        )
        if row.get("pay_bill") and row["pay_bill_baseline"]:
            sentences.append(
                f"The yearly pay bill ends at {words.count(row['pay_bill'])} ({_beside(row, 'pay_bill')})."
            )
    changed = _most_changed_first(jobs)
    if gaps := words.plain_rows(changed[changed["finding"] == FEEDER_GAP].head(MOST_NAMED)):
        named = listed(
            f"{words.segment(row)} ({_beside(row, 'hires_so_far')} hires, {_beside(row, 'people')} people)"
            for row in gaps
        )
        sentences.append(f"It leaves gaps in the feeder jobs {named}.")
    return sentences


def _beside(row: words.Row, name: str) -> str:
    """The scenario's figure less the baseline's."""
    if row.get(name) is None or row[f"{name}_baseline"] is None:
        return words.DASH
    return f"{round(row[name]) - round(row[f'{name}_baseline']):+,}"


def _people(row: words.Row) -> str:
    return f"{words.count(row['people'])} assumed" if row["people_assumed"] else words.count_with_range(row, "people")


def _table(segments: pd.DataFrame) -> TextTable:
    """A line for each row that `_by_segment` gives."""
    span = years_text(12 * segments["year"].max()) if len(segments) else ""
    figures: dict[str, Cell] = {"Now": worded(words.count, "people_now"), f"In {span}": _people}
    hires = partial(words.count_with_range, name="hires_so_far")
    if "people_baseline" in segments:
        changes = {"Hires": "hires_so_far", "Moves in": "moves_in", "Pay bill": "pay_bill"}
        figures |= {"Baseline": worded(words.count, "people_baseline"), f"Hires in {span}": hires}
        figures |= {f"{header}, change": partial(_beside, name=name) for header, name in changes.items()}
    else:
        figures["Leavers in year 1"] = partial(words.count_with_range, name="leavers")
        if segments["hires"].any():
            figures |= {"Hires in year 1": partial(words.count_with_range, name="hires"), f"Hires in {span}": hires}
    legends = [text for finding, text in _LEGENDS.items() if segments["finding"].eq(finding).any()]
    names: dict[str, Cell] = {segment_heading(segments): words.segment, "Finding": "finding"}
    return text_table(segments, names, figures, "Ranges are 90%.", *legends)


def _drawing(segments: pd.DataFrame, hiring: str) -> Drawing | None:
    """The hires that each segment needs if leavers are replaced, and otherwise how many people it will have."""
    if segments.empty:
        return None
    name = "hires_so_far" if hiring == "replace" else "people"
    rows = [
        Estimate(
            f"{words.segment(row)} ({words.count(row['people_now'])} now)",
            words.count_with_range(row, name),
            row[f"{name}_low"],
            row[name],
            row[f"{name}_high"],
            stands_out=row["finding"] is not None,
            baseline=row.get(f"{name}_baseline"),
        )
        for row in words.plain_rows(segments.head(MOST_RANGES))
    ]
    title = f"{'Hires needed' if hiring == 'replace' else 'People'} in {years_text(12 * segments['year'].max())}"
    key = f"{title} (grey bar: baseline)" if f"{name}_baseline" in segments else title
    return ranges_drawing(rows, f"{title}, with 90% ranges{first_of(len(rows), len(segments))}", 0, key)
