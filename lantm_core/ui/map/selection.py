"""What a click or a lasso on the map brings up."""

from html import escape
from typing import Any

import numpy as np
import streamlit as st

from lantm_core.analysis.map.thinning import documents_inside
from lantm_core.analysis.topics.relevance import largest
from lantm_core.export.csv import csv_bytes
from lantm_core.export.selection import chosen_documents
from lantm_core.numerics.matrices import Rows
from lantm_core.project.map_view import Focus, MapView
from lantm_core.project.project import Project
from lantm_core.ui.map.controls import set_focus
from lantm_core.ui.shared.document_list import byline, document_link
from lantm_core.ui.shared.navigation import open_document
from lantm_core.ui.shared.share_bars import share_bars
from lantm_core.ui.shared.tables import document_table
from lantm_core.ui.shared.widgets import download, literal

_MOST_LISTED = 1_000
_OPENING = 240


def chart_key() -> str:
    return f"map-chart-{st.session_state.get('map-clearings', 0)}"


def is_selecting() -> bool:
    event = st.session_state.get(chart_key())
    return bool(event and event["selection"]["points"])


def selected_rows(selection: Any, view: MapView) -> Rows:
    """A lasso takes every document inside it, including those that a thinned map leaves out."""
    if selection.lasso:
        outlines = (np.column_stack([loop["x"], loop["y"]]) for loop in selection.lasso)
        inside = [documents_inside(outline, view.positions, view.rows) for outline in outlines]
        return np.unique(np.concatenate(inside))
    clicked = [point["customdata"] for point in selection.points if "customdata" in point]
    return np.unique(np.array(clicked, dtype=int))


def selection_panel(project: Project, view: MapView, rows: Rows) -> None:
    """A card over the map, on the side away from the selection."""
    across = view.positions[:, 0]
    on_left = across[rows].mean() < (np.nanmin(across) + np.nanmax(across)) / 2
    with st.container(key=f"map-panel-{'right' if on_left else 'left'}", gap="small"):
        if len(rows) == 1:
            _one_document(project, int(rows[0]))
        else:
            _many_documents(project, rows)
        st.button("", icon=":material/close:", key="map-close", type="tertiary", on_click=_clear)


def selection_table(project: Project, rows: Rows, heading: str) -> None:
    if not len(rows):
        return
    cited = project.run.corpus.times_cited
    listed = rows[largest(cited[rows], _MOST_LISTED)]
    with st.container(horizontal=True, vertical_alignment="center"):
        literal(heading, "heading")
        _download(project, rows, "table")
    document_table(project, listed, "map-table", {"Cited by": cited[listed]} if cited.any() else {})
    if len(listed) < len(rows):
        literal(f"The first {len(listed):,} are listed. The file has all {len(rows):,}.", "caption")


def _one_document(project: Project, row: int) -> None:
    corpus, topics = project.run.corpus, project.topics
    text = corpus.documents["text"].iat[row]
    opening = text if len(text) <= _OPENING else text[:_OPENING].rstrip() + "…"
    st.html(
        f"<h3>{document_link(corpus, row, dated=False)}</h3>"
        f"<small>{escape(byline(corpus, row))}</small><p>{escape(opening)}</p>"
        + share_bars(topics, {"": topics.theta[row]}, most=3)
    )
    with st.container(horizontal=True):
        if st.button("Open", type="primary"):
            open_document(row)
        if st.button("Show its links"):
            _focus(project, Focus.around(project.run, row))


def _many_documents(project: Project, rows: Rows) -> None:
    topics = project.topics
    st.html(
        f"<h3>{len(rows):,} documents selected</h3><small>They are listed below the map.</small>"
        + share_bars(topics, {"": topics.theta[rows].mean(axis=0)}, most=5)
    )
    with st.container(horizontal=True):
        if st.button("Focus on these", type="primary"):
            _focus(project, Focus(rows))
        _download(project, rows, "panel")


def _download(project: Project, rows: Rows, place: str) -> None:
    download(
        "CSV",
        lambda: csv_bytes(chosen_documents(project, rows)),
        "selection.csv",
        key=f"map-download-{place}",
    )


def _focus(project: Project, focus: Focus) -> None:
    set_focus(project, focus)
    _clear()
    st.rerun()


def _clear() -> None:
    """Only a new key makes a chart forget its selection."""
    st.session_state["map-clearings"] = st.session_state.get("map-clearings", 0) + 1
