"""Each topic's share by year, as small multiples on one scale.

The panels share one pair of axes, each a unit square at its own offset: plotly draws that several
times as fast as one subplot for each topic.
"""

import math
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from lantm_core.analysis.trends.over_time import Doubles
from lantm_core.plots.palette import topic_colour
from lantm_core.plots.style import MUTED, literal, styled
from lantm_core.plots.topic_labels import topic_label

_COLUMNS = 4
_ACROSS, _DOWN = 1.16, 1.6  # from one panel to the next
_ROW_PIXELS = 150
_MARKS = {"rising": "▲ ", "fading": "▼ ", "unclear": ""}


def timelines_figure(shares: pd.DataFrame, trends: pd.DataFrame) -> go.Figure:
    """One panel for each row of `topic_trends`, from `share_by_year`."""
    shares = shares[shares["topic"].isin(trends["topic"])]
    first, last = int(shares["year"].min()), int(shares["year"].max())
    top = math.ceil(shares["share"].max() * 25) / 25  # so that half of it is a whole percentage
    shares = shares.assign(x=(shares["year"] - first) / (last - first))
    rows, columns = np.divmod(np.arange(len(trends)), _COLUMNS)
    lefts, floors = columns * _ACROSS, rows * -_DOWN
    traces, titles = [_rules(lefts, floors), _years(lefts, floors, first, last)], []
    for row, left, floor in zip(trends.itertuples(), lefts, floors, strict=True):
        label, own = f"{row.topic}. {row.name}", shares[shares["topic"] == row.topic]
        heights = floor + np.minimum(own[["low", "share", "high"]].to_numpy().T / top, 1)
        traces += _panel(own, left + own["x"].to_numpy(), heights, label)
        place = {"x": left, "y": floor + 1, "xanchor": "left", "yanchor": "bottom"}
        titles.append(topic_label(row.topic, _MARKS[row.trend] + label, 17, **place))
    plain = {"showgrid": False, "zeroline": False, "fixedrange": True}
    scale = {
        "tickvals": [floor + part for floor in np.unique(floors) for part in (0, 0.5, 1)],
        "ticktext": ["0", f"{top / 2:.0%}", f"{top:.0%}"] * (rows[-1] + 1),
        "range": [floors[-1] - 0.3, 1.1],
    }
    layout = {
        "xaxis": plain | {"visible": False, "range": [-0.08, lefts.max() + 1.08]},
        "yaxis": plain | scale,
        "annotations": titles,
        "showlegend": False,
    }
    return styled(go.Figure(traces, layout), height=10 + _ROW_PIXELS * int(rows[-1] + 1))


def _panel(shares: pd.DataFrame, x: Doubles, heights: Doubles, label: str) -> list[dict[str, Any]]:
    """The band and the line. x: (Y,); heights: (3, Y), of low, share and high."""
    (low, middle, high), colour = heights, topic_colour(shares["topic"].iloc[0])
    band = {
        "x": np.append(x, x[::-1]).tolist(),
        "y": np.append(high, low[::-1]).tolist(),
        "mode": "none",
        "fill": "toself",
        "fillcolor": colour,
        "opacity": 0.22,
        "hoverinfo": "skip",
    }
    facts = zip(shares["year"], shares["share"], shares["documents"], strict=True)
    line = {
        "x": x.tolist(),
        "y": middle.tolist(),
        "mode": "lines",
        "line": {"color": colour, "width": 2},
        "text": [f"{year}: {share:.1%} of {count:,} documents" for year, share, count in facts],
        "hovertemplate": f"<b>{literal(label)}</b><br>%{{text}}<extra></extra>",
    }
    return [band, line]


def _rules(lefts: Doubles, floors: Doubles) -> dict[str, Any]:
    """Three level lines in each panel."""
    return {
        "x": [x for left in lefts for x in (left, left + 1, None) * 3],
        "y": np.repeat(np.add.outer(floors, [0, 0.5, 1]), 3).tolist(),
        "mode": "lines",
        "line": {"color": MUTED, "width": 1},
        "opacity": 0.25,
        "hoverinfo": "skip",
    }


def _years(lefts: Doubles, floors: Doubles, first: int, last: int) -> dict[str, Any]:
    years = np.unique([first, (first + last) // 2, last])
    return {
        "x": np.add.outer(lefts, (years - first) / (last - first)).ravel().tolist(),
        "y": np.repeat(floors - 0.12, len(years)).tolist(),
        "text": [str(year) for year in years] * len(lefts),
        "mode": "text",
        "textfont": {"color": MUTED, "size": 11},
        "hoverinfo": "skip",
    }
