"""Grow a topic from a few words or documents, and tell whether the collection bears it out."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lantm_core.core.corpus import Corpus
from lantm_core.core.dataset import Dataset
from lantm_core.core.errors import LantmError
from lantm_core.core.fit import Floats, TopicFit
from lantm_core.core.settings.typed import entries
from lantm_core.core.subtopics import Subtopics
from lantm_core.core.vocabulary import Vocabulary
from lantm_core.features.steering.changes import AddTopic
from lantm_core.text.finding import OWN_FIELDS, find_columns, has_stop_word, uses_word
from lantm_core.training.topics.edits import LONGEST_NAME
from lantm_core.training.topics.relevance import relevant_words, word_marginal
from lantm_core.training.topics.similarity import cosines

FEWEST_DOCUMENTS = 3
# The cosine between two words' documents. On real abstracts the words of one theme had 0.3 or
# more with their nearest fellow, and unrelated words 0.1 or less.
_RELATED = 0.15
_TOO_COMMON = 0.5  # of the documents
_LEAST_GATHERED, _LEAST_PURITY = 0.2, 1 / 3


@dataclass(frozen=True, eq=False)
class Seed:
    """weights: (D,) from 0 to 1, how surely each document is on the theme.
    columns: of the words, and of the phrases that hold them.
    missing, stray: the words that no document has, and those that are foreign to the others.
    """

    topic: AddTopic
    weights: Floats
    columns: list[int]
    missing: list[str]
    stray: list[str]

    @property
    def documents(self) -> int:
        return int(np.count_nonzero(self.weights))

    @property
    def warnings(self) -> list[str]:
        reasons = {"not in the vocabulary": self.missing, "unrelated to the others": self.stray}
        return [
            f"The topic “{self.topic.name}” grows without {', '.join(words)}: {reason}."
            for reason, words in reasons.items()
            if words
        ]

    def gathered(self, led: NDArray[np.bool_]) -> float:
        """How much of the theme a topic has, if it leads these documents."""
        return float(np.square(self.weights[led]).sum() / np.square(self.weights).sum())

    def purity(self, led: NDArray[np.bool_]) -> float:
        """How many of them are on the theme, as a share."""
        return float(np.count_nonzero(self.weights[led]) / max(int(led.sum()), 1))


def parse_topic(text: str) -> tuple[str, tuple[str, ...]]:
    """The name and the words of "NAME: WORD, WORD". The name may hold a colon."""
    found = re.fullmatch(r"(?s)(.*)[:\uff1a](.*)", text)
    if not found:
        raise LantmError(
            f"The topic to add (--add-topic) can't be {text!r}. Give a name, a colon and a few "
            "words, as in 'Privacy: privacy, anonymity, consent'."
        )
    return " ".join(found[1].split()), entries(found[2])


def new_topic(name: str, words: tuple[str, ...], ids: tuple[str, ...] = ()) -> AddTopic:
    if not (name := " ".join(name.split())) or len(name) > LONGEST_NAME:
        raise LantmError(f"A topic to add needs a name of 1 to {LONGEST_NAME} characters.")
    if not (words or ids):
        raise LantmError(f"“{name}” has no words to grow from. Give a few, with commas between.")
    words = tuple(
        dict.fromkeys(" ".join(re.sub('[:\uff1a"“”]', " ", word).split()) for word in words)
    )
    return AddTopic(name=name, words=words, ids=ids)


def subtopic_as_topic(corpus: Corpus, subtopics: Subtopics, column: int) -> AddTopic:
    """It grows from the subtopic's documents: its words would bring in the whole parent topic."""
    ids = corpus.documents["id"].iloc[subtopics.rows(column)]
    return new_topic(subtopics.names[column][:LONGEST_NAME], (), tuple(ids))


