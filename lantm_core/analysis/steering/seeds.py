"""Grow a topic from a few words or documents, and tell whether the collection bears it out."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lantm_core.analysis.topics.edits import LONGEST_NAME
from lantm_core.data.changes import AddTopic
from lantm_core.data.corpus import Corpus
from lantm_core.data.dataset import Dataset
from lantm_core.data.fit import Floats
from lantm_core.data.settings.typed import entries
from lantm_core.data.vocabulary import Vocabulary
from lantm_core.errors import LantmError
from lantm_core.text.finding import find_columns

FEWEST_DOCUMENTS = 3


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


def parse_topic(text: str) -> AddTopic:
    """From "NAME: WORD, WORD". The name may hold a colon."""
    found = re.fullmatch(r"(?s)(.*)[:\uff1a](.*)", text)
    if not found:
        raise LantmError(
            f"The topic to add (--add-topic) can't be {text!r}. Give a name, a colon and a few "
            "words, as in 'Privacy: privacy, anonymity, consent'."
        )
    return new_topic(found[1], entries(found[2]))


def new_topic(name: str, words: tuple[str, ...], ids: tuple[str, ...] = ()) -> AddTopic:
    if not (name := " ".join(name.split())) or len(name) > LONGEST_NAME:
        raise LantmError(f"A topic to add needs a name of 1 to {LONGEST_NAME} characters.")
    if not (words or ids):
        raise LantmError(f"“{name}” has no words to grow from. Give a few, with commas between.")
    words = tuple(dict.fromkeys(" ".join(word.strip("\"'“”").split()) for word in words))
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
