"""What a topic model's predictions must be measured against. They learn from the same rows.

outcomes and roles: (D,). classes: how many there are, 0 for a number. Results are (D, C).
"""

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression, Ridge

from lantm_core.analysis.outcomes.measures import Values, score
from lantm_core.data.outcomes import Role

PENALTIES = (10, 3, 1, 0.3, 0.1, 0.03)


def majority_guess(outcomes: Values, roles: NDArray[np.int8], classes: int) -> Values:
    """The same for every document: the classes' frequencies, or the mean."""
    known = outcomes[roles == Role.TRAIN]
    if not classes:
        return np.full((len(roles), 1), known.mean())
    frequencies = np.bincount(known.astype(int), minlength=classes) + 0.5
    return np.tile(frequencies / frequencies.sum(), (len(roles), 1))


def tfidf_guess(
    features: sp.csr_matrix, outcomes: Values, roles: NDArray[np.int8], classes: int
) -> Values:
    """Logistic or ridge regression, with the penalty that does best on the stopping rows."""
    train, stop = roles == Role.TRAIN, roles == Role.STOP
    if np.ptp(outcomes[train]) == 0:
        return majority_guess(outcomes, roles, classes)

    def guess(penalty: float) -> Values:
        if not classes:
            return Ridge(penalty).fit(features[train], outcomes[train]).predict(features)[:, None]
        model = LogisticRegression(C=1 / penalty, max_iter=1000)
        model.fit(features[train], outcomes[train].astype(int))
        values = np.full((len(roles), classes), 0.1 / train.sum())  # for classes never learned
        values[:, model.classes_] = model.predict_proba(features)
        return values

    def loss(values: Values) -> float:
        return score(outcomes[stop], values[stop])["cross_entropy" if classes else "rmse"]

    return min(map(guess, PENALTIES), key=loss)
