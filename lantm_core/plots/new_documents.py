"""The map, with new documents marked on it."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from lantm_core.analysis.map.labels import shortened
from lantm_core.data.fit import Floats
from lantm_core.data.topics import Topics
from lantm_core.plots.colouring import by_topic
from lantm_core.plots.network_map import map_figure
from lantm_core.plots.style import literal


def new_documents_map(
    positions: Floats,
    topics: Topics,
    rows: NDArray[np.integer],
    places: Floats,
    titles: Sequence[str],
    chosen: NDArray[np.bool_],
) -> go.Figure:
    """`rows` of the known documents, and stars at `places` (N, 2): larger where `chosen`."""
    numbers = topics.main_numbers
    labels = {number: str(number) for number in topics.numbers}  # names would hide the stars
    figure = map_figure(
        positions,
        by_topic(numbers),
        rows=rows,
        labels=labels,
        main_numbers=numbers,
        width=560,
        height=400,
    )
    figure.update_traces(marker_opacity=0.4)
    stars = go.Scattergl(
        x=places[:, 0],
        y=places[:, 1],
        mode="markers",
        marker={
            "symbol": "star",
            "size": np.where(chosen, 26, 13),
            "color": np.where(chosen, "#d6336c", "#1c2430"),
            "opacity": 1,
            "line": {"color": "white", "width": 1.5},
        },
        text=[literal(shortened(title, 40)) for title in titles],
        hoverinfo="text",
    )
    return figure.add_trace(stars)
