"""Find the smaller themes of a collection, and file them under its topics.

They are found in the whole collection, not within each topic, since they often straddle topics.
"""

from itertools import count as counting
from itertools import islice, product
from string import ascii_lowercase

import numpy as np
import scipy.linalg
import scipy.sparse as sp
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from lantm_core.core.cache import cached
from lantm_core.core.dataset import Dataset
from lantm_core.core.fit import Floats
from lantm_core.core.numerics.matrices import scale_rows, unit_rows
from lantm_core.core.numerics.threads import blocks
from lantm_core.core.subtopics import Clusters, Subtopics
from lantm_core.core.topics import NO_TOPIC, Topics
from lantm_core.training.run import Run
from lantm_core.training.topics.names import Namer, is_mixed, word_name
from lantm_core.training.topics.relevance import largest

Assignment = NDArray[np.intp]

DOCUMENTS_EACH, MOST, FEWEST_DOCUMENTS = 40, 200, 5
DIMENSIONS, WORDS = 100, 10
_SMALLEST_MEAN = 12  # documents
_SAMPLE, _BLOCK, _CLUSTERS_AT_ONCE = 20_000, 20_000, 32
_LINKS_IN_LSA, _LINKS_IN_WORDS = 0.5, 0.3  # the linked documents' mean, beside a document's own
_TRIED = 1.25  # times as many clusters as are kept
_K_MEANS_ROUNDS, _WORD_ROUNDS = 15, 3


def cluster_count(documents: int, topics: int) -> int:
    """One for every 40 documents, or two for each topic. None if they would be no smaller."""
    count = max(round(documents / DOCUMENTS_EACH), min(2 * topics, documents // _SMALLEST_MEAN))
    return min(count, MOST) if min(count, MOST) > topics else 0


def find_clusters(dataset: Dataset, topics: int) -> Clusters:
    """k-means on LSA, then a few rounds in which each cluster is known by its ten best words.

    Those rounds bring back the rare words that LSA blurs, which are what a small theme is about.
    """
    texts, rng = dataset.tfidf, np.random.default_rng(0)
    if dataset.background is not None and dataset.background.any():
        texts = unit_rows(texts @ sp.diags((~dataset.background).astype(np.float32)))
    worded = np.flatnonzero(texts.getnnz(axis=1))
    if not (count := cluster_count(len(worded), topics)):
        return Clusters(np.full(len(dataset), NO_TOPIC), (), ())
    rows = np.sort(rng.permutation(worded)[:_SAMPLE])
    sample, links = texts[rows], _averaging(dataset.graph[rows][:, rows])
    with threadpool_limits(1, "blas"):  # k-means would magnify the rounding of other thread counts
        points = _lsa(sample, rng)
        points = _unit(points + _LINKS_IN_LSA * (links @ points))
        main = _k_means(points, round(_TRIED * count), rng)
        for _ in range(_WORD_ROUNDS - 1):
            main = _assign(sample, links, _clearest(sample, main, count))
        main = _assign(texts, _averaging(dataset.graph), _centres(sample, main))
    centres, main = _centres(texts, main), _large_only(main)
    words = tuple(tuple(dataset.words[_best_words(own)]) for own in centres)
    return Clusters(main, tuple(map(word_name, words)), words)


def _lsa(texts: sp.csr_matrix, rng: np.random.Generator) -> Floats:
    """(n, 100) rows of U in X ≈ UΣVᵀ, by a randomised SVD (Halko et al., 2011).

    Without Σ, so that the few large themes don't outweigh the many small ones.
    """
    shared = texts.getnnz(axis=0) >= FEWEST_DOCUMENTS
    texts = unit_rows(texts[:, shared]) if shared.any() else texts
    width = min(DIMENSIONS + 10, *texts.shape)
    basis = texts @ rng.standard_normal((texts.shape[1], width), np.float32)
    for _ in range(2):
        basis = texts @ (texts.T @ scipy.linalg.lu(basis, permute_l=True)[0])
    basis = scipy.linalg.qr(basis, mode="economic")[0]
    loadings = texts.T @ basis
    return _unit(basis @ np.linalg.eigh(loadings.T @ loadings)[1][:, -DIMENSIONS:])


def _k_means(points: Floats, count: int, rng: np.random.Generator) -> Assignment:
    """By cosine, from a greedy k-means++ start. scikit-learn's takes longer to import than this."""
    chosen = [rng.integers(len(points))]
    distances = 1 - points @ points[chosen[0]]
    for _ in range(count - 1):
        odds = np.square(distances, dtype=np.float64) + 1e-12
        tried = rng.choice(len(points), 8, p=odds / odds.sum())
        after = np.minimum(distances, 1 - points[tried] @ points.T)
        best = after.sum(axis=1).argmin()
        chosen, distances = [*chosen, tried[best]], after[best]
    centres = points[chosen]
    for _ in range(_K_MEANS_ROUNDS):
        main: Assignment = (points @ centres.T).argmax(axis=1)
        centres = _unit(_members(main) @ points)
    return main


def _centres(texts: sp.csr_matrix, main: Assignment) -> Floats:
    """(S, V): by how much each large enough cluster's mean TF-IDF exceeds the collection's."""
    means = (_averaging(_members(_large_only(main))) @ texts).toarray()
    return np.maximum(means - texts.sum(axis=0).A1 / texts.shape[0], 0)


def _clearest(texts: sp.csr_matrix, main: Assignment, count: int) -> Floats:
    """The `count` centres whose best words explain most. The others are k-means' leftovers."""
    centres, main = _centres(texts, main), _large_only(main)
    weights = [np.square(centre[_best_words(centre)]).sum() for centre in centres]
    return centres[np.sort(largest(np.bincount(main[main != NO_TOPIC]) * weights, count))]


def _best_words(centre: Floats) -> Assignment:
    used = np.flatnonzero(centre)
    return used[largest(centre[used], WORDS)]


def _assign(texts: sp.csr_matrix, links: sp.csr_matrix, centres: Floats) -> Assignment:
    """To the cluster whose best words a document and those linked to it use most.

    A document that has none of those words goes by all of its words.
    """
    main = np.full(texts.shape[0], NO_TOPIC)
    if not len(centres):
        return main
    best = np.zeros_like(centres)
    for own, centre in zip(best, centres, strict=True):
        words = _best_words(centre)
        own[words] = centre[words]
    used = best.any(axis=0)
    uses, best, highest = texts[:, used], _unit(best[:, used]), np.zeros(len(main), np.float32)
    for part in blocks(len(best), _CLUSTERS_AT_ONCE):
        scores = uses @ best[part].T
        scores += _LINKS_IN_WORDS * (links @ scores)
        is_better = (top := scores.max(axis=1)) > highest
        main[is_better] = part.start + scores.argmax(axis=1)[is_better]
        highest = np.maximum(highest, top)
    lacking, centres = np.flatnonzero(main == NO_TOPIC), _unit(centres).T
    for part in blocks(len(lacking), _BLOCK):
        scores = texts[lacking[part]] @ centres
        main[lacking[part]] = np.where(scores.any(axis=1), scores.argmax(axis=1), NO_TOPIC)
    return main


def _large_only(main: Assignment) -> Assignment:
    """Numbered afresh, without the clusters of too few documents."""
    is_large = np.bincount(main[main != NO_TOPIC]) >= FEWEST_DOCUMENTS
    return np.r_[np.where(is_large, is_large.cumsum() - 1, NO_TOPIC), NO_TOPIC][main]


def _members(main: Assignment) -> sp.csr_matrix:
    rows = np.flatnonzero(main != NO_TOPIC)
    shape = main.max() + 1, len(main)
    return sp.csr_matrix((np.ones(len(rows), np.float32), (main[rows], rows)), shape)


def _averaging(matrix: sp.csr_matrix) -> sp.csr_matrix:
    return scale_rows(matrix, 1 / np.maximum(matrix.getnnz(axis=1), 1))


def _unit(rows: Floats) -> Floats:
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12))


