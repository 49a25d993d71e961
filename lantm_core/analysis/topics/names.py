"""Name topics by the phrases that their documents use and other documents don't."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np

from lantm_core.analysis.memo import remembered
from lantm_core.analysis.topics.relevance import largest, relevant_words, word_marginal
from lantm_core.data.corpus import Corpus
from lantm_core.data.fit import TopicFit
from lantm_core.data.topics import Members
from lantm_core.data.vocabulary import Vocabulary
from lantm_core.numerics.matrices import Rows
from lantm_core.run import Run
from lantm_core.text.spelt_phrases import MOST_WORDS, read_phrases

_PARTS = ["title", "text", "author_keywords"]
_DOCUMENTS_READ, _FEWEST_READ = 1_500, 10  # in all, and of each topic
_CHARACTERS_READ = 2_500  # of each text
_CONSIDERED = 25  # phrases for each name
_WORTH = np.array([0, 1, 3, 3, 2.6])  # by number of words: a phrase says more than a word
_ONE_USE = 0.7  # is discounted, so that a single paper's title doesn't name a small topic
_ENOUGH_ALONE = 0.5  # the coverage at which a phrase needs no partner
_PARTNER = 0.25  # of the first phrase's score
_FULLER = 0.55  # of the score of a phrase that it holds
_LONGEST = 64
_AND = {"en": "and", "de": "und", "fr": "et", "es": "y", "pt": "e", "it": "e", "nl": "en"}


class _Phrase(NamedTuple):
    text: str
    lemmas: tuple[str, ...]
    score: float
    coverage: float


class Namer:
    """Reads a bounded sample of each fitted topic's documents once, and then names any group."""

    def __init__(self, corpus: Corpus, vocabulary: Vocabulary, fit: TopicFit) -> None:
        self._language, self._words = vocabulary.language, vocabulary.words
        self._best_words = relevant_words(fit.phi, word_marginal(fit), 10)
        self._sizes = np.bincount(fit.theta.argmax(axis=1), minlength=len(fit.phi)) + 1
        self._phrases = None
        if vocabulary.settings.pretokenized:
            return  # its tokens may be stems, in any order
        most = max(_DOCUMENTS_READ // len(fit.phi), _FEWEST_READ)
        samples = [_sample(fit.theta[:, k], size - 1, most) for k, size in enumerate(self._sizes)]
        rows = np.unique(np.concatenate(samples))
        parts = corpus.documents.iloc[rows].reindex(columns=_PARTS, fill_value="")
        parts = parts.assign(text=parts["text"].str[:_CHARACTERS_READ])
        self._phrases = read_phrases(list(parts.itertuples(index=False)), vocabulary)
        strength = self._phrases.strength
        self._uses = np.array([strength[rows.searchsorted(own)].sum(axis=0).A1 for own in samples])
        self._weights = self._sizes / [len(own) for own in samples]

    def names(self, members: Members) -> list[str]:
        """The names that suit these fitted topics together, best first."""
        return list(dict.fromkeys([*self._phrase_names(members), *self._word_names(members)]))

    def free_name(self, members: Members, taken: Collection[str]) -> str:
        """The best that is none of `taken`, in any letter case or order of words."""
        used, names = set(map(_gist, taken)), self.names(members)
        numbered = (f"{names[0]} ({number})" for number in count(2))
        return next(name for own in (names, numbered) for name in own if _gist(name) not in used)

    def distinct_names(self, groups: Sequence[Members]) -> tuple[str, ...]:
        names: list[str] = []
        for members in groups:
            names.append(self.free_name(members, names))
        return tuple(names)

    @cached_property
    def _all_uses(self) -> np.ndarray:
        return self._weights @ self._uses

    def _ranked(self, members: Members) -> list[_Phrase]:
        """score = (coverage here − coverage elsewhere) · precision · fitness · worth.

        Coverage is the share of documents with the phrase; precision the share of those that are
        the topic's. Each document read stands for those of its topic that were not.
        """
        if (phrases := self._phrases) is None:
            return []
        own = np.array(members) - 1
        uses, size = self._weights[own] @ self._uses[own], self._sizes[own].sum()
        coverage = np.maximum(uses - _ONE_USE * self._weights[own].mean(), uses / 100) / size
        elsewhere = (self._all_uses - uses) / max(self._sizes.sum() - size, 1)
        score = (coverage - elsewhere) * uses / self._all_uses * phrases.fitness
        score *= _WORTH[np.minimum(phrases.lengths, MOST_WORDS)]
        best = [
            _Phrase(phrases.spelling(p), phrases.lemmas(p), score[p], coverage[p])
            for p in largest(score, min(_CONSIDERED, np.count_nonzero(score > 0)))
        ]
        return list(dict.fromkeys(_fullest(phrase, best) for phrase in best))

    def _phrase_names(self, members: Members) -> Iterator[str]:
        """The best phrase, with a partner unless it covers the topic alone; then other choices."""
        ranked = self._ranked(members)
        for place, first in enumerate(ranked[:4]):
            pairs = [
                name
                for second in ranked[place + 1 :]
                if second.score >= _PARTNER * first.score and (name := self._pair(first, second))
            ]
            is_enough = len(first.lemmas) > 1 and first.coverage >= _ENOUGH_ALONE
            choices = [first.text, *pairs[:1]] if is_enough else [*pairs[:1], first.text]
            yield from map(_capitalised, choices if place == 0 else choices[:1])

    def _pair(self, first: _Phrase, second: _Phrase) -> str | None:
        """None if they repeat each other. "Vector and tensor fields" says its last word once."""
        word = _AND.get(self._language)
        start, end = first.text.split(), second.text.split()
        shared = [(a, b) for a in first.lemmas for b in second.lemmas if _akin(a, b)]
        if shared:
            is_one_head = len(start) == len(end) == 2 and start[1] == end[1] and len(shared) == 1
            if not is_one_head or self._language != "en":
                return None
            start.pop()
        joint = f" {word} " if word and word not in (*start, *end) else ", "
        name = " ".join(start) + joint + second.text
        return name if len(name) <= _LONGEST else None

    def _word_names(self, members: Members) -> Iterator[str]:
        """For tokenised text, and for a topic whose documents share no phrase."""
        columns = self._best_words[np.array(members) - 1].T.ravel()
        words = [self._words[column] for column in columns]
        yield word_name(words)
        for left_out in (2, 1, 0):
            yield word_name(words[:left_out] + words[left_out + 1 :]) or words[0]


@remembered
def namer(run: Run) -> Namer:
    return Namer(run.corpus, run.vocabulary, run.fit)


def word_name(words: Sequence[str]) -> str:
    """The first three words, without repeats: a phrase stands in for its parts."""
    chosen: list[str] = []
    for word in words:
        parts = set(word.split())
        within = [old for old in chosen if set(old.split()) < parts]
        if within:
            chosen[chosen.index(within[0])] = word
            chosen = [old for old in chosen if old not in within]
        elif not any(_akin(new, old) for new in parts for old in " ".join(chosen).split()):
            chosen.append(word)
        if len(chosen) == 3:
            break
    return ", ".join(chosen)


def _fullest(phrase: _Phrase, others: list[_Phrase]) -> _Phrase:
    """ "Uncertainty visualization" stands in for "uncertainty", if it is nearly as good."""
    fuller = (other for other in others if set(phrase.lemmas) < set(other.lemmas))
    return next((other for other in fuller if other.score >= _FULLER * phrase.score), phrase)


def _sample(shares: np.ndarray, led: int, most: int) -> Rows:
    """At most `most` rows, spread over the more typical of the `led` that a topic leads."""
    rows = largest(shares, max(min(led, most), led * 2 // 3, 3))
    return rows[np.linspace(0, len(rows) - 1, min(len(rows), most)).astype(int)]


def _akin(first: str, second: str) -> bool:
    """As "design" and "designers" are."""
    short, long = sorted((first, second), key=len)
    return short == long or (len(short) > 3 and long.startswith(short))


def _capitalised(name: str) -> str:
    """But "fMRI" and "iSchools" stay as they are."""
    first = name.replace("-", " ").split()[0]
    return name[0].upper() + name[1:] if first.isalpha() and first.islower() else name


def _gist(name: str) -> frozenset[str]:
    return frozenset(name.casefold().replace(",", " ").split())
