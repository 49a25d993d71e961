"""Whose workspace this is, and which project this tab shows. All else lives on disk."""

import streamlit as st

from lantm_core.errors import LantmError
from lantm_core.project import visitors
from lantm_core.project.project import Project
from lantm_core.project.workspace import Workspace
from lantm_core.ui.server import KEY_COOKIE, ServerSettings, is_shared
from lantm_core.ui.shared.widgets import empty_state

__all__ = ["current_project", "is_shared", "open_project", "require_project", "workspace"]


def workspace() -> Workspace:
    root = ServerSettings().workspace.resolve()
    if not is_shared():
        return Workspace(root)
    key = st.context.cookies.get(KEY_COOKIE, "")
    if not visitors.is_key(key):
        raise LantmError(
            "This server keeps your work private with a cookie, and your browser sent none. "
            "Allow cookies for this site, then reload the page."
        )
    return visitors.visitor_workspace(root, key)


def current_project() -> Project | None:
    """A tab stays with its project, whatever other tabs open or train."""
    place = workspace()
    if (id := st.session_state.get("project", "")) in place:
        return place.project(id)
    if project := place.current():
        _show(project.id)
    return project


def open_project(id: str) -> None:
    place = workspace()
    _show(place.project(id).id)
    place.make_current(place.project(id))


def require_project() -> Project:
    project = current_project()
    if project is None:
        empty_state(
            "There is nothing to show until a model has been trained. "
            "Add your documents, or try the sample, on the Data page.",
            "data",
        )
        st.stop()
    return project


def _show(id: str) -> None:
    if st.session_state.get("project") != id:
        st.session_state["project"] = id
        st.session_state.pop("selected_topic", None)
        st.session_state.pop("selected_document", None)
