"""The map as a chart, for the report, for print, and wherever a page shows a small one."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from lantm_core.charts.drawing import GREY, INK, LINE, SHAPES, Chart, Drawing, Medium
from lantm_core.charts.labels import label_anchors
from lantm_core.charts.palette import topic_colour
from lantm_core.charts.parts import Entry, key, with_key
from lantm_core.core.numerics.matrices import Rows
from lantm_core.core.topics import NO_TOPIC, Topics
from lantm_core.features.map.layout import Points
from lantm_core.features.map.positions import links_among, thin_links, thin_rows

PREDICTED = "#d6336c"
_MARGIN, _NAME_WIDTH = 12, 72
_MOST_COVERED = 0.33  # of the map, by names. Beyond it they go into a key
_MOST_STRETCH = 1.4  # the axes mean nothing, so the map may widen to fill its box
_STEPS = np.stack(np.meshgrid(*[np.arange(-48, 49, 3)] * 2), axis=2).reshape(-1, 2)


def _no_pairs() -> Rows:
    return np.empty((0, 2), int)


@dataclass(frozen=True, eq=False)
class DocumentMap(Chart):
    """positions: (D, 2), NaN where a document has none. titles: (D,) shown on hover.
    importance: (D,) says which are kept if there are too many to draw.
    links, predicted: (n, 2) rows, drawn solid and dashed.
    stars: new documents' places (N, 2) and titles. The last is the chosen one.

    With predicted links or stars the others are faint. A click gives a document's row.
    """

    positions: Points
    topics: Topics
    titles: Sequence[str]
    importance: NDArray[np.number]
    links: Rows = field(default_factory=_no_pairs)
    predicted: Rows = field(default_factory=_no_pairs)
    stars: tuple[Points, Sequence[str]] | None = None

    can_zoom = True

    def pages(self, medium: Medium) -> list[Drawing]:
        size = medium.width * np.array([1, 0.9 if medium.width > 260 else 1.1])
        placed = np.flatnonzero(np.isfinite(self.positions[:, 0]))
        low, high = self.positions[placed].min(axis=0), self.positions[placed].max(axis=0)
        scale = (size - 2 * _MARGIN) / np.maximum(high - low, 1e-9)
        scale = np.minimum(scale, _MOST_STRETCH * scale.min()) * [1, -1]  # y runs downwards

        def project(positions: Points) -> Points:
            return size / 2 + (positions - (low + high) / 2) * scale

        drawing, points = Drawing(size[1]), project(self.positions)
        rows = thin_rows(placed, self.importance)
        links = thin_links(links_among(self.links, rows, len(points)), points)
        faint = float(np.clip(9 / np.sqrt(len(links) + 1), 0.2, 0.5))
        _lines(drawing, points[links], GREY, 0.25, faint)
        diameter = float(np.clip(0.3 * medium.width / np.sqrt(len(rows)), 1.2, 5))
        is_backdrop = len(self.predicted) > 0 or self.stars is not None
        self._dots(drawing, points, rows, diameter, 0.3 if is_backdrop else 0.85)
        shown = links_among(self.predicted, placed, len(points))
        _lines(drawing, points[shown], PREDICTED, 0.8, 1, dashed=True)
        self._dots(drawing, points, np.unique(shown), diameter + 2, 1)
        stars: Points = np.empty((0, 2))
        if self.stars and len(self.stars[0]):
            stars, titles = project(self.stars[0]), self.stars[1]
            drawing.dots(stars[:-1, 0], stars[:-1, 1], 6, INK, "star", hover=titles[:-1])
            drawing.dots(stars[-1, 0], stars[-1, 1], 11, PREDICTED, "star", hover=titles[-1:])
        keyed = self._name(drawing, medium, points[rows], rows, stars[-1:])
        return with_key(medium, [drawing], key(medium, keyed) if keyed else [])

    def _dots(
        self, drawing: Drawing, points: Points, rows: Rows, diameter: float, opacity: float
    ) -> None:
        numbers = self.topics.main_numbers[rows]
        for number in np.unique(numbers).tolist():
            own = rows[numbers == number].tolist()
            look = topic_colour(number, self.topics), _shape(number), opacity
            titles = [self.titles[row] for row in own]
            drawing.dots(points[own, 0], points[own, 1], diameter, *look, titles, own)

    def _name(
        self, drawing: Drawing, medium: Medium, points: Points, rows: Rows, kept_clear: Points
    ) -> list[Entry]:
        """Set each name beside its documents. Returns those that had room only for a number."""
        topics, size = self.topics, np.array([medium.width, drawing.height])
        anchors = label_anchors(points, topics.main_numbers[rows], topics.numbers)
        names = [medium.wrap(label, _NAME_WIDTH, bold=True) for label in topics.labels]

        def box(lines: Sequence[str]) -> Points:
            return np.array([medium.widest(lines, bold=True) + 3, LINE * len(lines) + 1.5])

        have_room = sum(box(lines).prod() for lines in names) < _MOST_COVERED * size.prod()
        spaces, keyed = _Spaces(points, size), []
        for star in kept_clear:
            spaces.taken.append((star, np.full(2, 14)))
        for column in np.argsort(-topics.sizes, kind="stable").tolist():
            number, anchor, lines = topics.numbers[column], anchors[column], names[column]
            colour = topic_colour(number, topics)
            if np.isnan(anchor[0]):
                continue
            if not have_room or (centre := spaces.take(anchor, box(lines))) is None:
                keyed.append(Entry(topics.labels[column], colour, _shape(number), number))
                centre = spaces.take(anchor, box(lines := [str(number)]))
            if centre is not None:
                edge = np.clip(anchor, centre - box(lines) / 2, centre + box(lines) / 2)
                if np.hypot(*(edge - anchor)) > 9:
                    drawing.line([anchor[0], edge[0]], [anchor[1], edge[1]], _darker(colour), 0.4)
                look = _darker(colour), True, number
                drawing.text(centre[0], centre[1], lines, "center", *look, backed=True)
        return sorted(keyed, key=lambda entry: entry.topic or 0)


class _Spaces:
    """Finds room for a label: near its anchor, clear of the others, and hiding few points."""

    def __init__(self, points: Points, size: Points) -> None:
        self.taken: list[tuple[Points, Points]] = []  # centres and sizes
        edges = [np.arange(side + 2) for side in size]
        counts = np.histogram2d(points[:, 0], points[:, 1], bins=edges)[0] * 1000 / len(points)
        # Sums from the corner give the points under any box in four look-ups.
        self._sums, self._size = np.pad(counts.cumsum(0).cumsum(1), (1, 0)), size

    def take(self, anchor: Points, box: Points) -> Points | None:
        centres = np.clip(anchor + _STEPS, box / 2, self._size - box / 2)
        for centre, other in self.taken:
            centres = centres[(np.abs(centres - centre) >= (box + other) / 2).any(axis=1)]
        if not len(centres):
            return None
        (left, top), (right, bottom) = (
            (centres + side * box / 2).astype(int).T for side in (-1, 1)
        )
        sums = self._sums
        hidden = sums[right, bottom] - sums[left, bottom] - sums[right, top] + sums[left, top]
        gap = np.hypot(*np.maximum(np.abs(centres - anchor) - box / 2, 0).T)
        cost = hidden + 0.7 * gap + 0.1 * np.hypot(*(centres - anchor).T)
        best: Points = centres[cost.argmin()]
        self.taken.append((best, box))
        return best


def _lines(
    drawing: Drawing, ends: Points, colour: str, weight: float, opacity: float, dashed: bool = False
) -> None:
    """ends: (n, 2, 2)."""
    if len(ends):
        parted = np.pad(ends, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan).reshape(-1, 2)
        drawing.line(parted[:, 0], parted[:, 1], colour, weight, opacity, dashed)


def _shape(number: int) -> str:
    """Six colours are safe for colour-blind readers. Then the shape changes."""
    return "circle" if number == NO_TOPIC else SHAPES[(number - 1) // 6 % (len(SHAPES) - 1)]


def _darker(colour: str) -> str:
    return "#" + bytes(int(0.6 * part) for part in bytes.fromhex(colour[1:])).hex()
