"""What is published of the map and the network of documents."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from lantm_core.charts.drawing import Chart
from lantm_core.features.map.embedding import DIMENSIONS, NEIGHBOURS, UMAP_NEIGHBOURS
from lantm_core.features.map.networks import NETWORKS
from lantm_core.features.map.positions import (
    MOST_LINKS,
    MOST_POINTS,
    MOST_SAMPLED,
    map_positions,
    published_layout,
)
from lantm_core.features.topics.tables import titles
from lantm_core.results.result import FIGURE, TOPICS, Feature, Result, Section, Study

_FEWEST_DESCRIBED, _AROUND = 20, 10  # documents of a topic, and around each on the map
_APART, _MINGLED = 0.8, 0.5  # the share of those that have the same topic


def _points(study: Study) -> pd.DataFrame:
    corpus, topics, (x, y) = study.corpus, study.groups, map_positions(study.project).T
    main = pd.Series(topics.main_numbers, dtype="Int64").where(topics.has_topic)
    return corpus.documents[["id", "title"]].assign(
        x=x, y=y, main_topic=main, cited_by=corpus.cited_in_collection
    )


def _chart(study: Study, table: pd.DataFrame) -> Chart:
    from lantm_core.features.map.chart import DocumentMap

    corpus, positions = study.corpus, table[["x", "y"]].to_numpy()
    cited = corpus.cited_in_collection
    return DocumentMap(positions, study.groups, titles(corpus).tolist(), cited, corpus.pairs)


def _is_umap(study: Study) -> bool:
    return published_layout(study.project) == "umap"


def _caption(study: Study) -> str:
    corpus, topics = study.corpus, study.groups
    placed = np.isfinite(map_positions(study.project)[:, 0])
    evidence = "words and links" if len(corpus.links) else "words"
    layout = (
        "UMAP of their topic shares" if _is_umap(study) else f"the likeness of their {evidence}"
    )
    counted = f"The {len(corpus):,}" if placed.all() else f"{placed.sum():,} of the {len(corpus):,}"
    sentences = [
        f"{counted} documents, placed by {layout}, and coloured by main {topics.noun}.",
    ]
    if not placed.all():
        sentences.append("A document with no word to be placed by is left out.")
    sentences.append("Close points are alike; the axes and the longer distances have no meaning.")
    if not topics.has_topic[placed].all():
        sentences.append("Grey points belong to topics that were set aside.")
    if placed.sum() > MOST_POINTS:
        sentences.append(f"A sample of {MOST_POINTS:,} is drawn, with the most cited.")
    if len(corpus.links) > MOST_LINKS:
        sentences.append("Lines are a sample of the links, favouring short ones.")
    elif len(corpus.links):
        sentences.append("Lines are links.")
    return " ".join(sentences)


def _methods(study: Study) -> Iterator[str]:
    if _is_umap(study):
        yield (
            "The map is a UMAP projection of the topic shares, by Hellinger distance with "
            f"{UMAP_NEIGHBOURS} neighbours (McInnes et al., 2018), so it separates the topics by "
            "construction."
        )
    else:
        linked = (
            ", added to the mean of the documents linked to it" if len(study.corpus.links) else ""
        )
        yield (
            "The map was made without the topics. Each document was represented by a latent "
            f"semantic analysis of its TF-IDF weights in up to {DIMENSIONS} dimensions (Deerwester "
            f"et al., 1990){linked}. It was drawn towards its nearest neighbours by cosine, up to "
            f"{NEIGHBOURS}, and pushed from randomly chosen documents, in a variant of LargeVis "
            "(Tang et al., 2016)."
        )
    if len(study.corpus) > MOST_SAMPLED:
        yield f"It was fitted on {MOST_SAMPLED:,} documents, and the rest placed among them."


def _findings(study: Study, table: pd.DataFrame) -> Iterator[str]:
    """Which topics keep to themselves. On a map of θ all do, which would be no finding."""
    from scipy.spatial import KDTree

    topics, drawn = study.groups, table.dropna(subset=["x", "main_topic"])
    drawn = drawn.iloc[:: len(drawn) // MOST_SAMPLED + 1]
    if _is_umap(study) or len(drawn) < 2 * _FEWEST_DESCRIBED:
        return
    points, main = drawn[["x", "y"]].to_numpy(), topics.main[drawn.index]
    around = main[KDTree(points).query(points, _AROUND + 1)[1][:, 1:]]
    beside = np.zeros((len(topics), len(topics)))
    np.add.at(beside, (main[:, None], around), 1)
    described = np.flatnonzero(beside.sum(axis=1) >= _FEWEST_DESCRIBED * _AROUND)
    own = beside.diagonal() / np.maximum(beside.sum(axis=1), 1)
    order = described[np.argsort(-own[described], kind="stable")]
    apart = [f"“{topics.names[column]}”" for column in order[:2] if own[column] >= _APART]
    sentences = [
        f"{FIGURE} maps the documents by their likeness, without using the {topics.noun}s."
    ]
    if len(order) == len(topics) and own.min() >= _APART:
        sentences.append(f"Every {topics.noun}'s documents lie mostly among each other.")
    elif apart:
        sentences.append(f"The documents of {' and of '.join(apart)} keep most to themselves.")
    if len(order) and own[last := order[-1]] < _MINGLED:
        np.fill_diagonal(beside, 0)
        sentences.append(
            f"“{topics.names[last]}” is scattered among other {topics.noun}s, above all "
            f"“{topics.names[beside[last].argmax()]}”."
        )
    yield " ".join(sentences)


MAP = Result(
    "map",
    "Map of the documents",
    _points,
    [TOPICS],
    Section.CONNECTIONS,
    _chart,
    caption=_caption,
    findings=_findings,
    methods=_methods,
    by_theme="theme_map",
    is_main=True,
    in_workbook=False,
)
FEATURE = Feature(
    [MAP],
    files=lambda study: [
        (f"network/{name}", partial(make, study.project))
        for name, make in NETWORKS.items()
        if study.is_trained
    ],
)
