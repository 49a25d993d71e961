"""How alike topics are: in their words, and in the documents that they share."""

import numpy as np
from numpy.typing import NDArray

from lantm_core.analysis.memo import remembered
from lantm_core.data.fit import Floats
from lantm_core.data.topics import Topics

Square = NDArray[np.float64]


def cosines(rows: Floats) -> Square:
    """(n, m) → (n, n), between rows."""
    products = (rows @ rows.T).astype(np.float64) + 1e-30
    lengths = np.sqrt(np.diag(products))
    return np.minimum(products / np.outer(lengths, lengths), 1)


@remembered
def topic_similarity(topics: Topics) -> Square:
    """(T, T) in [0, 1]: the mean of the cosine between rows of φ and between columns of θ."""
    return (cosines(topics.phi) + cosines(topics.theta.T)) / 2


def nearest_topics(topics: Topics, number: int, count: int = 4) -> dict[int, float]:
    """The similarity of the topics most like `number`, by their number, nearest first."""
    own = topics.column(number)
    similarity = topic_similarity(topics)[own]
    others = [column for column in np.argsort(-similarity, kind="stable") if column != own]
    return {topics.numbers[column]: float(similarity[column]) for column in others[:count]}
