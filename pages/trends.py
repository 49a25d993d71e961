"""How the topics change, cite each other, and differ between groups of documents."""

from dataclasses import replace

import streamlit as st

from lantm_core.features.groups.view import compare_groups
from lantm_core.features.trends import view as trends
from lantm_core.results.result import Study
from lantm_core.ui.session import require_project
from lantm_core.ui.state import kept_choice
from lantm_core.ui.widgets import page_header

page_header(
    "Trends",
    "Which topics rise and fade, which build on which, and how groups of documents differ. "
    "Click a topic to open it.",
)
project = require_project()
views = {
    "Rising and fading": trends.rising_and_fading,
    "By year": trends.by_year,
    "Subtopics": trends.by_subtopic,
    trends.VIEW: trends.by_word,
    "Citation flow": trends.between_topics,
    "Compare groups": compare_groups,
}
study = Study.of(project)
with st.container(horizontal=True, horizontal_alignment="distribute"):
    view = kept_choice(project, "trends-view", "View", views)
    has_themes = project.themes and view not in (trends.VIEW, "Subtopics")
    if has_themes and kept_choice(project, "trends-level", "By", ["Topics", "Themes"]) == "Themes":
        study = replace(study, topics=project.themes)
views[view](study)
