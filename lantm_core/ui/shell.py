"""The frame around every page. Streamlit runs this script on each interaction."""

from html import escape

import streamlit as st

from lantm_core import models
from lantm_core.core.errors import LantmError
from lantm_core.core.limits import limits
from lantm_core.core.webapp import ASSETS
from lantm_core.features.steering.view import controls as steering
from lantm_core.features.train.view import show_cautions
from lantm_core.project.project import Project
from lantm_core.ui import jobs, navigation, session, state
from lantm_core.ui.ahead import work_ahead
from lantm_core.ui.widgets import explain_failed_downloads, literal, next_step, notice


def _run() -> None:
    notices = st.container(key="shell-notices")  # always there, so that the page keeps its place
    try:
        state.save_changes()
        with notices:
            explain_failed_downloads()
            session.follow_address()
        jobs.follow_new_projects()
        project = session.current_project()
    except LantmError:
        st.navigation(navigation.sections(is_supervised=False), expanded=True)
        raise
    is_supervised = bool(project and models.describe(project.record.settings.model).needs_labels)
    page = st.navigation(navigation.sections(is_supervised), expanded=True)
    if project:
        with notices:
            show_cautions(project)
    with st.sidebar:
        _follow_clicks(project)
        _sidebar(project)
    page.run()
    if page.url_path and (then := navigation.PAGES[page.url_path].then):
        next_step(then if project else "train")
    with st.sidebar:
        work_ahead(project)


def _follow_clicks(project: Project | None) -> None:
    """Plain HTML is far lighter than widgets. Its `data-topic="NUMBER"` and `data-document="ROW"`
    are links, as are a chart's topic labels, and `data-word="COLUMN"` drops or keeps a word.
    """
    listener = st.components.v2.component("clicks", js=(ASSETS / "clicks.js").read_text("utf-8"))
    heard = listener(key="clicks", on_opened_change=lambda: None, on_width_change=lambda: None)
    opened = heard.opened or {}
    if "start" in opened:
        navigation.clear_selection()
    if "document" in opened:
        navigation.open_document(opened["document"])
    if "topic" in opened:
        navigation.open_topic(opened["topic"], opened.get("subtopic"))
    if "word" in opened and project:
        steering.toggle_word(project, int(opened["word"]))


def _sidebar(project: Project | None) -> None:
    if project:
        facts = (f"<span>{escape(fact)}</span>" for fact in project.summary.split(" · "))
        st.html(
            f'<div class="lantm-project"><small>Open project</small><b>{escape(project.name)}</b>'
            f"<small>{' · '.join(facts)}</small></div>"
        )
    navigation.link("projects", "Projects")
    if project:
        navigation.link("document", "Find a document")
        steering.waiting_link(project)
    jobs.show_activity()
    if session.is_shared():
        literal(
            f"Your work is private to this browser, and is deleted after {limits().idle_days:g} "
            "days without a visit. Download a project to keep it.",
            "caption",
        )


st.set_page_config(
    page_title="LANTM Explorer",
    page_icon=str(ASSETS / "icon.svg"),
    layout="wide",
    initial_sidebar_state=240,
)
st.logo(str(ASSETS / "logo.svg"), icon_image=str(ASSETS / "icon.svg"), size="large")
_styles = "".join(path.read_text("utf-8") for path in sorted(ASSETS.glob("*.css")))
st.html(f"<style>{_styles}</style>")
try:
    _run()
except LantmError as error:
    notice(str(error), "error")
