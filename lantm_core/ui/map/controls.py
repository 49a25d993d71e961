"""The controls above the map, and the ways in from other pages."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NoReturn

import numpy as np
import streamlit as st
from numpy.typing import NDArray

from lantm_core.analysis.map.network import pagerank
from lantm_core.data.corpus import Corpus
from lantm_core.plots.colouring import Colouring, by_blend, by_column, by_share, by_topic
from lantm_core.project.map_view import Focus
from lantm_core.project.project import Project
from lantm_core.ui.shared.navigation import go
from lantm_core.ui.shared.picking import kept, state_key

_UNCOLOURABLE = ("id", "title", "text", "doi")


@dataclass(frozen=True, eq=False)
class Controls:
    by_links: bool
    query: str
    years: tuple[int, int] | None
    colouring: Colouring
    weights: NDArray[np.number] | None
    shown: list[str]


def map_controls(project: Project) -> Controls:
    corpus = project.run.corpus
    linked = len(corpus.links) > 0
    search, colour, size, layout = st.columns([3, 3, 2, 2], vertical_alignment="bottom")
    query = search.text_input(
        "Search",
        placeholder="Words, authors or a DOI",
        icon=":material/search:",
        **kept(project, "map-query"),
    )
    colourings = _colourings(project)
    colouring = colour.selectbox("Colour by", colourings, **kept(project, "map-colour"))
    sizes = ["Nothing", "Citations", "PageRank"] if len(corpus.citations) else ["Nothing"]
    sizing = size.selectbox("Size by", sizes, min(1, len(sizes) - 1), **kept(project, "map-size"))
    arrangement = layout.segmented_control(
        "Arrange by",
        ["Topics", "Links"],
        default="Topics",
        required=True,
        disabled=not linked,
        help="Topics: UMAP of the topic shares θ. Links: a force-directed layout of the network.",
        width="stretch",
        size="large",
        **kept(project, "map-layout"),
    )
    layers, period = st.columns([6, 4], vertical_alignment="center")
    shown = layers.pills(
        "Show",
        ["Topic labels", "Links", "Predicted links"]
        if linked
        else ["Topic labels", "Predicted links"],
        selection_mode="multi",
        default=["Topic labels", "Links"] if linked else ["Topic labels"],
        label_visibility="collapsed",
        **kept(project, "map-shown"),
    )
    with period:
        years = _years(corpus, kept(project, "map-years"))
    return Controls(
        by_links=arrangement == "Links",
        query=query,
        years=years,
        colouring=colourings[colouring](),
        weights=_weights(corpus, sizing),
        shown=shown,
    )


def current_focus(project: Project) -> Focus | None:
    focus: Focus | None = st.session_state.get(state_key(project, "map-focus"))
    return focus


def set_focus(project: Project, focus: Focus | None) -> None:
    st.session_state[state_key(project, "map-focus")] = focus


def show_document_on_map(project: Project, row: int) -> NoReturn:
    _clear_filters(project)
    set_focus(project, Focus.around(project.run, row))
    go("map")


def show_topic_on_map(project: Project, number: int) -> NoReturn:
    _clear_filters(project)
    st.session_state[state_key(project, "map-colour")] = _share_option(project, number)
    go("map")


def _clear_filters(project: Project) -> None:
    set_focus(project, None)
    st.session_state[state_key(project, "map-query")] = ""
    st.session_state.pop(state_key(project, "map-years"), None)


def _share_option(project: Project, number: int) -> str:
    return f"Topic {project.topics.labels[project.topics.column(number)]}"


def _colourings(project: Project) -> dict[str, Callable[[], Colouring]]:
    topics, documents = project.topics, project.run.corpus.documents
    options: dict[str, Callable[[], Colouring]] = {
        "Main topic": partial(by_topic, topics.main_numbers),
        "Blend of topics": partial(by_blend, topics),
    }
    for name, column in documents.items():
        if name not in _UNCOLOURABLE and (column.notna() & (column != "")).any():
            options["Year" if name == "year" else f"Column: {name}"] = partial(by_column, column)
    return options | {
        _share_option(project, n): partial(by_share, topics, n) for n in topics.numbers
    }


def _weights(corpus: Corpus, sizing: str) -> NDArray[np.number] | None:
    if sizing == "PageRank":
        return pagerank(corpus) - pagerank(corpus).min()
    return corpus.times_cited if sizing == "Citations" else None


def _years(corpus: Corpus, kept: dict[str, Any]) -> tuple[int, int] | None:
    """None while the whole range is chosen, so that undated documents stay."""
    known = corpus.years[np.isfinite(corpus.years)]
    if not len(known) or known.min() == known.max():
        return None
    span = (int(known.min()), int(known.max()))
    chosen = st.slider("Years", *span, span, label_visibility="collapsed", **kept)
    return None if chosen == span else chosen
