"""Put topic labels on a map so that none overlaps. Units are the caller's: pixels or points."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.floating]  # (n, 2)
_SAMPLE = 300


def label_anchors(
    positions: Points, main_numbers: NDArray[np.integer], numbers: Sequence[int]
) -> Points:
    """(T, 2): where the documents of each topic in `numbers` lie thickest, or NaN if it has none.

    positions: (n, 2). main_numbers: (n,) each document's topic. A plain mean could fall in the
    empty space between two islands of one topic.
    """
    anchors = np.full((len(numbers), 2), np.nan)
    for column, number in enumerate(numbers):
        own = positions[main_numbers == number]
        if not len(own):
            continue
        own = own[:: len(own) // _SAMPLE + 1]
        distances = np.hypot(*(axis[:, None] - axis for axis in own.T))
        radii = np.sort(distances, axis=1)[:, int(0.4 * (len(own) - 1))]
        core = radii.argmin()
        anchors[column] = own[distances[core] <= radii[core]].mean(axis=0)
    return anchors


def place_labels(
    anchors: Points, sizes: Points, canvas: tuple[float, float], reach: int = 3, fixed: int = 0
) -> Points:
    """Centres (T, 2) for boxes of `sizes` (T, 2) on a `canvas` (width, height) cornered at 0.

    Each box in turn takes the free place nearest to its anchor. One that finds none within `reach`
    lines of it gets NaN: a label far from its topic would mislead. The first `fixed`
    boxes are obstacles, which stay at their anchors.
    """
    across, up = np.meshgrid(*(np.linspace(-reach, reach, n * reach + 1) for n in (4, 8)))
    steps = np.column_stack([across.ravel(), up.ravel()])
    steps = steps[np.argsort(np.linalg.norm(steps, axis=1), kind="stable")]
    centres = np.full(anchors.shape, np.nan)
    centres[:fixed] = anchors[:fixed]
    for label in fixed + np.flatnonzero(np.isfinite(anchors[fixed:, 0])):
        size = sizes[label]
        tries = np.clip(anchors[label] + steps * size[1], size / 2, np.array(canvas) - size / 2)
        apart = (size + sizes) / 2
        low, high = tries.min(axis=0) - apart, tries.max(axis=0) + apart
        near = ((low < centres) & (centres < high)).all(axis=1)
        (x, y), (least_x, least_y) = centres[near].T, apart[near].T
        is_clear = (abs(tries[:, :1] - x) >= least_x) | (abs(tries[:, 1:] - y) >= least_y)
        free = is_clear.all(axis=1)
        if free.any():
            centres[label] = tries[free.argmax()]
    return centres


@lru_cache(maxsize=20_000)
def text_width(text: str) -> float:
    """About how many ems a sans-serif `text` takes, erring on the wide side."""
    return sum(_character_width(character) for character in text)


def broken(text: str, room: float, measure: Callable[[str], float] = text_width) -> list[str]:
    """`text` whole, in lines that `measure` at most `room`.

    Lines break after spaces and hyphens, but not in a date or in COVID-19, and inside a word only
    if it is longer than a line.
    """
    lines = [""]
    for word in re.findall(r"[^ /-]+(?:-\d[^ /-]*)*[/-]* *|[ /-]+", text):
        for piece in [word] if measure(word.rstrip()) <= room else list(word):
            if lines[-1] and measure((lines[-1] + piece).rstrip()) > room:
                lines.append("")
            lines[-1] += piece
    return [line.rstrip() for line in lines]


def shortened(text: str, width: float) -> str:
    """`text` within about `width` ems: cut after a comma if that leaves enough, else with "…"."""
    if text_width(text) <= width:
        return text
    ends = np.cumsum([_character_width(character) for character in text])
    head = text[: np.searchsorted(ends, width)]
    whole, comma, _ = head.rpartition(",")
    return whole if comma and len(whole) > 7 else head.rstrip() + "…"


def _character_width(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF" or character in "MWmw@%…":
        return 1.0
    if character in " .,:;'!|iIjlft":
        return 0.36
    return 0.74 if character.isupper() else 0.6
