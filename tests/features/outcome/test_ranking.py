"""The regression that gives the predictions, and the reasons for them."""

from dataclasses import replace

import numpy as np
import pytest
import scipy.sparse as sp
from sklearn.linear_model import LogisticRegression, Ridge

from lantm_core.core.dataset import Dataset, NewDocuments
from lantm_core.core.fit import Reading
from lantm_core.core.numerics.matrices import undirected_graph
from lantm_core.core.outcomes import Outcome, Role, deal_roles
from lantm_core.core.topics import Edit
from lantm_core.features.outcome.reasons import document_reasons, ranking_reasons, topic_pushes
from lantm_core.training.outcomes import ranking
from lantm_core.training.outcomes.parts import PARTS, Documents, part_scores, predict
from lantm_core.training.outcomes.ranking import rank
from lantm_core.training.outcomes.scores import mean_auc, ranking_metrics, regression_of
from lantm_core.training.topics.building import view_topics
from tests.support.reviews import BLAME, PRAISE

SIZE, LABELLED, WORDS = 400, 105, 200
TRUTH = (np.arange(SIZE) % 4 == 0).astype(float)
REST = slice(LABELLED, None)


@pytest.fixture(autouse=True)
def one_inner_fold(monkeypatch):
    monkeypatch.setattr(ranking, "ENOUGH_TO_CHOOSE", 1)


def collection(telling="", word_signal=0.15):
    """The words say a little of TRUTH, and the `telling` part a lot. The others are noise."""
    rng = np.random.default_rng(0)

    def hint(part):
        return TRUTH if part == telling else rng.permutation(TRUTH)

    rates = 0.1 + word_signal * np.outer(TRUTH, np.arange(WORDS) < 20)
    counts = sp.csr_matrix(rng.poisson(rates).astype(np.float32))
    pairs, side = rng.integers(SIZE, size=(3000, 2)), hint("links")
    graph = undirected_graph(pairs[side[pairs[:, 0]] == side[pairs[:, 1]]], SIZE)
    theta = rng.dirichlet([1] * 4, SIZE) + np.outer(hint("topics"), [1, 0, 0, 0])
    vectors = rng.normal(size=(WORDS, 2)) * [0.2, 0.1] + [0, 1]
    vectors[:20, 0] += 3 * (telling == "word_vectors")
    reading = Reading((theta / theta.sum(axis=1, keepdims=True)).astype(np.float32), vectors)
    dataset = Dataset(counts, np.arange(WORDS).astype(str).astype(object), graph)
    if telling == "meaning":
        dataset = replace(dataset, sentence_vectors=rng.normal(2 * TRUTH[:, None], 1, (SIZE, 2)))
    return dataset, reading


def labels(truth=TRUTH, classes=("out", "in")):
    outcome = Outcome(np.where(np.arange(SIZE) < LABELLED, truth, np.nan), classes)
    return outcome, deal_roles(outcome, np.ones(SIZE, bool), 0)


@pytest.mark.parametrize("part", ["links", "topics", "word_vectors", "meaning"])
def test_an_informative_part_lifts_the_ranking_above_the_baseline(part):
    outcome, roles = labels()
    documents = Documents.of(*collection(part, 0.1))
    ranked = rank(documents, outcome, roles)
    metrics = ranking_metrics(ranked, outcome.values, ranked.held_out)
    assert metrics["auc"] > metrics["tfidf_auc"] + 0.05
    words = ranking.learn({"words": documents.text[:LABELLED]}, TRUTH[:LABELLED], 2)
    baseline = mean_auc(TRUTH[REST], predict(words, documents, np.arange(SIZE)[REST]))
    assert mean_auc(TRUTH[REST], ranked.predictions.values[REST]) > baseline + 0.03
    assert max(ranked.influence, key=ranked.influence.get).startswith(part[:4])
    assert sum(ranked.influence.values()) == pytest.approx(1)


