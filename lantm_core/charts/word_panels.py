"""A small panel for each topic, with its words written on bars."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lantm_core.charts.drawing import GREY, LINE, Chart, Drawing, Medium, paged

_PANEL, _GAP, _RULE = 105, 7, 4
_NARROW, _WORDS_IF_NARROW = 300, 5


class WordPanel(NamedTuple):
    """aside: a short text at the right of the title. weights: the lengths of the words' bars."""

    title: str
    aside: str
    words: Sequence[str]
    weights: Sequence[float]
    colour: str
    topic: int


@dataclass(frozen=True, eq=False)
class WordPanels(Chart):
    panels: Sequence[WordPanel]

    def pages(self, medium: Medium) -> list[Drawing]:
        columns = max(min(round(medium.width / _PANEL), len(self.panels)), 1)
        rows = (self.panels[at : at + columns] for at in range(0, len(self.panels), columns))
        return paged(medium, [_row(medium, row, (medium.width + _GAP) / columns) for row in rows])


def _row(medium: Medium, panels: Sequence[WordPanel], across: float) -> Drawing:
    strip, room = Drawing(0), across - _GAP
    titles = [_title(medium, panel, room - 1) for panel in panels]
    rule = LINE * max(map(len, titles))
    most = _WORDS_IF_NARROW if medium.width < _NARROW else None
    for place, (panel, title) in enumerate(zip(panels, titles, strict=True)):
        left, top, lines = place * across, rule + _RULE, list(filter(None, title))
        middle = rule - LINE * (len(title) - len(lines) / 2)
        strip.text(left + 0.5, middle, lines, bold=True, topic=panel.topic)
        strip.text(left + room - 0.5, rule - LINE / 2, panel.aside, "right", GREY)
        strip.line([left, left + room], rule + 1.5, panel.colour, 1)
        for word, weight in zip(panel.words[:most], panel.weights, strict=False):
            lines = medium.wrap(word, room - 3)
            bottom, length = top + LINE * len(lines), room * weight / max(*panel.weights, 1e-12)
            strip.box(left, top, left + length, bottom, panel.colour, 0.3)
            strip.text(left + 2, (top + bottom) / 2, lines)
            top = bottom + 1
        strip.height = max(strip.height, top + _GAP)
    return strip


def _title(medium: Medium, panel: WordPanel, room: float) -> list[str]:
    """Its last line leaves room for the aside, or else an empty one follows."""
    lines = medium.wrap(panel.title, room, bold=True)
    fits = medium.measure(lines[-1], True) + medium.measure(panel.aside, False) + 3 <= room
    return lines if fits else [*lines, ""]
