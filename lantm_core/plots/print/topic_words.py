"""Each topic's words, written on bars of their probability."""

import math

import pandas as pd
from matplotlib.figure import Figure

from lantm_core.analysis.map.labels import text_width
from lantm_core.plots.palette import topic_colour
from lantm_core.plots.print.page import GREY, SMALL_FONT, canvas, fitted, wrapped

_PANEL, _GAP, _HEAD, _LINE = 100, 6, 21, 8.6
_BOLD = 1.2  # how much wider bold text can be than `text_width` reckons


def draw_topic_words(words: pd.DataFrame, width: float) -> Figure:
    """words: topic, name, share, rank, word and probability."""
    topics = words.groupby("topic")
    columns = min(round(width / _PANEL), topics.ngroups)
    across = (width + _GAP) / columns
    down = _HEAD + _LINE * words["rank"].max() + _GAP
    figure, axes = canvas(width, down * math.ceil(topics.ngroups / columns) - _GAP + 1)
    room = across - _GAP
    for place, (topic, own) in enumerate(topics):
        left, top, colour = place % columns * across, place // columns * down, topic_colour(topic)
        share = f"{own['share'].iloc[0]:.1%}"
        taken = SMALL_FONT * text_width(share) + 1
        title = wrapped(f"{topic}. {own['name'].iloc[0]}", room, 6.5 * _BOLD, taken)
        for above, part in enumerate(reversed(title.split("\n"))):
            axes.text(left + 0.5, top + 16 - 7.8 * above, part, size=6.5, weight="bold")
        axes.text(left + room - 0.5, top + 16, share, ha="right", size=SMALL_FONT, color=GREY)
        axes.plot([left, left + room], [top + 19] * 2, color=colour, solid_capstyle="butt")
        lines = top + _HEAD + _LINE * (own["rank"] - 0.5)
        lengths = room * own["probability"] / own["probability"].max()
        axes.barh(lines, lengths, _LINE - 1, left=left, color=colour, alpha=0.3, linewidth=0)
        for line, word in zip(lines, own["word"], strict=True):
            axes.text(left + 2, line + 2.2, fitted(word, room, 6.5), size=6.5)
    return figure
