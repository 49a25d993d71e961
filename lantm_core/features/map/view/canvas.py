"""The map, which keeps its zoom across reruns, and what a click or lasso brings up."""

from functools import partial
from html import escape
from typing import Any

import numpy as np
import streamlit as st

from lantm_core.charts.labels import shortened
from lantm_core.core.numerics.matrices import Rows
from lantm_core.core.webapp import ASSETS
from lantm_core.features.documents.search import documents_table
from lantm_core.features.map.colouring import Colouring
from lantm_core.features.map.positions import Layout, documents_inside, has_layout
from lantm_core.features.map.scene import (
    FILTERED_OUT,
    Focus,
    MapView,
    awaited_layout,
    frame,
    map_scene,
    map_view,
    sampled_titles,
)
from lantm_core.features.map.tasks import LayoutTask, UmapTask
from lantm_core.features.map.view.chosen import (
    bring_into_sight,
    current_focus,
    current_selection,
    select,
    set_focus,
    wanted_sight,
)
from lantm_core.features.map.view.controls import Controls, map_controls
from lantm_core.features.steering.view import controls as steering
from lantm_core.jobs.job import Job
from lantm_core.project.project import Project
from lantm_core.results.csv import csv_bytes
from lantm_core.training.topics.relevance import largest
from lantm_core.training.topics.subtopics import view_subtopics
from lantm_core.ui import jobs
from lantm_core.ui.document_list import byline, document_link, share_bars
from lantm_core.ui.navigation import open_document
from lantm_core.ui.tables import document_table
from lantm_core.ui.widgets import download, literal, notice

_HTML = (ASSETS / "map/map.html").read_text("utf-8")
_JS = "\n".join(path.read_text("utf-8") for path in sorted(ASSETS.glob("map/*.js")))
_canvas = st.components.v2.component("map", html=_HTML, js=_JS, isolate_styles=False)
_titles = st.components.v2.component("map_titles", js=_JS, isolate_styles=False)
_ZOOM_ON_ONE, _ZOOM_ON_MANY = 3, 8
_LEGEND_EMS = 26
_LINKS_AT_ONCE = 1_200  # as in assets/map/paint.js
_NO_MATCH = "No document matches. Try fewer words, or more years."
_WAITING = {
    "documents": "The documents are being placed. This is done once for each project.",
    "umap": "UMAP will replace this layout. Its first use on a machine takes a few minutes.",
    "force": "The whole network will replace this part of it soon.",
}
_MOST_LISTED = 1_000
_OPENING = 240


def map_page(project: Project) -> None:
    controls, focus = map_controls(project), current_focus(project)
    # Ask before reading positions, or a layout that lands in between would never be shown.
    awaited = awaited_layout(project, controls.layout)
    with st.container(horizontal=True, vertical_alignment="center"):
        if focus:
            notice(_focus_line(project, focus))
            st.button("Show all documents", on_click=set_focus, args=(project, None))
        if awaited:
            _await_layout(project, awaited)
    if awaited != "documents":
        view = map_view(project, controls.layout, controls.found, controls.years, focus)
        if view.has_places:
            _show_map(project, view, controls)
        elif len(view.matching):
            notice("These documents have no links among them. Arrange them by Documents instead.")
        else:
            notice(_NO_MATCH)


def _focus_line(project: Project, focus: Focus) -> str:
    if focus.label:
        return f"{focus.label}: {len(focus.rows):,} documents."
    if focus.centre is None:
        return f"Focused on the {len(focus.rows):,} documents that you selected."
    return f"The links of “{project.run.corpus.headings.iat[focus.centre]}”."


def _await_layout(project: Project, layout: Layout) -> None:
    task = (UmapTask if layout == "umap" else LayoutTask)(project=project.id, layout=layout)
    job = jobs.latest(task) or jobs.start(task)
    if job.active or has_layout(project, layout):
        _rerun_when_ready(job, _WAITING[layout])
    else:
        notice(f"{job.title} did not finish. {job.error}", "warning")
        jobs.start_button("Try again", task)


