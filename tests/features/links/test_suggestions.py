from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from hypothesis import given, settings
from hypothesis import strategies as st

from lantm_core.core.corpus import Corpus
from lantm_core.core.dataset import Dataset, NewDocuments
from lantm_core.core.fit import TopicFit
from lantm_core.core.numerics.matrices import strongest, undirected_graph
from lantm_core.core.topics import Edit
from lantm_core.features.links.predicted import explain_links, predicted_links
from lantm_core.training.links import suggestions
from lantm_core.training.links.candidates import Rules, candidates
from lantm_core.training.links.signals import Signals
from lantm_core.training.links.sparse_rows import pair_dots, shared_neighbours
from lantm_core.training.links.suggestions import (
    strongest_pairs,
    suggest_by_topics,
    suggest_for_new,
    suggest_links,
)


def random_case(size, links=0, dated=0.0, worded=1.0, seed=0, pairs=None):
    rng = np.random.default_rng(seed)
    pairs = rng.integers(size, size=(links, 2)) if pairs is None else pairs
    pairs = np.unique(pairs[pairs[:, 0] != pairs[:, 1]], axis=0)
    years = pd.Series(rng.integers(2000, 2010, size), dtype="Int64").where(rng.random(size) < dated)
    table = pd.DataFrame(pairs, columns=["source", "target"]).assign(kind="citation")
    counts = rng.poisson(0.1, (size, 40)) * (rng.random((size, 1)) < worded)
    words = np.array([f"w{n}" for n in range(40)], dtype=object)
    dataset = Dataset(sp.csr_matrix(counts, dtype=np.float32), words, undirected_graph(pairs, size))
    theta = rng.dirichlet(np.ones(3), size).astype(np.float32)
    return Corpus(pd.DataFrame({"year": years}), table), dataset, TopicFit(theta, theta, theta)


def allowed_pairs(corpus):
    allowed = ~np.eye(len(corpus), dtype=bool) & ~(corpus.years > corpus.years[:, None])
    allowed[tuple(corpus.citations.T)] = allowed[tuple(corpus.citations.T[::-1])] = False
    return allowed


def assert_follows_the_rules(found, corpus):
    allowed = allowed_pairs(corpus)
    assert allowed[found["source"], found["target"]].all()
    assert not found.duplicated(["source", "target"]).any()
    listed = np.bincount(found["source"], minlength=len(corpus))
    assert np.array_equal(listed, np.minimum(allowed.sum(axis=1), 10))
    by_source = found.groupby("source")
    assert found["rank"].equals(by_source.cumcount() + 1)
    assert not (by_source["score"].diff() > 0).any()
    assert found["score"].between(0, 1.0001).all()


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    size=st.sampled_from([2, 4, 12, 40, 300]),
    links=st.sampled_from([0, 3, 60, 900]),
    dated=st.sampled_from([0, 0.7, 1]),
    worded=st.sampled_from([0, 0.5, 1]),
    seed=st.integers(0, 9),
)
def test_every_source_gets_its_ten_allowed_targets(size, links, dated, worded, seed):
    corpus, dataset, fit = random_case(size, links, dated, worded, seed)
    assert_follows_the_rules(suggest_links(corpus, dataset, fit), corpus)
    assert_follows_the_rules(suggest_by_topics(corpus, fit.theta), corpus)


def test_topics_only_is_the_cosine_of_theta():
    corpus, _, fit = random_case(50, links=100, dated=0.5)
    unit = fit.theta / np.linalg.norm(fit.theta, axis=1, keepdims=True)
    best = np.where(allowed_pairs(corpus), unit @ unit.T, -1).argmax(axis=1)
    first = suggest_by_topics(corpus, fit.theta).query("rank == 1")
    assert first["target"].tolist() == best.tolist()


def test_topics_only_agrees_when_the_corpus_is_too_large_to_score_in_full(monkeypatch):
    corpus, _, fit = random_case(200, links=300, dated=0.3)
    exact = suggest_by_topics(corpus, fit.theta)
    monkeypatch.setattr(suggestions, "EXACT_PAIRS", 0)
    found = suggest_by_topics(corpus, fit.theta)
    assert_follows_the_rules(found, corpus)
    assert (found["target"] == exact["target"]).mean() > 0.95


def test_a_hub_adds_no_work_for_the_documents_that_cite_it():
    def work(size):
        spokes = np.column_stack([np.arange(size), np.zeros(size, int)])
        corpus, dataset, fit = random_case(size, pairs=spokes)
        signals, sources = Signals(dataset.tfidf, dataset.graph, fit.theta), np.arange(1, 101)
        leads = signals.leads(signals.walks(sources))
        return leads[1].nnz + len(candidates(sources, leads, Rules.of(corpus))[0])

    assert work(4000) < 1.2 * work(500)


def test_an_inferred_link_may_be_suggested_as_a_citation():
    corpus, dataset, fit = random_case(4, pairs=np.array([[0, 1], [2, 3]]))
    corpus = replace(corpus, links=corpus.links.assign(kind=["citation", "coupling"]))
    found = suggest_links(corpus, dataset, fit).groupby("source")["target"].agg(set)
    assert (found[0], found[1], found[2]) == ({2, 3}, {2, 3}, {0, 1, 3})


