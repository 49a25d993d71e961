"""The world's countries, shaded by their documents. It needs no network.

world.json holds Natural Earth's outlines at 1:110 million (version 4.1, public domain), by ISO
code and largest first, as longitude, latitude, longitude… in tenths of a degree. Crimea, Northern
Cyprus and Somaliland are given to the states to which ISO 3166 assigns them. A country too small
for that scale has one point, and Antarctica is left out.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from lantm_core.charts.drawing import GREY, Chart, Drawing, Medium, stacked
from lantm_core.charts.parts import Entry, legend
from lantm_core.ingest.identities.countries import country_name

Ring = NDArray[np.float64]  # (n, 2)
_NONE = "#e9e9e6"
_BLUES = ("#c6dbef", "#8dc0dd", "#4f9bcb", "#1f6db1", "#08306b")  # ordered in greyscale too


@dataclass(frozen=True, eq=False)
class World(Chart):
    """A click on a country gives its place in `names`."""

    names: Sequence[str]
    documents: Sequence[int]

    keeps_shape = True

    def pages(self, medium: Medium) -> list[Drawing]:
        corners = np.vstack([ring for rings in _outlines().values() for ring in rings])
        (west, south), (east, north) = corners.min(axis=0), corners.max(axis=0)
        scale = (medium.width - 6) / (east - west)
        plot, rows = Drawing(scale * (north - south) + 8), {n: r for r, n in enumerate(self.names)}
        starts, entries = _classes(max(self.documents))
        for name, outline in _outlines().items():
            count = self.documents[rows[name]] if name in rows else 0
            colour = entries[np.searchsorted(starts, count, "right") - 1].colour
            rings = [3 + scale * (ring - [west, north]) * [1, -1] for ring in outline]
            if not (is_dot := len(rings[0]) == 1):
                x, y = np.vstack([[*ring, ring[0], [np.nan, np.nan]] for ring in rings]).T
                plot.area(x, y, colour)
                plot.line(x, y, GREY, 0.15)
            if count:
                x, y = max(rings, key=len).mean(axis=0)
                about = [f"{name}\nDocuments: {count:,}"], [rows[name]]
                plot.dots(x, y, 1.5 + medium.width / 200, colour, "circle", is_dot, *about)
        return [stacked([plot, legend(medium, entries)])]


def _classes(most: int) -> tuple[list[int], list[Entry]]:
    """The count at which each shade starts, and its entry in the legend."""
    edges = np.geomspace(1, most + 1, len(_BLUES) + 1)[:-1]
    starts = sorted({round(float(f"{edge:.1g}")) for edge in edges} - {most + 1})
    shades = zip(starts, [*starts[1:], most + 1], _BLUES[-len(starts) :], strict=True)
    entries = [
        Entry(f"{start:,}–{end - 1:,}" if end - 1 > start else f"{start:,}", colour, "square")
        for start, end, colour in shades
    ]
    return [0, *starts], [Entry("No documents", _NONE, "square"), *entries]


@cache
def _outlines() -> dict[str, list[Ring]]:
    stored = json.loads((files(__package__) / "world.json").read_text("utf-8"))
    return {
        country_name(code): [_equal_earth(np.reshape(ring, (-1, 2)) / 10) for ring in rings]
        for code, rings in stored.items()
    }


def _equal_earth(degrees: Ring) -> Ring:
    """The equal-area projection of Šavrič, Patterson and Jenny, centred on 11° east.

    sin θ = (√3 / 2) sin φ;  y = A₁θ + A₂θ³ + A₃θ⁷ + A₄θ⁹;  x = 2λ cos θ / (√3 · dy/dθ).
    """
    longitude, latitude = np.radians(degrees - [11, 0]).T
    theta = np.arcsin(np.sqrt(3) / 2 * np.sin(latitude))
    y = np.polynomial.Polynomial([0, 1.340264, 0, -0.081106, 0, 0, 0, 0.000893, 0, 0.003796])
    return np.column_stack(
        [2 * longitude * np.cos(theta) / np.sqrt(3) / y.deriv()(theta), y(theta)]
    )