@st.fragment(run_every=1)
def _rerun_when_ready(job: Job, note: str) -> None:
    notice(note)
    if not job.active:
        st.rerun()


def _show_map(project: Project, view: MapView, controls: Controls) -> None:
    key, look = f"map-canvas-{project.id}", controls.look
    if choice := st.session_state.get(key, {}).get("choice"):
        select(project, _chosen_rows(project, choice, view), during=controls.query)
    selected = current_selection(project, controls.query)
    scene = map_scene(project, view, look, selected) | {"reveal": _reveal(project, view)}
    with st.container(key="map", gap=None):
        # Streamlit sends an element again only if it has changed, and this one never does.
        _titles(key="map-titles", data={"titles": sampled_titles(project.run.corpus)})
        _canvas(key=key, data=scene, on_choice_change=lambda: None)
        st.html(f'<div class="map-legend">{_legend(look.colouring)}</div>')
        if len(selected):
            _selection_panel(project, selected)
    literal(_caption(project, view, controls, scene), "caption")
    if len(selected) > 1:
        _selection_table(project, selected, "Selected documents")
    elif view.is_filtered:
        _selection_table(project, view.matching, "Matching documents", view.is_found)


def _chosen_rows(project: Project, choice: dict[str, Any], view: MapView) -> Rows:
    """A lasso takes every document inside it: lit, grey, or left out of a thinned map."""
    if "outline" in choice:
        placed = view.placed(np.arange(len(view.positions)))
        return documents_inside(np.array(choice["outline"]), view.positions, placed)
    if "subtopic" in choice:
        return view_subtopics(project.run, project.topics).rows(choice["subtopic"])
    return np.array(choice["rows"], dtype=int)


def _reveal(project: Project, view: MapView) -> dict[str, Any] | None:
    """The browser flies to each id once."""
    id, rows = wanted_sight(project)
    if not len(rows := view.placed(rows)):
        return None
    zoom = _ZOOM_ON_ONE if len(rows) == 1 else _ZOOM_ON_MANY
    return {"id": id, "frame": frame(view.positions[rows]), "zoom": zoom}


def _legend(colouring: Colouring) -> str:
    if not colouring.scale:
        keys = zip(colouring.palette, colouring.legend, strict=False)
        return "".join(
            f'<span data-shade="{shade}"><b class="lantm-dot" style="background:{colour}"></b>'
            f"{escape(shortened(name, _LEGEND_EMS))}</span>"
            for shade, (colour, name) in enumerate(keys)
        )
    (low, high), values = colouring.ends, colouring.values
    below, above = "≤ " if (values < low).any() else "", "≥ " if (values > high).any() else ""
    style = colouring.scale_format.lstrip("~")
    steps = "".join(f'<i style="background:{colour}"></i>' for colour in colouring.steps)
    return (
        f"<span><b>{escape(shortened(colouring.scale, _LEGEND_EMS))}</b></span>"
        f"{below}{low:{style}}<span>{steps}</span>{above}{high:{style}}"
    )


def _caption(project: Project, view: MapView, controls: Controls, scene: dict[str, Any]) -> str:
    total, matching, placed = len(view.positions), len(view.matching), len(view.rows)
    drawn = np.count_nonzero(scene["points"]["state"].to_numpy() != FILTERED_OUT)
    text = f"{matching:,} of {total:,} documents." if view.is_filtered else f"{total:,} documents."
    if not matching:
        return _NO_MATCH
    if placed < matching and controls.layout != "force":
        text += f" Not drawn, for lack of words: {matching - placed:,} of them."
    elif placed < matching:
        text += (
            f" The {placed:,} best linked are laid out. For others, search, or select them under "
            "Documents and focus on them."
        )
    if drawn < placed:
        text += (
            f" To stay quick, the map draws {drawn:,}: the most cited and a random sample. "
            "Search and the lasso still reach them all."
        )
    if controls.look.links and (links := len(view.links(project.run))) > 1:
        text += f" {links:,} links"
        text += ": where they crowd, zoom in to see more." if links > _LINKS_AT_ONCE else "."
    if without := np.count_nonzero(~project.topics.has_topic[view.rows]):
        text += f" Grey, as their topic is hidden: {without:,} of them."
    if scene["predicted"]:
        text += f" {len(scene['predicted']):,} predicted links are dashed."
    if scene["leaving"]:
        text += f" Crosses mark the {scene['leaving']:,} to be excluded when you refit."
    return text


