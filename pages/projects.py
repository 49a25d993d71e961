"""Projects: each study with its fits, to open, rename, download, delete and upload."""

from functools import partial

import streamlit as st

from lantm_core.core.errors import LantmError
from lantm_core.core.prose import some
from lantm_core.features.history.view import history_list, local_time
from lantm_core.project.archive import file_name, packed
from lantm_core.project.project import Project
from lantm_core.ui import navigation, session
from lantm_core.ui.widgets import download, empty_state, literal, notice, page_header

workspace = session.workspace()


def rename(study: list[Project]) -> None:
    id = study[0].id
    with st.popover("Rename", key=f"rename-{id}"), st.form(id, border=False):
        name = st.text_input("Name", study[0].name, max_chars=200)
        if st.form_submit_button("Save", type="primary"):
            try:
                for project in study:
                    project.rename(name)
            except LantmError as error:
                notice(str(error), "error")
            else:
                st.rerun()


def delete(project: Project) -> None:
    with st.popover("Delete", key=f"delete-{project.id}"):
        st.write("This fit, with your edits of it and its sweeps, is deleted for good.")
        if st.button("Delete this project", key=f"confirm-{project.id}", type="primary"):
            session.delete_project(project.id)
            st.rerun()


def show_fit(project: Project, is_open: bool, study: list[Project]) -> None:
    history = project.history
    facts = [local_time(project.manifest.created)]
    if project.name != study[0].name:
        facts.insert(0, project.name)
    if waiting := sum(entry.waits for entry in history.since_fit.entries):
        facts.append(f"{some(waiting, 'change')} waiting")
    if is_open:
        facts.append("open now")
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(gap=None):
            is_first = len(study) > 1 and len(history.fits) == 1
            literal(f"Fit 1 · {project.summary}" if is_first else project.summary)
            literal(" · ".join(facts), "caption")
        if st.button("Open", key=f"open-{project.id}", type="primary" if is_open else "secondary"):
            session.open_project(project.id)
            navigation.go("topics")
        download("Download", partial(packed, project), file_name(project), key=f"get-{project.id}")
        delete(project)


def show_study(study: list[Project], current: str | None) -> None:
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            literal(study[0].name, "heading")
            rename(study)
        for project in study:
            show_fit(project, project.id == current, study)
        shown = next((project for project in study if project.id == current), study[0])
        fold = st.expander("History", key=f"history-{study[-1].id}", on_change="rerun")
        if fold.open:
            with fold:
                history_list(workspace.project(shown.id))


page_header("Projects", "Each study is kept here with all of its fits. The open one comes first.")
current = project.id if (project := session.current_project()) else None
studies = sorted(workspace.studies(), key=lambda study: current not in [one.id for one in study])
for study in studies:
    show_study(study, current)
if not studies:
    empty_state("No projects yet. Train a model, or upload a project below.", "data")

uploads = st.session_state.setdefault("project_uploads", 0)
file = st.file_uploader(
    "Upload a project: a .lantm file from this app or from `lantm train`", key=f"upload-{uploads}"
)
if file:
    session.open_project(workspace.add_file(file, file.name).id)
    st.session_state["project_uploads"] += 1  # empties the drop zone
    st.rerun()
