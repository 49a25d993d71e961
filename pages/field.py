"""The field: who publishes what, where and when, in all or for one topic."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from lantm_core.features.field.view import views
from lantm_core.features.field.view.networks import networks
from lantm_core.features.field.view.scope import Scope, chosen_scope
from lantm_core.features.field.view.spellings import respelling
from lantm_core.features.history.view import selection_view
from lantm_core.publish.view import field_downloads
from lantm_core.results.result import Study
from lantm_core.ui.widgets import empty_state, page_header

page_header("The field", "Who publishes what, where and when. Click any count for its documents.")
with st.container(horizontal=True, vertical_alignment="center"):
    scope = chosen_scope()
    st.space("stretch")
    study = Study.of(scope.project) if scope.project else Study(scope.study.corpus, scope.owner)
    field_downloads(study)
if not len(scope.field.rows):
    empty_state("No document has this as its main topic. Choose another.")
    st.stop()

views.main_figures(scope)
shown: dict[str, Callable[[Scope], object]] = {
    "Years": views.years,
    "Sources": partial(views.leaders, "journal"),
    "Authors": views.authors,
    "Institutions": partial(views.leaders, "institution"),
    "Countries": views.countries,
    "Keywords": views.keywords,
    "References": partial(views.leaders, "reference"),
    "Most cited": views.cited,
    "Networks": networks,
    "Across topics": views.across_topics,
    "Spellings": respelling,
    "Selection": lambda _: selection_view(study),
}
shown[scope.choice("View", {name: name for name in shown})](scope)
