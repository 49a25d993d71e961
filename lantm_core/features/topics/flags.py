"""Point out the topics that a reader should mend, and how. These are hints, never actions.

A topic is judged by its documents. Coherence is no guide: it is highest where two papers with
nearly the same abstract give a topic all of its words.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from lantm_core.core.cache import cached
from lantm_core.core.numerics.matrices import Rows
from lantm_core.core.prose import some
from lantm_core.core.topics import NO_TOPIC, Topics
from lantm_core.features.groups.shares import Doubles
from lantm_core.text.stop_words import listed
from lantm_core.training.run import Run
from lantm_core.training.topics.names import is_mixed
from lantm_core.training.topics.relevance import relevant_words, word_marginal
from lantm_core.training.topics.similarity import (
    cosines,
    mean_cosines,
    nearest_topics,
    text_correlation,
)

Remedy = Literal["merge", "split", "exclude", "drop words"]

_READ, _WORDS = 150, 10  # of each topic's documents and words
_SMALL, _UNUSED = 5, 0.05  # documents; and of the mean topic's documents
_FEW_SOURCES, _COMMON = 3, 0.45  # documents; and the share of them that has a unifying word
_MIXED = 0.95  # the cosine between its halves, over that of any two documents
_METHOD_WORDS, _IN_HEADINGS = 5, 0.4  # listed words; and of the median topic's rate
_FAR, _FAIRLY_FAR, _UNCITED = 0.4, 0.75, 0.15  # of the median topic's likeness and citations
_ALIKE, _SURE = 0.6, 10  # a correlation or cosine; and the documents that a rate needs
_GENERIC, _ENOUGH = 0.65, 0.5  # of the median topic's correlation; and one that is always enough
_CORRELATED = 20_000  # documents


@dataclass(frozen=True)
class Flag:
    """remedies: the likeliest first. partner: the topic to merge with. words: those to drop."""

    kind: Literal["small", "mixed", "method words", "generic", "far apart", "near-duplicate"]
    reason: str
    remedies: tuple[Remedy, ...]
    partner: int | None = None
    words: tuple[str, ...] = ()


@cached
def topic_flags(run: Run, topics: Topics) -> dict[int, list[Flag]]:
    """Each visible topic's flags, by its number."""
    with threadpool_limits(1):  # on a busy machine, threads wait far longer than this work takes
        signs = _Signs(run, topics)
        return {n: list(_flags(signs, column)) for column, n in enumerate(topics.numbers)}


def _flags(signs: "_Signs", column: int) -> Iterator[Flag]:
    topics, size = signs.topics, signs.sizes[column]
    others = nearest_topics(topics, topics.numbers[column], len(topics))
    nearest = min(others, key=lambda number: signs.is_small[topics.column(number)])
    if signs.is_small[column]:
        count = f"only {some(size, 'document')}" if size else "no document"
        yield Flag("small", f"It is the main topic of {count}.", ("merge", "exclude"), nearest)
        return  # too few to tell anything else from
    if (sources := signs.sources(column)) <= min(_FEW_SOURCES, size / 2):
        count = f"only {sources}" if sources else "none"
        reason = f"Its words describe {count} of its {size:,} documents."
        yield Flag("mixed", reason, ("merge", "split"), nearest)
        return  # the other flags would judge it by those words
    if signs.has_unlike_halves(column):
        reason = "Its documents fall into two groups, no more alike than any two of the collection."
        yield Flag("mixed", reason, ("split",))
    elif is_mixed(topics.names[column]):
        yield Flag("mixed", "No name fits most of its documents.", ("split",))
    if words := signs.method_words(column):
        reason = "Its words tell how the studies were done, more than what they are about."
        yield Flag("method words", reason, ("drop words",), words=words)
    elif signs.is_generic[column]:
        reason = "Its words hardly tell its documents from the rest. It may be a catch-all."
        yield Flag("generic", reason, ("split", "drop words"), words=topics.words[column])
    if signs.is_far[column]:
        reason = "Its documents have little in common with the rest. Do they belong here?"
        yield Flag("far apart", reason, ("exclude",))
    if signs.alike[column].max() >= _ALIKE:
        twin = topics.numbers[signs.alike[column].argmax()]
        yield Flag("near-duplicate", f"It has the subject of topic {twin}.", ("merge",), twin)


