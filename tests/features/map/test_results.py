from dataclasses import replace

import numpy as np
import pytest

from lantm_core.charts.drawing import WIDTHS
from lantm_core.charts.palette import topic_colour
from lantm_core.core.topics import Edit
from lantm_core.features.map.chart import DocumentMap
from lantm_core.features.map.positions import map_positions, save_layout
from lantm_core.features.map.results import MAP
from lantm_core.results.computed import Computed
from lantm_core.results.result import Study
from tests.charts.legibility import legible_text
from tests.support.explored import mixtures, with_a_blank_document


def dots_of(figure):
    """Each drawn row's place and colour."""
    return {
        row: (x, y, colour)
        for trace in figure.data
        if trace.customdata
        for row, x, y, colour in zip(
            trace.customdata, trace.x, trace.y, trace.marker.color, strict=True
        )
    }


def test_the_chart_has_each_document_in_its_topics_colour_and_dashes_between_pairs(project):
    topics = replace(project.topics, colours=(7, 3, 5, 1))  # as after a refit
    positions, pair = map_positions(project), np.array([[7, 9]])
    figure = DocumentMap(positions, topics, ["t"] * 160, np.zeros(160), predicted=pair).on_screen()
    dots = dots_of(figure)
    x, y, colours = zip(*(dots[row] for row in range(160)), strict=True)
    assert list(colours) == [topic_colour(n) for n in np.array([7, 3, 5, 1])[topics.main]]
    assert np.corrcoef(x, positions[:, 0])[0, 1] == pytest.approx(1)
    assert np.corrcoef(y, positions[:, 1])[0, 1] == pytest.approx(-1)
    (dashes,) = (trace for trace in figure.data if trace.line.dash)
    assert [*zip(dashes.x, dashes.y, strict=True)][:2] == [dots[7][:2], dots[9][:2]]


@pytest.mark.parametrize(("count", "column"), [(12, "double"), (40, "single")])
def test_every_name_is_printed_whole_on_the_map_or_in_its_key(project, count, column):
    topics = replace(
        project.topics,
        numbers=tuple(range(1, count + 1)),
        names=("Integrated population models and spatial capture-recapture",) * count,
        theta=mixtures(600, count),
        without_topic=None,
        colours=(),
    )
    positions = np.random.default_rng(0).normal(size=(600, 2)) + topics.main[:, None] % [4, 3] * 4
    pages = DocumentMap(positions, topics, ["t"] * 600, np.zeros(600)).in_print(WIDTHS[column])
    text = "".join(map(legible_text, pages))
    assert all(label.replace(" ", "") in text for label in topics.labels)


def test_no_document_is_drawn_in_a_topic_that_it_does_not_have(workspace, run):
    project = workspace.add(with_a_blank_document(run, 7), "Blank")
    hidden = project.topics.rows(2)
    project.add_edit(Edit(action="hide", topics=(2,)))
    shown = Computed(MAP, Study.of(project))
    assert set(np.flatnonzero(shown.table["main_topic"].isna())) == {7, *hidden}
    assert np.flatnonzero(shown.table["x"].isna()).tolist() == [7]
    assert set(dots_of(shown.chart.on_screen())) == set(range(160)) - {7}
    assert shown.caption.startswith("159 of the 160")


def test_the_words_say_which_layout_was_drawn(project):
    def words():
        shown = Computed(MAP, Study.of(project))
        return " ".join([shown.caption, *MAP.methods(shown.study)]), shown.findings

    text, findings = words()
    assert "UMAP" not in text and "latent semantic analysis" in text and findings
    save_layout(project, "umap", project.run.fit.theta[:, :2])
    text, findings = words()
    assert "UMAP" in text and "latent semantic analysis" not in text and not findings
