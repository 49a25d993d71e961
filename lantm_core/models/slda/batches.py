"""The (document, word) pairs of a corpus, cut once into batches that stay on the device."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
import torch
from numpy.typing import NDArray
from torch import Tensor

from lantm_core.models.slda.groups import Groups

Rows = NDArray[np.intp]
# Each batch's messages reach the next, so the size is part of the result: every device takes the
# same. This many stay in a CPU's cache.
PAIRS_PER_BATCH = 10_000


@dataclass(frozen=True, eq=False)
class Batch:
    """B whole documents, which hold P pairs and U distinct words."""

    rows: Tensor  # (B,) rows of the counts
    words: Tensor  # (U,) columns of the counts
    pairs: Tensor  # (P,) places among the counts' entries
    x: Tensor  # (P, 1) how often the pair's word occurs in its document
    by_document: Groups
    by_word: Groups

    @classmethod
    def of(cls, counts: sp.csr_matrix, rows: Rows, device: torch.device) -> "Batch":
        starts = counts.indptr[rows]
        sizes = counts.indptr[rows + 1] - starts
        pairs = np.repeat(starts - (sizes.cumsum() - sizes), sizes) + np.arange(sizes.sum())
        words, word_of_pair = np.unique(counts.indices[pairs], return_inverse=True)
        return cls(
            rows=torch.as_tensor(rows, device=device).long(),
            words=torch.as_tensor(words, device=device).long(),
            pairs=torch.as_tensor(pairs, device=device).long(),
            x=torch.as_tensor(counts.data[pairs, None], dtype=torch.float32, device=device),
            by_document=Groups.of(np.repeat(np.arange(len(rows)), sizes), len(rows), device),
            by_word=Groups.of(word_of_pair, len(words), device),
        )


def cut(counts: sp.csr_matrix, rows: Rows, pairs: int) -> list[Rows]:
    """The documents `rows`, in that order, in even runs of up to about `pairs` pairs."""
    sizes = np.diff(counts.indptr)[rows]
    bounds = np.linspace(0, sizes.sum(), int(np.ceil(sizes.sum() / pairs)) + 1)[1:-1]
    runs = np.split(rows, np.searchsorted(sizes.cumsum(), bounds, side="right"))
    return [run for run in runs if len(run)]


def cut_batches(counts: sp.csr_matrix, rows: Rows, device: torch.device) -> list[Batch]:
    return [Batch.of(counts, run, device) for run in cut(counts, rows, PAIRS_PER_BATCH)]


def only_words(counts: sp.csr_matrix, wanted: NDArray[np.bool_]) -> sp.csr_matrix:
    """The counts of the `wanted` words, in their own columns."""
    kept = counts.copy()
    kept.data *= wanted[kept.indices]
    kept.eliminate_zeros()
    return kept


def in_row_order(batches: list[Batch], values: list[Tensor]) -> NDArray[np.float32]:
    """One (B, ·) tensor for each batch, as a (D, ·) array. The batches cover every row."""
    rows = torch.cat([batch.rows for batch in batches])
    return torch.cat(values)[rows.argsort()].cpu().numpy()
