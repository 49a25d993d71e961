"""A dendrogram: leaves that join nearest their names are most alike."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.cluster import hierarchy

from lantm_core.charts.drawing import LINE, Chart, Doubles, Drawing, Medium, stacked
from lantm_core.charts.parts import Axis, Entry, key, title, with_key, x_ticks

_LEAST_TREE, _GAP, _FOOT, _LARGEST_DOT = 0.25, 7, 32, 8


@dataclass(frozen=True, eq=False)
class Tree(Chart):
    """merges: SciPy's linkage on 1 − similarity. areas: of the leaves' dots."""

    merges: Doubles
    leaves: Sequence[Entry]
    areas: Doubles
    axis: Axis

    def pages(self, medium: Medium) -> list[Drawing]:
        """Names too long for one page give way to numbers and a key."""
        named = self._page(medium, [leaf.name for leaf in self.leaves])
        if named.height <= medium.tallest:
            return [named]
        numbered = self._page(medium, [str(leaf.topic) for leaf in self.leaves])
        return with_key(medium, [numbered], key(medium, self.leaves))

    def _page(self, medium: Medium, names: Sequence[str]) -> Drawing:
        tree = hierarchy.dendrogram(self.merges, no_plot=True)
        room = min(medium.widest(names) + 1, (1 - _LEAST_TREE) * medium.width - _GAP)
        lines = [medium.wrap(names[leaf], room) for leaf in tree["leaves"]]
        heights = np.array([LINE * len(own) for own in lines])
        heights += np.clip((medium.tallest - _FOOT - heights.sum()) / len(lines), 0, 4)
        middles, drawing = heights.cumsum() - heights / 2, Drawing(heights.sum() + 1)

        # Topics are far from one another, so long bare twigs would take up most of the picture.
        similarities = 1 - self.merges[:, 2]
        tip = similarities.max() + 0.1 * np.ptp(similarities) + 0.01
        scale = self.axis.scale([*similarities, tip], 8, medium.width - room - _GAP + 2)
        across = scale(np.minimum(1 - np.array(tree["dcoord"]), tip))
        down = np.interp(tree["icoord"], 10 * np.arange(len(lines)) + 5, middles)  # SciPy's places
        gaps = np.full((len(across), 1), np.nan)
        drawing.line(np.c_[across, gaps].ravel(), np.c_[down, gaps].ravel(), weight=0.7)
        leaves, areas = [self.leaves[leaf] for leaf in tree["leaves"]], self.areas[tree["leaves"]]
        diameters = np.maximum(_LARGEST_DOT * np.sqrt(areas / areas.max()), 1.5)
        drawing.dots(scale(tip), middles, diameters, [leaf.colour for leaf in leaves])
        for leaf, own, middle in zip(leaves, lines, middles, strict=True):
            drawing.text(medium.width - room, middle, own, topic=leaf.topic)
        x_ticks(foot := Drawing(12), medium, scale, 0.5)
        return stacked([drawing, foot, title(medium, self.axis.title, 8)])
