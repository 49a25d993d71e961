"""The table of predicted links, with the topic, words and neighbours that each pair shares."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lantm_core.core.dataset import Dataset
from lantm_core.core.numerics.matrices import strongest
from lantm_core.core.numerics.threads import blocks, in_threads
from lantm_core.core.topics import Topics
from lantm_core.project.project import Project
from lantm_core.training.links.sparse_rows import Rows, entry_rows, shared_neighbours
from lantm_core.training.run import Run
from lantm_core.training.topics.diagnostics import has_evidence

_WORDS = 3
_LEAST_SHARE = 0.1
_CHUNK = 20_000
ADDED_FOR = {"coupling": "shared references", "similarity": "similar text"}


class Evidence(NamedTuple):
    """For each pair: a column of the topics or -1, up to three words, and a count."""

    topic: Rows
    words: pd.Series
    neighbours: Rows


def with_evidence(run: Run, suggestions: pd.DataFrame) -> pd.DataFrame:
    """Without the lists of documents that no word or link places, which would be guesses."""
    evident = has_evidence(run.dataset, run.fit)
    return suggestions if evident.all() else suggestions[evident[suggestions["source"]]]


def explain_links(run: Run, topics: Topics, pairs: pd.DataFrame) -> pd.Series:
    """One sentence for each row of `pairs` (source, target)."""
    names = pd.array([*(f"; topic: {label}" for label in topics.labels), ""], dtype="str")

    def explain(rows: slice) -> pd.Series:
        topic, words, neighbours = link_evidence(run.dataset, topics, pairs.iloc[rows])
        counts = pd.array([f"; neighbours: {n}" for n in range(neighbours.max(initial=0) + 1)])
        shared = names.take(topic) + ("; words: " + words).where(words != "", "")
        shared += pd.Series(counts.take(neighbours), dtype="str").where(neighbours > 0, "")
        sentences: pd.Series = "Shared " + shared.str.removeprefix("; ")
        return sentences.where(shared != "", "No shared topic, word or neighbour")

    return pd.concat(in_threads(explain, blocks(len(pairs), _CHUNK))).set_axis(pairs.index)


def link_evidence(dataset: Dataset, topics: Topics, pairs: pd.DataFrame) -> Evidence:
    """The shared topic is the one whose smaller share in the two documents is largest."""
    sources, targets = pairs["source"].to_numpy(), pairs["target"].to_numpy()
    overlap = np.minimum(topics.theta[sources], topics.theta[targets])
    counted = topics.has_topic[sources] & topics.has_topic[targets]
    return Evidence(
        np.where(counted & (overlap.max(axis=1) >= _LEAST_SHARE), overlap.argmax(axis=1), -1),
        _shared_words(dataset, sources, targets),
        shared_neighbours(dataset.graph, sources, targets).getnnz(axis=1),
    )


def _shared_words(dataset: Dataset, sources: Rows, targets: Rows) -> pd.Series:
    """The words that add most to the cosine of the two TF-IDF rows, stop words aside."""
    shared = dataset.tfidf[sources].multiply(dataset.tfidf[targets])
    if dataset.background is not None:
        shared.data[dataset.background[shared.indices]] = 0
    shared = strongest(shared, _WORDS)
    # The data is at most 1. Stable, so that tied words don't swap with the order of the pairs.
    ranked = shared.indices[np.argsort(2.0 * entry_rows(shared) - shared.data, kind="stable")]
    lists = pa.ListArray.from_arrays(shared.indptr, pa.array(dataset.words[ranked], pa.string()))
    return pd.Series(pc.binary_join(lists, ", "), dtype="str")


def predicted_links(project: Project, suggestions: pd.DataFrame | None = None) -> pd.DataFrame:
    """source and target (ids), rank, score and reason: of the run's own suggestions by default."""
    run = project.run
    ids = run.corpus.documents["id"].array
    pairs = suggestions
    if pairs is None:
        pairs = with_evidence(run, run.suggestions)
        pairs = run.corpus.in_input_order(pairs, pairs["source"])
    return pairs.assign(
        source=ids.take(pairs["source"].to_numpy()),
        target=ids.take(pairs["target"].to_numpy()),
        score=pairs["score"].astype(float).round(4),
        reason=pd.array(explain_links(run, project.topics, pairs), dtype="str"),
    )
