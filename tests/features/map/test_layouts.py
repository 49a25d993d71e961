from dataclasses import replace
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
import scipy.sparse as sp
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse.csgraph import minimum_spanning_tree

from lantm_core.charts.labels import label_anchors, place_labels, shortened, text_width
from lantm_core.cli import main
from lantm_core.core.dataset import Dataset
from lantm_core.core.progress import silent
from lantm_core.features.map.colouring import pagerank
from lantm_core.features.map.embedding import (
    best_connected,
    document_layout,
    force_layout,
    place_among,
    umap_layout,
)
from lantm_core.features.map.layout import quick_layout, topic_anchors
from lantm_core.features.map.positions import (
    documents_inside,
    layout_positions,
    map_positions,
    publish_layout,
    save_layout,
    thin_links,
    thin_rows,
)
from lantm_core.features.map.scene import Focus, map_view, suggested
from lantm_core.features.map.tasks import LayoutTask, UmapTask
from lantm_core.project.archive import pack
from tests.support.explored import mixtures


def purity(positions, groups):
    """How often a point's nearest neighbour is of its own group."""
    distances = np.linalg.norm(positions[:, None] - positions, axis=2)
    np.fill_diagonal(distances, np.inf)
    return (groups[distances.argmin(axis=1)] == groups).mean()


def test_the_quick_layout_keeps_topics_apart():
    theta = mixtures(topics=12)
    assert purity(quick_layout(theta), theta.argmax(axis=1)) > 0.98


def test_topics_that_share_documents_are_neighbours():
    own = mixtures(topics=8)
    anchors = topic_anchors(0.7 * own + 0.3 * np.roll(own, 4, axis=1))  # k goes with k + 4
    distances = np.linalg.norm(anchors[:, None] - anchors, axis=2)
    assert np.diag(distances, 4).max() < 0.75 * np.median(distances[np.triu_indices(8, 1)])


def test_a_small_change_of_theta_moves_documents_little():
    theta = mixtures()
    anchors, nudged = topic_anchors(theta), 0.99 * theta + 0.01 * mixtures(seed=1)
    moves = np.linalg.norm(quick_layout(nudged, anchors) - quick_layout(theta, anchors), axis=1)
    assert np.median(moves) < 0.05


@pytest.mark.parametrize(
    "theta",
    [np.full((30, 5), 0.2), np.eye(2), np.eye(4)[[0, 0, 1]], [[0.3, 0.7]]],
    ids=["identical", "two", "unused topics", "one document"],
)
def test_degenerate_shares_still_have_a_place(theta):
    positions = quick_layout(np.array(theta, dtype=np.float32))
    assert positions.shape == (len(theta), 2)
    assert np.abs(positions).max() < 3


def test_the_default_map_finds_the_planted_groups_without_the_topics(workspace, project, run):
    positions = map_positions(project)
    assert purity(positions, np.arange(160) % 4) > 0.95
    shuffled = replace(run.fit, theta=np.random.default_rng(0).permutation(run.fit.theta))
    other = workspace.add(replace(run, fit=shuffled), "Other topics")
    np.testing.assert_array_equal(map_positions(other), positions)


def test_the_map_shows_no_groups_where_the_documents_have_none():
    counts = sp.csr_matrix(np.random.default_rng(0).poisson(0.1, (300, 400)).astype(np.float32))
    dataset = Dataset(counts, np.arange(400).astype(object), sp.csr_matrix((300, 300), dtype="f"))
    positions = document_layout(dataset, np.arange(300))
    distances = np.linalg.norm(positions[:, None] - positions, axis=2)
    assert minimum_spanning_tree(distances).max() < 0.15 * distances.max()


@pytest.mark.parametrize(
    "counts",
    [[[1, 0]], [[1, 0], [0, 1]], [[1, 1]] * 30, [[1], [2], [0]], np.eye(20)],
    ids=lambda counts: f"{len(counts)} documents",
)
def test_any_document_with_a_word_has_a_place_and_no_other(counts):
    counts = sp.csr_matrix(np.array(counts, np.float32))
    size, words = counts.shape
    graph = sp.csr_matrix((size, size), dtype=np.float32)
    positions = document_layout(Dataset(counts, np.arange(words), graph), np.arange(size))
    assert np.isfinite(positions).all(axis=1).tolist() == (counts.getnnz(axis=1) > 0).tolist()


def test_a_place_among_others_is_never_between_islands():
    places = np.repeat([[0, 0], [9, 9]], [3, 2], axis=0)[None]
    assert place_among(places, np.ones((1, 5))).tolist() == [[0, 0]]


def test_umap_is_published_until_the_user_goes_back(workspace, run):
    theta = run.fit.theta.copy()
    theta[1] = theta[0]
    project = workspace.add(replace(run, fit=replace(run.fit, theta=theta)), "Twins")
    default = map_positions(project)
    UmapTask(project=project.id).run(workspace, silent)
    positions = map_positions(project)
    assert not np.allclose(positions, default)
    assert purity(positions, theta.argmax(axis=1)) > 0.95
    assert (positions[0] == positions[1]).all()
    publish_layout(project, "documents")
    np.testing.assert_array_equal(map_positions(project), default)


def test_going_back_holds_against_a_umap_that_is_still_being_made(project):
    default = map_positions(project)
    publish_layout(project, "umap")
    publish_layout(project, "documents")
    save_layout(project, "umap", default + 1)
    np.testing.assert_array_equal(map_positions(project), default)


def test_documents_outside_umaps_sample_lie_among_their_like():
    theta = mixtures(300, topics=3)
    positions, groups = umap_layout(theta, np.arange(0, 300, 4)), theta.argmax(axis=1)
    distances = np.linalg.norm(positions[:, None] - positions[::4], axis=2)
    assert (groups[::4][distances.argmin(axis=1)] == groups).all()
    assert len(np.unique(positions, axis=0)) == 300


