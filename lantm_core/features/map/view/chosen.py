"""What the user has selected or focused on, kept with the project, and other pages' ways in."""

import base64
import uuid
import zlib
from typing import NoReturn

import numpy as np
import streamlit as st
from numpy.typing import ArrayLike

from lantm_core.core.numerics.matrices import Rows
from lantm_core.features.map.scene import Focus
from lantm_core.project.project import Project
from lantm_core.ui.navigation import go
from lantm_core.ui.state import forget, recall, remember


def current_selection(project: Project, query: str) -> Rows:
    """Ascending. It outlasts a change of layout or years, but a region gives way to a search."""
    rows = _unpacked(recall(project, "map-selection", ""))
    if len(rows) > 1 and query not in ("", recall(project, "map-selected-during")):
        select(project)
        return rows[:0]
    return rows


def select(project: Project, rows: ArrayLike = (), during: str = "") -> None:
    """during: the search that the map shows."""
    remember(project, "map-selected-during", during)
    remember(project, "map-selection", _packed(np.unique(rows)))


def current_focus(project: Project) -> Focus | None:
    saved = recall(project, "map-focus")
    return Focus(**saved | {"rows": _unpacked(saved["rows"])}) if saved else None


def set_focus(project: Project, focus: Focus | None) -> None:
    remember(project, "map-focus", focus and vars(focus) | {"rows": _packed(focus.rows)})


def bring_into_sight(project: Project, rows: ArrayLike) -> None:
    """Have this tab's map fly to `rows`."""
    st.session_state[f"map-sight-{project.id}"] = uuid.uuid4().hex, np.asarray(rows)


def wanted_sight(project: Project) -> tuple[str, Rows]:
    return st.session_state.get(f"map-sight-{project.id}", ("", np.array([], dtype=int)))


def show_document_on_map(project: Project, row: int) -> NoReturn:
    select(project, [row])
    _open_map_at(project, [row])


def show_topic_on_map(project: Project, number: int) -> NoReturn:
    select(project)
    remember(project, "map-colour", f"topic:{number}")
    _open_map_at(project, np.arange(len(project.run.corpus)))


def show_found_on_map(project: Project, rows: ArrayLike, label: str) -> NoReturn:
    """Light `rows`, best first, among the others. `label` says what they are."""
    select(project)
    _open_map_at(project, np.arange(len(project.run.corpus)), Focus(np.asarray(rows), label=label))


def _open_map_at(project: Project, rows: ArrayLike, focus: Focus | None = None) -> NoReturn:
    forget(project, "map-query", "map-years", "map-layout")
    set_focus(project, focus)
    bring_into_sight(project, rows)
    go("map")


def _packed(rows: ArrayLike) -> str:
    """A lasso may hold a million rows. The steps between them compress to very little."""
    steps = np.diff(rows, prepend=0).astype("<i4")
    return base64.b64encode(zlib.compress(steps.tobytes())).decode() if len(steps) else ""


def _unpacked(text: str) -> Rows:
    steps = zlib.decompress(base64.b64decode(text)) if text else b""
    return np.frombuffer(steps, "<i4").cumsum(dtype=np.int64)