class _Signs:
    """What the flags go by. Most is judged against the median topic, since collections differ."""

    def __init__(self, run: Run, topics: Topics) -> None:
        self.run, self.topics = run, topics
        self.sizes = topics.sizes
        least = max(min(_SMALL, 0.6 * np.median(self.sizes)), _UNUSED * self.sizes.mean())
        self.is_small = self.sizes < least
        self._terms = run.vocabulary.terms or run.vocabulary.words
        self._best = relevant_words(topics.phi, word_marginal(run.fit), _WORDS)
        self._means, self._pairs = mean_cosines(run.dataset, topics)
        lengths = np.diff(run.dataset.counts.indptr)
        self._words_needed = np.clip(np.median(lengths) // 12, 1, 3)  # one, of a bare title
        own = (np.flatnonzero((topics.main == c) & (lengths > 0)) for c in range(len(topics)))
        self._rows: list[Rows] = [rows[:: len(rows) // _READ + 1] for rows in own]
        self._holds = [  # (n, 10) each
            run.dataset.counts[rows][:, best].toarray() > 0
            for rows, best in zip(self._rows, self._best, strict=True)
        ]

    def sources(self, column: int) -> int:
        """How many of its documents hold several of its first words, or the first if many do."""
        holds = self._holds[column]
        holding = holds.sum(axis=1) >= self._words_needed
        if holds[:, 0].sum() >= _COMMON * len(holds):
            holding |= holds[:, 0]
        return int(holding.sum()) * (1 + int(self.sizes[column]) // _READ)

    def has_unlike_halves(self, column: int) -> bool:
        """Cut in two by the second eigenvector of its documents' regularised cosines."""
        texts = self.run.dataset.tfidf[self._rows[column]]
        if texts.shape[0] < _SMALL:
            return False
        alike = (texts @ texts.T).toarray() * (1 - np.eye(texts.shape[0]))
        roots = np.sqrt(alike.sum(axis=1) + 0.3 * alike.sum(axis=1).mean() + 1e-9)
        side = np.linalg.eigh(alike / np.outer(roots, roots))[1][:, -2] > 0
        if min(side.sum(), (~side).sum()) < max(2, len(side) / 8):
            return False
        usual = np.average(self._means, weights=self._pairs)
        return bool(alike[side][:, ~side].mean() < _MIXED * usual)

    def method_words(self, column: int) -> tuple[str, ...]:
        """Those of our list, or else those that authors keep out of titles and keywords."""
        methods, best = listed(f"{self.run.vocabulary.language}-methods"), self._best[column]
        terms, rates = self._terms, self._in_headings
        found = np.array([not methods.isdisjoint(terms[word].split()) for word in best])
        if found.sum() < _METHOD_WORDS:
            usual = np.median(rates.mean(axis=1))
            has_subject = rates[column, 0] >= usual  # the others may be how it is measured
            if has_subject or self.sizes[column] < _SURE:
                return ()
            bar = _IN_HEADINGS * usual
            found = (rates[column] < bar) & (rates[column].mean() < bar)
        return tuple(self.run.dataset.words[best[found]])

    @cached_property
    def _in_headings(self) -> Doubles:
        """(T, 10): of the documents with a word, the share with its stem in title or keywords."""
        parts = self.run.corpus.documents.filter(["title", "author_keywords"])
        rates = np.zeros(self._best.shape)
        for column, rows in enumerate(self._rows):
            headings = np.array([" ".join(own).lower() for own in parts.iloc[rows].to_numpy()], str)
            for place, word in enumerate(self._best[column]):
                shown = self.run.dataset.words[word]  # a title spells an acronym out
                term = shown.rpartition(" (")[0] or self._terms[word]
                longest = max(term.lower().split(), key=len)
                own = headings[self._holds[column][:, place]]
                found = np.char.find(own, longest[: max(4, len(longest) - 2)]) >= 0
                rates[column, place] = found.sum() / max(len(own), 1)
        return rates

    @cached_property
    def is_generic(self) -> NDArray[np.bool_]:
        """(T,): a document's share of the topic hardly goes with how many of its words it holds.

        φ can't show this: a sharp model gives even its catch-all topic words of its own.
        """
        step = len(self.run.dataset) // _CORRELATED + 1
        holds = self.run.dataset.counts[::step][:, self._best.ravel()].sign()
        held = holds @ np.repeat(np.eye(len(self.topics)), self._best.shape[1], axis=0)  # (n, T)
        held, shares = (x - x.mean(axis=0) for x in (held, self.topics.theta[::step]))
        spread = np.linalg.norm(held, axis=0) * np.linalg.norm(shares, axis=0)
        correlation = (held * shares).sum(axis=0) / np.maximum(spread, 1e-12)
        return np.asarray(correlation < min(_GENERIC * np.median(correlation), _ENOUGH))

    @cached_property
    def is_far(self) -> NDArray[np.bool_]:
        """(T,): very unlike the other topics' documents; or less so, but also hardly cited."""
        pairs = self._pairs * (1 - np.eye(len(self.topics)))
        likeness = (self._means * pairs).sum(axis=1) / np.maximum(pairs.sum(axis=1), 1)
        ends = self.topics.main[self.run.corpus.citations]
        ends = ends[(ends != NO_TOPIC).all(axis=1)]
        crossing = np.bincount(ends[ends[:, 0] != ends[:, 1]].ravel(), minlength=len(pairs))
        cited = crossing / np.maximum(self.sizes, 1)
        is_uncited = (cited < _UNCITED * np.median(cited)) & (np.median(cited) >= 0.5)
        return np.asarray(likeness < np.where(is_uncited, _FAIRLY_FAR, _FAR) * np.median(likeness))

    @cached_property
    def alike(self) -> Doubles:
        """(T, T): the larger of the cosine of φ and the correlation of the documents' texts."""
        is_sure = np.outer(self.sizes >= _SURE, self.sizes >= _SURE)
        texts = text_correlation(self.run.dataset, self.topics) * is_sure
        return np.maximum(texts, cosines(self.topics.phi)) * (1 - np.eye(len(texts)))
