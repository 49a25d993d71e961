"""The map itself, thinned to what a browser can draw, with a caption that says so."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from lantm_core.analysis.map.thinning import MOST_POINTS, links_among, thin_links, thin_rows
from lantm_core.numerics.matrices import Rows
from lantm_core.plots.network_map import map_figure
from lantm_core.project.map_view import MapView
from lantm_core.project.project import Project
from lantm_core.ui.map.controls import Controls
from lantm_core.ui.map.selection import chart_key, selected_rows, selection_panel, selection_table
from lantm_core.ui.shared.widgets import literal, show_figure

_CONFIG = {
    "displayModeBar": True,
    "modeBarButtons": [["pan2d", "lasso2d"], ["zoomIn2d", "zoomOut2d", "resetScale2d"]],
    "scrollZoom": True,
}
# Plotly draws WebGL at twice the size whatever the screen, which doubles a redraw's time on a
# plain one. Only the browser knows which it has, and it loads plotly late.
_MATCH_SCREEN = """<script>{
  const match = (plotly) => plotly?.setPlotConfig({ plotGlPixelRatio: devicePixelRatio });
  let loaded = window.Plotly;
  match(loaded);
  const set = (plotly) => match(loaded = plotly);
  Object.defineProperty(window, "Plotly", { configurable: true, get: () => loaded, set });
}</script>"""


def map_chart(project: Project, view: MapView, controls: Controls) -> None:
    run, topics = project.run, project.topics
    rows = thin_rows(view.rows, run.corpus.times_cited, MOST_POINTS)
    links = view.links(run) if "Links" in controls.shown or view.centre is not None else None
    if links is not None and view.centre is not None and not controls.by_links:
        links = links[(links == view.centre).any(axis=1)]
    drawn_links = None
    if links is not None:
        drawn_links = thin_links(links_among(links, rows, len(run.corpus)), view.positions)
    wanted = "Predicted links" in controls.shown or view.centre is not None
    predicted = view.predicted(run) if wanted else None
    if predicted is not None:
        rows = np.union1d(rows, predicted)
    figure = map_figure(
        view.positions,
        controls.colouring,
        run.corpus.headings.to_numpy(),
        rows=rows,
        weights=controls.weights,
        links=drawn_links,
        predicted=predicted,
        labels=dict(zip(topics.numbers, topics.labels, strict=True)),
        main_numbers=topics.main_numbers if "Topic labels" in controls.shown else None,
        faded=thin_rows(view.backdrop, run.corpus.times_cited, MOST_POINTS // 2),
        ringed=None if view.centre is None else np.array([view.centre]),
    )
    caption = _document_count(view, rows, len(run.corpus)) + _link_count(links, drawn_links)
    if predicted is not None:
        caption += f" The {len(predicted):,} strongest predicted links are dashed."
    _selectable(project, view, figure, caption)


@st.fragment
def _selectable(project: Project, view: MapView, figure: go.Figure, caption: str) -> None:
    """A selection redraws only this, and leaves the figure alone: a new one would lose its zoom."""
    with st.container(key="map", gap=None):
        st.html(_MATCH_SCREEN, unsafe_allow_javascript=True)
        event = show_figure(
            figure,
            chart_key(),
            on_select="rerun",
            selection_mode=("points", "lasso"),
            config=_CONFIG,
        )
        chosen = selected_rows(event.selection, view)
        if len(chosen):
            selection_panel(project, view, chosen)
    literal(caption, "caption")
    if len(chosen) > 1:
        selection_table(project, chosen, "Selected documents")
    elif len(view.matching) < len(view.positions):
        selection_table(project, view.matching, "Matching documents")


def _document_count(view: MapView, drawn: Rows, total: int) -> str:
    matching, placed = len(view.matching), len(view.rows)
    text = f"{total:,} documents." if matching == total else f"{matching:,} of {total:,} documents."
    if placed < matching:
        text += (
            f" The {placed:,} best linked are laid out. For others, search, or select them under "
            "Topics and focus on them."
        )
    if len(drawn) < placed:
        text += (
            f" To stay quick, the map draws {len(drawn):,}: the most cited and a random sample. "
            "Search and the lasso still reach them all."
        )
    return text


def _link_count(links: Rows | None, drawn: Rows | None) -> str:
    if links is None or drawn is None:
        return ""
    if len(drawn) == len(links):
        return f" {len(links):,} links."
    return f" {len(drawn):,} of {len(links):,} links are drawn, short ones first."
