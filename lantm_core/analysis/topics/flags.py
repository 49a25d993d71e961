"""Point out topics that a reader may want to merge or hide. These are hints, never actions."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from lantm_core.analysis.memo import remembered
from lantm_core.analysis.topics.similarity import cosines
from lantm_core.data.fit import Floats
from lantm_core.data.topics import Topics

_SAME_WORDS = 0.6  # cosine between rows of φ
_CHANCE, _BELOW_MEDIAN = 0.05, 0.1  # NPMI; in very short texts every topic's is low
_GENERIC = 0.45  # of the median topic's distinctness
_UNUSED = 0.05  # of the mean number of documents that a topic leads


@dataclass(frozen=True)
class Flag:
    """`twin` is the number of the topic that a near-duplicate repeats."""

    kind: Literal["near-duplicate", "incoherent", "generic", "unused"]
    reason: str
    twin: int | None = None


@remembered
def topic_flags(topics: Topics) -> dict[int, list[Flag]]:
    """Each visible topic's flags, by its number."""
    alike = cosines(topics.phi) - np.eye(len(topics))
    distinct = _distinctness(topics)
    led = np.bincount(topics.main, minlength=len(topics))
    incoherent = min(_CHANCE, np.median(topics.coherence) - _BELOW_MEDIAN)
    flags: dict[int, list[Flag]] = {number: [] for number in topics.numbers}
    for column, own in enumerate(flags.values()):
        if alike[column].max() >= _SAME_WORDS:
            twin = topics.numbers[alike[column].argmax()]
            own.append(Flag("near-duplicate", f"It has much the same words as topic {twin}.", twin))
        if topics.coherence[column] < incoherent:
            own.append(Flag("incoherent", "Its words occur together hardly more than by chance."))
        if distinct[column] < _GENERIC * np.median(distinct):
            own.append(Flag("generic", "Its words are those of the whole collection."))
        if led[column] < _UNUSED * led.mean():
            own.append(Flag("unused", "It is the main topic of almost no document."))
    return flags


def _distinctness(topics: Topics) -> Floats:
    """KL(φ_k ‖ mean φ), shape (T,). The mean is unweighted, so a large topic isn't penalised."""
    phi = topics.phi + 1e-12
    return (phi * np.log(phi / phi.mean(axis=0))).sum(axis=1)
