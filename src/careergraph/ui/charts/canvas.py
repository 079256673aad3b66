"""Diagrams that are laid out here, in pixels from the top left, so that every title is whole at any width."""

import textwrap
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import wraps
from itertools import pairwise
from typing import Any, Concatenate, ParamSpec

from careergraph.ui.charts.drawing import INK, PHONE_WIDTH, WIDTH, ChartRows, Drawing, layer, plain

Subject = ParamSpec("Subject")
Point = tuple[float, float]

FONT, LINE = 12, 15
_HEADINGS = {(0, -1): 0, (1, 0): 90, (0, 1): 180, (-1, 0): 270}


def _design() -> Any:
    import altair as alt

    def marks(name: str) -> Any:
        return layer(name).encode(alt.X("x:Q", scale=None, axis=None), alt.Y("y:Q", scale=None, axis=None))

    fill, size = alt.Fill("colour:N", scale=None), alt.Size("size:Q", scale=None)
    stroke = alt.Stroke("colour:N", scale=None)
    thickness = alt.StrokeWidth("thickness:Q", scale=None)
    own = {name: alt.ExprRef(f"datum.{name}") for name in ("align", "weight", "dash", "radius")}
    # What a mark may lack is a property. An encoding would turn a missing link or tooltip into the text "null".
    told = {"tooltip": alt.ExprRef("datum.about")}
    linked = {"href": alt.ExprRef("datum.link"), "cursor": alt.ExprRef("datum.link ? 'pointer' : null")}
    return alt.layer(
        marks("boxes")
        .mark_rect(cornerRadius=own["radius"], aria=False, **told, **linked)
        .encode(fill, x2="x2:Q", y2="y2:Q"),
        marks("lines")
        .mark_rule(strokeDash=own["dash"], aria=False, **told)
        .encode(stroke, thickness, x2="x2:Q", y2="y2:Q"),
        marks("points")
        .mark_point(filled=True, opacity=1, aria=False, **told)
        .encode(fill, size, shape=alt.Shape("shape:N", scale=None), angle=alt.Angle("angle:Q", scale=None)),
        marks("tags").mark_rect(cornerRadius=7, aria=False, **told).encode(fill, x2="x2:Q", y2="y2:Q"),
        marks("texts")
        .mark_text(align=own["align"], fontWeight=own["weight"], baseline="middle", ariaRole="text", **linked)
        .encode(fill, size, text="text:N", description="text:N"),
    )


def text_width(text: str, size: float = FONT) -> float:
    """A text's width in pixels. It is a generous guess, since the font is the reader's."""
    return size * sum(1.0 if ord(letter) > 0x2E7F else 0.72 if letter.isupper() else 0.55 for letter in text)


def wrapped(text: object, pixels: float, size: float = FONT) -> list[str]:
    """A text as lines that fit a width. A word is broken only if it is far too long."""
    text = plain(text) or " "
    letters = max(int(len(text) * pixels / text_width(text, size)), 4)
    return textwrap.wrap(text, letters, break_long_words=max(map(len, text.split(" "))) > letters + 2) or [""]


class Canvas:
    """Collects the marks of a diagram. A mark's `about` is its tooltip, and its `link` is where a click leads."""

    def __init__(self, width: int) -> None:
        self.width = width
        self._marks: dict[str, ChartRows] = {name: [] for name in ("boxes", "lines", "points", "tags", "texts")}

    def _add(self, kind: str, at: Point, colour: str, about: str | None, **more: Any) -> None:
        self._marks[kind].append(
            {"x": round(at[0], 1), "y": round(at[1], 1), "colour": colour, "about": about and plain(about), **more}
        )

    def box(
        self,
        corner: Point,
        size: Point,
        colour: str,
        about: str | None = None,
        link: str | None = None,
        radius: float = 4,
    ) -> None:
        self._add(
            "boxes", corner, colour, about, x2=corner[0] + size[0], y2=corner[1] + size[1], link=link, radius=radius
        )

    def line(
        self, path: Sequence[Point], colour: str, thickness: float = 1, about: str | None = None, dashed: bool = False
    ) -> None:
        for start, (x, y) in pairwise(path):
            self._add("lines", start, colour, about, x2=x, y2=y, thickness=thickness, dash=[4, 3] if dashed else [1, 0])

    def arrow(self, path: Sequence[Point], colour: str, thickness: float = 1.5, about: str | None = None) -> None:
        """Draw an arrow along a path, whose last stretch must be level or upright."""
        (x, y), (last_x, last_y) = path[-2:]
        way = (last_x > x) - (last_x < x), (last_y > y) - (last_y < y)
        head = last_x - 5 * way[0], last_y - 5 * way[1]
        self.line([*path[:-1], head], colour, thickness, about)
        self._add("points", head, colour, about, shape="triangle-up", size=70 + 22 * thickness, angle=_HEADINGS[way])

    def dot(self, at: Point, colour: str, about: str | None = None, size: float = 70) -> None:
        self._add("points", at, colour, about, shape="circle", size=size, angle=0)

    def text(
        self,
        at: Point,
        lines: str | Sequence[str],
        colour: str = INK,
        *,
        align: str = "left",
        bold: bool = False,
        size: float = FONT,
        link: str | None = None,
    ) -> None:
        """`at` is halfway up the first line."""
        for number, line in enumerate([lines] if isinstance(lines, str) else lines):
            looks = {"align": align, "weight": "bold" if bold else "normal", "size": size, "link": link}
            self._add("texts", (at[0], at[1] + number * LINE), colour, None, text=plain(line), **looks)

    def tag(self, centre: Point, text: str, colour: str, about: str | None = None) -> None:
        """A few letters that sit on a line."""
        (x, y), reach = centre, text_width(text, 11) / 2 + 2
        self._add("tags", (x - reach, y - 8), colour, about, x2=x + reach, y2=y + 8)
        self.text((x, y + 0.5), text, "white", align="center", size=11)

    def drawing(self, title: str, height: float) -> Drawing:
        return Drawing(_design, self._marks, plain(title), int(height), self.width)


def at_both_widths(
    wide: int = WIDTH,
) -> Callable[[Callable[Concatenate[Canvas, Subject], Drawing | None]], Callable[Subject, Drawing | None]]:
    """Turn a function that draws on a canvas into one that gives the drawing for a wide screen and for a phone."""

    def decorate(draw: Callable[Concatenate[Canvas, Subject], Drawing | None]) -> Callable[Subject, Drawing | None]:
        @wraps(draw)
        def both(*arguments: Subject.args, **options: Subject.kwargs) -> Drawing | None:
            drawing, narrow = (draw(Canvas(width), *arguments, **options) for width in (wide, PHONE_WIDTH))
            return drawing and replace(drawing, narrow=narrow)

        return both

    return decorate
