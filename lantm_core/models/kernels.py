"""Sparse products, and the words' likelihood. Nothing is dense in documents × words."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import scipy.sparse as sp
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag, pad

TINY = 1e-12
_BLOCK_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class Sparse:
    """A constant CSR matrix on a device. It keeps its transpose once that is needed."""

    pointers: Tensor
    columns: Tensor
    values: Tensor
    shape: tuple[int, int]

    @classmethod
    def from_scipy(cls, matrix: sp.csr_matrix, device: torch.device) -> Self:
        return cls(
            torch.as_tensor(matrix.indptr, dtype=torch.int32, device=device),
            torch.as_tensor(matrix.indices, dtype=torch.int32, device=device),
            torch.as_tensor(matrix.data, dtype=torch.float32, device=device),
            matrix.shape,
        )

    @cached_property
    def rows(self) -> Tensor:
        """(entries,): the row of each entry."""
        return torch.repeat_interleave(self.pointers.diff(), output_size=len(self.values))

    @cached_property
    def totals(self) -> Tensor:
        """(rows, 1)."""
        return self.row_sums(self.values)

    def row_sums(self, values: Tensor) -> Tensor:
        """(rows, 1), with S holding `values`."""
        return torch.segment_reduce(values, "sum", offsets=self.pointers, unsafe=True)[:, None]

    def take(self, rows: Tensor) -> "Sparse":
        starts = self.pointers[rows]
        lengths = self.pointers[rows + 1] - starts
        pointers = pad(lengths.cumsum(0, dtype=torch.int32), (1, 0))
        places = (starts - pointers[:-1]).repeat_interleave(lengths)
        places += torch.arange(len(places), dtype=torch.int32, device=rows.device)
        columns, values = self.columns.index_select(0, places), self.values.index_select(0, places)
        return Sparse(pointers, columns, values, (len(rows), self.shape[1]))

    def blocks(self) -> Iterator[tuple[slice, "Sparse"]]:
        """Runs of rows, as views. Work on the entries of one stays small and in the cache."""
        if self.shape[0] <= _BLOCK_ROWS:
            yield slice(None), self
            return
        for start in range(0, self.shape[0], _BLOCK_ROWS):
            pointers = self.pointers[start : start + _BLOCK_ROWS + 1]
            entries, size = slice(int(pointers[0]), int(pointers[-1])), len(pointers) - 1
            columns, values = self.columns[entries], self.values[entries]
            block = Sparse(pointers - pointers[0], columns, values, (size, self.shape[1]))
            yield slice(start, start + size), block

    @cached_property
    def _transposition(self) -> tuple["Sparse", Tensor]:
        """Sᵀ, and where each of its entries stands in S."""
        if self.values.is_cpu:  # SciPy's counting sort is eight times as fast as torch's argsort
            places = np.arange(len(self.values), dtype=np.int32)
            flipped = sp.csr_matrix((places, self.columns, self.pointers), self.shape).tocsc()
            order, rows, pointers = map(
                torch.from_numpy, (flipped.data, flipped.indices, flipped.indptr)
            )
        else:
            columns, order = self.columns.sort(stable=True)
            edges = torch.arange(self.shape[1] + 1, dtype=torch.int32, device=order.device)
            rows, pointers = self.rows[order], torch.searchsorted(columns, edges, out_int32=True)
        return Sparse(pointers, rows, self.values.index_select(0, order), self.shape[::-1]), order

    def times(self, dense: Tensor, values: Tensor | None = None) -> Tensor:
        """S · dense, with S holding `values` if they are given."""
        return embedding_bag(  # the same sums as torch.sparse.mm's, in two thirds of the time
            self.columns,
            dense.detach().contiguous(),
            self.pointers,
            mode="sum",
            per_sample_weights=self.values if values is None else values,
            include_last_offset=True,
        )

    def transposed_times(self, dense: Tensor, values: Tensor | None = None) -> Tensor:
        """Sᵀ · dense, with S holding `values` (in S's own order) if they are given."""
        transposed, order = self._transposition
        return transposed.times(dense, None if values is None else values.index_select(0, order))

    def transposed_sums(self, dense: Tensor, ones: bool = False) -> Tensor:
        """Sᵀ · dense, block by block, when Sᵀ is not worth keeping. `ones` replace S's values."""
        total = dense.new_zeros(self.shape[1], dense.shape[1])
        for rows, block in self.blocks():
            values = torch.ones_like(block.values) if ones else None
            total += block.transposed_times(dense[rows], values)
        return total

    @cached_property
    def tensor(self) -> Tensor:
        """S as torch's own sparse type, on the same memory."""
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # "CSR is in beta"
            return torch.sparse_csr_tensor(
                self.pointers, self.columns, self.values, self.shape, check_invariants=False
            )

    def sampled(self, left: Tensor, right: Tensor) -> Tensor:
        """(left · rightᵀ) at the entries alone. left: (rows, K), right: (columns, K)."""
        product = torch.sparse.sampled_addmm(
            self.tensor, left.contiguous(), right.contiguous().T, beta=0
        )
        return product.values()


class _WordLikelihood(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, words: Sparse, theta: Tensor, phi: Tensor) -> Tensor:
        probabilities = words.sampled(theta, phi) + TINY
        ctx.words = words
        ctx.save_for_backward(theta, phi, words.values / probabilities)
        return words.values @ probabilities.log()

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[None, Tensor, Tensor]:
        # With R = X / θφᵀ at the entries: ∂/∂θ = Rφ and ∂/∂φ = Rᵀθ.
        theta, phi, ratios = ctx.saved_tensors
        by_theta = gradient * ctx.words.times(phi, ratios)
        return None, by_theta, gradient * ctx.words.transposed_times(theta, ratios)


def word_log_likelihood(words: Sparse, theta: Tensor, phi: Tensor) -> Tensor:
    """Σ_dw x_dw ln Σ_k θ_dk φ_wk (eq. 5). words: (D, V), theta: (D, K), phi: (V, K)."""
    total: Tensor = _WordLikelihood.apply(words, theta, phi)
    return total
