"""Where a project's documents lie on the map, and which of them a large map draws.

Editing topics never moves them, and the same input gives the same choice.
"""

from contextlib import suppress
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from lantm_core.core.cache import cached
from lantm_core.core.corpus import Corpus
from lantm_core.core.errors import LantmError
from lantm_core.core.fit import Floats
from lantm_core.core.numerics.matrices import Rows
from lantm_core.features.map.embedding import (
    best_connected,
    document_layout,
    force_layout,
    umap_layout,
)
from lantm_core.features.map.layout import Points
from lantm_core.project.project import Project
from lantm_core.training.run import Run
from lantm_core.training.topics.diagnostics import has_evidence
from lantm_core.training.topics.relevance import largest

Layout = Literal["documents", "umap", "force"]
MOST_BY_LINKS = 2_000  # documents in the stored force layout
_CHOICE = "layout-choice"
MOST_SAMPLED = 50_000  # documents on the Map page. The other two are for figures
MOST_POINTS = 10_000
MOST_LINKS = 2_000


class _Choice(BaseModel):
    layout: Layout


def map_positions(project: Project) -> Floats:
    """(D, 2) in the published layout. A document with no evidence has NaN, and is not drawn."""
    return layout_positions(project, published_layout(project))


def published_layout(project: Project) -> Layout:
    """UMAP if it has been made, unless the user has since gone back to the other."""
    return (_chosen(project) or "umap") if has_layout(project, "umap") else "documents"


def publish_layout(project: Project, layout: Layout) -> None:
    """The choice also holds against a UMAP that is still being made."""
    if layout != (_chosen(project) or published_layout(project)):
        project.extras.write_json(_CHOICE, _Choice(layout=layout))


def _chosen(project: Project) -> Layout | None:
    extras = project.extras
    return extras.read_json(_CHOICE, _Choice).layout if extras.has(_CHOICE) else None


def make_umap(project: Project) -> None:
    """Only a worker or a command should call this."""
    layout_positions(project, "umap")
    publish_layout(project, "umap")


def has_layout(project: Project, layout: Layout) -> bool:
    return project.extras.has(f"layout-{layout}")


def save_layout(project: Project, layout: Layout, positions: Floats) -> None:
    project.extras.write_arrays(f"layout-{layout}", {"positions": positions})


def layout_positions(project: Project, layout: Layout) -> Floats:
    """Each layout is made once, and stored."""
    if has_layout(project, layout):
        positions = project.extras.read_arrays(f"layout-{layout}")["positions"]
    else:
        positions = _made(project, layout)
        with suppress(LantmError):  # on a full disk the map can still be shown
            save_layout(project, layout, positions)
    return np.where(_evidence(project.run)[:, None], positions, np.nan)


def _made(project: Project, layout: Layout) -> Floats:
    run = project.run
    if layout == "documents":
        return document_layout(run.dataset, sampled_rows(run.corpus))
    if layout == "umap":
        return umap_layout(run.fit.theta, sampled_rows(run.corpus), run.settings.model.seed)
    rows = best_connected(run.dataset.graph, np.arange(len(run.corpus)), MOST_BY_LINKS)
    return force_layout(run.dataset.graph, rows, map_positions(project))


@cached
def _evidence(run: Run) -> NDArray[np.bool_]:
    return has_evidence(run.dataset, run.fit)


def thin_rows(rows: Rows, importance: NDArray[np.number], most: int = MOST_POINTS) -> Rows:
    """At most `most` of `rows`, ascending: the most important tenth, and a sample of the rest.

    A document's lot is its own, so narrowing a filter never removes one that still passes it.
    """
    if len(rows) <= most:
        return rows
    lots = np.random.default_rng(0).random(len(importance))[rows]
    lots[largest(importance[rows] + lots * 1e-9, most // 10)] = 1
    return np.sort(rows[largest(lots, most)])


@cached
def sampled_rows(corpus: Corpus) -> Rows:
    """The documents that are laid out and drawn on the Map page: all, unless there are too many."""
    return thin_rows(np.arange(len(corpus)), corpus.cited_in_collection, MOST_SAMPLED)


def links_among(pairs: Rows, rows: Rows, documents: int) -> Rows:
    """The `pairs` (n, 2) with both ends in `rows`."""
    inside = np.zeros(documents, dtype=bool)
    inside[rows] = True
    return pairs[inside[pairs[:, 0]] & inside[pairs[:, 1]]]


def thin_links(pairs: Rows, positions: Points, most: int = MOST_LINKS) -> Rows:
    """A sample of `pairs`, short links tending to come first: long ones cost the most ink."""
    if not len(pairs):
        return pairs
    lengths = np.linalg.norm(positions[pairs[:, 0]] - positions[pairs[:, 1]], axis=1)
    lots = np.random.default_rng(0).random(len(pairs))
    return pairs[largest(-lots * (lengths + np.median(lengths)), most)]


def documents_inside(outline: Points, positions: Points, rows: Rows) -> Rows:
    """The `rows` whose `positions` (D, 2) lie in the polygon `outline` (n, 2)."""
    from matplotlib.path import Path  # slow, and only a lasso needs it

    return rows[Path(outline).contains_points(positions[rows])]
