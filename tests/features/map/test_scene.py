"""What the Map page is given to draw, and its controls."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from plotly.colors import hex_to_rgb

from lantm_core.charts.palette import topic_colour
from lantm_core.core.topics import NO_TOPIC, Edit
from lantm_core.features.map import colouring
from lantm_core.features.map.scene import (
    DIMMED,
    FILTERED_OUT,
    LIT,
    Look,
    map_scene,
    map_view,
    sampled_titles,
    suggested,
)
from lantm_core.jobs.job import Job
from lantm_core.training.topics.subtopics import view_subtopics
from lantm_core.ui import jobs
from tests.support.explored import add_mapped, html, labelled


def scene_of(project, selected=(), colours=None, **filters):
    look = Look(colours or colouring.by_topic(project.topics))
    scene = map_scene(project, map_view(project, **filters), look, np.array(selected, dtype=int))
    return scene, scene["points"].to_pandas()


def test_the_most_cited_come_first_and_links_join_the_right_points(project):
    corpus = project.run.corpus
    scene, points = scene_of(project)
    assert sorted(points["row"]) == list(range(160))
    assert (np.diff(corpus.cited_in_collection[points["row"]]) <= 0).all()
    drawn = points["row"].to_numpy()[scene["links"].to_pandas().to_numpy()]
    assert sorted(drawn.tolist()) == sorted(corpus.pairs.tolist())
    colours = np.array(scene["palette"])[points["shade"]]
    assert colours.tolist() == [topic_colour(n) for n in project.topics.main_numbers[points["row"]]]


def test_a_search_lights_its_results_in_their_order_and_moves_nothing(project):
    whole, _ = scene_of(project)
    scene, points = scene_of(project, found=np.array([90, 7, 33]))
    assert points["row"][points["state"] == LIT].tolist() == [90, 7, 33]
    assert (points["state"][3:] == FILTERED_OUT).all()
    assert [scene[part] for part in ("view", "topics")] == [whole["view"], whole["topics"]]


def test_one_selected_document_shows_its_links_and_dims_nothing(project):
    scene, points = scene_of(project, [100])
    rows = points["row"].to_numpy()
    assert rows[scene["chosen"]].tolist() == [100]
    assert set(rows[scene["ownLinks"]][:, 1]) == set(project.run.dataset.graph[100].indices)
    assert rows[scene["predicted"]][:, 1].tolist() == suggested(project.run, 100).tolist() != []
    assert (points["state"] == LIT).all()


def test_a_lasso_lights_all_that_it_holds_and_dims_the_rest(project):
    _, points = scene_of(project, [1, 2, 150], years=(2000, 2000))
    states = points.set_index("row")["state"]
    assert states[[1, 2, 150, 3, 151]].tolist() == [LIT, LIT, LIT, DIMMED, FILTERED_OUT]


def test_a_hidden_topics_documents_are_grey_and_under_no_name(project):
    hidden = project.topics.rows(2)
    project.add_edit(Edit(action="hide", topics=(2,)))
    scene, points = scene_of(project)
    own = points.set_index("row").loc[hidden]
    assert {scene["palette"][shade] for shade in own["shade"]} == {topic_colour(NO_TOPIC)}
    assert (own[["topic", "theme", "subtopic"]] == NO_TOPIC).all(axis=None)
    assert [name["number"] for name in scene["topics"]] == [1, 3, 4]


def test_each_subtopic_is_named_among_its_own_documents(project):
    scene, points = scene_of(project)
    subtopics = view_subtopics(project.run, project.topics)
    assert [name["text"] for name in scene["subtopics"]] == list(subtopics.labels) != []
    for name in scene["subtopics"]:
        own = points[points["subtopic"] == name["number"]]
        assert sorted(own["row"]) == subtopics.rows(name["number"]).tolist()
        assert own["x"].min() <= name["x"] <= own["x"].max()


def test_a_thinned_map_adds_the_documents_that_were_found_with_their_titles(
    workspace, run, monkeypatch
):
    monkeypatch.setattr("lantm_core.features.map.positions.MOST_SAMPLED", 50)
    project = workspace.add(replace(run, corpus=replace(run.corpus)), "Thinned")
    hidden = np.setdiff1d(np.arange(160), sampled_titles(project.run.corpus)["row"])[:3]
    scene, points = scene_of(project, found=hidden)
    assert len(points) == 53
    assert scene["unlisted"]["title"].to_pylist() == run.corpus.headings[hidden].tolist()


def test_names_take_the_colour_of_their_documents_or_none(project):
    project.add_edit(Edit(action="group", topics=(1, 2, 3), name="Most"))
    scene, _ = scene_of(project, colours=colouring.by_theme(project.themes))
    assert [name["text"] for name in scene["themes"]] == ["Most", "Other topics"]
    assert [name["colour"] for name in scene["topics"]] == [topic_colour(n) for n in (1, 1, 1, 2)]
    scene, _ = scene_of(project, colours=colouring.by_column(project.run.corpus.documents["year"]))
    assert {name["colour"] for name in scene["topics"]} == {None}


@pytest.mark.parametrize("years", [[1900, *range(2000, 2010)] + [2005] * 200, [2000] * 3])
def test_a_scale_is_not_stretched_by_an_outlier_and_the_undated_are_grey(years):
    colours = colouring.by_column(pd.Series([*years, None], name="year", dtype="Int64"))
    shades, palette = colours.shades()
    assert colours.ends[0] >= 2000
    assert [palette[shade] == colouring.GREY for shade in shades] == [False] * len(years) + [True]


def test_only_columns_that_can_tell_documents_apart_by_colour_are_offered(run):
    documents = run.corpus.documents.assign(address=lambda d: d["id"], score="0.5", blank="")
    offered = colouring.colourable_columns(replace(run.corpus, documents=documents))
    assert offered == ["authors", "journal", "year", "label", "score"]


def test_a_trace_of_a_rare_topic_is_not_coloured_as_a_large_share(project):
    theta = np.tile([0.97, 0.01, 0.01, 0.01], (500, 1))
    theta[:2] = [0.1, 0.9, 0, 0], [0.55, 0.45, 0, 0]
    theta[2:, 1] = np.linspace(0, 0.02, 498)
    colours = colouring.by_share(replace(project.topics, theta=theta, without_topic=None), 2)
    shades = colours.shades()[0] / (len(colours.steps) - 1)
    assert shades[:2] == pytest.approx([1, 0.5], abs=0.02)
    assert shades[2:].max() < 0.03


def test_a_blend_mixes_colours_in_proportion_to_the_shares(project):
    theta = np.array([[0.7, 0.3, 0, 0]])
    colours = colouring.by_blend(replace(project.topics, theta=theta, without_topic=None))
    expected = np.array([0.7, 0.3]) @ [hex_to_rgb(topic_colour(n)) for n in (1, 2)]
    assert hex_to_rgb(colours.palette[0]) == pytest.approx(expected, abs=9)


@pytest.mark.parametrize(
    ("cells", "legend"),
    [
        (["b", "a", "b"], ("b", "a")),
        (["5", "", "1"], ("1", "5", "Missing")),
        ([*"abcdefghijklmnop"], (*"abcdefghijkl", "Other or missing")),
        ([str(n / 2) for n in range(30)], ()),
    ],
)
def test_a_column_gets_a_legend_or_a_scale(cells, legend):
    colours = colouring.by_column(pd.Series(cells, name="stars"))
    assert colours.legend == legend
    if legend:
        expected = [cell if cell in legend else legend[-1] for cell in cells]
        assert [legend[code] for code in colours.values] == expected
    else:
        assert colours.values.tolist() == list(map(float, cells))


def test_every_map_control(open_page, workspace, run):
    add_mapped(workspace, run).add_edit(Edit(action="group", topics=(1, 2), name="Two"))
    app, scenes = open_page("map"), set()
    colours = ["topic", "theme", "blend", "column:year", "column:journal", "topic:2"]
    choices = [("Colour by", option) for option in colours]
    for label, option in [*choices, ("Size by", "PageRank"), ("Size by", "Nothing")]:
        html(labelled(app.selectbox, label).select(option).run())
        scenes.add(app.main.get("bidi_component")[-1].proto.mixed.json)
    assert len(scenes) == 8
    assert "40 of 160 documents" in html(app.slider[0].set_range(2000, 2004).run())
    assert "predicted links are dashed" in html(app.pills[0].select("Predicted links").run())
    assert "40 of 160 documents" in html(app.segmented_control[0].set_value("Links").run())
    assert "No document matches" in html(app.text_input[0].input("zebra").run())


def test_umap_is_asked_for_once_and_only_when_it_is_chosen(open_page, project, monkeypatch):
    started = []

    def start(task):
        started.append(Job(kind=task.kind(), title=task.title, task=task.model_dump()))
        return started[-1]

    monkeypatch.setattr(jobs, "start", start)
    monkeypatch.setattr(jobs, "latest", lambda task: next(iter(started), None))
    app = open_page("map")
    assert not started
    assert "UMAP will replace" in html(app.segmented_control[0].set_value("Topics").run().run())
    assert "160 documents." in html(app)
    assert [job.kind.split(":")[1] for job in started] == ["UmapTask"]
    started[0].state = "failed"
    assert "did not finish" in html(app.run())
