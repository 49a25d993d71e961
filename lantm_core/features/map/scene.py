"""What the Map page shows, as data for assets/map/ to draw. The browser does the zooming."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lantm_core.charts.labels import label_anchors
from lantm_core.core.cache import cached
from lantm_core.core.corpus import Corpus
from lantm_core.core.fit import Floats
from lantm_core.core.numerics.matrices import Rows, undirected_graph
from lantm_core.core.topics import NO_TOPIC
from lantm_core.features.map.colouring import GREY, Colouring
from lantm_core.features.map.embedding import best_connected, force_layout
from lantm_core.features.map.layout import Points
from lantm_core.features.map.positions import (
    MOST_BY_LINKS,
    Layout,
    has_layout,
    layout_positions,
    links_among,
    map_positions,
    sampled_rows,
    thin_links,
)
from lantm_core.features.steering.plan import pending_plan
from lantm_core.project.project import Project
from lantm_core.training.links.suggestions import strongest_pairs
from lantm_core.training.run import Run
from lantm_core.training.topics.subtopics import view_subtopics

_MOST_PREDICTED = 150
# How many documents each layout places while the user waits.
_AT_ONCE, _AT_ONCE_BY_LINKS = 10_000, 200
_MOST_ADDED = 5_000  # of the documents that pass the filters, if the sample lacks them
_MOST_LINKS = 30_000  # the browser draws the first of them that are in view
_MOST_OWN_LINKS = 500
_TITLE_LETTERS = 160
_ANCHOR_SAMPLE = 80
FILTERED_OUT, DIMMED, LIT = range(3)
_NO_PAIRS: Rows = np.empty((0, 2), dtype=np.int64)


@dataclass(frozen=True, eq=False)
class Focus:
    """A part of the corpus: a selection, the neighbourhood of the document `centre`, or what
    another page found, best first, which `label` describes.
    """

    rows: Rows
    centre: int | None = None
    label: str = ""

    @classmethod
    def around(cls, run: Run, row: int) -> "Focus":
        return cls(np.unique([row, *run.dataset.graph[row].indices, *suggested(run, row)]), row)


@dataclass(frozen=True, eq=False)
class MapView:
    """positions: (D, 2), NaN for documents that the layout leaves out.
    matching: the rows that pass the filters, best first if `is_found`, by a search.
    rows: those of them that have a place, in the same order.
    """

    positions: Floats
    matching: Rows
    rows: Rows
    centre: int | None = None
    is_found: bool = False

    @property
    def is_filtered(self) -> bool:
        return len(self.matching) < len(self.positions)

    @property
    def has_places(self) -> bool:
        return bool(np.isfinite(self.positions).any())

    def placed(self, rows: Rows) -> Rows:
        return rows[np.isfinite(self.positions[rows, 0])]

    def links(self, run: Run) -> Rows:
        return links_among(run.corpus.pairs, self.rows, len(self.positions))

    def predicted(self, run: Run) -> Rows:
        """(n, 2): the strongest predicted links among `rows`."""
        pairs = links_among(_strongest_pairs(run), self.rows, len(self.positions))
        return pairs[: min(_MOST_PREDICTED, 10 + len(self.rows) // 4)]


def map_view(
    project: Project,
    layout: Layout = "documents",
    found: Rows | None = None,
    years: tuple[int, int] | None = None,
    focus: Focus | None = None,
) -> MapView:
    """found: what a search returned, best first. The best get their titles on the map."""
    corpus = project.run.corpus
    if found is None and focus and focus.label:
        found = focus.rows
    rows = np.arange(len(corpus)) if found is None else found
    if focus:
        rows = rows[np.isin(rows, focus.rows)]
    if years:
        rows = rows[(corpus.years[rows] >= years[0]) & (corpus.years[rows] <= years[1])]
    if layout == "force" and (focus or not has_layout(project, layout)):
        packed = np.sort(rows).astype(np.int32).tobytes()
        positions = _instant_force_layout(project, packed, focus.centre if focus else None)
    else:
        positions = layout_positions(
            project, layout if has_layout(project, layout) else "documents"
        )
    placed = rows[np.isfinite(positions[rows, 0])]
    return MapView(positions, rows, placed, focus.centre if focus else None, found is not None)


def suggested(run: Run, row: int) -> Rows:
    return run.suggestions["target"].to_numpy()[run.suggestions["source"].to_numpy() == row]


def awaited_layout(project: Project, wanted: Layout) -> Layout | None:
    """What a worker must make first. A view of "umap" or "force" makes do until it is there."""
    run = project.run
    if has_layout(project, wanted):
        return None
    if len(run.corpus) > _AT_ONCE and not has_layout(project, "documents"):
        return "documents"
    if wanted == "force":
        linked = np.count_nonzero(run.dataset.graph.getnnz(axis=1))
        return wanted if _AT_ONCE_BY_LINKS < linked <= MOST_BY_LINKS else None
    return wanted if wanted == "umap" else None


@cached
def _strongest_pairs(run: Run) -> Rows:
    return strongest_pairs(run.suggestions, 50_000)[["source", "target"]].to_numpy(np.int64)


@cached
def _instant_force_layout(project: Project, packed_rows: bytes, centre: int | None) -> Floats:
    rows, graph = np.frombuffer(packed_rows, np.int32), project.run.dataset.graph
    start = map_positions(project)
    if centre is not None:  # its predicted links hold their ends too
        spokes = np.column_stack([rows, np.full(len(rows), centre)])
        graph = graph.maximum(undirected_graph(spokes, len(start)))
    best = best_connected(graph, rows, _AT_ONCE_BY_LINKS)
    return force_layout(graph, best, start) if len(best) else np.full_like(start, np.nan)


@dataclass(frozen=True, eq=False)
class Look:
    """weights: (D,) ≥ 0. They size the points, and the heaviest get their titles first."""

    colouring: Colouring
    weights: NDArray[np.number] | None = None
    names: bool = True
    links: bool = True
    predicted: bool = False


def map_scene(project: Project, view: MapView, look: Look, selected: Rows) -> dict[str, Any]:
    """`points` has a line for each drawn document, in the order in which they deserve a title.

    All links, and `chosen`, refer to lines of `points`. A frame is [left, bottom, right, top].
    `leaving` counts the documents that the next refit excludes, which are drawn as crosses.
    """
    run, topics, themes = project.run, project.topics, project.themes
    corpus, positions, selected = run.corpus, view.positions, view.placed(selected)
    chosen = selected if len(selected) == 1 else _centre(view)
    own, predicted = _NO_PAIRS, view.predicted(run) if look.predicted else _NO_PAIRS
    for row in chosen.tolist():
        own = _spokes(row, view.placed(run.dataset.graph[row].indices)[:_MOST_OWN_LINKS])
        predicted = np.vstack([predicted, _spokes(row, view.placed(suggested(run, row)))])

    importance = corpus.cited_in_collection if look.weights is None else look.weights
    rows = _drawn_rows(corpus, view, importance, np.concatenate([chosen, *own.T, *predicted.T]))
    line = np.zeros(len(corpus), dtype=np.int32)
    line[rows] = np.arange(len(rows))
    state = np.full(len(corpus), FILTERED_OUT, dtype=np.uint8)
    state[view.rows] = DIMMED if len(selected) > 1 else LIT
    state[np.concatenate([selected, chosen, own[:, 1]])] = LIT
    shades, palette = look.colouring.shades()
    links = links_among(view.links(run), rows, len(corpus)) if look.links else _NO_PAIRS
    source, target = line[thin_links(links, positions, _MOST_LINKS)].T
    subtopics = view_subtopics(run, topics)
    plan = pending_plan(project)
    stays = plan.stays if plan.changes else np.ones(len(corpus), dtype=bool)
    points = {
        "row": rows.astype(np.int32),
        "x": positions[rows, 0],
        "y": positions[rows, 1],
        "size": _radii(look.weights, rows, state[rows]),
        "shade": np.where(state == FILTERED_OUT, len(palette), shades)[rows].astype(np.uint16),
        "state": state[rows],
        "stays": stays[rows].astype(np.uint8),
        "topic": topics.main_numbers[rows].astype(np.int16),
        "theme": (themes or topics).main_numbers[rows].astype(np.int16),
        "subtopic": subtopics.main[rows].astype(np.int16),
    }
    unlisted = rows[~np.isin(rows, sampled_rows(corpus))]
    return {
        "view": f"map-{project.id}-{zlib.crc32(positions.tobytes())}",
        "frame": frame(positions),
        "matchFrame": frame(positions[view.rows]) if view.is_filtered and len(view.rows) else None,
        "points": pa.table(points),
        "palette": [*palette, GREY],
        "unlisted": _titles(corpus, unlisted) if len(unlisted) else None,
        "links": pa.table({"source": source, "target": target}),
        "ownLinks": line[own].tolist(),
        "predicted": line[predicted].tolist(),
        "chosen": line[chosen].tolist(),
        "selected": positions[selected].mean(axis=0).tolist() if len(selected) else None,
        "leaving": int(np.count_nonzero(~stays)),
        "isFound": view.is_found,
        "hasNames": look.names,
        "topicLabels": dict(zip(topics.numbers, topics.labels, strict=True)),
        "topics": _names(topics.main, topics.numbers, topics.labels, view, look),
        "themes": _names(themes.main, themes.numbers, themes.names, view, look) if themes else [],
        "subtopics": _names(subtopics.main, range(len(subtopics)), subtopics.labels, view, look),
    }


@cached
def sampled_titles(corpus: Corpus) -> pa.Table:
    """These go to the browser once. A scene's `unlisted` has the titles of its other points."""
    return _titles(corpus, sampled_rows(corpus))


