"""How close predictions are to the truth."""

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.floating]


def score(truth: Values, values: Values) -> dict[str, float]:
    """truth: (N,) class indices or numbers. values: (N, C) probabilities, or (N, 1) numbers."""
    if values.shape[1] == 1:
        error, variance = np.mean((values[:, 0] - truth) ** 2), truth.var()
        return {"rmse": float(error**0.5), "r2": float(1 - error / variance) if variance else 0.0}
    table = confusion(truth, values)
    mentions = table.sum(axis=0) + table.sum(axis=1)
    chances = values[np.arange(len(truth)), truth.astype(int)]
    return {
        "accuracy": float(table.trace() / len(truth)),
        "macro_f1": float(np.mean(2 * table.diagonal()[mentions > 0] / mentions[mentions > 0])),
        "cross_entropy": float(-np.log(np.maximum(chances, 1e-12)).mean()),
    }


def confusion(truth: Values, values: Values) -> NDArray[np.int64]:
    """(C, C) documents, by true class (rows) and predicted class (columns)."""
    classes = values.shape[1]
    cells = truth.astype(int) * classes + values.argmax(axis=1)
    return np.bincount(cells, minlength=classes**2).reshape(classes, classes)
