"""Each topic's size against its growth, as a circle whose area is its citations."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from lantm_core.analysis.map.labels import place_labels
from lantm_core.plots.print.page import GREY, INK, SMALL_FONT, Colours, canvas, is_wide, panel
from lantm_core.plots.print.text import Key, measured, write
from lantm_core.plots.style import TREND_MARKS

_LEFT, _RIGHT, _FOOT = 36, 8, 26


def draw_size_growth(
    table: pd.DataFrame, area_title: str, labels: Mapping[int, str], colours: Colours, width: float
) -> Figure:
    """table: the columns of `size_and_growth`, and `area`, which `area_title` names."""
    key, widest = Key(labels, width), (24 if is_wide(width) else 15) * min(6 / len(table) ** 0.5, 1)
    head = widest + 6
    size = np.array([width - _LEFT - _RIGHT, 290 if is_wide(width) else 200])
    figure, page = canvas(width, head + size[1] + _FOOT + key.height)
    axes = panel(figure, _LEFT, head, *size)
    values = table[["share", "growth"]].to_numpy(float)
    low, high = np.minimum(values.min(axis=0), 0), np.maximum(values.max(axis=0), 0.01)
    margin = (high - low) * (0.7 * widest + 10) / size
    low, high = low - margin * [0, 1], high + margin
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
    axes.axhline(0, color=GREY, lw=0.5, ls="--", zorder=1)
    axes.set_xlabel("Size: share of the collection", labelpad=2)
    axes.set_ylabel("Growth: yearly change in share, relative to its mean", labelpad=1)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        axis.set_major_formatter(PercentFormatter(1, decimals=0 if min(high - low) > 0.06 else 1))

    amounts = table["area"].fillna(0).to_numpy(float)
    unit = widest**2 / (amounts.max() or 1)
    fills = [colours[number] for number in table["topic"]]
    axes.scatter(*values.T, unit * amounts, fills, alpha=0.55, linewidths=0, zorder=2)
    axes.scatter(*values.T, 2, INK, linewidths=0, zorder=3)

    # The centres are placed first, as obstacles, so that no number covers one.
    points = (values - low) / (high - low) * size
    texts = [
        f"{n}{TREND_MARKS[trend].strip()}" for n, trend in table[["topic", "trend"]].to_numpy()
    ]
    above = points + np.outer(np.sqrt(unit * amounts) / 2 + 4.5, [0, 1])
    boxes = np.array([(measured(text, bold=True) + 2, 8) for text in texts])
    anchors, sizes = (
        np.vstack([points, above]),
        np.vstack([np.full_like(boxes, 3), boxes]),
    )
    centres = place_labels(anchors, sizes, tuple(size), reach=10, fixed=len(points))[len(points) :]
    for text, point, centre in zip(texts, values, low + centres / size * (high - low), strict=True):
        line = {"arrowstyle": "-", "lw": 0.3, "color": INK, "shrinkA": 0, "shrinkB": 0}
        look = {"size": SMALL_FONT, "weight": "bold", "ha": "center", "va": "center"}
        axes.annotate(text, point, centre, arrowprops=line, bbox={"pad": 0, "alpha": 0}, **look)

    if amounts.any():
        write(page, at := _LEFT * is_wide(width) + 1, head / 2 - 4, [area_title], color=GREY)
        at += measured(area_title) + 4
        ticks = MaxNLocator(3, steps=[1, 2, 5, 10]).tick_values(0, amounts.max())
        for amount in [tick for tick in ticks if 0 < tick <= amounts.max()][:2]:
            diameter = (unit * amount) ** 0.5
            page.scatter(at + diameter / 2, head / 2, diameter**2, GREY, alpha=0.55, linewidths=0)
            write(page, at + diameter + 2, head / 2 - 4, [f"{amount:g}"], color=GREY)
            at += diameter + measured(f"{amount:g}") + 7
    key.draw(page, head + size[1] + _FOOT, colours)
    return figure
