"""Estimates with their intervals, in named rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lantm_core.charts.drawing import BLUE, Chart, Drawing, Medium, paged
from lantm_core.charts.parts import Axis, Entry, Rows, legend, title, x_ticks

_APART = 4.6  # between the estimates of one row


@dataclass(frozen=True, eq=False)
class Estimates:
    """One for each row, or NaN. colours and shapes: one for all, or each row's."""

    values: ArrayLike
    low: ArrayLike
    high: ArrayLike
    name: str = ""
    colours: str | Sequence[str] = BLUE
    shapes: str | Sequence[str] = "circle"
    hover: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class Intervals(Chart):
    """mark: an upright line at this value, such as no change.

    topics: what a click on each row opens. entries: the legend, if not the estimates' names.
    """

    rows: Sequence[str]
    estimates: Sequence[Estimates]
    axis: Axis
    mark: float | None = None
    topics: Sequence[int] = ()
    entries: Sequence[Entry] = ()

    def pages(self, medium: Medium) -> list[Drawing]:
        rows, count = Rows(medium, self.rows, self.topics), len(self.estimates)
        values = np.array([[one.low, one.values, one.high] for one in self.estimates], float)
        marked = np.append(values, [] if self.mark is None else self.mark)
        scale = self.axis.scale(marked, rows.left + 4, medium.width - 6)
        places, grid = scale(values), [x for x, _ in scale.ticks_across(medium)]  # (E, 3, R)
        strips = []
        for row in range(len(self.rows)):
            strip, top, middle = rows.strip(row, 5.5 + _APART * count)
            strips.append(strip)
            if count == 1:
                strip.rule([scale.start, scale.end], middle)
            elif row % 2 == 0:
                strip.box(rows.left, top, medium.width, strip.height, "#8a93a3", 0.09)
            strip.rule(np.repeat(grid, 3), np.tile([top, strip.height, np.nan], len(grid)))
            if self.mark is not None:
                strip.line(scale(self.mark), [top, strip.height])
            for place, one in enumerate(self.estimates):
                (low, x, high), y = (
                    places[place, :, row],
                    middle + _APART * (place - count / 2 + 0.5),
                )
                if np.isnan(x):
                    continue
                colour, shape = _own(one.colours, row), _own(one.shapes, row)
                strip.line([low, high], y, colour, 0.9)
                hover, ids = one.hover[row : row + 1], self.topics[row : row + 1]
                strip.dots(x, y, 4.6 if count == 1 else 3.8, colour, shape, 1, hover, ids)
        x_ticks(foot := Drawing(12), medium, scale, 0.5)
        entries = self.entries or [
            Entry(one.name, _own(one.colours, 0), _own(one.shapes, 0))
            for one in self.estimates
            if one.name
        ]
        below = title(medium, self.axis.title, rows.left, centred=True)
        return paged(medium, strips, [legend(medium, entries)], [foot, below])


def _own(choices: str | Sequence[str], row: int) -> str:
    return choices if isinstance(choices, str) else choices[row]
