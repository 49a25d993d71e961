"""A chart is laid out once, as lines, areas, dots and text, for the screen and for print alike.

Lengths are points from the top left corner. The screen shows a point as two pixels. This module
loads no plotting library.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lantm_core.charts.labels import broken, text_width
from lantm_core.core.xml_text import one_line

if TYPE_CHECKING:
    import plotly.graph_objects as go

Doubles = NDArray[np.float64]
Align = Literal["left", "center", "right"]

MILLIMETRE = 72 / 25.4
WIDTHS = {"single": 89 * MILLIMETRE, "double": 183 * MILLIMETRE}  # of a journal's columns
SCREEN_WIDTH = 760  # pixels
FONT, LINE = 6, 7.6  # the size of text, and the distance between its lines
PIXELS = 2  # to a point
TALLEST = 240 * MILLIMETRE
BACKING_OPACITY = 0.72
INK, GREY, BLUE = "#1c2433", "#6b7482", "#0072b2"
SHAPES = ("circle", "square", "triangle-up", "diamond", "triangle-down", "cross", "x", "star")


@dataclass(frozen=True)
class Medium:
    """measure: the width of a text, plain or bold."""

    width: float
    tallest: float
    measure: Callable[[str, bool], float]

    def wrap(self, text: str, room: float, bold: bool = False) -> list[str]:
        return broken(one_line(text), room, lambda part: self.measure(part, bold))

    def widest(self, texts: Sequence[str], bold: bool = False) -> float:
        return max((self.measure(text, bold) for text in texts), default=0)


@dataclass(frozen=True, eq=False)
class Path:
    """A line, or with no `weight` an area. NaN parts its pieces."""

    x: Doubles
    y: Doubles
    colour: str
    opacity: float
    weight: float = 0
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Dots:
    """shape: one of `SHAPES`, or "circle-open". ids: what a click on each gives."""

    x: Doubles
    y: Doubles
    diameters: Doubles
    colours: Sequence[str]
    shape: str
    opacity: float
    hover: Sequence[str]
    ids: Sequence[int]


@dataclass(frozen=True)
class Label:
    """y: the middle of its lines. topic: what a click opens.

    An upright one reads from the bottom up: x is then the middle of its lines, and `align`
    places it about y. A backed one has a pale strip between it and the marks under it.
    """

    x: float
    y: float
    lines: Sequence[str]
    align: Align
    colour: str
    bold: bool
    topic: int | None
    upright: bool
    backed: bool


@dataclass(eq=False)
class Drawing:
    """A strip of a figure, as wide as its medium."""

    height: float
    marks: list[Path | Dots | Label] = field(default_factory=list)

    def line(
        self,
        x: ArrayLike,
        y: ArrayLike,
        colour: str = GREY,
        weight: float = 0.5,
        opacity: float = 1,
        dashed: bool = False,
    ) -> None:
        x, y = _arrays(x, y)
        self.marks.append(Path(x, y, colour, opacity, weight, dashed))

    def rule(self, x: ArrayLike, y: ArrayLike) -> None:
        """A line of the grid."""
        self.line(x, y, weight=0.4, opacity=0.25)

    def area(self, x: ArrayLike, y: ArrayLike, colour: str, opacity: float = 1) -> None:
        self.line(x, y, colour, 0, opacity)

    def box(
        self, left: float, top: float, right: float, bottom: float, colour: str, opacity: float = 1
    ) -> None:
        self.area([left, right, right, left], [top, top, bottom, bottom], colour, opacity)

    def dots(
        self,
        x: ArrayLike,
        y: ArrayLike,
        diameters: ArrayLike,
        colours: str | Sequence[str],
        shape: str = "circle",
        opacity: float = 1,
        hover: Sequence[str] = (),
        ids: Sequence[int] = (),
    ) -> None:
        """hover: plain text, whose first line is set in bold."""
        x, y, diameters = _arrays(x, y, diameters)
        diameters = diameters * (1.25 if "triangle" in shape else 1)  # to look as large as a circle
        fills = [colours] * len(x) if isinstance(colours, str) else list(colours)
        self.marks.append(Dots(x, y, diameters, fills, shape, opacity, list(hover), list(ids)))

    def text(
        self,
        x: float,
        y: float,
        lines: str | Sequence[str],
        align: Align = "left",
        colour: str = INK,
        bold: bool = False,
        topic: int | None = None,
        upright: bool = False,
        backed: bool = False,
    ) -> None:
        if lines := [line for line in ([lines] if isinstance(lines, str) else lines) if line]:
            self.marks.append(Label(x, y, lines, align, colour, bold, topic, upright, backed))


def _arrays(*values: ArrayLike) -> list[Doubles]:
    return list(np.broadcast_arrays(*(np.atleast_1d(np.asarray(one, float)) for one in values)))


def stacked(strips: Sequence[Drawing]) -> Drawing:
    page = Drawing(0)
    for strip in strips:
        page.marks += [replace(mark, y=mark.y + page.height) for mark in strip.marks]  # type: ignore[arg-type]
        page.height += strip.height
    return page


def paged(
    medium: Medium,
    strips: Sequence[Drawing],
    head: Sequence[Drawing] = (),
    foot: Sequence[Drawing] = (),
) -> list[Drawing]:
    """`strips` on the fewest pages, about evenly. Each page repeats `head` and `foot`."""
    room = medium.tallest - sum(strip.height for strip in (*head, *foot))
    step = max(len(strips), 1)
    for count in range(1, len(strips) + 1):
        step = math.ceil(len(strips) / count)
        parts = (strips[at : at + step] for at in range(0, len(strips), step))
        if all(sum(strip.height for strip in part) <= room for part in parts):
            break
    starts = range(0, max(len(strips), 1), step)
    return [stacked([*head, *strips[at : at + step], *foot]) for at in starts]


def run_on(medium: Medium, strips: Sequence[Drawing]) -> list[Drawing]:
    """Each strip follows the last, and starts a new page where it has no room."""
    pages = list(strips[:1])
    for strip in strips[1:]:
        fits = pages[-1].height + strip.height <= medium.tallest
        pages.append(stacked([pages.pop(), strip]) if fits else strip)
    return pages


class Chart(ABC):
    """Its two forms come from one layout, and neither cuts a name.

    can_zoom: on the screen. keeps_shape: whether a wider screen must not stretch it.
    """

    can_zoom: ClassVar[bool] = False
    keeps_shape: ClassVar[bool] = False

    @abstractmethod
    def pages(self, medium: Medium) -> list[Drawing]: ...

    def note(self, width: float) -> str:
        """What the caption must add at this width, such as that only the largest are shown."""
        return ""

    def for_plotly(self, width: int = SCREEN_WIDTH) -> dict[str, Any]:
        """Its data and layout. More room than `width` pixels stretches it, but not its text."""
        from lantm_core.charts.screen import plotly_figure

        medium = Medium(width / PIXELS, math.inf, lambda text, _: 0.92 * FONT * text_width(text))
        drawing = stacked(self.pages(medium))
        return plotly_figure(drawing, medium.width, self.can_zoom, self.keeps_shape)

    def on_screen(self, width: int = SCREEN_WIDTH) -> "go.Figure":
        import plotly.graph_objects as go

        return go.Figure(self.for_plotly(width), _validate=False)  # checking took most of the time

    def in_print(self, width: float) -> Sequence[Callable[[], str]]:
        """How to draw each of its pages as SVG, at a width in points."""
        from lantm_core.charts.print.fonts import measured
        from lantm_core.charts.print.svg import svg

        medium = Medium(width, TALLEST, lambda text, bold: measured(text, FONT, bold))
        return [partial(svg, page, width) for page in self.pages(medium)]


@dataclass(frozen=True, eq=False)
class Several(Chart):
    """Charts under their headings, on as few pages as hold them."""

    charts: Mapping[str, Chart]

    def pages(self, medium: Medium) -> list[Drawing]:
        parts = []
        for heading, chart in self.charts.items():
            lines = medium.wrap(heading, medium.width - 2, True)
            head = Drawing(LINE * len(lines) + 8)
            head.text(0.5, head.height / 2, lines, bold=True)
            below = replace(medium, tallest=medium.tallest - head.height)
            parts += [stacked([head, page]) for page in chart.pages(below)]
        return run_on(medium, parts)