def frame(points: Points) -> list[float]:
    return [*np.nanmin(points, axis=0).tolist(), *np.nanmax(points, axis=0).tolist()]


def _centre(view: MapView) -> Rows:
    return view.placed(np.array([] if view.centre is None else [view.centre], dtype=int))


def _spokes(row: int, others: Rows) -> Rows:
    return np.column_stack([np.full(len(others), row), others])


def _drawn_rows(corpus: Corpus, view: MapView, weights: NDArray[np.number], needed: Rows) -> Rows:
    def heaviest_first(rows: Rows) -> Rows:
        # Equals are shuffled: while the map moves, the browser draws only the first points.
        rows = np.random.default_rng(0).permutation(rows)
        return rows[np.argsort(-weights[rows], kind="stable")]

    matches = view.rows
    if not view.is_found:
        matches = heaviest_first(matches if len(matches) < len(corpus) else matches[:0])
    sample = heaviest_first(view.placed(sampled_rows(corpus)))
    rows = np.concatenate([matches[:_MOST_ADDED], needed, sample])
    return rows[np.sort(np.unique(rows, return_index=True)[1])]


def _radii(weights: NDArray[np.number] | None, rows: Rows, state: NDArray[np.uint8]) -> Points:
    """In pixels, on the whole map. Area grows with weight, and a few lit points are enlarged."""

    def usual(count: int) -> float:
        return float(np.clip(150 / np.sqrt(count + 1), 0.9, 4.2))

    radii = np.where(state == FILTERED_OUT, usual(len(rows)), usual((state != FILTERED_OUT).sum()))
    if weights is not None and weights.any():
        radii = 0.75 * radii + (3 + usual(len(rows))) * np.sqrt(weights[rows] / weights.max())
    return radii.astype(np.float32)


