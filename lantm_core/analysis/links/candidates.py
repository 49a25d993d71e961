"""Which pairs may be suggested, and the few of them that are worth scoring."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

from lantm_core.analysis.links.sparse_rows import Rows, entry_rows, marks, positions, strongest
from lantm_core.data.corpus import Corpus
from lantm_core.numerics.matrices import undirected_graph

PER_SOURCE = 10
_PER_LEAD = 40


@dataclass(frozen=True, eq=False)
class Rules:
    """Never suggest a document to itself, to one that it is joined to, or to an earlier one.

    joined: (D, D) symmetric. years: (D,), NaN where unknown.
    targets: only documents in the rows before this one are suggested.
    """

    joined: sp.csr_matrix
    years: NDArray[np.float64]
    targets: int

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        """Links that the import inferred don't count: such a pair may still lack its citation."""
        return cls(undirected_graph(corpus.citations, len(corpus)), corpus.years, len(corpus))

    def in_order(self, sources: Rows, targets: Rows) -> NDArray[np.bool_]:
        return (targets < self.targets) & ~(self.years[targets] > self.years[sources])

    def barred(self, sources: Rows) -> sp.csr_matrix:
        """(sources, D): each source itself, and the documents joined to it."""
        joined = self.joined[sources]
        return joined + marks(np.ones_like(sources), sources, joined.shape[1])

    def keep(self, lead: sp.csr_matrix, sources: Rows, barred: sp.csr_matrix) -> sp.csr_matrix:
        """`lead` (sources, D) with only the entries that may be suggested."""
        lead = lead - lead.multiply(barred)
        lead.data *= self.in_order(sources[entry_rows(lead)], lead.indices)
        lead.eliminate_zeros()
        return lead

    @cached_property
    def _oldest_first(self) -> Rows:
        """Undated documents, which anyone may cite, then the dated; the best linked first."""
        years = np.nan_to_num(self.years, nan=-np.inf)
        order = np.lexsort((-np.diff(self.joined.indptr), years))
        return order[order < self.targets]

    def reserves(self, sources: Rows, short: NDArray[np.bool_]) -> sp.csr_matrix:
        """(sources, D): for the `short` ones, targets that hold ten allowed ones if ten exist."""
        wanted = self.joined[sources].getnnz(axis=1) + PER_SOURCE + 1
        lengths = np.minimum(wanted, self.targets) * short
        return marks(lengths, self._oldest_first[positions(lengths)], len(self.years))


def candidates(sources: Rows, leads: list[sp.csr_matrix], rules: Rules) -> tuple[Rows, Rows]:
    """Allowed pairs (position in `sources`, target): the strongest of each of the `leads`."""
    barred = rules.barred(sources)
    found: sp.csr_matrix = sum(
        strongest(rules.keep(lead, sources, barred), _PER_LEAD) for lead in leads
    )
    found += rules.keep(rules.reserves(sources, found.getnnz(axis=1) < PER_SOURCE), sources, barred)
    found.sort_indices()
    return entry_rows(found), found.indices
