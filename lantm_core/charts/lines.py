"""Lines with bands, in one panel or as small multiples."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lantm_core.charts.drawing import BLUE, GREY, LINE, Chart, Drawing, Medium, paged
from lantm_core.charts.parts import Axis, Entry, Scale, legend, title, x_ticks, y_ticks

_GAP, _FOOT = 9, 15
_FEW = 9  # so many panels have room to be larger
_MOST_DOTS = 80  # on a line; more are there only to be pointed at


@dataclass(frozen=True, eq=False)
class Line:
    """NaN in y is a gap. low and high bound its band. name: for the legend.

    steps: each y holds until the next x. shape: of its dots, or "" for none.
    hover: a text for each point, in place of its values.
    """

    x: ArrayLike
    y: ArrayLike
    name: str = ""
    colour: str = BLUE
    low: ArrayLike | None = None
    high: ArrayLike | None = None
    dashed: bool = False
    steps: bool = False
    shape: str = "circle"
    hover: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class Panel:
    """topic: what a click on its title opens. y: a scale of its own."""

    lines: Sequence[Line]
    title: str = ""
    topic: int | None = None
    y: Axis | None = None


@dataclass(frozen=True, eq=False)
class Lines(Chart):
    """shaded: stretches of x that are grey, which `shaded_name` explains.

    level, mark: a dashed line across at this y, and one upright at this x.
    entries: the legend, if not the lines' names. height: of a single panel, in points.
    """

    panels: Sequence[Panel]
    x: Axis
    y: Axis
    shaded: Sequence[tuple[float, float]] = ()
    shaded_name: str = ""
    level: float | None = None
    mark: float | None = None
    entries: Sequence[Entry] = ()
    height: float = 150

    def pages(self, medium: Medium) -> list[Drawing]:
        count, is_shared = len(self.panels), all(panel.y is None for panel in self.panels)
        fitting = max(int(medium.width // (115 if count <= _FEW else 84)), 1 if count <= 2 else 2)
        columns = int(np.ceil(count / np.ceil(count / min(fitting, 5))))
        height = self.height if count == 1 else 66 if count <= _FEW else 42
        shared = self.y.scale(self._heights(self.panels), height, 0)
        scales = [
            panel.y.scale(self._heights([panel]), height, 0) if panel.y else shared
            for panel in self.panels
        ]
        gutter = 4 + medium.widest([text for scale in scales for _, text in scale.ticks(12)])
        left = gutter if is_shared else 0
        across = (medium.width - left) / columns
        xs = np.concatenate([np.ravel(line.x) for panel in self.panels for line in panel.lines])
        strips = []
        for first in range(0, count, columns):
            row = self.panels[first : first + columns]
            titles = [medium.wrap(one.title, across - (gutter - left) - 4) for one in row]
            top = 4 + LINE * max(sum(map(bool, lines)) for lines in titles)
            strips.append(strip := Drawing(top + height + _FOOT))
            for column, (panel, lines) in enumerate(zip(row, titles, strict=True)):
                start, end = gutter + column * across, left + (column + 1) * across - _GAP
                own = scales[first + column]
                y = Scale(own.axis, own.low, own.high, top + height, top)
                strip.text(start, top - 3 - LINE * len(lines) / 2, lines, topic=panel.topic)
                y_ticks(strip, y, start, end, texts=column == 0 or not is_shared)
                self._draw(strip, medium, panel, self.x.scale(xs, start, end), y)
        head = [legend(medium, self._entries()), title(medium, self.y.title)]
        return paged(medium, strips, head, [title(medium, self.x.title, left, centred=True)])

    def _heights(self, panels: Sequence[Panel]) -> ArrayLike:
        parts = [one for p in panels for line in p.lines for one in (line.y, line.low, line.high)]
        return np.concatenate([np.ravel(one) for one in (*parts, self.level) if one is not None])

    def _entries(self) -> list[Entry]:
        named = {line.name: line for panel in self.panels for line in panel.lines if line.name}
        entries = list(self.entries) or [
            Entry(name, line.colour, "dashed" if line.dashed else line.shape or "line")
            for name, line in named.items()
        ]
        if self.shaded and self.shaded_name:
            entries.append(Entry(self.shaded_name, GREY, "area"))
        return entries

    def _draw(self, strip: Drawing, medium: Medium, panel: Panel, x: Scale, y: Scale) -> None:
        x_ticks(strip, medium, x, y.start)
        for stretch in self.shaded:
            start, end = x(stretch).clip(x.start, x.end)
            strip.box(start, y.end, end, y.start, GREY, 0.16)
        if self.level is not None:
            strip.line([x.start, x.end], y(self.level), dashed=True)
        if self.mark is not None:
            strip.line(x(self.mark), [y.start, y.end], dashed=True)
        for line in panel.lines:
            across, down = x(line.x), y(line.y).clip(y.end, y.start)
            if line.low is not None and line.high is not None:
                _band(
                    strip,
                    across,
                    y(np.array([line.low, line.high])).clip(y.end, y.start),
                    line.colour,
                )
            path = (across.repeat(2)[1:], down.repeat(2)[:-1]) if line.steps else (across, down)
            strip.line(*path, line.colour, 0.9, dashed=line.dashed)
            hover = line.hover or [
                f"{line.name or panel.title or y.axis.title}\n"
                f"{x.axis.text(_rounded(a, 4))}: {y.axis.text(_rounded(b, 3))}"
                for a, b in zip(np.ravel(line.x), np.ravel(line.y), strict=True)
            ]
            known = np.flatnonzero(~np.isnan(down))
            is_seen = line.shape and not line.dashed and len(known) <= _MOST_DOTS
            known = known[:: len(known) // 400 + 1]
            size = 0 if not is_seen else 1.6 if len(self.panels) > _FEW else 3
            texts = [hover[place] for place in known.tolist()]
            strip.dots(
                across[known], down[known], size, line.colour, line.shape or "circle", 1, texts
            )


def _band(strip: Drawing, x: np.ndarray, bounds: np.ndarray, colour: str) -> None:
    """x: (n,); bounds: (2, n). A point between two gaps gets a whisker."""
    known = np.flatnonzero(~np.isnan(bounds).any(axis=0))
    for run in np.split(known, np.flatnonzero(np.diff(known) > 1) + 1):
        if len(run) == 1:
            strip.line(x[run], bounds[:, run[0]], colour, 0.9, 0.4)
        elif len(run):
            back = run[::-1]
            strip.area(np.r_[x[run], x[back]], np.r_[bounds[0, run], bounds[1, back]], colour, 0.2)


def _rounded(value: float, digits: int) -> float:
    return float(value if float(value).is_integer() else f"{value:.{digits}g}")
