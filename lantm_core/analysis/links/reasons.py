"""Why a pair was suggested: the topic, the words and the neighbours that it shares."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from lantm_core.analysis.links.sparse_rows import Rows, entry_rows, positions, shared_neighbours
from lantm_core.data.dataset import Dataset
from lantm_core.data.topics import Topics
from lantm_core.run import Run

_WORDS = 3
_LEAST_SHARE = 0.1
_CHUNK = 20_000


class Evidence(NamedTuple):
    """For each pair: a column of the topics or -1, up to three words, and a count."""

    topic: list[int]
    words: list[str]
    neighbours: list[int]


def explain_links(run: Run, topics: Topics, pairs: pd.DataFrame) -> list[str]:
    """One sentence for each row of `pairs` (source, target)."""
    reasons = []
    for start in range(0, len(pairs), _CHUNK):
        evidence = link_evidence(run.dataset, topics, pairs.iloc[start : start + _CHUNK])
        for column, words, neighbours in zip(*evidence, strict=True):
            parts = (
                f"topic: {topics.labels[column]}" if column >= 0 else "",
                f"words: {words}" if words else "",
                f"neighbours: {neighbours}" if neighbours else "",
            )
            shared = "; ".join(filter(None, parts))
            reasons.append(f"Shared {shared}" if shared else "No shared topic, word or neighbour")
    return reasons


def link_evidence(dataset: Dataset, topics: Topics, pairs: pd.DataFrame) -> Evidence:
    """The shared topic is the one whose smaller share in the two documents is largest."""
    sources, targets = pairs["source"].to_numpy(), pairs["target"].to_numpy()
    overlap = np.minimum(topics.theta[sources], topics.theta[targets])
    return Evidence(
        np.where(overlap.max(axis=1) >= _LEAST_SHARE, overlap.argmax(axis=1), -1).tolist(),
        _shared_words(dataset, sources, targets),
        shared_neighbours(dataset.graph, sources, targets).getnnz(axis=1).tolist(),
    )


def _shared_words(dataset: Dataset, sources: Rows, targets: Rows) -> list[str]:
    """The words that add most to the cosine of the two TF-IDF rows, stop words aside."""
    shared = dataset.tfidf[sources].multiply(dataset.tfidf[targets])
    if dataset.background is not None:
        shared.data[dataset.background[shared.indices]] = 0
        shared.eliminate_zeros()
    rows, places = entry_rows(shared), positions(np.diff(shared.indptr))
    ranked = shared.indices[np.argsort(2.0 * rows - shared.data, kind="stable")]  # data ≤ 1
    lists = np.full(len(sources), "", dtype=object)
    for place in range(_WORDS):
        here = places == place
        lists[rows[here]] += (", " if place else "") + dataset.words[ranked[here]]
    return list(lists)