def test_the_force_layout_gathers_communities_from_a_random_start(run):
    graph = run.dataset.graph
    rows = best_connected(graph, np.arange(160), 120)
    positions = force_layout(graph, rows, np.random.default_rng(0).random((160, 2)))
    assert np.isnan(positions).any(axis=1).sum() == 40
    assert purity(positions[rows], rows % 4) > 0.7


def test_the_whole_force_layout_is_used_once_it_is_stored(workspace, project):
    LayoutTask(project=project.id, layout="force").run(workspace, silent)
    view = map_view(project, "force", years=(2000, 2004))
    np.testing.assert_array_equal(view.positions, layout_positions(project, "force"))
    assert len(view.rows) == 40


def test_a_view_applies_every_filter_and_keeps_the_order_of_a_search(project):
    found = np.array([98, 99, 3, 24, 60, 23])  # eight documents a year, from 2000
    view = map_view(project, found=found, years=(2003, 2015), focus=Focus(np.arange(99)))
    assert view.rows.tolist() == [98, 24, 60]
    view = map_view(project, years=(2003, 2015), focus=Focus(found, label="Found elsewhere"))
    assert (view.rows.tolist(), view.is_found) == ([98, 99, 24, 60], True)


def test_a_neighbourhood_holds_a_documents_links_and_its_predicted_links(project):
    run = project.run
    view = map_view(project, "force", focus=Focus.around(run, 100))
    assert set(run.dataset.graph[100].indices) < set(view.rows)
    assert np.isfinite(view.positions[view.rows]).all()
    assert set(suggested(run, 100)) < set(view.rows)
    predicted = view.predicted(run)
    assert len(predicted) > 0
    assert not run.dataset.graph[predicted[:, 0], predicted[:, 1]].any()


@pytest.mark.parametrize("directed", [True, False])
def test_pagerank_agrees_with_networkx(run, directed):
    corpus = replace(run.corpus, report=run.corpus.report.model_copy(update={"directed": directed}))
    network = nx.empty_graph(len(corpus), nx.DiGraph if directed else nx.Graph)
    network.add_edges_from(corpus.citations.tolist())
    expected = list(nx.pagerank(network, tol=1e-10, max_iter=500).values())
    np.testing.assert_allclose(pagerank(corpus), expected, rtol=1e-3)


def test_thinning_keeps_the_most_cited_and_a_fair_sample():
    cited = np.zeros(10_000, dtype=int)
    cited[[5, 9_000]] = 50
    rows = thin_rows(np.arange(10_000), cited, most=1_000)
    assert len(set(rows)) == 1_000
    assert {5, 9_000} < set(rows)
    assert 450 < (rows < 5_000).sum() < 550


def test_thinning_prefers_short_links():
    rng = np.random.default_rng(0)
    positions, pairs = rng.random((500, 2)), rng.integers(500, size=(5_000, 2))
    kept = thin_links(pairs, positions, most=500)
    lengths = [np.linalg.norm(np.subtract(*positions[some.T]), axis=1) for some in (kept, pairs)]
    assert len(kept) == 500
    assert lengths[0].mean() < 0.95 * lengths[1].mean()


def test_a_label_goes_to_a_topics_larger_island_and_not_between_them():
    points = np.random.default_rng(0).normal(0, 0.1, (100, 2))
    points[:30] += 10
    anchors = label_anchors(points, np.full(100, 7), [7, 8])
    assert np.abs(anchors[0]).max() < 0.2
    assert np.isnan(anchors[1]).all()


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.integers(0, 1_000), st.integers(1, 60), st.sampled_from([0, 50, 400]))
def test_labels_never_overlap_or_leave_the_canvas(seed, count, spread):
    rng = np.random.default_rng(seed)
    sizes = np.column_stack([rng.uniform(30, 160, count), np.full(count, 20)])
    centres = place_labels(rng.uniform(0, spread, (count, 2)), sizes, (500, 400))
    placed = np.flatnonzero(np.isfinite(centres[:, 0]))
    low, high = centres - sizes / 2, centres + sizes / 2
    assert len(placed) >= min(count, 3)
    assert (low[placed] > -1e-9).all()
    assert (high[placed] < np.array([500, 400]) + 1e-9).all()
    for a, b in combinations(placed, 2):
        assert (np.minimum(high[a], high[b]) - np.maximum(low[a], low[b]) < 1e-9).any()


def test_labels_are_cut_at_a_comma_and_wide_scripts_count_as_wide():
    assert shortened("3. graph layout, edge bundling, node", 13) == "3. graph layout"
    assert shortened("1. " + "x" * 40, 8).endswith("x…")
    assert text_width("景気回復") == 4


def test_a_report_can_ask_for_the_apps_map(project, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "lantm_core.features.map.positions.umap_layout", lambda theta, *_: theta[:, :2]
    )
    pack(project, tmp_path / "project.lantm")
    for flags in ([], ["--umap"]):
        arguments = ["report", str(tmp_path), "--out", str(tmp_path / "report.html"), *flags]
        assert CliRunner().invoke(main, arguments).exit_code == 0
        assert ("placed by UMAP" in (tmp_path / "report.html").read_text("utf-8")) == bool(flags)


def test_a_lasso_takes_the_points_inside_its_outline_only():
    positions = np.array([[0.2, 0.2], [0.9, 0.9], [0.1, 0.3], [0.3, 0.1]])
    triangle = np.array([[0, 0], [1, 0], [0, 1]])
    assert documents_inside(triangle, positions, np.arange(3)).tolist() == [0, 2]