def _titles(corpus: Corpus, rows: Rows) -> pa.Table:
    titles = corpus.headings.iloc[rows]
    titles = titles.where(titles.str.len() <= _TITLE_LETTERS, titles.str[:_TITLE_LETTERS] + "…")
    years = corpus.documents["year"].iloc[rows].astype("str").fillna("")
    texts = {"title": pa.array(titles, pa.string()), "year": pa.array(years, pa.string())}
    cited = corpus.cited_in_collection[rows].astype(np.int32)
    return pa.table({"row": rows.astype(np.int32), "cited": cited, **texts})


def _names(
    main: Rows, numbers: Sequence[int], texts: Sequence[str], view: MapView, look: Look
) -> list[dict[str, Any]]:
    """Each name lies where its documents are thickest, and stays there whatever the filters.

    main: (D,) each document's place in `numbers` and `texts`.
    """
    rows = view.placed(np.flatnonzero(main != NO_TOPIC))
    if not (look.names and len(rows)):
        return []
    sizes = np.bincount(main[rows], minlength=len(numbers))
    rows = rows[np.random.default_rng(0).random(len(rows)) * sizes[main[rows]] < _ANCHOR_SAMPLE]
    anchors = label_anchors(view.positions[rows], main[rows], range(len(numbers))).tolist()
    return [
        {
            "number": numbers[column],
            "text": texts[column],
            "share": float(sizes[column] / sizes.sum()),
            "x": x,
            "y": y,
            "colour": look.colouring.common_colour(rows[main[rows] == column]),
        }
        for column, (x, y) in enumerate(anchors)
        if np.isfinite(x)
    ]
