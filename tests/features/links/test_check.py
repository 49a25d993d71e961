"""Hiding citations, and counting how many are suggested."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

from lantm_core.core.corpus import Corpus
from lantm_core.core.errors import LantmError
from lantm_core.core.numerics.matrices import undirected_graph
from lantm_core.features.links import check as link_check
from lantm_core.features.links.check import BLEND, check_links, compare_methods
from lantm_core.models.lantm.settings import LantmSettings
from lantm_core.models.slda.settings import SldaSettings
from lantm_core.training.fitting import train_run
from lantm_core.training.links.holdout import LinkSplit, auc_and_ap, hide_links
from lantm_core.training.run import RunSettings
from tests.support.explored import text_only
from tests.support.planted import planted_corpus


def with_pairs(run, pairs):
    links = pd.DataFrame(pairs, columns=["source", "target"]).assign(kind="citation")
    dataset = replace(run.dataset, graph=undirected_graph(pairs, len(run.corpus)))
    return replace(run, corpus=replace(run.corpus, links=links), dataset=dataset)


@pytest.mark.parametrize("model", [LantmSettings(topics=4), SldaSettings(model="lda", topics=4)])
def test_planted_links_are_found_above_chance(run, model):
    settings = RunSettings(text=run.settings.text, model=model)
    results = check_links(train_run(planted_corpus(), settings)).set_index("method")
    assert list(results.index) == [BLEND, "Topics only", "TF-IDF", "Adamic-Adar"]
    assert results.loc[BLEND, "recall_at_10"] > 0.3
    assert results.loc[BLEND, ["auc", "ap"]].min() > 0.7


def test_no_hidden_link_reaches_any_feature(run, monkeypatch):
    """A run that never saw the hidden links, and has no θ to lend, gets the very same scores."""
    split = hide_links(run.corpus, run.settings.model.seed)
    results = check_links(run)
    blind = replace(with_pairs(run, split.corpus.pairs), fit=None, suggestions=None)
    monkeypatch.setattr(link_check, "hide_links", lambda corpus, seed: split)
    pd.testing.assert_frame_equal(check_links(blind), results)


def test_links_drawn_at_random_cannot_be_predicted(run):
    pairs = np.unique(np.sort(np.random.default_rng(0).integers(160, size=(700, 2))), axis=0)
    results = check_links(with_pairs(run, pairs[pairs[:, 0] != pairs[:, 1], ::-1]))
    assert results["auc"].between(0.38, 0.62).all()
    assert results["recall_at_10"].max() < 0.3


def test_adamic_adar_is_scored_on_the_links_that_remain(run):
    # The hidden 9 → 0 closes a triangle, and the hidden 20 → 10 closes none.
    rest = with_pairs(run, np.array([[9, 1], [1, 0]]))
    hidden, absent = np.array([[9, 0], [20, 10]]), np.array([[50, 40], [70, 60]])
    split = LinkSplit(rest.corpus, rest.dataset.graph, hidden, absent)
    results = compare_methods(split, run.dataset.tfidf, run.fit.theta).set_index("method")
    assert results.loc["Adamic-Adar", "auc"] == 0.75


def test_a_corpus_without_links_is_refused_with_the_remedy(run):
    with pytest.raises(LantmError, match="Add more documents with their references"):
        check_links(replace(run, corpus=text_only(run.corpus)))


def test_the_blend_beats_the_best_single_signal_on_cora(real_data):
    from benchmarks.corpora import load
    from benchmarks.link_recall import measure

    recalls = measure(*load(real_data / "data/cora-ds"), seed=0)
    assert recalls.idxmax() == BLEND


def corpus_of(size, **kinds):
    links = [(source, target, kind) for kind, pairs in kinds.items() for source, target in pairs]
    table = pd.DataFrame(links, columns=["source", "target", "kind"])
    return Corpus(pd.DataFrame({"id": range(size)}), table)


def unordered(pairs):
    return {frozenset(pair) for pair in np.asarray(pairs).tolist()}


RING = [(i, (i + step) % 60) for i in range(60) for step in (1, 2, 3)]


def test_no_link_of_any_kind_or_direction_gives_a_hidden_pair_away():
    backwards = [(target, source) for source, target in RING]
    corpus = corpus_of(60, citation=RING + backwards[::2], coupling=backwards[1::2])
    split = hide_links(corpus, seed=0)

    assert set(split.hidden.ravel()) == set(range(60))
    assert {tuple(pair) for pair in split.hidden} <= {tuple(pair) for pair in corpus.citations}
    assert unordered(split.corpus.pairs) == unordered(RING) - unordered(split.hidden)
    assert unordered(np.transpose(split.graph.nonzero())) == unordered(split.corpus.pairs)


def test_absent_pairs_are_as_many_distinct_unlinked_pairs():
    split = hide_links(corpus_of(60, citation=RING), seed=0)
    absent = unordered(split.absent)
    assert len(absent) == len(split.hidden)
    assert all(len(pair) == 2 for pair in absent)
    assert not absent & unordered(RING)


def test_the_seed_decides_the_split():
    first, again, other = (hide_links(corpus_of(60, citation=RING), seed) for seed in (0, 0, 1))
    assert unordered(first.hidden) == unordered(again.hidden) != unordered(other.hidden)


def test_added_links_are_never_hidden():
    split = hide_links(corpus_of(60, similarity=RING), seed=0)
    assert split.hidden.shape == split.absent.shape == (0, 2)
    assert len(split.corpus.links) == len(RING)
    assert np.isnan(auc_and_ap(np.array([]), np.array([]))).all()


def test_a_thin_graph_still_gives_links_up():
    assert len(hide_links(corpus_of(60, citation=RING[::3]), seed=0).hidden) >= 30


@pytest.mark.parametrize("decimals", [0, 6])
def test_auc_and_ap_equal_scikit_learns_even_with_ties(decimals):
    truth = np.arange(200) < 80
    scores = np.round(np.random.default_rng(0).normal(truth), decimals)
    expected = roc_auc_score(truth, scores), average_precision_score(truth, scores)
    assert auc_and_ap(scores[truth], scores[~truth]) == pytest.approx(expected)