def test_where_the_other_parts_are_noise_the_ranking_is_the_baseline():
    outcome, roles = labels(classes=())
    ranked = rank(Documents.of(*collection(word_signal=0.5)), outcome, roles)
    assert np.array_equal(ranked.predictions.values[ranked.held_out], ranked.baseline)
    assert list(ranked.ranker.weights) == ["words"]
    assert regression_of(ranked).endswith(PARTS["words"].described)


def test_a_held_out_prediction_knows_nothing_of_its_own_label(monkeypatch):
    monkeypatch.setattr(ranking, "ENOUGH_TO_TEST", 1)
    monkeypatch.setattr(ranking, "score", lambda *_: {"auc": 1})  # all parts are kept both times
    documents, (outcome, roles) = Documents.of(*collection("links")), labels()
    tested = roles == Role.TEST
    changed = np.where(tested & (np.arange(SIZE) % 8 == 1), 1, outcome.values)
    first, second = (
        rank(documents, replace(outcome, values=values), roles)
        for values in (outcome.values, changed)
    )
    assert np.array_equal(first.held_out, tested)
    assert np.array_equal(first.predictions.values[tested], second.predictions.values[tested])
    assert np.array_equal(first.baseline, second.baseline)
    assert not np.allclose(first.predictions.values[REST], second.predictions.values[REST])


def test_random_labels_are_ranked_by_chance_in_every_fold():
    outcome, roles = labels(np.random.default_rng(1).permutation(TRUTH))
    ranked = rank(Documents.of(*collection("links")), outcome, roles)
    assert ranked.held_out.sum() == LABELLED
    assert ranking_metrics(ranked, outcome.values, ranked.held_out)["auc"] < 0.7  # chance + 3 σ


def test_a_class_of_one_document_gets_finite_chances():
    outcome, roles = labels(np.arange(SIZE) == 3)
    values = rank(Documents.of(*collection()), outcome, roles).predictions.values
    assert values.sum(axis=1) == pytest.approx(1)
    assert values[:, 1].mean() < 0.1


@pytest.mark.parametrize("few_rows", [0, SIZE])
@pytest.mark.parametrize("classes", [0, 2, 3])
def test_the_ranker_is_plain_regression_on_the_scaled_parts(classes, few_rows, monkeypatch):
    monkeypatch.setattr(ranking, "PENALTIES", (2,))
    monkeypatch.setattr(ranking, "_FEW_ROWS", few_rows)
    features = Documents.of(*collection()).features(np.arange(90))
    dense = {name: sp.csr_matrix(part, dtype=float).toarray() for name, part in features.items()}
    design = np.hstack(
        [x * (PARTS[n].weight / x.var(axis=0).sum()) ** 0.5 for n, x in dense.items()]
    )
    truth = np.arange(90.0) % (classes or 5)
    if classes:
        plain = LogisticRegression(C=1 / 2, tol=1e-8, solver="newton-cg")
        expected = plain.fit(design, truth).predict_proba(design)
    else:
        expected = Ridge(2).fit(design, truth).predict(design)[:, None]
    ranker = ranking.learn(features, truth, classes)
    assert ranker.values(part_scores(ranker, features)) == pytest.approx(expected, abs=5e-3)


def test_a_new_document_is_ranked_by_its_links():
    dataset, reading = collection("links")
    ranker = ranking.learn(Documents.of(dataset, reading).features(np.arange(SIZE)), TRUTH, 2)
    links = np.pad([TRUTH, 1 - TRUTH] * (np.arange(SIZE) < 40), ((0, 0), (0, 2)))
    new = NewDocuments(dataset.counts[[1, 1]], np.array([]), sp.csr_matrix(links))
    both = Documents.with_new(dataset, reading, new, replace(reading, theta=reading.theta[[1, 1]]))
    citing_in, citing_out = predict(ranker, both, SIZE + np.arange(2))[:, 1]
    assert citing_in > citing_out + 0.1
    alone = predict(ranker, Documents.of(dataset, reading), np.arange(SIZE))
    assert predict(ranker, both, np.arange(SIZE)) == pytest.approx(alone, abs=1e-5)


