"""How the topics change, cite each other, and differ between groups of documents."""

import streamlit as st

from lantm_core.ui.shared.session import require_project
from lantm_core.ui.shared.state import kept
from lantm_core.ui.shared.widgets import page_header
from lantm_core.ui.trends.views import between_topics, by_group, by_year, rising_and_fading

page_header(
    "Trends",
    "Which topics rise and fade, which build on which, and where each appears. "
    "Click a topic to open it.",
)
project = require_project()
views = {
    "Rising and fading": rising_and_fading,
    "By year": by_year,
    "Citation flow": between_topics,
    "By column": by_group,
}
view = st.segmented_control(
    "View",
    views,
    default="Rising and fading",
    required=True,
    label_visibility="collapsed",
    **kept(project, "trends-view"),
)
views[view](project)
