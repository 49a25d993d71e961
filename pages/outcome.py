"""Outcome: which topics predict a label or a number, and how well."""

import streamlit as st

from lantm_core.features.outcome.results import PUSHES, TESTED
from lantm_core.features.outcome.view import held_out_scores, predicted_documents
from lantm_core.results.result import Study
from lantm_core.ui.results import show_result
from lantm_core.ui.session import require_project
from lantm_core.ui.widgets import empty_state, page_header

page_header("Outcome", "Which topics predict your label or number, and how well.")
study = Study.of(require_project())
if need := PUSHES.unmet(study):
    empty_state(need.remedy, "train" if "label" in study.corpus.documents else "data")
    st.stop()

show_result(PUSHES, study, config={"displayModeBar": False})
st.space()
held_out_scores(study)
st.space()
show_result(TESTED, study, config={"displayModeBar": False})
st.space()
predicted_documents(study.project)
