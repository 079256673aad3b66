"""The career map: a card for each family, with its main track from the bottom up."""

from collections.abc import Callable

from careergraph.questions.common.phrases import counted, people_text
from careergraph.questions.structure.families import CareerMap, MappedFamily
from careergraph.ui.charts.canvas import LINE, Canvas, Point, at_both_widths, wrapped
from careergraph.ui.charts.drawing import INK, MUTED, Drawing
from careergraph.ui.text import wording as words

_MAP_WIDTH, _LEAST_CARD, _GUTTER, _PADDING, _ARROW, _TEXT = 930, 215, 14, 10, 26, 13
# Each family's dark and pale colour. White text on the first has a contrast of 4.5 or more.
_COLOURS = (
    ("#1663b0", "#e8f1fa"),
    ("#17795e", "#e5f4ef"),
    ("#a8520a", "#fbf0e3"),
    ("#6b4aa5", "#f0ebf8"),
    ("#a63357", "#faeaef"),
    ("#0f7285", "#e4f3f6"),
    ("#62701a", "#f1f4e2"),
    ("#4a5a6b", "#edf0f3"),
)
Link = Callable[[words.Row], str] | None


@at_both_widths(_MAP_WIDTH)
def map_drawing(canvas: Canvas, found: CareerMap, subject: str | None, link: Link = None) -> Drawing | None:
    if not found.families:
        return None
    across = min(canvas.width // _LEAST_CARD, max(len(found.families), 2))
    width = (canvas.width - _GUTTER * (across - 1)) / across
    who = "hold it now" if found.is_of_today else "ever held it"
    legend = (
        f"Read each card from the bottom up. A job's figure and bar are the people who {who}. An arrow is a common "
        "step up, with its typical wait. Heights do not compare between cards."
    )
    canvas.text((0, 8), lines := wrapped(legend, canvas.width, _TEXT), MUTED, size=_TEXT)
    top = LINE * len(lines) + 10.0
    for first in range(0, len(found.families), across):
        cards = list(zip(found.families[first : first + across], _COLOURS[first:], strict=False))
        head = max(len(_heading(family, width)) for family, _ in cards) * LINE + LINE + 2 * _PADDING
        height = max(_draw_card(Canvas(0), family, (0, 0), width, head, colours, None) for family, colours in cards)
        for column, (family, colours) in enumerate(cards):
            corner = column * (width + _GUTTER), top
            canvas.box(corner, (width, height), colours[1])
            _draw_card(canvas, family, corner, width, head, colours, link)
        top += height + _GUTTER
    count = len(found.families)
    which = f"{count} largest of {found.of_families:,} job families" if count < found.of_families else "job families"
    return canvas.drawing(f"{subject + ': the' if subject else 'The'} {which}, and their main tracks", top - _GUTTER)


def _heading(family: MappedFamily, width: float) -> list[str]:
    return wrapped(family.name, width - 3 * _PADDING, _TEXT + 1)


def _draw_card(
    canvas: Canvas, family: MappedFamily, corner: Point, width: float, head: float, colours: tuple[str, str], link: Link
) -> float:
    """Draw a family's card, without its background, and return its height."""
    (left, top), dark, address = corner, colours[0], link and link({"family": family.name})
    canvas.box(corner, (width, head), dark, link=address)
    left, width = left + _PADDING, width - 2 * _PADDING
    name = _heading(family, width + 2 * _PADDING)
    canvas.text((left, top + _PADDING + 7), name, "white", bold=True, size=_TEXT + 1, link=address)
    canvas.text((left, top + head - _PADDING - 5), people_text(family.people), "white", size=_TEXT, link=address)
    top += head + _PADDING
    for number, row in enumerate(words.plain_rows(family.rungs)):
        if number and family.is_a_track:
            canvas.arrow([(left + 18, top + _ARROW - 2), (left + 18, top + 2)], dark, 2)
            if row["months"] is not None:
                canvas.text((left + 32, top + _ARROW / 2 + 1), words.years(row), dark, size=_TEXT)
        if number:
            top += _ARROW if family.is_a_track else 6
        title, opens = wrapped(row["title"], width - 62, _TEXT), link and link(row)
        height = LINE * len(title) + 18
        canvas.box((left, top), (width, height), "white", row["title"], opens)
        canvas.text((left + 7, top + 13), title, INK, size=_TEXT, link=opens)
        if row["people"]:
            canvas.text(
                (left + width - 7, top + 13), words.count(row["people"]), INK, align="right", bold=True, size=_TEXT
            )
            bar = (width - 14) * row["people"] / family.rungs["people"].max()
            canvas.line([(left + 7, top + height - 7), (left + 7 + max(bar, 2), top + height - 7)], dark, 4)
        top += height
    notes = wrapped(_rest(family), width, _TEXT)
    canvas.text((left, top + 16), notes, MUTED, size=_TEXT, link=address)
    return top + LINE * len(notes) + 16 - corner[1]


def _rest(family: MappedFamily) -> str:
    """What a card says below its titles."""
    sentences = [] if family.is_a_track else ["No step up is common."]
    if family.other_titles:
        such_as = f", such as {family.largest_other}" if family.largest_other else ""
        sentences.append(f"{counted(family.other_titles, 'more title')}{such_as}.")
    return " ".join(sentences)
