"""The topics that a steered fit starts from: the parent's, their halves, and the added ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from lantm_core.analysis.steering.plan import Plan
from lantm_core.analysis.steering.seeds import FEWEST_DOCUMENTS, Seed
from lantm_core.data.corpus import Corpus
from lantm_core.data.fit import Floats
from lantm_core.data.start import Start
from lantm_core.data.vocabulary import Vocabulary

_INTACT = 0.5  # a topic that keeps less of its documents than this begins from those that stay


@dataclass(frozen=True, eq=False)
class Strand:
    """One starting topic. shares: (D,) and words: (V,), as in `Start`, or None."""

    fate: Literal["kept", "split", "added", "new"]
    shares: Floats | None = None
    words: Floats | None = None
    parent: int | None = None
    seed: Seed | None = None


def parent_strands(
    plan: Plan, corpus: Corpus, vocabulary: Vocabulary, is_same_model: bool
) -> list[Strand]:
    """In the rows of `corpus` and the columns of `vocabulary`. A topic left empty has none."""
    parent, run = plan.parent, plan.parent.run
    rows = places(corpus.documents["id"], run.corpus.documents["id"])
    columns = places(vocabulary.terms or vocabulary.words, list(run.vocabulary.columns))
    theta, weights = run.model.restart(run.fit)
    weights = weights if is_same_model else None
    sizes, strands = theta.sum(axis=0), []
    for number, members in zip(parent.every.numbers, parent.every.members, strict=True):
        own, led = np.array(members) - 1, plan.stays[parent.rows(number)]
        if number in plan.dropped or led.sum() < min(FEWEST_DOCUMENTS, len(led)):
            continue
        shares, words = theta[:, own].sum(axis=1), None
        if number in plan.splits:
            for half in plan.halves(number):
                part = np.bincount(half.rows, shares[half.rows], len(shares))
                strands.append(Strand("split", taken(part, rows), parent=number))
            continue
        if weights is not None and led.sum() >= _INTACT * plan.stays.mean() * len(led):
            words = taken(sizes[own] @ weights[own], columns)
        strands.append(Strand("kept", taken(shares, rows), words, number))
    return strands


def with_seeds(strands: Sequence[Strand], seeds: Sequence[Seed], topics: int) -> list[Strand]:
    """Exactly `topics`: the smallest kept ones give way, or new ones fill up."""
    kept = [strand for strand in strands if strand.fate == "kept"]
    kept.sort(key=lambda strand: float(np.sum(strand.shares)))  # type: ignore[arg-type]
    spare = kept[: max(len(strands) + len(seeds) - topics, 0)]
    chosen = [strand for strand in strands if strand not in spare]
    chosen += [Strand("added", seed.members, seed=seed) for seed in seeds]
    return (chosen + [Strand("new") for _ in range(topics)])[:topics]


def as_start(strands: Sequence[Strand], documents: int, words: int) -> Start:
    start = Start(
        np.zeros((documents, len(strands)), np.float32), np.zeros((len(strands), words), np.float32)
    )
    for column, strand in enumerate(strands):
        start.shares[:, column] = 0 if strand.shares is None else strand.shares
        start.words[column] = 0 if strand.words is None else strand.words
    return start


def places(wanted: Sequence[str] | pd.Series, among: Sequence[str] | pd.Series) -> np.ndarray:
    """Where each of `wanted` is `among` the others, or -1."""
    return np.asarray(pd.Index(among).get_indexer(wanted))


def taken(values: np.ndarray, at: np.ndarray) -> Floats:
    """The rows of `values` at these `places`, with zeros for -1."""
    return np.concatenate([values, np.zeros_like(values[:1])]).astype(np.float32)[at]
