"""Which names occur together: the strongest pairs, and the network of the leading names."""

import numpy as np
import pandas as pd
import scipy.sparse as sp
from scipy.spatial.distance import cdist

from lantm_core.core.cache import cached
from lantm_core.core.numerics.threads import blocks
from lantm_core.core.topics import Topics
from lantm_core.features.field.counts import Field
from lantm_core.features.field.names import Incidence

MOST_NODES = 300
_BLOCK, _LAYOUT_STEPS, _GRAVITY, _DRAWN_LINKS = 256, 150, 0.02, 3


def strongest_pairs(found: Incidence, count: int) -> pd.DataFrame:
    """first, second and documents, of the `count` pairs that most documents have.

    Names join the search in blocks, the commonest first. To beat a pair that is already held, a
    pair needs more than `floor` documents. So rarer names are never looked at, and it has to
    show itself outside each name's `floor` longest lists, which spares a long list its square.
    """
    order = np.argsort(-found.counts, kind="stable")[: np.count_nonzero(found.counts)]
    matrix = found.matrix[np.argsort(-found.sizes, kind="stable")][:, order].T.tocsr()
    matrix.sort_indices()  # (names, documents): each name's longest lists come first
    places = np.arange(matrix.nnz) - matrix.indptr[:-1].repeat(np.diff(matrix.indptr))
    best, floor, shorter = np.empty((0, 3), int), 0, matrix
    for block in blocks(len(order), _BLOCK):
        if not len(order) or found.counts[order[block.start]] <= floor:
            break
        met = sp.triu(shorter[: block.stop] @ shorter[block].T, 1 - block.start)
        firsts, seconds = np.unique(met.row), np.unique(met.col) + block.start
        shared = (matrix[firsts] @ matrix[seconds].T).tocoo()
        pairs = np.column_stack([firsts[shared.row], seconds[shared.col], shared.data])
        best = np.vstack([best, pairs[(pairs[:, 0] < pairs[:, 1]) & (pairs[:, 2] > floor)]])
        best = best[np.lexsort((best[:, 0], best[:, 1], -best[:, 2]))[:count]]
        if len(best) == count and best[-1, 2] > floor:
            floor, shorter = best[-1, 2], matrix.copy()
            shorter.data *= places >= floor
            shorter.eliminate_zeros()
    first, second = (found.names[order[ends]] for ends in best.T[:2])
    return pd.DataFrame({"first": first, "second": second, "documents": best[:, 2]})


def thresholds(found: Incidence, legible: int) -> tuple[int, int, int]:
    """Documents to ask of a node: the fewest worth trying, for `legible` nodes, and the most."""
    counts = np.append(np.sort(found.counts)[::-1], np.zeros(MOST_NODES + 1, int))
    highest = max(int(counts[2]), 1)
    lowest, usual = (min(int(counts[size]) + 1, highest) for size in (MOST_NODES, legible))
    if (counts >= usual).sum() < legible // 4:  # a long tie would leave hardly any
        usual = max(usual - 1, 1)
    return min(lowest, usual), usual, highest


def linked_names(found: Incidence, threshold: int) -> np.ndarray:
    """The columns with at least `threshold` documents that share one, the commonest first."""
    reached = np.flatnonzero(found.counts >= threshold)
    chosen = reached[np.argsort(-found.counts[reached], kind="stable")][:MOST_NODES]
    matrix = found.matrix[:, chosen]
    return chosen[matrix.T @ (np.diff(matrix.indptr) > 1).astype(int) > 0]


@cached
def network_links(found: Incidence, threshold: int, fractional: bool) -> pd.DataFrame:
    """first and second (places in `linked_names`), documents, strength and association.

    With fractional counting, a document with n names gives each of its pairs 1 / (n − 1).
    The association strength of a link is 2m · c_ij / (k_i · k_j), as in VOSviewer: its strength
    c_ij over what the two names' total strengths k would lead one to expect, with 2m = Σ k.
    """
    matrix = found.matrix[:, linked_names(found, threshold)]
    shares = 1 / np.maximum(found.sizes - 1, 1) if fractional else np.ones(len(found.sizes))
    shared, strength = ((matrix.T @ one).toarray() for one in (matrix, sp.diags(shares) @ matrix))
    np.fill_diagonal(strength, 0)
    totals, (first, second) = strength.sum(axis=1), np.nonzero(np.triu(strength))
    return pd.DataFrame(
        {
            "first": first,
            "second": second,
            "documents": shared[first, second],
            "strength": strength[first, second],
            "association": totals.sum() * strength[first, second] / totals[first] / totals[second],
        }
    )


