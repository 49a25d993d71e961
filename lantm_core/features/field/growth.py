"""How fast a field grows, and which of its keywords rise."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse as sp
from scipy.special import bdtrc, softmax, stdtrit

from lantm_core.features.field.names import Incidence

FEWEST_YEARS, FEWEST_DOCUMENTS = 3, 20
RARE_KEYWORD, THIN_YEAR, LONGEST_BURST = 5, 10, 5
_STRAY = 0.1  # of the next year's documents
_FALSE_BURSTS = 0.05


class Growth(NamedTuple):
    """Percent a year, with a 95% interval. compound: from the first and last year alone."""

    percent: float
    low: float
    high: float
    compound: float
    first_year: int
    last_year: int


def annual_growth(years: np.ndarray, counts: np.ndarray) -> Growth | None:
    """From the documents of consecutive complete years, or None if they are too few.

    A Poisson regression, E[n_t] ∝ exp(b · t), weighs each year by its documents, so no thin year
    decides the rate. Its variance grows with the scatter between years (quasi-likelihood).
    """
    from scipy.optimize import brentq  # slow to load, and training needs none

    # A search from 2020 on also finds a few papers that are dated 2019.
    earlier = counts.cumsum() - counts
    start = np.flatnonzero(earlier <= _STRAY * counts).max(initial=0)
    end = np.flatnonzero(counts).max(initial=0) + 1
    years, counts = years[start:end], counts[start:end]
    total = counts.sum()
    if np.count_nonzero(counts) < FEWEST_YEARS or total < FEWEST_DOCUMENTS:
        return None
    t = years - counts @ years / total
    slope = brentq(lambda b: softmax(b * t) @ t, -20, 20)  # the fitted mean year is the real one
    fitted, freedom = total * softmax(slope * t), len(years) - 2
    # Pearson's dispersion, with a floor under the fit, or one early paper would decide it.
    dispersion = max(((counts - fitted) ** 2 / np.maximum(fitted, 1)).sum() / freedom, 1)
    margin = stdtrit(freedom, 0.975) * np.sqrt(dispersion / (fitted @ t**2))
    compound = np.log(counts[-1] / counts[0]) / (len(years) - 1)
    rates = 100 * np.expm1([slope, slope - margin, slope + margin, compound])
    rate, low, high, compound = rates.round(9).tolist()
    return Growth(rate + 0.0, low, high, compound, int(years[0]), int(years[-1]))


def keyword_years(found: Incidence, years: np.ndarray) -> tuple[pd.DataFrame, pd.Series]:
    """Documents by keyword (rows; none is rare) and year, and each year's documents with any.

    Documents without keywords are left out, or all keywords would rise if old records lack them.
    """
    rows = np.flatnonzero((found.sizes > 0) & ~np.isnan(years))
    known, places = np.unique(years[rows].astype(int), return_inverse=True)
    in_year = sp.csr_matrix((np.ones(len(rows), int), (places, rows)), (len(known), len(years)))
    counts = (in_year @ found.matrix).T.tocsr()
    common = np.flatnonzero(np.ravel(counts.sum(axis=1)) >= RARE_KEYWORD)
    table = pd.DataFrame(counts[common].toarray(), found.names[common], known)
    return table, pd.Series(np.bincount(places), known)


def rising_keywords(counts: pd.DataFrame, totals: pd.Series, last_finished: int) -> pd.DataFrame:
    """Each keyword's height and burst, from `keyword_years`: the strongest bursts come first.

    A burst is the run of up to LONGEST_BURST years that holds most improbably many of a keyword's
    documents, if they fell among the years as all documents do (a binomial test). Its p is
    multiplied by the number of runs, and Benjamini and Hochberg's rule allows for the keywords.
    """
    years, n, total = totals.index.to_numpy(), counts.sum(axis=1).to_numpy(), totals.sum()
    is_solid = totals.to_numpy() >= min(THIN_YEAR, totals.max())
    shares = counts.to_numpy() / totals.to_numpy()
    peaks = (shares * is_solid).argmax(axis=1)

    spans = years - years[:, None]
    first, last = np.nonzero((spans >= 0) & (spans < LONGEST_BURST))
    runs = (years[first] <= years[:, None]) & (years[:, None] <= years[last])  # (years, runs)
    inside, everything = counts.to_numpy() @ runs, totals.to_numpy() @ runs
    chances = bdtrc(inside - 1, n[:, None], everything / total)
    # Chances too small for a float are told apart by how far the count exceeds its due.
    excess = inside - n[:, None] * everything / total
    best = np.lexsort((-excess, chances))[:, 0]
    each = np.arange(len(n))
    p = np.minimum(chances[each, best] * len(first), 1)
    ordered = np.sort(p)
    is_burst = p <= ordered[ordered <= _FALSE_BURSTS * (each + 1) / len(n)].max(initial=-1)
    within, others = inside[each, best], np.maximum(total - everything[best], 1)
    bursts = pd.DataFrame(
        {
            "burst_first_year": pd.array(years[first[best]], "Int64"),
            "burst_last_year": pd.array(years[last[best]], "Int64"),
            "burst_share": within / everything[best],
            "other_share": (n - within) / others,
            "p": p,
        }
    )
    table = pd.DataFrame(
        {
            "name": counts.index,
            "documents": n,
            "peak_year": years[peaks],
            "peak_share": shares[each, peaks],
        }
    ).join(bursts[is_burst])
    table["bursting_now"] = is_burst & (years[last[best]] >= min(last_finished, years[-1]))
    order = {"by": ["p", "documents"], "ascending": [True, False], "kind": "stable"}
    return table.sort_values(**order, ignore_index=True)
