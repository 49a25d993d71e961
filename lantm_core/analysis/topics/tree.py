"""The topics, joined two groups at a time."""

import numpy as np
from numpy.typing import NDArray
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from lantm_core.analysis.topics.similarity import topic_similarity
from lantm_core.data.topics import Topics


def topic_tree(topics: Topics) -> NDArray[np.float64]:
    """(T − 1, 4): SciPy's average linkage on 1 − `topic_similarity`."""
    distances = squareform(1 - topic_similarity(topics), checks=False)
    return np.asarray(hierarchy.linkage(distances, "average", optimal_ordering=True))
