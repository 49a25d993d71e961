"""Tune: compare settings, and gather evidence that the topics can be trusted."""

import streamlit as st

from lantm_core.core.settings.sweep import SYMBOLS
from lantm_core.features.tuning import view
from lantm_core.ui import session
from lantm_core.ui.forms import may_open_vectors
from lantm_core.ui.widgets import empty_state, page_header

page_header("Tune", "Why this many topics? Would another run give the same ones? Find out here.")
project = session.require_project()
if not may_open_vectors(project.run.settings.model):
    st.stop()
view.show_adoption(project)

weight = project.run.model.weight
sweep_views = {f"{SYMBOLS[weight]} slider": view.show_slider} if weight else {}
sweep_views["How topics split"] = view.show_splits
names = ["Sweep", *sweep_views, "Stability", "Did the links help?"]
sweep_tab, *view_tabs, stability_tab, comparison_tab = st.tabs(
    names, key="tab", bind="query-params"
)

if sweep_tab.open:
    with sweep_tab:
        view.sweep_form(project)
        view.sweep_status(project)
        if sweep := view.chosen_sweep(project):
            view.show_recommendation(project, sweep)
            view.show_plots(project, sweep)
            view.show_cells(project, sweep)
for tab, show in zip(view_tabs, sweep_views.values(), strict=True):
    if tab.open:
        with tab:
            view.sweep_status(project)
            if sweep := view.chosen_sweep(project):
                show(project, sweep)
            else:
                empty_state("This view shows the fits of a sweep. Run one on the Sweep tab.")
if stability_tab.open:
    with stability_tab:
        view.show_stability(project)
if comparison_tab.open:
    with comparison_tab:
        view.show_comparison(project)
