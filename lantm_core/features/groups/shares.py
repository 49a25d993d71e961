"""Topics' shares within groups of documents, whether they differ, and each group's own words.

θ is (N, T) and `members` (N, G) marks each group's documents. A document may be in several.
`links` is the (N, N) symmetric graph.
"""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray
from scipy.special import gammaincc, ndtr, xlogy

from lantm_core.core.dataset import Dataset
from lantm_core.training.topics.relevance import largest

Doubles = NDArray[np.float64]
ERROR_RATE = 0.05
_Z, _TINY = 1.96, 1e-12
_PRIOR = 5  # a group's own scatter counts for half once it has about so many documents of a topic
LEAST_DOCUMENTS = 10  # on either side
_WORDS, _LEAST_USES = 6, 3
_LEAST_G = 10.83  # χ² with one degree of freedom, at p = .001


class Estimate(NamedTuple):
    """Each (G, T). low and high bound a 95% interval."""

    value: Doubles
    low: Doubles
    high: Doubles


def wilson_interval(share: Doubles, count: NDArray[np.number]) -> tuple[Doubles, Doubles]:
    """The 95% interval of a `share` of `count` documents."""
    pull = _Z**2 / count
    centre = (share + pull / 2) / (1 + pull)
    margin = np.sqrt(pull * np.abs(share * (1 - share)) + pull**2 / 4) / (1 + pull)
    return np.maximum(centre - margin, 0), np.minimum(centre + margin, 1)


def points(change: float, digits: int = 2) -> str:
    """In percentage points, with a further digit or two where "−0.00" would hide its side of 0."""
    shown = next((n for n in range(digits, digits + 3) if round(100 * change, n)), None)
    return f"{100 * change:+.{shown}f}".replace("-", "−") if shown else f"{0:.{digits}f}"


def group_shares(theta: Doubles, members: NDArray[np.bool_], links: sp.csr_matrix) -> Estimate:
    """The mean θ, with Wilson's interval for an effective number of documents.

    Shares vary less than all-or-nothing labels would, and linked documents repeat each other:
    n_eff = n / (dispersion · design effect), where dispersion = var(θ) / p(1 − p).
    """
    sizes = members.sum(axis=0)[:, None]
    shares = np.array([theta[own].mean(axis=0) for own in members.T])
    squares = sizes * np.array([theta[own].var(axis=0) for own in members.T])
    binomial = (sizes - 1) * shares * (1 - shares)
    pooled = (squares.sum(axis=0) + _TINY) / (binomial.sum(axis=0) + _TINY)
    dispersion = (squares + _PRIOR * pooled) / (binomial + _PRIOR)
    centred = theta - theta.mean(axis=0)
    effects = [_design_effect(_scores(own - own.mean(), centred), links) for own in members.T]
    return Estimate(shares, *wilson_interval(shares, sizes / (dispersion * effects + _TINY)))


def group_differences(
    theta: Doubles,
    members: NDArray[np.bool_],
    links: sp.csr_matrix,
    strata: NDArray[np.intp] | None = None,
) -> tuple[Estimate, Doubles]:
    """Each group's share less that of all other documents, and its two-sided p-value.

    It is the least-squares coefficient b = Σ c e / Σ c², where c is membership and e is θ, both
    less their means in each of the `strata`, such as years. It is NaN if no stratum holds documents
    both of the group and of others.

    The p-value is that of shuffling the groups, from the exact variance and skewness of Σ c e under
    shuffling. A normal curve would find far too many rare topics in small groups.
    """
    strata = np.zeros(len(theta), np.intp) if strata is None else strata
    count, freedom = len(theta), max(len(theta) - len(np.unique(strata)), 1)
    e = _within(theta, strata)
    spread, lean = (e**2).sum(axis=0), (e**3).sum(axis=0)
    values, errors, p = np.full((3, members.shape[1], theta.shape[1]), np.nan)
    for group, c in enumerate(_within(members.astype(float), strata).T):
        if (weight := c @ c) < 1e-9:
            continue
        scores = _scores(c, e)
        effect, shuffled = _design_effect(scores, links), weight * spread / freedom + _TINY
        skewness = (c**3).sum() * lean / count / shuffled**1.5 * np.sqrt(effect)
        values[group] = c @ e / weight
        # A small group may happen to have none of a topic, and so no scatter of its own.
        errors[group] = np.sqrt(effect * np.maximum((scores**2).sum(axis=0), shuffled)) / weight
        p[group] = _two_sided(c @ e / np.sqrt(effect * shuffled), skewness)
    return Estimate(values, values - _Z * errors, values + _Z * errors), p