def network_nodes(
    field: Field, kind: str, threshold: int, fractional: bool, topics: Topics | None = None
) -> pd.DataFrame:
    """A row for each of `linked_names`.

    closest: the name with which it has most documents in common, and shared_documents how many.
    topic: the main topic of more of its documents than any other.
    """
    found = field.incidence(kind)
    chosen, links = linked_names(found, threshold), network_links(found, threshold, fractional)
    shared, strength = (_square(links, name, len(chosen)) for name in ("documents", "strength"))
    clusters, places = _clusters_and_places(found, threshold, fractional)
    held, names = found.matrix[:, chosen].T, found.names[chosen]
    dated = held @ np.isfinite(field.years).astype(int)
    nodes = pd.DataFrame(
        {
            "name": names,
            "documents": found.counts[chosen],
            "links": np.count_nonzero(shared, axis=1),
            "link_strength": strength.sum(axis=1),
            "closest": names[shared.argmax(axis=1)],
            "shared_documents": shared.max(axis=1),
            "cluster": clusters,
            "mean_year": held @ np.nan_to_num(field.years) / np.where(dated, dated, np.nan),
        }
    )
    if topics:
        votes = held @ (topics.main[field.rows, None] == np.arange(len(topics))).astype(np.int32)
        commonest = pd.array(topics.numbers, "Int64")[votes.argmax(axis=1)]
        nodes["topic"] = pd.Series(commonest).where(votes.any(axis=1))
    nodes[["x", "y"]] = places
    return nodes


@cached
def _clusters_and_places(
    found: Incidence, threshold: int, fractional: bool
) -> tuple[np.ndarray, np.ndarray]:
    links = network_links(found, threshold, fractional)
    documents = found.counts[linked_names(found, threshold)]
    return _clusters(links, documents), _layout(_square(links, "association", len(documents)))


def drawn_links(links: pd.DataFrame) -> pd.DataFrame:
    """The strongest overall, and each name's two strongest. All would hide the names."""
    ordered = links.sort_values(["strength", "association"], ascending=False)
    ends = ordered[["first", "second"]].stack()
    is_own = (ends.groupby(ends).cumcount() < 2).groupby(level=0).any()
    is_strong = np.arange(len(links)) < _DRAWN_LINKS * ends.nunique()
    return ordered[is_own[ordered.index] | is_strong].reset_index(drop=True)


def _square(links: pd.DataFrame, column: str, size: int) -> np.ndarray:
    square = np.zeros((size, size), links[column].dtype)
    square[links["first"], links["second"]] = links[column]
    return square + square.T


def _clusters(links: pd.DataFrame, documents: np.ndarray) -> np.ndarray:
    """Louvain's communities on the association strengths, from 1, with the most documents first."""
    import networkx as nx

    graph = nx.Graph()
    ends = (links[name].tolist() for name in ("first", "second", "association"))
    graph.add_weighted_edges_from(zip(*ends, strict=True))
    communities = map(sorted, nx.community.louvain_communities(graph, seed=0))
    clusters = np.zeros(len(documents), int)
    for number, own in enumerate(sorted(communities, key=lambda c: (-documents[c].sum(), c)), 1):
        clusters[own] = number
    return clusters


def _layout(association: np.ndarray) -> np.ndarray:
    """(n, 2), widest along x. VOS mapping minimises Σ s_ij · d_ij² for a given Σ d_ij.

    Majorisation repeats X ← L⁺ · B(X) · X, with L the Laplacian of s and B that of 1 / d. A weak
    pull between all pairs keeps unconnected groups on the page.
    """
    pull = association + _GRAVITY * association.mean()
    values, vectors = np.linalg.eigh(np.diag(pull.sum(axis=1)) - pull)
    inverse = vectors[:, 1:] / values[1:] @ vectors[:, 1:].T
    points = inverse @ np.random.default_rng(0).normal(size=(len(pull), 2))
    for _ in range(_LAYOUT_STEPS):
        distances = cdist(points, points)
        push = np.divide(1, distances, out=np.zeros_like(distances), where=distances > 0)
        points = inverse @ (push.sum(axis=1)[:, None] * points - push @ points)
    points = points @ np.linalg.eigh(points.T @ points)[1][:, ::-1]
    return (points * np.where(points[0] < 0, -1, 1) / np.abs(points).max()).round(4)
