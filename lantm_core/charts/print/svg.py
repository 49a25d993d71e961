"""A `Drawing` as SVG. Its text stays text, and marks that look alike share a group."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby

import numpy as np

from lantm_core.charts.drawing import BACKING_OPACITY, FONT, LINE, Dots, Drawing, Label, Path
from lantm_core.charts.print.fonts import family_of, font_families, measured
from lantm_core.core.xml_text import one_line

_BASELINE = 0.34 * FONT  # below the middle of a line
_ANCHORS = {"left": "start", "center": "middle", "right": "end"}

# The corners of each shape, as x + iy, at a diameter of 1.
_QUARTERS = 1j ** np.arange(4)
_CROSS = np.outer(_QUARTERS, [1 / 2 - 1j / 6, 1 / 2 + 1j / 6, 1 / 6 + 1j / 6]).ravel()
_TRIANGLE = np.array([-1j, 1 + 1j, -1 + 1j]) / 2
_CORNERS = {
    "square": _QUARTERS * (1 + 1j) / 2,
    "diamond": _QUARTERS / 2**0.5,
    "triangle-up": _TRIANGLE,
    "triangle-down": -_TRIANGLE,
    "cross": _CROSS,
    "x": _CROSS * 1j**0.5 * 1.06,
    "star": -1j * np.exp(1j * np.pi * np.arange(10) / 5) * np.tile([0.5, 0.19], 5),
}


def svg(drawing: Drawing, width: float) -> str:
    """Areas lie lowest, then lines from thin to thick, then dots, and the text on top."""
    paths = [mark for mark in drawing.marks if isinstance(mark, Path)]
    labels = [mark for mark in drawing.marks if isinstance(mark, Label)]
    lines = defaultdict(list)
    for path in (one for one in paths if one.weight):
        lines[path.weight, path.colour, path.opacity, path.dashed].append(path)
    height = drawing.height
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.4f}pt" height="{height:.4f}pt" '
        f'viewBox="0 0 {width:.4f} {height:.4f}" font-size="{FONT}" stroke-linejoin="round" '
        f"font-family=\"'{font_families()[0]}', sans-serif\">",
        '<rect width="100%" height="100%" fill="white"/>',
        *(_area(path) for path in paths if not path.weight),
        *(_lines(alike) for _, alike in sorted(lines.items())),
        *(_dots(mark) for mark in drawing.marks if isinstance(mark, Dots)),
        *(strip for label in labels if label.backed for strip in _backing(label)),
        *(line for label in labels for line in _text(label)),
        "</svg>\n",
    ]
    return "\n".join(parts)


def _outline(path: Path) -> str:
    """A piece starts after each NaN. Further pairs after an M are lines."""
    pieces, is_new = [], True
    for x, y in zip(path.x.tolist(), path.y.tolist(), strict=True):
        if is_drawn := math.isfinite(x + y):
            pieces.append(f"{'M' if is_new else ' '}{x:.2f} {y:.2f}")
        is_new = not is_drawn
    return "".join(pieces)


def _area(path: Path) -> str:
    return f'<path d="{_outline(path)}" fill="{path.colour}" fill-opacity="{path.opacity:.3f}"/>'


def _lines(alike: Sequence[Path]) -> str:
    first = alike[0]
    dashes = f"{3.7 * first.weight:.2f} {1.6 * first.weight:.2f}" if first.dashed else "none"
    return (
        f'<path d="{"".join(map(_outline, alike))}" fill="none" stroke="{first.colour}" '
        f'stroke-width="{first.weight:.2f}" stroke-opacity="{first.opacity:.3f}" '
        f'stroke-dasharray="{dashes}"/>'
    )


def _dots(dots: Dots) -> str:
    is_open, marks = dots.shape.endswith("open"), []
    look = 'fill="white" stroke-width="0.7"' if is_open else f'fill-opacity="{dots.opacity:.3f}"'
    corners = _CORNERS[dots.shape].tolist() if dots.shape in _CORNERS else []
    for row in np.flatnonzero(np.isfinite(dots.x + dots.y) & (dots.diameters > 0)).tolist():
        x, y, size = float(dots.x[row]), float(dots.y[row]), float(dots.diameters[row])
        paint = f'{"stroke" if is_open else "fill"}="{dots.colours[row]}"'
        if corners:
            points = (f"{x + size * one.real:.2f},{y + size * one.imag:.2f}" for one in corners)
            marks.append(f'<polygon points="{" ".join(points)}" {paint}/>')
        else:
            marks.append(f'<circle cx="{x:.2f}" cy="{y:.2f}" r="{size / 2:.2f}" {paint}/>')
    return f"<g {look}>{''.join(marks)}</g>"


def _backing(label: Label) -> Iterator[str]:
    """A strip under each line of a centred label."""
    for row, line in enumerate(label.lines):
        width = measured(line, FONT, label.bold) + 1
        left, top = label.x - width / 2, label.y + LINE * (row - len(label.lines) / 2)
        yield (
            f'<rect x="{left:.2f}" y="{top:.2f}" width="{width:.2f}" height="{LINE}" '
            f'fill="white" fill-opacity="{BACKING_OPACITY}"/>'
        )


def _text(label: Label) -> Iterator[str]:
    look = f'text-anchor="{_ANCHORS[label.align]}" fill="{label.colour}"'
    look += ' font-weight="bold"' if label.bold else ""
    look += f' transform="rotate(-90 {label.x:.2f} {label.y:.2f})"' if label.upright else ""
    for row, line in enumerate(label.lines):
        y = label.y + LINE * (row - (len(label.lines) - 1) / 2) + _BASELINE
        yield f'<text x="{label.x:.2f}" y="{y:.2f}" {look}>{"".join(_spans(line))}</text>'


def _spans(line: str) -> Iterator[str]:
    """Each character in the font that it was measured in. A viewer might choose a wider one."""
    for family, characters in groupby(one_line(line), family_of):
        text = escape("".join(characters), quote=False)
        is_first = family in (font_families()[0], None)
        yield text if is_first else f"<tspan font-family=\"'{family}', sans-serif\">{text}</tspan>"
