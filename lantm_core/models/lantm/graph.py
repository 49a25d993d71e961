"""The document graph, and the ways in which the model averages over it."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import scipy.sparse as sp
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch_geometric.nn.conv.gcn_conv import gcn_norm

from lantm_core.data.dataset import Dataset, NewDocuments
from lantm_core.models.kernels import Sparse
from lantm_core.numerics.matrices import tfidf, undirected_graph
from lantm_core.numerics.neighbours import nearest_neighbours

TEXT_NEIGHBOURS = 10


def links_to(nearest: NDArray[np.integer], size: int) -> sp.csr_matrix:
    """(N, size): a link from each row to each of its `nearest` (N, k), where -1 is none."""
    rows, places = np.nonzero(nearest >= 0)
    ones = np.ones(len(rows), np.float32)
    return sp.csr_matrix((ones, (rows, nearest[rows, places])), shape=(len(nearest), size))


def training_links(
    dataset: Dataset, xi: float, nearest: NDArray[np.integer] | None
) -> sp.csr_matrix:
    """Π, (D, D): empty at ξ = 0, else the `nearest` texts if they were needed, else the links."""
    if xi == 0:
        return sp.csr_matrix(dataset.graph.shape, dtype=np.float32)
    if nearest is None:
        return dataset.graph
    links = links_to(nearest, len(dataset))
    return links.maximum(links.T)


def joint_links(dataset: Dataset, known: sp.csr_matrix, new: NewDocuments) -> sp.csr_matrix:
    """Π over training and then new documents, in which no training document hears a new one.

    A new document without a link into the training corpus listens to its nearest texts there.
    """
    size, added = len(dataset), new.counts.shape[0]
    inward = new.links[:, :size]
    among = undirected_graph(np.column_stack(new.links[:, size:].nonzero()), added)
    lonely = np.flatnonzero(inward.getnnz(axis=1) == 0)
    texts = tfidf(new.counts[lonely, : len(dataset.words)], dataset.idf)
    nearest = np.full((added, TEXT_NEIGHBOURS), -1)
    nearest[lonely], _ = nearest_neighbours(dataset.tfidf, TEXT_NEIGHBOURS, texts)
    blocks = [[known, None], [inward + links_to(nearest, size), among]]
    return sp.bmat(blocks, format="csr", dtype=np.float32)


def symmetrically_normalised(links: Sparse) -> Sparse:
    """D^−½ Π D^−½, where D holds the rows' sums."""
    edges = torch.stack([links.columns, links.rows]).long()
    _, weights = gcn_norm(edges, num_nodes=links.shape[0], add_self_loops=False)
    return replace(links, values=weights)


@dataclass(frozen=True, eq=False)
class Graph:
    """Row i of Π lists the documents that i listens to; d_i counts them and i itself.

    walk: P_ij = (Π + I)_ij / d_i.
    adjacency: Ã_ij = (Π + I)_ij / √(d_i d_j).
    """

    walk: Sparse
    adjacency: Sparse

    @classmethod
    def from_links(cls, links: sp.csr_matrix, device: torch.device) -> Self:
        size = links.shape[0]
        looped = Sparse.from_scipy((links + sp.eye(size, dtype=np.float32)).tocsr(), device)
        shares = (1 / looped.pointers.diff()).index_select(0, looped.rows)
        return cls(replace(looped, values=shares), symmetrically_normalised(looped))

    def mean_links(self, documents: int) -> float:
        """Of the first `documents`."""
        return int(self.walk.pointers[documents]) / documents - 1

    def spread(self, own: Tensor, weight: float, rounds: int, backwards: bool = False) -> Tensor:
        """S·own, by y ← (1 − weight)·own + weight·Py, `rounds` times. `backwards` gives Sᵀ·own."""
        step = self.walk.transposed_times if backwards else self.walk.times
        own = mixed = own.contiguous()
        for _ in range(rounds if weight else 0):
            mixed = own.lerp(step(mixed), weight)
        return mixed

    def sample(self, rows: Tensor, count: int, generator: torch.Generator) -> tuple[Tensor, Tensor]:
        """Draw among each row's neighbours and itself: documents and weights, (rows, count).

        The weights make Σ_c weight_ic · y[document_ic] an unbiased estimate of (Ãy)_i.
        """
        starts = self.adjacency.pointers[rows, None]
        degrees = self.adjacency.pointers[rows + 1, None] - starts
        draws = torch.randint(2**31, (len(rows), count), generator=generator, device=rows.device)
        places = starts + draws % degrees
        weights = self.adjacency.values[places] * degrees / count
        return self.adjacency.columns[places].long(), weights
