"""The controls above the map."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st
from numpy.typing import NDArray

from lantm_core.core.cache import cached
from lantm_core.core.corpus import Corpus
from lantm_core.core.errors import LantmError
from lantm_core.core.numerics.matrices import Rows
from lantm_core.features.documents.search import best_matches
from lantm_core.features.documents.view import (
    PLACEHOLDER,
    closest_documents,
    has_sentence_vectors,
    is_by_meaning,
    meaning_toggle,
)
from lantm_core.features.map import colouring
from lantm_core.features.map.positions import Layout, publish_layout, published_layout
from lantm_core.features.map.scene import Look
from lantm_core.project.project import Project
from lantm_core.ui.state import kept, kept_choice, recall, remember

_IN_DATABASE = "Citations in the database"
_LAYOUTS: dict[str, Layout] = {"Documents": "documents", "Topics": "umap", "Links": "force"}
_Colourings = dict[str, tuple[str, Callable[[], colouring.Colouring]]]


@dataclass(frozen=True, eq=False)
class Controls:
    """found: the rows that the search returned, best first, or None if nothing was asked."""

    layout: Layout
    query: str
    found: Rows | None
    years: tuple[int, int] | None
    look: Look


def map_controls(project: Project) -> Controls:
    corpus = project.run.corpus
    linked = len(corpus.links) > 0
    widths = [4.5 if has_sentence_vectors(project) else 3, 2.6, 2, 3]
    search, colour, size, layout = st.columns(widths, vertical_alignment="bottom")
    with search, st.container(horizontal=True, vertical_alignment="bottom"):
        query = _search_box(project)
        meaning_toggle(project, "map")
    colourings = _colourings(project)
    if project.themes and recall(project, "map-colour") is None:
        with suppress(LantmError):  # a full disk must not block the page
            remember(project, "map-colour", "theme")  # to match the names seen from afar
    coloured_by = colour.selectbox(
        "Colour by",
        colourings,
        format_func=lambda option: colourings[option][0],
        **kept(project, "map-colour"),
    )
    sizing = size.selectbox("Size by", _sizings(corpus), **kept(project, "map-size"))
    with layout:
        arrangement = _layout(project)
    layers, period = st.columns([6, 4], vertical_alignment="center")
    usual = ["Names", "Links"] if linked else ["Names"]
    shown = layers.pills(
        "Show",
        [*usual, "Predicted links"],
        selection_mode="multi",
        default=usual,
        label_visibility="collapsed",
        **kept(project, "map-shown"),
    )
    with period:
        years = _years(project)
    look = Look(
        colourings[coloured_by][1](),
        _weights(corpus, sizing),
        names="Names" in shown,
        links="Links" in shown,
        predicted="Predicted links" in shown,
    )
    return Controls(arrangement, query, _found(project, query), years, look)


def _layout(project: Project) -> Layout:
    name = kept_choice(
        project,
        "map-layout",
        "Arrange by",
        list(_LAYOUTS)[: 3 if len(project.run.corpus.links) else 2],
        default="Topics" if published_layout(project) == "umap" else "Documents",
        label_visibility="visible",
        help="Documents: by their words and links, whatever their topics. Topics: UMAP of the "
        "topic shares θ. Export draws whichever of those two you chose last. Links: a "
        "force-directed layout of the network.",
        width="stretch",
        size="large",
    )
    if _LAYOUTS[name] != "force":
        with suppress(LantmError):
            publish_layout(project, _LAYOUTS[name])
    return _LAYOUTS[name]


def _search_box(project: Project) -> str:
    by_meaning = is_by_meaning(project, "map")
    query: str = st.text_input(
        "Search",
        placeholder=PLACEHOLDER if by_meaning else "Words, authors or a DOI",
        type="search",
        live=not by_meaning,  # half a sentence is not worth encoding
        **kept(project, "map-query"),
    )
    return query.strip()


def _found(project: Project, query: str) -> Rows | None:
    if query and is_by_meaning(project, "map"):
        closest = closest_documents(project, "map", query)
        return None if closest is None else closest[0]
    return best_matches(project.run.corpus, query) if query else None


def _colourings(project: Project) -> _Colourings:
    """Each option's label and maker. The keys are stored, so they outlast a topic's renaming."""
    topics, corpus = project.topics, project.run.corpus
    options: _Colourings = {"topic": ("Main topic", partial(colouring.by_topic, topics))}
    if themes := project.themes:
        options["theme"] = "Theme", partial(colouring.by_theme, themes)
    options["blend"] = "Blend of topics", partial(colouring.by_blend, topics)
    for name in colouring.colourable_columns(corpus):
        label = "Year" if name == "year" else f"Column: {name}"
        options[f"column:{name}"] = label, partial(colouring.by_column, corpus.documents[name])
    for number, label in zip(topics.numbers, topics.labels, strict=True):
        options[f"topic:{number}"] = f"Topic {label}", partial(colouring.by_share, topics, number)
    return options


def _sizings(corpus: Corpus) -> list[str]:
    options = ["Citations", "PageRank"] if len(corpus.citations) else []
    if "times_cited" in corpus.documents and _weights(corpus, _IN_DATABASE) is not None:
        options.append(_IN_DATABASE)
    return [*options, "Nothing"]


@cached
def _weights(corpus: Corpus, sizing: str) -> NDArray[np.number] | None:
    if sizing == "PageRank":
        return colouring.pagerank(corpus) - colouring.pagerank(corpus).min()
    if sizing == _IN_DATABASE:
        counts = pd.to_numeric(corpus.documents["times_cited"], errors="coerce").to_numpy(float)
        counts = np.where(np.isfinite(counts) & (counts > 0), counts, 0)
        return counts if counts.any() else None
    return corpus.cited_in_collection if sizing == "Citations" else None


def _years(project: Project) -> tuple[int, int] | None:
    """None while the whole range is chosen, so that undated documents stay."""
    years = project.run.corpus.years
    known = years[np.isfinite(years)]
    if not len(known) or known.min() == known.max():
        return None
    span = (int(known.min()), int(known.max()))
    chosen = st.slider(
        "Years", *span, span, label_visibility="collapsed", **kept(project, "map-years")
    )
    return None if chosen == span else chosen