def find_seed(topic: AddTopic, corpus: Corpus, vocabulary: Vocabulary, dataset: Dataset) -> Seed:
    """A document is the surer, the more of the words it has, and the more often."""
    parts = {word: find_columns(word, vocabulary) for word in topic.words}
    uses = {word: _uses(word, own, corpus, vocabulary, dataset) for word, own in parts.items()}
    uses = {word: counts for word, counts in uses.items() if counts.any()}
    stray = _stray_words(uses, dataset)
    if stray and len(stray) == len(uses) and not topic.ids:
        raise _unsupported(topic, f"{', '.join(stray)} occur in unrelated documents")
    words = [word for word in uses if word not in stray]
    evidence = sum((np.log2(1 + uses[word]) for word in words), np.zeros(len(dataset), np.float32))
    chosen = corpus.documents["id"].isin(topic.ids).to_numpy()
    if (documents := np.count_nonzero(evidence + chosen)) < FEWEST_DOCUMENTS:
        cause = f"it has only {documents} of the {FEWEST_DOCUMENTS} documents that a topic needs"
        if not documents and (typed := ", ".join(topic.words)):
            cause = (
                f"none of its words ({typed}) is in the vocabulary. They never occur, are stop "
                "words, or are too common to count"
            )
        raise _unsupported(topic, cause)
    sure = np.sort(evidence)[-max(FEWEST_DOCUMENTS, int(np.count_nonzero(evidence)) // 10)]
    return Seed(
        topic,
        weights=np.maximum(np.minimum(evidence / np.maximum(sure, 1), 1), chosen),
        columns=[column for word in words for part in parts[word] for column in part],
        missing=[word for word in topic.words if word not in uses],
        stray=stray,
    )


def _uses(
    word: str, columns: list[list[int]], corpus: Corpus, vocabulary: Vocabulary, dataset: Dataset
) -> Floats:
    """(D,): as it was counted, and once where a text spells it in a way that was not."""
    counted = np.zeros(len(dataset), np.float32)
    if columns:
        counted = np.min([dataset.counts[:, part].sum(axis=1).A1 for part in columns], axis=0)
    if vocabulary.settings.pretokenized or has_stop_word(word, vocabulary):
        return counted
    spelt = uses_word(corpus.documents, word, vocabulary, OWN_FIELDS)
    return counted if spelt.mean() > _TOO_COMMON else np.maximum(counted, spelt)


def check_grown(seed: Seed, fit: TopicFit, column: int) -> None:
    """Refuse the topic that grew from `seed`, if it is empty or has become another theme."""
    led = fit.theta.argmax(axis=1) == column
    shown = relevant_words(fit.phi[[column]], word_marginal(fit), 10)[0]
    if not (
        (seed.topic.ids or not seed.columns or np.isin(shown, seed.columns).any())
        and np.count_nonzero(seed.weights[led]) >= FEWEST_DOCUMENTS
        and seed.gathered(led) >= _LEAST_GATHERED
        and seed.purity(led) >= _LEAST_PURITY
    ):
        raise _unsupported(
            seed.topic,
            f"the {seed.documents:,} documents that it would grow from have too little in common, "
            "or are better described by other topics",
        )


def _stray_words(uses: dict[str, Floats], dataset: Dataset) -> list[str]:
    """Those whose documents resemble no other word's, once the corpus's mean is taken away."""
    if len(uses) < 2:
        return []
    holders = np.column_stack([*(counts > 0 for counts in uses.values()), np.ones(len(dataset))])
    means = (dataset.tfidf.T @ (holders / holders.sum(axis=0))).T
    likeness = cosines(means[:-1] - means[-1]) - 2 * np.eye(len(uses))
    return [word for word, best in zip(uses, likeness.max(axis=1), strict=True) if best < _RELATED]


def _unsupported(topic: AddTopic, cause: str) -> LantmError:
    return LantmError(
        f"The collection doesn't support the topic “{topic.name}”: {cause}. Try a few words that "
        "are particular to it, with commas between them, or leave it out."
    )
