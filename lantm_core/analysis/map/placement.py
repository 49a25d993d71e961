"""Where new documents belong on a map that stays as it is."""

import numpy as np

from lantm_core.data.fit import Floats
from lantm_core.numerics.neighbours import nearest_neighbours

_NEIGHBOURS = 5


def place_on_map(positions: Floats, theta: Floats, new_theta: Floats) -> Floats:
    """(N, 2): the median place of the documents nearest in topics, by Hellinger distance.

    A mean would leave a document in the empty space between two islands.
    """
    count = min(_NEIGHBOURS, len(theta))
    nearest, _ = nearest_neighbours(np.sqrt(theta), count, np.sqrt(new_theta))
    return np.median(positions[np.where(nearest < 0, nearest[:, :1], nearest)], axis=1)