def test_a_new_document_is_ranked_by_its_meaning_if_it_has_one():
    dataset, reading = collection("meaning")
    ranker = ranking.learn(Documents.of(dataset, reading).features(np.arange(SIZE)), TRUTH, 2)
    new = NewDocuments(dataset.counts[[1, 1]], np.array([]), sp.csr_matrix((2, SIZE + 2)))

    def chances(meaning):
        own = replace(reading, theta=reading.theta[[1, 1]])
        both = Documents.with_new(dataset, reading, replace(new, sentence_vectors=meaning), own)
        return predict(ranker, both, SIZE + np.arange(2))[:, 1]

    near, far = chances(np.array([[2.0, 2], [-1, -1]]))
    assert near > chances(None)[0] > far


def test_the_parts_add_up_to_the_log_odds_and_the_words_tell_the_mood(review_run):
    ranked, documents = (
        review_run.ranking,
        Documents.of(review_run.dataset, review_run.predictor.reading),
    )
    row = 240 + int(ranked.predictions.values[240:, 0].argmax())
    parts, words = ranking_reasons(ranked, documents, review_run.dataset.words, row)
    (likely, other), bias = ranked.predictions.values[row], ranked.ranker.bias
    assert sum(parts.values()) + bias[0] - bias[1] == pytest.approx(np.log(likely / other), 1e-3)
    assert next(iter(words)) in BLAME
    assert not set(words) & set(PRAISE)


def test_the_topics_of_praise_and_blame_push_opposite_ways(stars_run):
    fit, words = stars_run.fit, list(stars_run.dataset.words)
    pushes = topic_pushes(stars_run.predictor, view_topics(fit, stars_run.dataset))[:, 0]
    praise, blame = (
        fit.phi[:, [words.index(w) for w in mood]].sum(axis=1) for mood in (PRAISE, BLAME)
    )
    assert pushes[praise.argmax()] > 1
    assert pushes[blame.argmax()] < -1


@pytest.mark.parametrize("name", ["review_run", "stars_run"])
def test_the_topics_parts_add_up_to_the_prediction(name, request):
    run = request.getfixturevalue(name)
    topics = view_topics(run.fit, run.dataset)
    for row in range(10):
        reasons = document_reasons(run.predictor, run.dataset, topics, row)
        assert reasons.value == pytest.approx(run.fit.predictions.values[row].max(), rel=1e-4)
        assert reasons.topics.sum() == pytest.approx(
            reasons.value - reasons.usual, rel=0.02, abs=0.01
        )


def test_the_words_behind_the_best_review_are_its_praise(stars_run):
    fit, dataset = stars_run.fit, stars_run.dataset
    reasons = document_reasons(
        stars_run.predictor, dataset, view_topics(fit, dataset), fit.predictions.values.argmax()
    )
    word, part = next(iter(reasons.words.items()))
    assert word in PRAISE
    assert part > 0
    assert sum(reasons.words.values()) == pytest.approx(reasons.value - reasons.usual, rel=0.15)


def test_merged_topics_add_and_hidden_ones_go(review_run):
    fit, dataset, predictor = review_run.fit, review_run.dataset, review_run.predictor
    edits = [Edit(action="merge", topics=(1, 3)), Edit(action="hide", topics=(2,))]
    whole, edited = view_topics(fit, dataset), view_topics(fit, dataset, edits)
    parts = document_reasons(predictor, dataset, whole, 0).topics
    expected = [parts[0] + parts[2], parts[3], parts[4]]
    assert document_reasons(predictor, dataset, edited, 0).topics == pytest.approx(expected)
    assert np.allclose(topic_pushes(predictor, edited)[1:], topic_pushes(predictor, whole)[3:])
