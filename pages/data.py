"""Data: bring documents in, and check what was made of them."""

import streamlit as st

from lantm_core.features.data.view import overview
from lantm_core.features.data.view.details import details, document_columns, health
from lantm_core.features.data.view.files import uploads
from lantm_core.features.data.view.openalex import look_up_section, search_section
from lantm_core.project.drafts import current_draft
from lantm_core.ui import session
from lantm_core.ui.widgets import page_header

draft = current_draft(session.workspace())
request, outcome = uploads().request, uploads().outcome

# The sample's button stays until it has led on to the topics.
if not request.names and (draft is None or st.session_state.get("wants_sample")):
    page_header(
        "Find the themes in your documents",
        "LANTM reads what your documents say and how they cite each other, then shows you the "
        "topics, a map, and the links that are missing.",
    )
    overview.welcome(request)
    st.stop()

page_header("Data", "Check what was read from your files, then go on to find the topics.")
with st.container():
    overview.actions(draft, request, outcome)
with st.container():
    if draft:
        health(draft.corpus)
    look_up_section(draft, request, outcome)
    overview.files(draft, request, outcome)
    search_section(request, is_first=False)
if draft:
    details(draft, request, outcome)
else:
    document_columns(request, outcome)
