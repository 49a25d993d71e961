"""The quality scores, computed alike for every model."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.sparse as sp
from numpy.typing import NDArray
from sklearn.metrics import f1_score, normalized_mutual_info_score
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.svm import SVC

from benchmarks.corpora import classes, load
from lantm_core.analysis.links.holdout import Pairs, auc_and_ap, closeness, hide_links
from lantm_core.analysis.topics.coherence import diversity, most_probable, npmi
from lantm_core.data.corpus import Corpus
from lantm_core.data.dataset import Dataset
from lantm_core.data.fit import Floats
from lantm_core.numerics.matrices import undirected_graph
from lantm_core.numerics.neighbours import nearest_neighbours

Scores = dict[str, float]
FOLDS = 5


@dataclass(frozen=True)
class Model:
    """infer: θ of new documents from their counts alone. phi is None if there are no topics."""

    theta: Floats
    phi: Floats | None
    seconds: float
    infer: Callable[[sp.csr_matrix], Floats]


Contender = Callable[[Dataset, int, int], Model]  # dataset, topics, seed


@cache
def linked(folder: Path) -> tuple[Corpus, Dataset]:
    """The corpus, in which each document's ten nearest texts are its links if it has none."""
    corpus, dataset = load(folder)
    if dataset.graph.nnz:
        return corpus, dataset
    nearest, _ = nearest_neighbours(dataset.tfidf, 10)
    links = pd.DataFrame({"source": np.nonzero(nearest >= 0)[0], "target": nearest[nearest >= 0]})
    corpus = replace(corpus, links=links.assign(kind="citation", matched_by="text"))
    return corpus, replace(dataset, graph=undirected_graph(corpus.pairs, len(corpus)))


def transductive(folder: Path, contender: Contender, topics: int, seed: int) -> Scores:
    """One fit on everything, for the labels and the words, and one with some links hidden."""
    corpus, dataset = linked(folder)
    model, labels, scores = contender(dataset, topics, seed), classes(corpus), {}
    main = model.theta.argmax(axis=1)
    if labels is not None:
        folds = KFold(FOLDS, shuffle=True, random_state=seed)
        scores = _f1(labels, cross_val_predict(SVC(), model.theta, labels, cv=folds))
        scores["NMI"] = normalized_mutual_info_score(labels, main)
    if model.phi is not None:
        top = most_probable(model.phi)
        held = dataset.counts[np.arange(len(main))[:, None], top[main]]
        scores["NPMI"], scores["diversity"] = npmi(dataset.counts, top).mean(), diversity(top)
        scores["peak"] = float(model.theta.max(axis=1).mean())
        scores["coverage"] = np.mean(held.sum(axis=1) > 0)
    split = hide_links(corpus, seed)
    theta = contender(replace(dataset, graph=split.graph), topics, seed).theta
    return scores | _link_scores(theta, split.hidden, split.absent)


def inductive(folder: Path, contender: Contender, topics: int, fold: int) -> Scores:
    """Fit on four fifths. The rest come without links, and all of their links are predicted."""
    corpus, dataset = linked(folder)
    labels = classes(corpus)
    assert labels is not None
    old, new = list(KFold(FOLDS, shuffle=True, random_state=0).split(labels))[fold]
    known = Dataset(dataset.counts[old], dataset.words, dataset.graph[old][:, old])
    model, theta = contender(known, topics, fold), np.empty((len(dataset), topics))
    theta[old], theta[new] = model.theta, model.infer(dataset.counts[new])
    rows, partners = dataset.graph[new].nonzero()
    hidden = np.column_stack([new[rows], partners])
    strangers = np.random.default_rng(fold).integers(len(dataset), size=len(rows))
    unlinked = (np.ravel(dataset.graph[new[rows], strangers]) == 0) & (strangers != new[rows])
    absent = np.column_stack([new[rows], strangers])[unlinked]
    guesses = SVC().fit(theta[old], labels[old]).predict(theta[new])
    return _f1(labels[new], guesses) | _link_scores(theta, hidden, absent)


def _f1(labels: NDArray[np.int64], guesses: NDArray[np.int64]) -> Scores:
    return {f"{kind}-F1": f1_score(labels, guesses, average=kind) for kind in ("micro", "macro")}


def _link_scores(theta: NDArray[np.floating], hidden: Pairs, absent: Pairs) -> Scores:
    auc, ap = auc_and_ap(closeness(theta, hidden), closeness(theta, absent))
    return {"AUC": auc, "AP": ap}
