"""Which topic each word of a document speaks for."""

from typing import NamedTuple

import numpy as np

from lantm_core.data.topics import Topics
from lantm_core.run import Run
from lantm_core.text import locate_words

_CLEAR_MAJORITY = 0.5
_CLEAR_LIFT = 2


class Mention(NamedTuple):
    start: int
    end: int
    topic: int


def topic_mentions(run: Run, topics: Topics, row: int, text: str) -> list[Mention]:
    """The words of `text`, a part of document `row`, that clearly belong to one topic.

    p(k | w, d) ∝ θ_dk φ_kw. Any filler word would go to the document's main topic, so a word must
    also be markedly more probable in its topic than in the corpus.
    """
    found = locate_words(text, run.vocabulary)
    phi = topics.phi[:, [word for _, _, word in found]] + 1e-20  # (T, n)
    joint = topics.theta[row, :, None] * phi.astype(float)
    best = joint.argmax(axis=0)
    clear = joint.max(axis=0) > _CLEAR_MAJORITY * joint.sum(axis=0)
    # No topic can be lifted past 1 / its share, so ask less of a very large one.
    needed = np.minimum(_CLEAR_LIFT, 0.7 / topics.shares[best])
    clear &= phi[best, np.arange(len(found))] > needed * (topics.shares @ phi)
    return [
        Mention(start, end, topics.numbers[column])
        for (start, end, _), column, keep in zip(found, best, clear, strict=True)
        if keep
    ]
