from dataclasses import replace
from io import BytesIO
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text
from PIL import Image
from pypdf import PdfReader

from lantm_core.data.topics import Edit
from lantm_core.export.figures import font_warning, print_figures
from lantm_core.plots.print.fonts import missing_glyphs
from lantm_core.plots.print.page import WIDTHS, print_style, wrapped
from lantm_core.plots.print.topic_words import draw_topic_words
from tests.support.hostile import HOSTILE_NAMES

SVG = "{http://www.w3.org/2000/svg}"


def figure_called(project, name, column="double"):
    return next(figure for figure in print_figures(project, column) if figure.name == name)


def pdf_page(figure):
    return PdfReader(BytesIO(figure.file("pdf"))).pages[0]


def drawn_labels(draw_figure, monkeypatch):
    """The figure's bounds, and the text and box of each label that is really drawn."""
    labels, draw = [], Text.draw

    def record(label, renderer):
        draw(label, renderer)
        if label.get_visible() and label.get_text():
            labels.append((label.get_text(), label.get_window_extent(renderer)))

    with print_style(), monkeypatch.context() as patch:
        patch.setattr(Text, "draw", record)
        drawing = draw_figure()
        drawing.set_dpi(200)
        FigureCanvasAgg(drawing).draw()
    return drawing.bbox, labels


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    """25 topics with long names, and a sweep."""
    from lantm_core.data.settings import TextSettings
    from lantm_core.data.settings.sweep import SweepSettings
    from lantm_core.models.lantm.settings import LantmSettings
    from lantm_core.pipeline.training import train_run
    from lantm_core.project.project import Project
    from lantm_core.run import RunSettings
    from lantm_core.tuning.running import Machines
    from lantm_core.workflows.tuning import run_sweep
    from tests.support.planted import planted_corpus

    settings = RunSettings(text=TextSettings(pretokenized=True), model=LantmSettings(topics=25))
    run = train_run(planted_corpus(topics=8), settings)
    project = Project.create(tmp_path_factory.mktemp("crowded") / "project", run, "Crowded")
    for number in (1, 2, 7, 25):
        name = "Immersive Mammography Workflows and Human Decision Making"
        project.add_edit(Edit(action="rename", topics=(number,), name=name))
    grid = SweepSettings(xi=(0.2, 0.8), topics=(3, 4), seeds=1, stability=False)
    run_sweep(project, grid, Machines(workers=1))
    return project


@pytest.mark.parametrize("column", ["single", "double"])
def test_labels_neither_overlap_nor_leave_the_page(crowded, column, monkeypatch):
    figures = print_figures(crowded, column)
    assert len(figures) == 7
    for figure in figures:
        page, labels = drawn_labels(figure.draw, monkeypatch)
        assert len(labels) >= 8
        assert page.height / 200 * 25.4 < 247, figure.name
        for text, box in labels:
            assert all(page.padded(1).contains(*corner) for corner in box.corners()), text
        for (one, box), (other, next_box) in combinations(labels, 2):
            assert not box.padded(-0.5).overlaps(next_box), (figure.name, one, other)


@pytest.mark.parametrize(
    "name",
    ["filter, analog, digital", "unbounded random graph", "DNA, RNA", "Magnetoencephalography"],
)
def test_a_name_of_any_length_clears_its_share_in_the_widest_font(name, monkeypatch):
    monkeypatch.setattr("lantm_core.plots.print.page.font_families", lambda: ("DejaVu Sans",))
    names = [(f"{name} " * 6)[:length].strip() for length in range(10, 50)]
    words = pd.DataFrame({"topic": range(1, 41), "name": names, "share": [0.042, 0.208] * 20})
    words = words.assign(rank=1, word="word", probability=1.0)
    _, labels = drawn_labels(lambda: draw_topic_words(words, WIDTHS["double"]), monkeypatch)
    for (one, box), (other, next_box) in combinations(labels, 2):
        assert not box.overlaps(next_box), (one, other)


@pytest.mark.parametrize(("column", "millimetres"), [("single", 89), ("double", 183)])
def test_files_have_a_journals_width(project, column, millimetres):
    figure = figure_called(project, "topics", column)
    image = Image.open(BytesIO(figure.file("png")))
    assert image.info["dpi"] == pytest.approx((300, 300), abs=0.1)
    assert image.width == pytest.approx(millimetres / 25.4 * 300, abs=1)
    page = pdf_page(figure)
    assert page.mediabox.width == pytest.approx(millimetres / 25.4 * 72)
    assert project.topics.words[0][0] in page.extract_text()
    assert b"/Type3" not in figure.file("pdf")  # many journals refuse such fonts


def test_hostile_names_are_vector_text_in_every_figure(hostile):
    for figure in print_figures(hostile):
        svg = ElementTree.fromstring(figure.file("svg"))
        text = " ".join("".join(label.itertext()) for label in svg.iter(f"{SVG}text"))
        assert all(name in text for name in HOSTILE_NAMES), figure.name
        assert not any(svg.findall(f".//{SVG}{tag}") for tag in ("image", "script", "b"))
    table = pd.read_csv(BytesIO(figure_called(hostile, "topics").file("csv")))
    assert {"'=2+2", "$\\frac$"} <= set(table["word"])


def test_the_same_project_gives_the_same_bytes(project):
    figure = figure_called(project, "map")
    assert all(figure.file(kind) == figure.file(kind) for kind in ("svg", "pdf"))


def test_tables_follow_the_users_edits(project):
    project.add_edit(Edit(action="rename", topics=(3,), name="Mine"))
    project.add_edit(Edit(action="merge", topics=(1, 2)))
    tables = {figure.name: figure.table for figure in print_figures(project)}
    assert set(tables["topics"].query("topic == 3")["name"]) == {"Mine"}
    assert set(tables["map"]["main_topic"]) == {1, 3, 4}
    assert np.allclose(tables["trends"].groupby("year")["share"].sum(), 1)
    assert tables["citation_flow"]["citations"].sum() == len(project.run.corpus.citations)
    last_join = tables["dendrogram"].iloc[-1]
    assert sorted(f"{last_join.topics}; {last_join.joined_with}".split("; ")) == ["1", "3", "4"]


def test_japanese_has_glyphs(project):
    if missing_glyphs("景気"):
        pytest.skip("no CJK font is installed")
    project.add_edit(Edit(action="rename", topics=(1,), name="景気の回復"))
    assert font_warning(project.topics) is None
    assert "景気の回復" in pdf_page(figure_called(project, "dendrogram")).extract_text()


def test_a_missing_glyph_is_named(project):
    assert "\U00013000" in font_warning(replace(project.topics, names=("\U00013000",) * 4))


def test_a_long_name_takes_two_lines():
    assert wrapped("Volume rendering", 100) == "Volume rendering"
    assert wrapped("Direct volume rendering", 60) == "Direct volume\nrendering"
    assert wrapped("景気" * 5, 42) == "景気景気景気\n景気景気"
    assert wrapped("Volume rendering", 100, taken=40) == "Volume\nrendering"
