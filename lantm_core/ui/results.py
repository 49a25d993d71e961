"""A declared result on a page: its title, caption, chart and downloads."""

from functools import partial
from typing import Any

import streamlit as st

from lantm_core.charts.print.formats import FORMATS
from lantm_core.results.computed import Computed
from lantm_core.results.csv import csv_bytes
from lantm_core.results.result import Result, Study
from lantm_core.ui.widgets import download, empty_state, literal, screen_width, show_figure

COLUMNS = {"double": "Two columns", "single": "One column"}


def show_result(result: Result, study: Study, hint: str = "", **chart_options: Any) -> Any:
    """All of it, or the line that says what would fill it. Returns the chart's selection."""
    if not (shown := result_heading(result, study, hint)):
        return None
    if shown.chart:
        figure = shown.chart.on_screen(screen_width())
        return show_figure(figure, f"result-{shown.name}", **chart_options)
    st.dataframe(shown.printed.cells if shown.printed else shown.table, hide_index=True)
    return None


def result_heading(result: Result, study: Study, hint: str = "") -> Computed | None:
    """For a view that lays out the rest itself. hint: what a click does."""
    if need := result.unmet(study):
        empty_state(need.remedy)
        return None
    shown = Computed(result, study)
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(gap="xxsmall", key=f"result-heading-{shown.name}"):
            literal(shown.title, "heading")
            literal(f"{shown.caption} {hint}", "caption")
        download("CSV", lambda: csv_bytes(shown.table), f"{shown.name}.csv")
        if result.chart:
            figure_menu(shown)
    return shown


def figure_menu(shown: Computed) -> None:
    """A figure of several pages has a row of buttons for each."""
    key = f"figure-menu-{shown.name}"
    menu = st.popover("Figure", icon=":material/download:", key=key, on_change="rerun")
    if not menu.open:  # laying out the pages takes time
        return
    with menu:
        for column, width in COLUMNS.items():
            pages = shown.figures(column)
            for number, page in enumerate(pages, 1):
                literal(f"{width}, page {number}" if len(pages) > 1 else width, "caption")
                with st.container(horizontal=True):
                    for kind in FORMATS:
                        name = f"{page.name}_{column}.{kind}"
                        download(kind.upper(), partial(page.file, kind), name, icon=None)
