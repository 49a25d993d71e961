"""Signs that a fit has found no topics, or none for some documents, whichever model made it."""

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

from lantm_core import models
from lantm_core.core.dataset import Dataset
from lantm_core.core.fit import TopicFit

OPENING = "Don't rely on these topics."

_ALIKE = 0.85  # the median, over pairs of topics, of Σ_w √(φ_aw φ_bw)
_NEARLY_ALL = 0.9
_SAMPLE, _SAMPLE_PER_TOPIC = 2000, 20
_MARGIN = 0.02  # nats a word. Noise gains under 0.01 on shuffled words, and real texts over 0.06


def has_evidence(dataset: Dataset, fit: TopicFit) -> NDArray[np.bool_]:
    """(D,): it has words, or the model placed it by links that lead to some."""
    worded = np.diff(dataset.counts.indptr) > 0
    if worded.all():
        return worded
    from scipy.sparse.csgraph import connected_components  # slow to load, and seldom needed

    _, component = connected_components(dataset.graph, directed=False)
    evident = np.isin(component, component[worded])
    evident[~worded] &= np.abs(fit.theta[~worded] - fit.text_theta[~worded]).max(axis=1) > 1e-6
    return evident


def fit_warnings(dataset: Dataset, fit: TopicFit) -> list[str]:
    """At most one warning, since the first fault that is found usually causes the others."""
    worded = np.flatnonzero(dataset.counts.getnnz(axis=1))
    main = fit.theta.argmax(axis=1)
    largest = np.bincount(main[worded]).max() / len(worded)
    if _likeness(fit.phi) > _ALIKE:
        cause = "They are all alike: each gives nearly the same weight to the same words."
    elif largest > _NEARLY_ALL:
        cause = f"One of them is the main topic of {largest:.0%} of the documents."
    elif _is_like_chance(dataset, worded, main, len(fit.phi)):
        cause = "They fit no better than topics found after shuffling the words between documents."
    else:
        return []
    return [
        f"{OPENING} {cause} Check that the right column was read as the text, add documents or "
        "their abstracts, or ask for fewer topics."
    ]


def _likeness(phi: NDArray[np.floating]) -> float:
    roots = np.sqrt(phi)
    return float(np.median((roots @ roots.T)[np.triu_indices(len(phi), 1)]))


def _is_like_chance(
    dataset: Dataset, worded: NDArray[np.intp], main: NDArray[np.intp], topics: int
) -> bool:
    """On a sample, so that the second fit costs little however large the corpus is."""
    rng = np.random.default_rng(0)
    rows = rng.permutation(worded)[: max(_SAMPLE, _SAMPLE_PER_TOPIC * topics)]
    held = dataset.counts[rows].sign().tocoo()
    # Each word keeps its number of documents and each document its length, but for collisions.
    mixed = sp.csr_matrix((held.data, (held.row, rng.permutation(held.col))), held.shape).sign()
    no_links = sp.csr_matrix((len(rows), len(rows)), dtype=np.float32)
    settings = models.QUICKEST.defaults(topics=topics, device="cpu")
    chance = models.fit(Dataset(mixed, dataset.words, no_links), settings).theta.argmax(axis=1)
    return _gain(held, main[rows]) < _gain(mixed.tocoo(), chance) + _MARGIN


def _gain(held: sp.coo_matrix, main: NDArray[np.intp]) -> float:
    """What knowing a document's main topic k adds to the log-likelihood of each of its words.

    mean ln(½ + ½ · p(w | k) / p(w)), with both rates taken from the other documents.
    """
    topic, length = main[held.row], np.bincount(held.row)[held.row]
    _, pair, together = np.unique(
        topic * held.shape[1] + held.col, return_inverse=True, return_counts=True
    )
    within = (together[pair] - 1) / np.maximum(np.bincount(topic)[topic] - length, 1)
    overall = (np.bincount(held.col)[held.col] - 1) / np.maximum(held.nnz - length, 1)
    ratios = np.divide(within, overall, out=np.ones(held.nnz), where=overall > 0)
    return float(np.log((1 + ratios) / 2).mean())
