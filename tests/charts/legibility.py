"""Whether a print figure can be read."""

import re
from collections import defaultdict
from contextlib import contextmanager
from ctypes import c_uint
from itertools import count
from unittest.mock import patch
from xml.etree import ElementTree

import numpy as np
import pypdfium2

from lantm_core.charts.print import fonts
from lantm_core.charts.print.formats import as_pdf


def drawn_labels(svg):
    """The PDF's size, and the text and box (left, bottom, right, top) of each label in it."""
    numbers = count()  # a PDF places single glyphs, so a colour tells whose they are
    svg = re.sub(r'(<text [^>]*fill=")[^"]*', lambda tag: f"{tag[1]}#{next(numbers):06x}", svg)
    with pypdfium2.PdfDocument(as_pdf(svg)) as document:
        text, labels = document[0].get_textpage(), defaultdict(list)
        for at in range(text.count_chars()):
            if (character := chr(pypdfium2.raw.FPDFText_GetUnicode(text, at))).strip():
                pypdfium2.raw.FPDFText_GetFillColor(text, at, *(rgba := [c_uint() for _ in "rgba"]))
                label = tuple(channel.value for channel in rgba)
                labels[label].append((character, text.get_charbox(at, loose=True)))
        size = document[0].get_size()
    parts = (zip(*own, strict=True) for own in labels.values())
    return size, [
        ("".join(letters), np.r_[np.min(boxes, 0)[:2], np.max(boxes, 0)[2:]])
        for letters, boxes in parts
    ]


def legible_text(draw_figure):
    """All that the figure says, without spaces, having checked that it can be read."""
    size, labels = drawn_labels(svg := draw_figure())
    assert size[1] / 72 * 25.4 < 247
    # A font's own box has half a point to spare, above and below.
    low, high = np.hsplit(np.array([box for _, box in labels]) + np.array([1, 1, -1, -1]) / 2, 2)
    is_outside = ((low < 0) | (high > size)).any(axis=1)
    assert not is_outside.any(), [labels[at] for at in np.flatnonzero(is_outside)]
    meet = np.triu(((low[:, None] < high) & (low < high[:, None])).all(axis=2), 1)
    assert not meet.any(), [(labels[a], labels[b]) for a, b in np.argwhere(meet)]
    said = "".join("".join(ElementTree.fromstring(svg).itertext()).split())
    assert set(said) - set(fonts.missing_glyphs(said)) <= set("".join(text for text, _ in labels))
    return said


@contextmanager
def widest_font():
    """Measure and draw with matplotlib's own font, whatever else is installed."""
    cached = fonts.font_families, fonts.family_of, fonts._advance, fonts.measured
    try:
        with patch.object(fonts, "_LATIN", ()):
            for function in cached:
                function.cache_clear()
            yield
    finally:
        for function in cached:
            function.cache_clear()