def holm(p: Doubles) -> Doubles:
    """p-values that hold for all the tests at once (Holm, 1979). NaN is no test."""
    tested = np.flatnonzero(~np.isnan(p))
    order = tested[np.argsort(p.ravel()[tested], kind="stable")]
    corrected = np.full(p.size, np.nan)
    corrected[order] = np.maximum.accumulate(p.ravel()[order] * np.arange(len(order), 0, -1))
    return np.minimum(corrected, 1).reshape(p.shape)


def _within(values: Doubles, strata: NDArray[np.intp]) -> Doubles:
    """Less the mean of each row's stratum."""
    marks = sp.csr_matrix((np.ones(len(strata)), (strata, np.arange(len(strata)))))
    return np.asarray(
        values - (marks @ values / np.maximum(np.bincount(strata), 1)[:, None])[strata]
    )


def _scores(c: Doubles, e: Doubles) -> Doubles:
    """(N, T): u = c (e − c b), each document's part in the error of the coefficient b."""
    return c[:, None] * (e - np.outer(c, c @ e / max(float(c @ c), _TINY)))


def _design_effect(scores: Doubles, links: sp.csr_matrix) -> Doubles:
    """(T,): 1 + Σ_linked u_i u_j / Σ u_i², and at least 1.

    It is 1 if the groups have nothing to do with who cites whom, and grows as linked documents
    share both their group and their topics.
    """
    shared = np.einsum("nt,nt->t", scores, links @ scores)
    return np.asarray(1 + np.maximum(shared, 0) / ((scores**2).sum(axis=0) + _TINY))


def _two_sided(z: Doubles, skewness: Doubles) -> Doubles:
    """On the side of the long tail, the larger of a gamma curve's p and a normal one's."""
    shape = 4 / np.maximum(np.sign(z) * skewness, 1e-3) ** 2
    gamma = gammaincc(shape, shape + np.abs(z) * np.sqrt(shape))
    return np.asarray(np.minimum(2 * np.maximum(gamma, ndtr(-np.abs(z))), 1))


def distinctive_words(
    dataset: Dataset, rows: NDArray[np.intp], parts: NDArray[np.bool_]
) -> list[list[str]]:
    """For each part (n, P) of `rows`, the words that more of its documents use than of the rest.

    They are ranked by the log-likelihood ratio G (Dunning, 1993), on documents and not on counts,
    so that one paper cannot carry a word. A part that is too small, or too large, gets none.
    """
    used = dataset.counts[rows].sign()
    overall = np.ravel(used.sum(axis=0, dtype=float))
    is_common = overall >= _LEAST_USES
    columns = np.flatnonzero(
        is_common if dataset.background is None else is_common & ~dataset.background
    )
    used, overall = used[:, columns], overall[columns]
    found: list[list[str]] = []
    for part in parts.T:
        size, rest = part.sum(), (~part).sum()
        if min(size, rest) < LEAST_DOCUMENTS:
            found.append([])
            continue
        own = part.astype(float) @ used
        g = 2 * (_fit(own, size) + _fit(overall - own, rest) - _fit(overall, size + rest))
        g[(own * len(part) <= overall * size) | (own < _LEAST_USES)] = 0
        found.append([dataset.words[columns[w]] for w in largest(g, _WORDS) if g[w] > _LEAST_G])
    return found


def _fit(uses: NDArray[np.float64], documents: int) -> NDArray[np.float64]:
    """The binomial log-likelihood at its own rate."""
    others = documents - uses
    return np.asarray(xlogy(uses, uses / documents) + xlogy(others, others / documents))