def test_suggestions_stay_on_topic_and_repeat_exactly(run):
    found = suggest_links(run.corpus, run.dataset, run.fit)
    pd.testing.assert_frame_equal(found, run.suggestions)
    late = found[found["source"] >= 80]
    assert (late["source"] % 4 == late["target"] % 4).mean() > 0.9


def test_a_pair_suggested_from_both_ends_is_listed_once():
    found = pd.DataFrame({"source": [0, 1, 2, 3], "target": [1, 0, 3, 0], "score": [8, 9, 7, 1]})
    assert strongest_pairs(found, 2)[["source", "target"]].to_numpy().tolist() == [[1, 0], [2, 3]]


def test_new_documents_are_pointed_at_earlier_training_documents_they_lack(run):
    size, twins = len(run.corpus), [5, 5, 6]
    counts = sp.hstack([run.dataset.counts[twins], np.ones((3, 1), np.float32)], "csr")
    links = sp.csr_matrix(([1.0, 1.0], ([1, 1], [5, size + 2])), shape=(3, size + 3))
    new = NewDocuments(counts, np.array(["unseen"], dtype=object), links)
    found = suggest_for_new(run, new, run.fit.theta[twins], np.array([np.nan, 2030, 2004]))
    targets = found.groupby("source")["target"].agg(list)
    assert targets.map(len).to_dict() == {0: 10, 1: 10, 2: 10}
    assert found["target"].max() < size
    assert 5 in targets[0] and 5 not in targets[1]
    assert run.corpus.years[targets[2]].max() <= 2004


def test_a_reason_names_what_the_pair_really_shares(project):
    run, topics = project.run, project.topics
    pairs = run.suggestions.iloc[-40:]
    text, graph = run.dataset.tfidf.toarray(), run.dataset.graph.toarray()
    reasons = explain_links(run, topics, pairs)
    for (source, target), reason in zip(pairs[["source", "target"]].values, reasons, strict=True):
        words = run.dataset.words[np.argsort(-text[source] * text[target], kind="stable")[:3]]
        neighbours = int(graph[source] @ graph[target])
        assert f"words: {', '.join(words)}" in reason
        assert reason.endswith(f"neighbours: {neighbours}") == (neighbours > 0)
        if topics.main[source] == topics.main[target]:
            assert reason.startswith(f"Shared topic: {topics.labels[topics.main[source]]};")


def test_stop_words_that_a_model_keeps_are_no_reason(project):
    run = project.run
    background = np.array([word.startswith("ocean") for word in run.dataset.words])
    muted = replace(run, dataset=replace(run.dataset, background=background))
    for case, named in ((run, True), (muted, False)):
        reasons = explain_links(case, project.topics, run.suggestions)
        assert any("words: ocean" in reason for reason in reasons) == named


def test_a_pair_with_nothing_in_common_says_so(project):
    _, dataset, _ = random_case(4, worded=0)
    topics = replace(project.topics, theta=np.eye(4, dtype=np.float32), without_topic=None)
    pairs = pd.DataFrame({"source": [0], "target": [1]})
    run = replace(project.run, dataset=dataset)
    assert list(explain_links(run, topics, pairs)) == ["No shared topic, word or neighbour"]


@pytest.mark.parametrize("rows", [0, 500])
def test_the_table_has_ids_and_the_users_topic_names(project, rows):
    project.add_edit(Edit(action="rename", topics=(2,), name="Renamed"))
    pairs = project.run.suggestions.head(rows)
    table = predicted_links(project, pairs)
    assert list(table) == ["source", "target", "rank", "score", "reason"]
    assert table["target"].tolist() == [f"d{row}" for row in pairs["target"]]
    assert table["reason"].str.contains("2. Renamed").any() == (rows > 0)


def random_rows(rows, seed):
    return sp.random(rows, 30, density=0.2, format="csr", dtype=np.float32, random_state=seed)


@pytest.mark.parametrize("count", [1, 5, 40])
def test_strongest_keeps_each_rows_largest(count):
    matrix = random_rows(50, 0)
    dense = matrix.toarray()
    ranks = np.argsort(np.argsort(-dense))
    assert np.array_equal(strongest(matrix, count).toarray(), dense * (ranks < count))


def test_strongest_keeps_no_more_among_equals():
    assert strongest(sp.csr_matrix(np.ones((3, 20))), 4).getnnz(axis=1).tolist() == [4, 4, 4]


def test_pair_dots_match_the_dense_product():
    left, right = random_rows(6, 1), random_rows(50, 2)
    rows, others = np.random.default_rng(0).integers([6, 50], size=(200, 2)).T
    expected = (left @ right.T).toarray()[rows, others]
    np.testing.assert_allclose(pair_dots(left, rows, right, others), expected, rtol=1e-5)


def test_shared_neighbours_match_the_dense_product():
    rng = np.random.default_rng(0)
    graph = undirected_graph(rng.integers(30, size=(90, 2)), 32)
    sources, targets = rng.integers(32, size=(2, 200))
    dense = graph.toarray()
    found = shared_neighbours(graph, sources, targets)
    assert np.array_equal(found.toarray(), dense[sources] * dense[targets])
    assert found.nnz == (dense[sources] * dense[targets]).sum()