def _selection_panel(project: Project, rows: Rows) -> None:
    """A card over the map."""
    with st.container(key="map-panel", gap="small"):
        st.html(_one_document(project, int(rows[0])) if len(rows) == 1 else _many(project, rows))
        with st.container(horizontal=True):
            _actions(project, rows)
        st.button(
            "Clear the selection",
            key="map-close",
            on_click=select,
            args=(project,),
            icon=":material/close:",
            type="tertiary",
        )


def _selection_table(project: Project, rows: Rows, heading: str, is_ranked: bool = False) -> None:
    """The most cited first, unless `rows` have an order of their own."""
    if not len(rows):
        return
    cited = project.run.corpus.cited_in_collection
    listed = rows[:_MOST_LISTED] if is_ranked else rows[largest(cited[rows], _MOST_LISTED)]
    with st.container(key="map-list", horizontal=True, vertical_alignment="center"):
        literal(heading, "heading")
        _for_many(project, rows, "table")
    extra = {"Cited by": cited[listed]} if cited.any() else {}
    document_table(project, listed, "map-table", extra, on_click=partial(_point_out, project))
    note = "Click a document to see it on the map."
    if len(listed) < len(rows):
        note += f" The first {len(listed):,} are listed. The file has all {len(rows):,}."
    literal(note, "caption")


def _one_document(project: Project, row: int) -> str:
    corpus, topics = project.run.corpus, project.topics
    text = corpus.documents["text"].iat[row]
    opening = text if len(text) <= _OPENING else text[:_OPENING].rstrip() + "…"
    return (
        f"<h3>{document_link(corpus, row, dated=False)}</h3>"
        f"<small>{escape(byline(corpus, row))}</small><p>{escape(opening)}</p>"
        + (share_bars(topics, {"": topics.theta[row]}, most=3) if topics.has_topic[row] else "")
    )


def _many(project: Project, rows: Rows) -> str:
    topics = project.topics
    return (
        f"<h3>{len(rows):,} documents selected</h3><small>They are listed below the map.</small>"
        + share_bars(topics, {"": topics.mean_shares(rows)}, most=5)
    )


def _actions(project: Project, rows: Rows) -> None:
    """The card's buttons."""
    if len(rows) > 1:
        st.button("Focus on these", type="primary", on_click=_focus, args=(project, Focus(rows)))
        _for_many(project, rows, "panel")
        return
    if st.button("Open", type="primary"):
        open_document(rows[0])
    around = Focus.around(project.run, int(rows[0]))
    st.button("Focus on its links", on_click=_focus, args=(project, around))
    steering.exclude_documents(project, rows, "map-panel")


def _for_many(project: Project, rows: Rows, place: str) -> None:
    download(
        "CSV",
        lambda: csv_bytes(documents_table(project, rows)),
        "selection.csv",
        key=f"map-download-{place}",
    )
    steering.exclude_documents(project, rows, f"map-{place}")
    steering.add_topic(project, f"map-{place}", rows=rows)


def _focus(project: Project, focus: Focus) -> None:
    set_focus(project, focus)
    select(project)
    bring_into_sight(project, focus.rows)


def _point_out(project: Project, row: int) -> None:
    select(project, [row])
    bring_into_sight(project, [row])
    st.rerun()
