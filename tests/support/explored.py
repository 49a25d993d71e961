"""Known topic mixtures, awkward variations on a run, and what a page shows of them."""

from dataclasses import replace

import numpy as np
import pandas as pd
import scipy.sparse as sp

from lantm_core.features.map.layout import quick_layout
from lantm_core.features.map.positions import save_layout
from lantm_core.training.dataset import assemble_dataset
from lantm_core.training.topics.building import view_topics

HOSTILE = ("![](x.png)", "</script><b>bold</b>", "$x$", "=1+1", '"><img src=x.png>')


def mixtures(documents=600, topics=6, seed=0):
    """θ in which document d is mostly about topic d % topics."""
    theta = np.random.default_rng(seed).dirichlet(np.full(topics, 0.3), documents) * 0.35
    theta[np.arange(documents), np.arange(documents) % topics] += 0.65
    return theta.astype(np.float32)


def add_mapped(workspace, run, name="Planted"):
    """A project whose map is simple and ready, whatever its size."""
    project = workspace.add(run, name)
    save_layout(project, "documents", quick_layout(run.fit.theta))
    return project


def repeated(run, documents):
    """Copies of `run` side by side, with θ jittered, until there are at least `documents`."""
    size = len(run.corpus)
    copies = -(-documents // size)

    def shifted(pairs):
        ends = pairs[["source", "target"]]
        parts = (pairs.assign(**(ends + copy * size)) for copy in range(copies))
        return pd.concat(parts, ignore_index=True)

    table = pd.concat([run.corpus.documents] * copies, ignore_index=True)
    table["id"] = table.index.astype(str)
    corpus = replace(run.corpus, documents=table, links=shifted(run.corpus.links))
    theta = np.tile(run.fit.theta, (copies, 1))
    theta *= np.random.default_rng(0).lognormal(0, 0.2, theta.shape)
    theta /= theta.sum(axis=1, keepdims=True)
    fit = replace(run.fit, theta=theta, text_theta=np.tile(run.fit.text_theta, (copies, 1)))
    counts = sp.vstack([run.dataset.counts] * copies, "csr")
    dataset = assemble_dataset(corpus, run.vocabulary, counts, run.settings)
    clusters = replace(run.clusters, main=np.tile(run.clusters.main, copies))
    parts = {"dataset": dataset, "fit": fit, "clusters": clusters}
    return replace(run, corpus=corpus, suggestions=shifted(run.suggestions), **parts)


def with_hostile_text(run):
    """Markup in every title, text, author and journal, and as every topic's first words."""
    words = run.dataset.words.copy()
    for topic, phi in enumerate(run.fit.phi):
        best = np.argsort(-phi)[: len(HOSTILE)]
        words[best] = [f"{text}{topic}" for text in HOSTILE]
    every = " ".join(HOSTILE)
    documents = run.corpus.documents.assign(
        title=every,
        text=every + " " + run.corpus.documents["text"],
        authors=every,
        journal=np.resize(HOSTILE, len(run.corpus)),
    )
    corpus = replace(run.corpus, documents=documents)
    vocabulary = run.vocabulary.model_copy(update={"words": list(words)})
    dataset = replace(run.dataset, words=words)
    record = run.record.model_copy(update={"names": view_topics(run.fit, dataset).names})
    return replace(run, corpus=corpus, vocabulary=vocabulary, dataset=dataset, record=record)


def with_a_blank_document(run, row=7):
    """No words and no links."""
    documents = run.corpus.documents.copy()
    documents.loc[row, ["title", "text"]] = ""
    links = run.corpus.links[(run.corpus.pairs != row).all(axis=1)].reset_index(drop=True)
    corpus = replace(run.corpus, documents=documents, links=links)
    counts = run.dataset.counts.tolil()
    counts[row] = 0
    dataset = assemble_dataset(corpus, run.vocabulary, counts.tocsr(), run.settings)
    return replace(run, corpus=corpus, dataset=dataset)


def text_only(corpus):
    """No links, years, titles or other metadata."""
    unknown = pd.array([None] * len(corpus), dtype="Int64")
    documents = corpus.documents.assign(title="", doi="", authors="", journal="", year=unknown)
    return replace(corpus, documents=documents, links=corpus.links.iloc[:0])


def html(app):
    text = " ".join(element.proto.body for element in app.main.get("html"))
    assert not app.exception
    assert 'class="lantm-notice lantm-error"' not in text
    return text


def text_of(app):
    """As `html`, but with the sidebar, and an error may be shown."""
    return " ".join(element.proto.body for element in app.get("html"))


def labelled(controls, label):
    return next(control for control in controls if control.label.startswith(label))
