"""One document in detail, or ways to find one."""

import streamlit as st

from lantm_core.features.documents import view
from lantm_core.features.links.view.predicted import document_suggestions
from lantm_core.features.map.view.chosen import show_document_on_map
from lantm_core.features.outcome.view import explain_prediction
from lantm_core.features.steering.view import controls as steering
from lantm_core.features.topics.documents import similar_documents
from lantm_core.training.topics.diagnostics import has_evidence
from lantm_core.ui.document_list import document_list
from lantm_core.ui.navigation import clear_selection, selected_document
from lantm_core.ui.session import current_project, require_project
from lantm_core.ui.widgets import literal, page_header

project = current_project()
row = selected_document(project.run.corpus) if project else None
if project is None or row is None:
    page_header(
        "Find a document", "Open a document to see its topics, its links and those like it."
    )
    view.document_finder(require_project())
    st.stop()

with st.container(key="toolbar", horizontal=True):
    st.button("Find another", icon=":material/search:", on_click=clear_selection)
    st.space("stretch")
    steering.exclude_documents(project, [row], f"document-{row}")
    if st.button("Show on the map", icon=":material/hub:"):
        show_document_on_map(project, row)

view.document_heading(project, row)
text, shares = st.columns([3, 2], gap="large")
with text:
    view.tinted_text(project, row)
with shares:
    view.document_shares(project, row)
explain_prediction(project, row)
if len(project.run.corpus.citations):
    view.citation_network(project, row)
view.added_links(project, row)

if has_evidence(project.run.dataset, project.run.fit)[row]:
    literal("Similar documents", "heading")
    similar, similarity = similar_documents(project.run, row, count=6)
    document_list(project, similar, [f"{value:.0%} alike" for value in similarity])
    document_suggestions(project, row)
