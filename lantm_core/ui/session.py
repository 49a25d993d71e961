"""Whose workspace this is, and which project this tab shows. All else lives on disk."""

import streamlit as st

from lantm_core.core.errors import LantmError
from lantm_core.project import visitors
from lantm_core.project.atomic import remove_folder
from lantm_core.project.drafts import current_draft
from lantm_core.project.project import Project
from lantm_core.project.workspace import Workspace
from lantm_core.ui import navigation
from lantm_core.ui.server import (
    KEY_COOKIE,
    PROXY_REFUSAL,
    dispatcher,
    is_shared,
    is_unexpected_proxy,
    settings,
)
from lantm_core.ui.widgets import empty_state, notice


def workspace() -> Workspace:
    root = settings().workspace.resolve()
    if is_unexpected_proxy(st.context.headers):  # some show only in the WebSocket's headers
        raise LantmError(PROXY_REFUSAL)
    if not is_shared():
        return Workspace(root)
    key = st.context.cookies.get(KEY_COOKIE, "")
    if not visitors.is_key(key):
        raise LantmError(
            "This server keeps your work private with a cookie, and your browser sent none. "
            "Allow cookies for this site, then reload the page."
        )
    return visitors.visitor_workspace(root, key)


def follow_address() -> None:
    """Open the project that a link names, say so if a project is gone, and name it in the address.

    Within a visit, only the address of a topic or a document changes the project: a request that
    was under way when the project changed still bears the old one.
    """
    shown, named = st.session_state.get("project"), st.query_params.get("project")
    wanted = named if named and (shown is None or navigation.has_selection()) else shown
    if wanted and wanted in workspace():
        st.session_state["project"] = wanted
    elif wanted:
        other = " Another one is open instead." if current_project() else ""
        cause = "has been deleted" if wanted == shown else "is deleted, or is somebody else's"
        notice(f"The project that this tab showed {cause}.{other}", "warning")
        navigation.clear_selection()
    if (project := current_project()) and project.id != named:
        st.query_params["project"] = project.id
    elif named and not project:
        del st.query_params["project"]


def current_project() -> Project | None:
    """A tab stays with its project, whatever other tabs open or train."""
    place = workspace()
    if (id := st.session_state.get("project") or "") in place:
        return place.project(id)
    project = place.current()
    st.session_state["project"] = project.id if project else None
    return project


def open_project(id: str) -> None:
    place = workspace()
    place.make_current(place.project(id))
    if st.session_state.get("project") != id:
        navigation.clear_selection()
        st.session_state["project"] = st.query_params["project"] = id


def delete_project(id: str) -> None:
    """Its background work stops with it."""
    place = workspace()
    for job in dispatcher().jobs(place):
        if job.active and job.task.get("project") == id:
            dispatcher().cancel(place, job.id)
    place.delete(id)
    if is_shared() and visitors.own_cache(place).is_dir():
        remove_folder(visitors.own_cache(place))
    if st.session_state.get("project") == id:
        del st.session_state["project"]
        st.query_params.pop("project", None)


def require_project() -> Project:
    project = current_project()
    if project is None:
        if current_draft(workspace()):
            empty_state("Train on your documents to fill this page.", "train")
        else:
            empty_state("To fill this page, train on your documents, or try the sample.", "data")
        st.stop()
    return project
