"""A `Drawing` in plotly. Marks that look alike share a trace, since traces are the cost."""

import html
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from lantm_core.charts.drawing import (
    BACKING_OPACITY,
    FONT,
    GREY,
    INK,
    LINE,
    PIXELS,
    Dots,
    Drawing,
    Label,
    Path,
)

# The colours of text are left to the page's theme.
LAYOUT: dict[str, Any] = {
    "paper_bgcolor": "rgba(0,0,0,0)",
    "plot_bgcolor": "rgba(0,0,0,0)",
    "hoverlabel": {"align": "left", "namelength": -1},
}
_MUTED = "#8a93a3"  # readable on light and dark backgrounds
_THEMED = {INK: None, GREY: _MUTED}  # so that they can be read on a dark page too
_BESIDE = {"left": "middle right", "center": "middle center", "right": "middle left"}


def plotly_figure(
    drawing: Drawing, width: float, can_zoom: bool, keeps_shape: bool
) -> dict[str, Any]:
    paths, dots, texts = defaultdict(list), defaultdict(list), defaultdict(list)
    annotations = []
    for mark in drawing.marks:
        if isinstance(mark, Path):
            paths[mark.colour, mark.opacity, mark.weight, mark.dashed].append(mark)
        elif isinstance(mark, Dots):
            dots[bool(mark.hover), bool(mark.ids), mark.opacity].append(mark)
        elif mark.upright or mark.topic is not None:
            annotations.append(_annotation(mark))
        else:
            texts[mark.align, mark.colour, mark.bold].append(mark)
    traces = [
        *map(_paths, sorted(paths.values(), key=lambda alike: alike[0].weight)),
        *map(_dots, dots.values()),
        *map(_texts, texts.values()),
    ]
    bare = {"visible": False, "fixedrange": not can_zoom}
    layout = LAYOUT | {
        "xaxis": bare | {"range": [0, width]},
        "yaxis": bare | {"range": [drawing.height, 0], "scaleanchor": "x" if keeps_shape else None},
        "annotations": annotations,
        "showlegend": False,
        "hovermode": "closest",
        "hoverdistance": 40 if keeps_shape else 20,  # a country is larger than its dot
        "height": max(round(PIXELS * drawing.height), 10) + 8,
        "margin": {"l": 0, "r": 0, "t": 4, "b": 4},
    }
    return {"data": traces, "layout": layout}


def literal(text: str) -> str:
    """Users' text, safe from plotly's reading of tags, templates and maths."""
    return html.escape(text, quote=False).replace("$", "&#36;").replace("%{", "%&#123;")


def _paths(alike: Sequence[Path]) -> dict[str, Any]:
    first = alike[0]
    colour = _THEMED.get(first.colour, first.colour) or _MUTED
    line = {
        "color": colour,
        "width": PIXELS * first.weight,
        "dash": "dot" if first.dashed else None,
    }
    area = {"mode": "none", "fill": "toself", "fillcolor": colour}
    return ({"mode": "lines", "line": line} if first.weight else area) | {
        "x": _joined([np.append(path.x, np.nan) for path in alike]),
        "y": _joined([np.append(path.y, np.nan) for path in alike]),
        "opacity": first.opacity,
        "hoverinfo": "skip",
    }


def _dots(alike: Sequence[Dots]) -> dict[str, Any]:
    first = alike[0]
    fills = [_THEMED.get(fill, fill) or _MUTED for dots in alike for fill in dots.colours]
    shapes = [dots.shape for dots in alike for _ in dots.x]
    marker = {
        "size": np.nan_to_num(np.concatenate([PIXELS * dots.diameters for dots in alike])).tolist(),
        "color": fills,
        "symbol": shapes,
        "opacity": first.opacity,
        "line": {"width": [1.5 if shape.endswith("open") else 0 for shape in shapes]},
    }
    return {
        "x": _joined([dots.x for dots in alike]),
        "y": _joined([dots.y for dots in alike]),
        "mode": "markers",
        "marker": marker,
        "customdata": [int(one) for dots in alike for one in dots.ids] or None,
        "hovertext": [_hover(text) for dots in alike for text in dots.hover] or None,
        "hoverinfo": "text" if first.hover else "none" if first.ids else "skip",
    }


def _hover(text: str) -> str:
    first, *others = map(literal, text.split("\n"))
    return "<br>".join([f"<b>{first}</b>", *others])


def _texts(alike: Sequence[Label]) -> dict[str, Any]:
    rows = [
        (label.x, label.y + LINE * (place - (len(label.lines) - 1) / 2), literal(line))
        for label in alike
        for place, line in enumerate(label.lines)
    ]
    x, y, texts = map(list, zip(*rows, strict=True))
    look = {"textposition": _BESIDE[alike[0].align], "textfont": _font(alike[0])}
    return look | {"x": x, "y": y, "text": texts, "mode": "text", "hoverinfo": "skip"}


def _annotation(label: Label) -> dict[str, Any]:
    """assets/clicks.js reads the topic from its name."""
    ends = {"left": "bottom", "center": "middle", "right": "top"}
    return {
        "x": label.x,
        "y": label.y,
        "text": "<br>".join(map(literal, label.lines)),
        "font": _font(label),
        "align": label.align,
        "xanchor": "center" if label.upright else label.align,
        "yanchor": ends[label.align] if label.upright else "middle",
        "textangle": -90 if label.upright else 0,
        "bgcolor": f"rgba(255,255,255,{BACKING_OPACITY})" if label.backed else None,
        "borderpad": 0,
        "borderwidth": 0,
        "showarrow": False,
        "name": None if label.topic is None else f"topic-{label.topic}",
        "captureevents": label.topic is not None,
    }


def _font(label: Label) -> dict[str, Any]:
    colour = _THEMED.get(label.colour, label.colour)
    return {"size": PIXELS * FONT, "color": colour, "weight": 600 if label.bold else "normal"}


def _joined(parts: Sequence[Any]) -> np.ndarray:
    return np.concatenate(parts).round(2)
