"""Named circles and the links between them, moved apart until no names overlap."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from lantm_core.charts.bars import dot_scale
from lantm_core.charts.drawing import GREY, LINE, Chart, Doubles, Drawing, Medium, stacked
from lantm_core.charts.parts import Axis, Entry, key, with_key

# Viridis without its palest end, which is lost on white.
RAMP = ("#440154", "#46327e", "#365c8d", "#277f8e", "#1fa187", "#4ac16d", "#a0da39", "#e5d40f")
_NAME_ROOM, _LARGEST, _SMALLEST, _CLEAR = 76, 46, 3, 2.5
_FILLED = 0.4  # of the canvas, at most, by the names and their circles
_STEPS, _NEAR_PLACES = 120, 1500
_WEIGHTS = np.array([0.3, 0.55, 0.95, 1.5, 2.2])


@dataclass(frozen=True, eq=False)
class Network(Chart):
    """nodes: label, size (the circle's area), x, y, colour, mark and hover, the largest first.
        The mark is the number of its colour, and stands in its circle or beside it.
    links: first and second (rows of `nodes`), weight and hover.

    A click gives a node's row, or a link's row plus the number of nodes.
    entries: what the colours mean. ramp: or else the title and the two ends of `RAMP`.
    """

    nodes: pd.DataFrame
    links: pd.DataFrame
    size_title: str
    entries: Sequence[Entry] = ()
    ramp: tuple[str, str, str] | None = None

    def pages(self, medium: Medium) -> list[Drawing]:
        nodes, sizes = self.nodes, self.nodes["size"].to_numpy(float)
        height = max(0.72 * medium.width, 360) * np.clip(len(nodes) / 30, 0.55, 1)
        height *= np.clip(len(nodes) / 80, 1, 1.5)
        canvas = np.array([medium.width - 2, height])
        unit = min(_LARGEST / sizes.max() ** 0.5, (0.05 * canvas.prod() / sizes.sum()) ** 0.5)
        diameters = np.maximum(unit * sizes**0.5, _SMALLEST)
        names = [medium.wrap(label, _NAME_ROOM) for label in nodes["label"]]
        texts = np.array([(medium.widest(lines), LINE * len(lines)) for lines in names])
        centres, boxes, is_named = _arranged(nodes[["x", "y"]].to_numpy(), diameters, texts, canvas)
        centres += [1, 4]
        points = centres - np.outer(boxes[:, 1] - _CLEAR - diameters, [0, 0.5])

        plot = Drawing(height + 8)
        middles = points + np.outer(diameters + texts[:, 1], [0, 0.5])
        self._draw_links(plot, points, middles[is_named], texts[is_named], medium)
        across, down = points.T
        plot.dots(across, down, diameters, nodes["colour"], hover=nodes["hover"], ids=nodes.index)
        for row in np.flatnonzero(is_named).tolist():
            plot.text(middles[row, 0], middles[row, 1], names[row], "center")
        for row, (mark, colour) in enumerate(zip(nodes["mark"], nodes["colour"], strict=True)):
            (x, y), width = points[row], medium.measure(mark, False)
            if max(width + 1.2, 6) <= diameters[row]:
                is_pale = np.dot(list(bytes.fromhex(colour[1:])), (0.3, 0.59, 0.11)) > 140
                plot.text(x, y, mark, "center", "#000000" if is_pale else "#ffffff")
            elif diameters[row] + 2 * width <= boxes[row, 0] - _CLEAR:
                bottom = y + diameters[row] / 2
                plot.text(x + diameters[row] / 2 + 1, bottom - LINE / 2, mark, colour=GREY)
        scale = dot_scale(medium, Axis(self.size_title, integer=True), sizes.max(), unit)
        colours = [_ramp(medium, *self.ramp)] if self.ramp else key(medium, self.entries)
        return with_key(medium, [stacked([plot, scale])], colours)

    def _draw_links(
        self, plot: Drawing, points: Doubles, middles: Doubles, texts: Doubles, medium: Medium
    ) -> None:
        """As slight arcs, so that one can be followed past the circles that lie on its way.

        They pass under the names, which have these `middles` and sizes.
        """
        links, colours = self.links, self.nodes["colour"].to_numpy()
        start, end = points[links["first"]], points[links["second"]]
        on_screen = math.isinf(medium.tallest)
        steps = 24 if on_screen else 80
        along = np.linspace(0, 1, steps + 1)[:, None, None]
        bulge = 0.3 * along * (1 - along) * (end - start)[:, ::-1] * [1, -1]
        arcs = (start + along * (end - start) + bulge).transpose(1, 2, 0)  # (links, 2, steps)
        arcs = np.clip(arcs, 1, [[medium.width - 1], [plot.height]])
        if on_screen:  # where only dots answer the pointer
            x, y = arcs[:, :, steps // 2].T
            plot.dots(x, y, 1, GREY, "circle", 0, links["hover"], len(self.nodes) + links.index)
        x, y = arcs.transpose(1, 0, 2)
        for (across, down), (width, height) in zip(middles, texts, strict=True):
            x[(np.abs(x - across) < width / 2) & (np.abs(y - down) < height / 2)] = np.nan
        y[np.isnan(x)] = np.nan
        widths = _WEIGHTS[-1] * (links["weight"] / links["weight"].max()).to_numpy() ** 0.6
        weights = _WEIGHTS[np.abs(widths[:, None] - _WEIGHTS).argmin(axis=1)]
        if links["weight"].nunique() == 1:
            weights[:] = _WEIGHTS[1]
        ends = colours[links[["first", "second"]].to_numpy()]
        for (x, y), weight, (one, other) in zip(arcs, weights, ends, strict=True):
            is_within = one == other and not self.ramp
            plot.line(x, y, one if is_within else GREY, weight, 0.42 if is_within else 0.24)


def _arranged(
    layout: Doubles, diameters: Doubles, texts: Doubles, canvas: Doubles
) -> tuple[Doubles, Doubles, np.ndarray]:
    """The centres and sizes of boxes that each hold a circle over its name, and which are named.

    Where there is no room for all names, those of the smallest circles are left out.
    """
    bare = np.column_stack([diameters, diameters]) + _CLEAR
    named = np.column_stack([np.maximum(diameters, texts[:, 0]), diameters + texts[:, 1]]) + _CLEAR
    areas = bare.prod(axis=1).sum() + (named.prod(axis=1) - bare.prod(axis=1)).cumsum()
    is_named = (areas <= _FILLED * canvas.prod()) & (named <= canvas).all(axis=1)
    boxes = np.where(is_named[:, None], named, bare)

    # A few outliers would leave the rest in a heap, so each axis goes part way to even spacing.
    layout = layout[:, ::-1] if canvas[1] > canvas[0] else layout
    ranks = layout.argsort(axis=0, kind="stable").argsort(axis=0) / (len(layout) - 1)
    low, high = np.quantile(layout, [0.06, 0.94], axis=0)
    spread = np.clip((layout - low) / np.maximum(high - low, 1e-9), 0, 1)
    centres = boxes / 2 + (0.35 * spread + 0.65 * ranks) * (canvas - boxes)
    # Room that is to spare goes between the boxes.
    spare = (_FILLED * canvas.prod() - boxes.prod(axis=1).sum()) / boxes.sum()
    centres = _pushed_apart(centres, boxes, np.clip(0.8 * spare, 0.5, 9), canvas)

    # Any box that still meets a larger circle's takes the nearest free place, unnamed if need be.
    grid = np.mgrid[0 : canvas[0] : 3, 0 : canvas[1] : 3].reshape(2, -1).T
    for row in range(len(boxes)):
        if _is_free(centres[row, None], boxes[row], centres[:row], boxes[:row]):
            continue
        near = grid[np.argsort(np.hypot(*(grid - centres[row]).T), kind="stable")[:_NEAR_PLACES]]
        for box in (boxes[row], bare[row]):
            places = np.clip(near, box / 2, canvas - box / 2)
            if (free := _is_free(places, box, centres[:row], boxes[:row])).any():
                centres[row] = places[free.argmax()]
                break
            boxes[row], is_named[row] = bare[row], False
    return centres, boxes, is_named


def _pushed_apart(centres: Doubles, boxes: Doubles, gap: float, canvas: Doubles) -> Doubles:
    """Boxes that meet move straight away from each other, which keeps their bearings."""
    for _ in range(_STEPS):
        largest = boxes.max(axis=0) + gap
        first, second = KDTree(centres / largest).query_pairs(1, np.inf, output_type="ndarray").T
        apart, offsets = (boxes[first] + boxes[second]) / 2 + gap, centres[first] - centres[second]
        clear = np.maximum(np.abs(offsets / apart).max(axis=1, keepdims=True), 1e-6)
        if clear.min(initial=1) > 0.99:
            break
        moves = 0.5 * offsets / clear * np.clip(1 - clear, 0, 0.3)
        np.add.at(centres, first, moves)
        np.add.at(centres, second, -moves)
        centres = np.clip(centres, boxes / 2, canvas - boxes / 2)
    return centres


def _is_free(places: Doubles, box: Doubles, centres: Doubles, boxes: Doubles) -> np.ndarray:
    """Whether `box`, at each of `places`, meets none of the others."""
    apart = (box + boxes) / 2
    across, down = (np.abs(places[:, [at]] - centres[:, at]) >= apart[:, at] for at in (0, 1))
    return np.asarray((across | down).all(axis=1))


def _ramp(medium: Medium, title: str, low: str, high: str) -> Drawing:
    strip, y = Drawing(LINE + 4), LINE / 2 + 2
    strip.text(0.5, y, title, colour=GREY)
    x = medium.measure(title, False) + medium.measure(low, False) + 10
    strip.text(x - 2, y, low, "right")
    for place, colour in enumerate(RAMP):
        strip.box(x + 7 * place, y - 3, x + 7 * place + 7, y + 3, colour)
    strip.text(x + 7 * len(RAMP) + 2, y, high)
    return strip
