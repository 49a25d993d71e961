"""The documents as points, coloured and labelled by main topic."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from lantm_core.analysis.map.labels import label_anchors, place_labels, text_width
from lantm_core.analysis.map.thinning import links_among, thin_links, thin_rows
from lantm_core.numerics.matrices import Rows
from lantm_core.plots.palette import topic_colour
from lantm_core.plots.print.page import GREY, SMALL_FONT, canvas, fitted, wrapped

_MARGIN = 6


def draw_map(
    documents: pd.DataFrame, pairs: Rows, labels: Mapping[int, str], width: float
) -> Figure:
    """documents: x, y, main_topic and cited_by. pairs: (n, 2) rows. labels: by topic number."""
    size = np.array([width, width * (0.8 if width > 400 else 1)])
    figure, axes = canvas(*size)
    points = documents[["x", "y"]].to_numpy(float) * [1, -1]  # the canvas runs downwards
    points -= (points.min(axis=0) + points.max(axis=0)) / 2
    points = size / 2 + points * (size - 2 * _MARGIN) / np.maximum(np.ptp(points, axis=0), 1e-9)

    rows = thin_rows(np.arange(len(points)), documents["cited_by"].to_numpy())
    links = thin_links(links_among(pairs, rows, len(points)), points)
    strength = float(np.clip(8 / np.sqrt(len(links) + 1), 0.1, 0.5))
    axes.add_collection(
        LineCollection(list(points[links]), colors=GREY, linewidths=0.25, alpha=strength, zorder=0)
    )
    numbers = documents["main_topic"].to_numpy()[rows]
    diameter = np.clip(0.36 * width / np.sqrt(len(rows)), 1, 5)
    for number in np.unique(numbers):
        x, y = points[rows[numbers == number]].T
        axes.plot(x, y, "o", color=topic_colour(number), markersize=diameter, mew=0, alpha=0.85)

    shorten = fitted if width < 400 and len(labels) > 12 else wrapped  # else labels hide the map
    texts = [shorten(text, 45 + width / 12, SMALL_FONT) for text in labels.values()]
    lines = [text.split("\n") for text in texts]
    boxes = 5 + SMALL_FONT * np.array(
        [(max(map(text_width, own)), 1.3 * len(own)) for own in lines]
    )
    centres = place_labels(label_anchors(points[rows], numbers, list(labels)), boxes, tuple(size))
    for number, text, (x, y) in zip(labels, texts, centres, strict=True):
        if np.isfinite(x):
            box = {"fc": "#ffffffe6", "ec": topic_colour(number), "lw": 0.6}
            box["boxstyle"] = "round,pad=0.25"
            axes.text(x, y, text, size=SMALL_FONT, ha="center", va="center", bbox=box)
    return figure
