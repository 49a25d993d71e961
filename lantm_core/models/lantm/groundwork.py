"""What a fit needs that ξ does not change, so that the fits of a sweep can share it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from lantm_core.data.dataset import Dataset
from lantm_core.models.kernels import Sparse
from lantm_core.models.lantm.graph import TEXT_NEIGHBOURS, Graph, training_links
from lantm_core.models.lantm.nmf import singular_basis
from lantm_core.numerics.matrices import tfidf
from lantm_core.numerics.neighbours import nearest_neighbours

Part = TypeVar("Part")


@dataclass(frozen=True, eq=False)
class Groundwork:
    dataset: Dataset
    device: torch.device
    shared: dict[Hashable, Any]

    def text(self, idf_power: float) -> Sparse:
        """X, (D, V): sublinear TF-IDF in rows of length 1."""
        counts, idf = self.dataset.counts, self.dataset.idf**idf_power
        return self._once(
            ("text", idf_power), lambda: Sparse.from_scipy(tfidf(counts, idf), self.device)
        )

    def nearest(self, xi: float) -> NDArray[np.int32] | None:
        """Each document's nearest texts, if they have to stand in for links."""
        if xi == 0 or self.dataset.graph.nnz:
            return None
        return self._once(
            "nearest",
            lambda: nearest_neighbours(self.dataset.tfidf, TEXT_NEIGHBOURS)[0].astype(np.int32),
        )

    def graph(self, xi: float) -> Graph:
        return self._once(
            ("graph", xi > 0),
            lambda: Graph.from_links(
                training_links(self.dataset, xi, self.nearest(xi)), self.device
            ),
        )

    def singular_basis(self, idf_power: float, topics: int, seed: int) -> Tensor:
        return self._once(
            ("basis", idf_power, topics, seed),
            lambda: singular_basis(self.text(idf_power), topics, seed),
        )

    def _once(self, name: Hashable, make: Callable[[], Part]) -> Part:
        key = (name, self.device)
        if key not in self.shared:
            self.shared[key] = make()
        part: Part = self.shared[key]
        return part
