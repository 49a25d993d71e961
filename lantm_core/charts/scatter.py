"""Points against two axes, which may have areas and names."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lantm_core.charts.drawing import (
    BLUE,
    GREY,
    INK,
    LINE,
    Chart,
    Doubles,
    Drawing,
    Medium,
    stacked,
)
from lantm_core.charts.labels import place_labels
from lantm_core.charts.parts import Axis, Entry, key, title, with_key, x_ticks, y_ticks

_MOST_NAMED, _NAME_ROOM, _WIDE = 10, 95, 350  # so few are named in place, in so wide a figure


@dataclass(frozen=True, eq=False)
class Scatter(Chart):
    """areas: drawn to scale, which `area_title` names. topics: what a click on each opens.

    names: set beside the points if they are few. Otherwise `marks`, such as numbers, stand there,
    and the names in a key.
    level: a dashed line across at this y. diagonal: one where y equals x.
    """

    x: ArrayLike
    y: ArrayLike
    x_axis: Axis
    y_axis: Axis
    colours: str | Sequence[str] = BLUE
    areas: ArrayLike | None = None
    area_title: str = ""
    names: Sequence[str] = ()
    marks: Sequence[str] = ()
    hover: Sequence[str] = ()
    topics: Sequence[int] = ()
    level: float | None = None
    diagonal: bool = False

    def pages(self, medium: Medium) -> list[Drawing]:
        count, height = np.size(self.x), float(np.clip(0.55 * medium.width, 170, 280))
        is_named = 0 < len(self.names) <= _MOST_NAMED and medium.width > _WIDE
        widest = 0 if self.areas is None else medium.width / 16 * min(6 / count**0.5, 1)
        margin = 0.7 * widest + (35 if is_named else 8)
        both = np.append(self.x, self.y)
        level = [] if self.level is None else [self.level]
        heights = np.append(both if self.diagonal else self.y, level)
        y = self.y_axis.scale(heights, height + 3, 3, margin)
        left = 4 + medium.widest([text for _, text in y.ticks(12)])
        x = self.x_axis.scale(both if self.diagonal else self.x, left, medium.width - 6, margin)
        plot = Drawing(height + 15)
        y_ticks(plot, y, x.start, x.end)
        x_ticks(plot, medium, x, y.start)
        if self.level is not None:
            plot.line([x.start, x.end], y(self.level), dashed=True)
        if self.diagonal:
            plot.line(x([both.min(), both.max()]), y([both.min(), both.max()]), dashed=True)

        points = np.column_stack([x(self.x), y(self.y)])
        points = np.nan_to_num(points, nan=x.start).clip([x.start, y.end], [x.end, y.start])
        amounts = np.nan_to_num(np.zeros(count) if self.areas is None else self.areas)
        unit = widest / (amounts.max() or 1) ** 0.5
        diameters = np.maximum(unit * amounts**0.5, 3)
        opacity = float(np.clip(12 / count**0.5, 0.2, 0.6))
        across, down = points.T
        plot.dots(across, down, diameters, self.colours, "circle", opacity, self.hover, self.topics)
        if labels := self.names if is_named else self.marks:
            plot.dots(across, down, 1.4, INK)
            lines = [medium.wrap(label, _NAME_ROOM, True) for label in labels]
            corner, size = np.array([x.start, y.end]), (x.end - x.start, height)
            self._name(plot, medium, lines, points - corner, diameters, corner, size)
        head = [_areas(medium, self.area_title, amounts.max(), unit)] if amounts.any() else []
        below = title(medium, self.x_axis.title, left, centred=True)
        page = stacked([*head, title(medium, self.y_axis.title), plot, below])
        return with_key(medium, [page], [] if is_named else key(medium, self._entries()))

    def _name(
        self,
        plot: Drawing,
        medium: Medium,
        names: Sequence[Sequence[str]],
        points: Doubles,
        diameters: Doubles,
        corner: Doubles,
        size: tuple[float, float],
    ) -> None:
        """Above each dot if that is free, with a line to its centre. `points` are from `corner`."""
        boxes = np.array([(medium.widest(own, True) + 2, LINE * len(own)) for own in names])
        above = points - np.outer(diameters / 2 + boxes[:, 1] / 2 + 0.5, [0, 1])
        # The centres go first, as obstacles, so that no name covers one.
        anchors, sizes = np.vstack([points, above]), np.vstack([np.full_like(boxes, 3), boxes])
        centres = place_labels(anchors, sizes, size, 10, len(points))[len(points) :]
        centres = np.where(np.isnan(centres), above, centres) + corner
        topics: Sequence[int | None] = self.topics or [None] * len(names)
        for own, point, centre, box, topic in zip(
            names, points + corner, centres, boxes, topics, strict=True
        ):
            edge = np.clip(point, centre - box / 2, centre + box / 2)
            plot.line([point[0], edge[0]], [point[1], edge[1]], INK, 0.3)
            plot.text(centre[0], centre[1], own, "center", bold=True, topic=topic)

    def _entries(self) -> list[Entry]:
        count = len(self.names)
        colours = [self.colours] * count if isinstance(self.colours, str) else self.colours
        topics: Sequence[int | None] = self.topics or [None] * count
        return [Entry(self.names[at], colours[at], topic=topics[at]) for at in range(count)]


def _areas(medium: Medium, text: str, largest: float, unit: float) -> Drawing:
    """Two dots of round sizes, to read the others by."""
    amounts = np.outer(10.0 ** np.arange(-3, 7), (1, 2, 5)).ravel()
    amounts = amounts[amounts <= largest][::-3][1::-1]
    lines = medium.wrap(text, medium.width / 2)
    strip = Drawing(max(unit * amounts.max(initial=0) ** 0.5, LINE * len(lines)) + 3)
    x, y = medium.widest(lines) + 5, strip.height / 2
    strip.text(0.5, y, lines, colour=GREY)
    for amount in amounts:
        diameter = unit * amount**0.5
        strip.dots(x + diameter / 2, y, diameter, GREY, opacity=0.6)
        strip.text(x + diameter + 2, y, f"{amount:,g}", colour=GREY)
        x += diameter + medium.measure(f"{amount:,g}", False) + 7
    return strip
