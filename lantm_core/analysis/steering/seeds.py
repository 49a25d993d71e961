"""Grow a topic from a few words or documents, and tell whether the collection bears it out."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lantm_core.analysis.topics.edits import LONGEST_NAME
from lantm_core.analysis.topics.relevance import relevant_words, word_marginal
from lantm_core.data.changes import AddTopic
from lantm_core.data.corpus import Corpus
from lantm_core.data.dataset import Dataset
from lantm_core.data.fit import Floats, TopicFit
from lantm_core.data.settings.typed import entries
from lantm_core.data.vocabulary import Vocabulary
from lantm_core.errors import LantmError
from lantm_core.text.finding import find_columns

FEWEST_DOCUMENTS = 3
_LEAST_HELD = 0.5


@dataclass(frozen=True, eq=False)
class Seed:
    """members: (D,) from 0 to 1, how surely each document is on the theme.
    has: (D,) whether it holds one of the words, or was chosen.
    columns: of the words, and of the phrases that hold them. missing: words that none has.
    """

    topic: AddTopic
    members: Floats
    has: NDArray[np.bool_]
    columns: list[int]
    missing: list[str]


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


def find_seed(topic: AddTopic, corpus: Corpus, vocabulary: Vocabulary, dataset: Dataset) -> Seed:
    """A document is the surer, the more of the words it has, and the more often."""
    evidence, columns, missing = np.zeros(len(dataset), np.float32), [], []
    for word in topic.words:
        parts = find_columns(word, vocabulary)
        uses = np.min([dataset.counts[:, part].sum(axis=1).A1 for part in parts] or [0], axis=0)
        evidence += np.log2(1 + uses)
        columns += [column for part in parts for column in part]
        missing += [word] * (not uses.any())
    chosen = corpus.documents["id"].isin(topic.ids).to_numpy()
    has = (evidence > 0) | chosen
    if has.sum() < FEWEST_DOCUMENTS:
        raise _too_rare(topic, int(has.sum()), vocabulary)
    sure = np.sort(evidence)[-max(FEWEST_DOCUMENTS, np.count_nonzero(evidence) // 10)]
    members = np.minimum(evidence / max(sure, 1), 1) ** 2
    return Seed(topic, np.maximum(members, chosen), has, sorted(set(columns)), missing)


def _too_rare(topic: AddTopic, documents: int, vocabulary: Vocabulary) -> LantmError:
    words = ", ".join(topic.words)
    if documents or not words:
        cause = f"it has only {documents} of the {FEWEST_DOCUMENTS} documents that a topic needs"
    else:
        cause = (
            f"none of its words ({words}) is in the vocabulary. They never occur, are in fewer "
            f"than {max(vocabulary.min_documents, 2)} documents, or are too common to count"
        )
    return LantmError(
        f"The collection doesn't support the topic “{topic.name}”: {cause}. Try the words that "
        "its authors would use, with commas between them."
    )


def check_grown(seed: Seed, fit: TopicFit, column: int) -> list[str]:
    """Warnings about the topic that grew from `seed`. Raises LantmError if it is another theme."""
    name, led = seed.topic.name, fit.theta.argmax(axis=1) == column
    shown = relevant_words(fit.phi[[column]], word_marginal(fit), 10)[0]
    is_worded = bool(seed.topic.ids) or bool(np.isin(shown, seed.columns).any())
    is_held = (led & seed.has).sum() >= max(
        FEWEST_DOCUMENTS, _LEAST_HELD * min(led.sum(), seed.has.sum())
    )
    if not (is_worded and is_held):
        raise LantmError(
            f"The collection doesn't support the topic “{name}”: the {seed.has.sum():,} documents "
            "that it would grow from have too little in common to form one. Try more particular "
            "words, or leave it out."
        )
    missing = f"The topic “{name}” grew without {', '.join(seed.missing)}: not in the vocabulary."
    return [missing] * bool(seed.missing)
