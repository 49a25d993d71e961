"""Which documents and links a view of the map holds, and where."""

from dataclasses import dataclass

import numpy as np

from lantm_core.analysis.map.network import INSTANT_REACH, WHOLE_REACH, best_connected, force_layout
from lantm_core.analysis.map.thinning import links_among
from lantm_core.analysis.topics.documents import search_documents
from lantm_core.analysis.topics.relevance import largest
from lantm_core.data.fit import Floats
from lantm_core.numerics.matrices import Rows, undirected_graph
from lantm_core.project.layouts import has_layout, map_positions, read_layout
from lantm_core.project.project import Project
from lantm_core.run import Run

_MOST_PREDICTED = 150


@dataclass(frozen=True, eq=False)
class Focus:
    """A part of the corpus: a selection, or the neighbourhood of the document `centre`."""

    rows: Rows
    centre: int | None = None

    @classmethod
    def around(cls, run: Run, row: int) -> "Focus":
        suggested = run.suggestions["target"][run.suggestions["source"] == row]
        return cls(np.unique([row, *run.dataset.graph[row].indices, *suggested]), row)


@dataclass(frozen=True, eq=False)
class MapView:
    """positions: (D, 2), NaN for documents that the layout leaves out.
    matching: the rows that pass the filters. rows: those of them that have a place.
    """

    positions: Floats
    matching: Rows
    rows: Rows
    centre: int | None

    @property
    def backdrop(self) -> Rows:
        """The rows that have a place but don't pass the filters."""
        others = np.isfinite(self.positions[:, 0])
        others[self.rows] = False
        return np.flatnonzero(others)

    def links(self, run: Run) -> Rows:
        return links_among(run.corpus.pairs, self.rows, len(self.positions))

    def predicted(self, run: Run) -> Rows:
        """The centre's suggestions, or else the strongest in view."""
        suggestions = run.suggestions
        if self.centre is not None:
            suggestions = suggestions[suggestions["source"] == self.centre]
        best = largest(suggestions["score"].to_numpy(), 50_000)
        pairs = suggestions[["source", "target"]].to_numpy(dtype=np.int64)[best]
        pairs = np.sort(links_among(pairs, self.rows, len(self.positions)), axis=1)
        _, first = np.unique(pairs, axis=0, return_index=True)  # a pair may come from both ends
        return pairs[np.sort(first)[: min(_MOST_PREDICTED, 10 + len(self.rows) // 4)]]


def map_view(
    project: Project,
    by_links: bool = False,
    query: str = "",
    years: tuple[int, int] | None = None,
    focus: Focus | None = None,
) -> MapView:
    corpus = project.run.corpus
    rows = focus.rows if focus else np.arange(len(corpus))
    if years:
        rows = rows[(corpus.years[rows] >= years[0]) & (corpus.years[rows] <= years[1])]
    rows = search_documents(corpus, query, rows)
    positions = _link_positions(project, rows, focus) if by_links else map_positions(project)
    placed = rows[np.isfinite(positions[rows, 0])]
    return MapView(positions, rows, placed, focus.centre if focus else None)


def wants_whole_force_layout(run: Run) -> bool:
    """Whether the network is too large to lay out at once, yet within reach of a worker."""
    return bool(INSTANT_REACH < np.count_nonzero(run.dataset.graph.getnnz(axis=1)) <= WHOLE_REACH)


def _link_positions(project: Project, rows: Rows, focus: Focus | None) -> Floats:
    if focus is None and has_layout(project, "force"):
        return read_layout(project, "force")
    graph, start = project.run.dataset.graph, map_positions(project)
    if focus and focus.centre is not None:  # its predicted links hold their ends too
        spokes = np.column_stack([focus.rows, np.full(len(focus.rows), focus.centre)])
        graph = graph.maximum(undirected_graph(spokes, len(start)))
    rows = best_connected(graph, rows, INSTANT_REACH)
    return force_layout(graph, rows, start) if len(rows) else np.full_like(start, np.nan)
