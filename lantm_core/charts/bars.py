"""Counts as bars, by name or by year, and as dots by name and year."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lantm_core.charts.drawing import BLUE, GREY, LINE, Chart, Drawing, Medium, paged, stacked
from lantm_core.charts.parts import Axis, Entry, Rows, legend, title, x_ticks, y_ticks

_ORANGE, _PALE_BLUE = "#e69f00", "#9cc8e3"
_GAP, _BAR, _LARGEST_DOT, _TWO_PANELS = 10, 7, 10, 360
_YEARS = Axis(years=True)


@dataclass(frozen=True, eq=False)
class Ranking:
    """texts: what stands after each bar. parts: the portion of each value that is drawn dark."""

    title: str
    names: Sequence[str]
    values: Sequence[float]
    texts: Sequence[str]
    parts: Sequence[float] | None = None


@dataclass(frozen=True, eq=False)
class Bars(Chart):
    """Two rankings stand side by side where there is room.

    part_names: what the dark and the pale portion of a bar are. remark: for the caption.
    """

    rankings: Sequence[Ranking]
    part_names: Sequence[str] = ()
    remark: str = ""

    def note(self, width: float) -> str:
        return self.remark

    def pages(self, medium: Medium) -> list[Drawing]:
        entries = zip(self.part_names, (BLUE, _PALE_BLUE), strict=False)
        foot = [legend(medium, [Entry(*entry, "square") for entry in entries])]
        if len(self.rankings) == 2 and medium.width >= _TWO_PANELS:
            half = replace(medium, width=(medium.width - _GAP) / 2)
            left, right = (stacked(self._strips(half, place)) for place in (0, 1))
            moved = [replace(mark, x=mark.x + half.width + _GAP) for mark in right.marks]  # type: ignore[arg-type]
            both = Drawing(max(left.height, right.height), left.marks + moved)
            if both.height + foot[0].height <= medium.tallest:
                return [stacked([both, *foot])]
        places = range(len(self.rankings))
        return paged(medium, [one for at in places for one in self._strips(medium, at)], foot=foot)

    def _strips(self, medium: Medium, place: int) -> list[Drawing]:
        ranking = self.rankings[place]
        rows = Rows(medium, ranking.names, (), most=0.6)
        heading = f"{'ab'[place]}  {ranking.title}" if len(self.rankings) == 2 else ranking.title
        strips = [Drawing(LINE + 6)]
        start = min(rows.left, medium.width - medium.measure(heading, True) - 1)
        strips[0].text(start, 3 + LINE / 2, heading, bold=True)
        room = medium.width - rows.left - medium.widest(ranking.texts) - 4
        unit = room / (max(ranking.values, default=0) or 1)
        for row, (value, text) in enumerate(zip(ranking.values, ranking.texts, strict=True)):
            strip, _, y = rows.strip(row, _BAR + 3)
            ends = rows.left + unit * np.array([0, (ranking.parts or ranking.values)[row], value])
            strip.box(ends[0], y - _BAR / 2, ends[1], y + _BAR / 2, BLUE)
            if ends[2] > ends[1]:
                strip.box(ends[1], y - _BAR / 2, ends[2], y + _BAR / 2, _PALE_BLUE)
            strip.text(ends[2] + 2, y, text)
            strips.append(strip)
        return strips


@dataclass(frozen=True, eq=False)
class YearBars(Chart):
    """years: year (none skipped), documents and unfinished. A click on a bar gives its year.

    unfinished: what the legend calls such years.
    """

    years: pd.DataFrame
    unfinished: str

    def pages(self, medium: Medium) -> list[Drawing]:
        years, counts, is_open = (self.years[name] for name in ("year", "documents", "unfinished"))
        plot = Drawing((foot := min(0.5 * medium.width, 160)) + 12)
        left, span = medium.measure(f"{counts.max():,}", False) + 18, years.agg(["min", "max"])
        across = replace(_YEARS, limits=tuple(span + np.array([-0.6, 0.6])))
        x = across.scale(years, left, medium.width - 6)
        y = Axis(integer=True, limits=(0, None)).scale(counts, foot, 2, margin=LINE + 2)
        y_ticks(plot, y, left, medium.width - 6)
        x_ticks(plot, medium, x, foot)
        plot.text(LINE / 2 + 1, foot / 2, "Documents", "center", GREY, upright=True)
        step = float(x(1) - x(0))
        for year, count, pale, middle, top in zip(
            years, counts, is_open, x(years), y(counts), strict=True
        ):
            if not count:
                continue
            colour = _PALE_BLUE if pale else BLUE
            plot.box(middle - 0.4 * step, top, middle + 0.4 * step, foot, colour)
            if medium.measure(f"{counts.max():,}", False) + 1 < step:
                plot.text(middle, top - LINE / 2, f"{count:,}", "center")
            if math.isinf(medium.tallest):  # on a screen, only dots answer the pointer
                heights = np.arange(top, foot, 8)
                hover, ids = [f"{year}\nDocuments: {count:,}"] * len(heights), [year] * len(heights)
                plot.dots(middle, heights, min(0.8 * step, 12), colour, "square", 0, hover, ids)
        entries = [Entry(self.unfinished, _PALE_BLUE, "square")] if is_open.any() else []
        below = title(medium, "Year of publication", left, centred=True)
        return [stacked([legend(medium, entries), plot, below])]


@dataclass(frozen=True, eq=False)
class YearDots(Chart):
    """cells: row (a place in `names`), year, value (the dot's area) and hover.

    A click on a dot gives its place in `cells`.
    values: its title names the dots' areas. spans: (rows, 2) years to shade, or NaN.
    """

    names: Sequence[str]
    cells: pd.DataFrame
    values: Axis
    spans: ArrayLike | None = None
    span_name: str = ""

    def pages(self, medium: Medium) -> list[Drawing]:
        rows, cells = Rows(medium, self.names, ()), self.cells.reset_index(drop=True)
        spans = np.full((len(self.names), 2), np.nan) if self.spans is None else self.spans
        spans = np.asarray(spans, float)
        years = np.append(cells["year"], spans[np.isfinite(spans)])
        across = replace(_YEARS, limits=(years.min() - 0.5, years.max() + 0.5))
        x = across.scale(years, rows.left + 3, medium.width - 6)
        grid = [place for place, _ in x.ticks_across(medium)]
        largest = cells["value"].max()
        unit = np.clip(1.2 * float(x(1) - x(0)), 5, _LARGEST_DOT) / largest**0.5
        strips = []
        for row, (first, last) in enumerate(spans):
            strip, top, y = rows.strip(row, _LARGEST_DOT + 1)
            strip.rule(np.repeat(grid, 3), np.tile([top, strip.height, np.nan], len(grid)))
            if np.isfinite(first):
                left, right = x([first - 0.5, last + 0.5])
                strip.box(left, y - _LARGEST_DOT / 2, right, y + _LARGEST_DOT / 2, _ORANGE, 0.35)
            own = cells[cells["row"] == row]
            strip.line(x([own["year"].min(), own["year"].max()]), y, opacity=0.5)
            diameters = unit * own["value"] ** 0.5
            strip.dots(x(own["year"]), y, diameters, BLUE, "circle", 0.85, own["hover"], own.index)
            strips.append(strip)
        x_ticks(axis := Drawing(14), medium, x, 0.5)
        marks = [Entry(self.span_name, "#f6dda6", "square")] if np.isfinite(spans).any() else []
        scale = dot_scale(medium, self.values, largest, unit)
        return paged(medium, strips, foot=[axis, scale, legend(medium, marks)])


def dot_scale(medium: Medium, axis: Axis, largest: float, unit: float) -> Drawing:
    """A few round values, as dots whose diameter is `unit` times their square root."""
    rounded = np.outer(10.0 ** np.arange(0 if axis.integer else -4, 8), (1, 2, 5)).ravel()
    values = rounded[rounded <= largest][::-2][2::-1]
    lines = medium.wrap(axis.title, max(medium.width - 130, 50))
    strip = Drawing(max(LINE * len(lines), unit * values[-1] ** 0.5) + 4)
    x, y = medium.widest(lines) + 6, strip.height / 2
    strip.text(0.5, y, lines, colour=GREY)
    for value in values:
        diameter, text = unit * value**0.5, axis.text(value)
        strip.dots(x + diameter / 2, y, diameter, GREY, opacity=0.6)
        strip.text(x + diameter + 2, y, text, colour=GREY)
        x += diameter + medium.measure(text, False) + 8
    return strip