@cached
def _clusters(run: Run) -> Clusters:
    """A project that stored none gets them when they are first asked for."""
    if run.clusters is not None:
        return run.clusters
    clusters = find_clusters(run.dataset, len(run.fit.phi))
    return Namer(run.corpus, run.vocabulary, run.fit, clusters).named(clusters)


@cached
def view_subtopics(run: Run, topics: Topics) -> Subtopics:
    """Each cluster under the topic that holds most of its documents, and hidden with that topic.

    A document without a topic has no subtopic either.
    """
    clusters = _clusters(run)
    placed = clusters.main != NO_TOPIC
    held = np.zeros((len(clusters), len(topics) + 1), int)  # the last column is NO_TOPIC's
    np.add.at(held, (clusters.main[placed], topics.main[placed]), 1)
    columns, sizes = held.argmax(axis=1), held[:, :-1].sum(axis=1)
    ranked = np.lexsort((-sizes, list(map(is_mixed, clusters.names)), columns))
    order = [int(at) for at in ranked if columns[at] < len(topics)]
    places = np.full(len(clusters) + 1, NO_TOPIC)
    places[order] = np.arange(len(order))
    numbers = tuple(topics.numbers[columns[at]] for at in order)
    return Subtopics(
        main=np.where(topics.has_topic, places[clusters.main], NO_TOPIC),
        names=tuple(clusters.names[at] for at in order),
        words=tuple(clusters.words[at] for at in order),
        ids=tuple(f"{n}{_letters(at - numbers.index(n))}" for at, n in enumerate(numbers)),
        topics=numbers,
        in_topic=held.max(axis=1)[order],
    )


def _letters(place: int) -> str:
    """a, b, … z, aa, ab, …"""
    every = (own for length in counting(1) for own in product(ascii_lowercase, repeat=length))
    return "".join(next(islice(every, place, None)))
