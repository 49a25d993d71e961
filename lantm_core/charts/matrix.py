"""A table of shares drawn as dots. Unlike a heat map's cells, dots can be clicked."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lantm_core.charts.drawing import GREY, LINE, Chart, Doubles, Drawing, Medium, paged
from lantm_core.charts.parts import Entry, Rows, key, title, with_key

_LEAST_CELL, _LARGEST_CELL, _LARGEST_DOT = 5.2, 34, 12
_SHORT = 4  # characters of a column's head that need not stand upright
_TALLEST_HEAD = 90
_SCALE = (0.01, 0.05, 0.25, 0.5, 1)


@dataclass(frozen=True, eq=False)
class Matrix(Chart):
    """shares: (R, C), the dots' areas. colours: each column's, or with `by_row` each row's.

    columns: their heads. Where those are only numbers, `key` gives each column's name.
    hover: (R, C) texts. ids: (R, C), what a click on a dot gives.
    row_topics, column_topics: what a click on a row's name, or on a name in the key, opens.
    """

    shares: Doubles
    rows: Sequence[str]
    columns: Sequence[str]
    colours: Sequence[str]
    row_title: str = ""
    column_title: str = ""
    dot_title: str = ""
    key: Sequence[str] = ()
    hover: Sequence[Sequence[str]] | None = None
    ids: NDArray[np.integer] | None = None
    row_topics: Sequence[int] = ()
    column_topics: Sequence[int] = ()
    by_row: bool = False

    def pages(self, medium: Medium) -> list[Drawing]:
        """Columns that are too many for the width go on as further pages."""
        is_upright = max(map(len, self.columns)) > _SHORT
        least = (
            2 * LINE + 1 if is_upright else max(_LEAST_CELL, medium.widest(self.columns) / 2 + 1)
        )
        rows = Rows(medium, self.rows, self.row_topics, most=0.38)
        room = medium.width - rows.left - 4
        count = math.ceil(len(self.columns) / (room // least))
        parts = np.array_split(np.arange(len(self.columns)), count)
        cell = min(room / len(parts[0]), _LARGEST_CELL)
        widest = min(max(cell, 8), _LARGEST_DOT)
        unit = (widest - 0.5) / max(np.nanmax(self.shares), _SCALE[0]) ** 0.5
        pages = []
        for part in parts:
            xs = rows.left + cell * (np.arange(len(part)) + 0.5)
            strips = [self._row(rows, row, part, xs, widest, unit) for row in range(len(self.rows))]
            head = [
                title(medium, self.column_title, rows.left),
                self._head(medium, part, xs, cell, rows.left, is_upright),
            ]
            own = paged(medium, strips, head, [self._scale(medium, unit)])
            pages += with_key(medium, own, key(medium, self._entries(part)) if self.key else [])
        return pages

    def _row(
        self, rows: Rows, row: int, part: NDArray[np.intp], xs: Doubles, height: float, unit: float
    ) -> Drawing:
        strip, top, y = rows.strip(row, height)
        strip.rule([rows.left, xs[-1] + xs[0] - rows.left], y)
        strip.rule(xs.repeat(3), np.tile([top, strip.height, np.nan], len(xs)))
        shown = np.flatnonzero(self.shares[row, part] > 0)
        columns = part[shown]
        strip.dots(
            xs[shown],
            y,
            unit * self.shares[row, columns] ** 0.5,
            [self.colours[row if self.by_row else column] for column in columns],
            hover=[] if self.hover is None else [self.hover[row][column] for column in columns],
            ids=[] if self.ids is None else self.ids[row, columns].tolist(),
        )
        return strip

    def _head(
        self,
        medium: Medium,
        part: NDArray[np.intp],
        xs: Doubles,
        cell: float,
        left: float,
        is_upright: bool,
    ) -> Drawing:
        names = [self.columns[column] for column in part]
        if is_upright:
            room = min(medium.widest(names) + 1, 40)
            while max(len(medium.wrap(name, room)) for name in names) * LINE > cell or (
                room < min(_TALLEST_HEAD, medium.widest(" ".join(names).split()) + 1)
            ):
                room += 10
            strip = Drawing(room + 4)
            for name, x in zip(names, xs, strict=True):
                strip.text(x, room + 2, medium.wrap(name, room), upright=True)
        else:
            # Numbers that are too close for one line alternate between two.
            stagger = LINE if medium.widest(names) + 2 > cell else 0
            strip = Drawing(LINE + stagger + 1)
            for place, (name, x) in enumerate(zip(names, xs, strict=True)):
                strip.text(x, LINE / 2 + (0 if place % 2 else stagger), name, "center")
        if medium.measure(self.row_title, False) < left - 4:
            strip.text(left - 3.5, strip.height - 1 - LINE / 2, self.row_title, "right", GREY)
        return strip

    def _scale(self, medium: Medium, unit: float) -> Drawing:
        lines = medium.wrap(self.dot_title, medium.width - 100)
        strip = Drawing(max(LINE * len(lines), _LARGEST_DOT) + 6)
        y, x = strip.height / 2 + 1, medium.widest(lines) + 6
        strip.text(0.5, y, lines, colour=GREY)
        for share in [one for one in _SCALE if one <= max(np.nanmax(self.shares), _SCALE[0])][-3:]:
            diameter, text = unit * share**0.5, f"{share:.0%}"
            strip.dots(x + diameter / 2, y, diameter, GREY)
            strip.text(x + diameter + 2, y, text, colour=GREY)
            x += diameter + medium.measure(text, False) + 6
        return strip

    def _entries(self, part: NDArray[np.intp]) -> list[Entry]:
        topics: Sequence[int | None] = self.column_topics or [None] * len(self.key)
        return [Entry(self.key[at], self.colours[at], topic=topics[at]) for at in part]
