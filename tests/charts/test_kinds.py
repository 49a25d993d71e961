from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from lantm_core.charts.drawing import LINE, SHAPES, WIDTHS, Drawing, Medium
from lantm_core.charts.intervals import Estimates, Intervals
from lantm_core.charts.lines import Line, Lines, Panel
from lantm_core.charts.matrix import Matrix
from lantm_core.charts.palette import topic_colour
from lantm_core.charts.parts import Axis
from lantm_core.charts.print.fonts import measured, missing_glyphs
from lantm_core.charts.print.formats import as_pdf, as_png
from lantm_core.charts.print.svg import svg
from lantm_core.charts.scatter import Scatter
from tests.charts.legibility import legible_text, widest_font

NAMES = ("Mammography workflows, immersion and human decision making", "Tides and <b>$waves$")
SHARE = Axis("Share of the year's documents", percent=True, limits=(0, None))


def charts(count):
    rng, numbers = np.random.default_rng(0), list(range(1, count + 1))
    names, colours = [f"{n}. {NAMES[n % 2]}" for n in numbers], list(map(topic_colour, numbers))
    years, shares = np.arange(1998, 2024), rng.dirichlet(np.full(count, 0.3), max(count, 26)).T
    panels = [
        Panel([Line(years, own[:26], "", colour, 0.8 * own[:26], 1.2 * own[:26])], name, number)
        for own, colour, name, number in zip(shares, colours, names, numbers, strict=True)
    ]
    sizes, growth, marks = shares.mean(axis=1), rng.normal(0, 0.03, count), list(map(str, numbers))
    changes = Estimates(growth, growth - 0.01, growth + 0.01, colours=colours)
    return names, {
        "lines": Lines(panels, Axis(years=True), SHARE, [(1997, 2000.5)], "Few documents"),
        "intervals": Intervals(names, [changes], Axis("Change", percent=True), 0, numbers),
        "matrix": Matrix(shares.T[:6], list("ABCDEF"), marks, colours, "Row", "Topic", "Of", names),
        "upright": Matrix(
            shares[:, :4], names, NAMES * 2, colours, row_topics=numbers, by_row=True
        ),
        "scatter": Scatter(
            *(sizes, growth, Axis("Size", percent=True, log=True), Axis("Growth", percent=True)),
            *(colours, 900 * sizes, "Citations", names, marks),
            topics=numbers,
            level=0,
        ),
    }


@pytest.mark.parametrize(("count", "column"), [(6, "double"), (30, "single")])
def test_every_name_is_whole_and_legible_in_print(count, column):
    names, kinds = charts(count)
    for kind, chart in kinds.items():
        with widest_font():
            text = "".join(map(legible_text, chart.in_print(WIDTHS[column])))
        assert all(name.replace(" ", "") in text for name in names), kind


@pytest.mark.parametrize("width", [340, 760])
def test_the_screen_has_whole_names_as_text(width):
    for kind, chart in charts(12)[1].items():
        figure = chart.on_screen(width)
        texts = [one.text for one in figure.layout.annotations]
        texts += [text for trace in figure.data if trace.mode == "text" for text in trace.text]
        text = "".join(texts).replace("<br>", "").replace(" ", "")
        assert "11.Tidesand&lt;b&gt;&#36;waves&#36;" in text, kind
        assert "12." + NAMES[0].replace(" ", "") in text, kind


def test_on_a_phone_the_intervals_get_most_of_the_width():
    figure = charts(12)[1]["intervals"].on_screen(340)
    dots = next(trace for trace in figure.data if trace.customdata)
    assert np.ptp(dots.x) > 0.6 * figure.layout.xaxis.range[1]
    assert list(dots.customdata) == list(range(1, 13))


@pytest.mark.parametrize(
    ("axis", "values", "texts"),
    [
        (Axis(percent=True, limits=(0, None)), [0.031, 0.22], ["0%", "10%", "20%"]),
        (Axis(years=True), [2019, 2020], ["2019", "2020"]),
        (Axis(log=True), [1, 1000], ["1", "10", "100", "1,000"]),
        (Axis(), [-0.3, 0.3], ["−0.2", "0", "0.2"]),
        (Axis(least_span=0.04), [0.5, 0.5], ["0.48", "0.5", "0.52"]),
    ],
)
def test_ticks_are_round_and_stand_at_their_values(axis, values, texts):
    scale = axis.scale(values, 0, 100)
    ticks = scale.ticks(25)
    assert [text for _, text in ticks] == texts
    last = float(texts[-1].replace(",", "").rstrip("%")) / (100 if axis.percent else 1)
    assert ticks[-1][0] == pytest.approx(scale(last))


@pytest.mark.parametrize(("align", "before"), [("left", 0), ("center", 0.5), ("right", 1)])
@pytest.mark.parametrize("name", ["Anopheles species in different localities", "Ligase ⊂ 景気 ∀x"])
def test_text_takes_the_room_that_was_measured(align, before, name):
    if missing_glyphs(name):
        pytest.skip("no CJK font is installed")
    drawing, width = Drawing(20), measured(name, 6, True)
    drawing.text(150, 10, name, align, bold=True)
    grey = np.asarray(Image.open(BytesIO(as_png(as_pdf(svg(drawing, 300))))).convert("L"))
    down, across = np.multiply(np.nonzero(grey < 128), 72 / 300)
    assert across.min() == pytest.approx(150 - before * width, abs=0.045 * width)
    assert 0.94 * width < np.ptp(across) <= width
    assert 10 - LINE / 2 < down.min() < down.max() < 10 + LINE / 2


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_is_drawn_about_its_place(shape):
    drawing = Drawing(40)
    drawing.dots([10, np.nan], 25, 10, "#ff0000", shape)
    pixels = np.asarray(Image.open(BytesIO(as_png(as_pdf(svg(drawing, 60))))))
    down, across = np.multiply(np.nonzero((pixels == [255, 0, 0]).all(axis=2)), 72 / 300)
    assert [np.median(across), (down.min() + down.max()) / 2] == pytest.approx([10, 25], abs=0.8)
    assert 8 < np.ptp(across) < 14.5


@pytest.mark.parametrize("name", ["Direct volume rendering, of tensors", "景気" * 20, "x" * 70])
def test_a_wrapped_name_loses_nothing(name):
    medium = Medium(200, 200, lambda text, bold: measured(text, 6, bold))
    lines = medium.wrap(name, 60)
    assert "".join(lines).replace(" ", "") == name.replace(" ", "")
    assert medium.widest(lines) <= 60
