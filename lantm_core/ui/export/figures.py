"""The Export page's figures: choose one, see it, download it."""

from functools import partial

import pandas as pd
import streamlit as st

from lantm_core.export.figures import FILE_TYPES, PrintFigure, font_warning, print_figures
from lantm_core.plots.print.page import MILLIMETRE, WIDTHS
from lantm_core.project.project import Project
from lantm_core.ui.shared.state import kept
from lantm_core.ui.shared.widgets import download, literal, notice

_COLUMNS = {"double": "Two columns", "single": "One column"}
_PIXELS_PER_POINT = 1.45


def figures_section(project: Project) -> None:
    controls, preview = st.columns([1, 3], gap="large")
    with controls:
        choices = st.container()
        column = st.radio(
            "Width",
            list(_COLUMNS),
            format_func=lambda key: f"{_COLUMNS[key]} ({WIDTHS[key] / MILLIMETRE:.0f} mm)",
            **kept(project, "figure-width"),
        )
        figures = {figure.title: figure for figure in print_figures(project, column)}
        figure = figures[choices.radio("Figure", list(figures), **kept(project, "print-figure"))]
        with st.container(horizontal=True):
            for file_type in FILE_TYPES:
                make, name = partial(figure.file, file_type), f"{figure.name}.{file_type}"
                download(file_type.upper(), make, name, key=f"figure-{file_type}")
        literal("SVG and PDF keep their text editable. PNG is 300 dpi.", "caption")
    with preview:
        if warning := font_warning(project.topics):
            notice(warning, "warning")
        image = _preview(figure, figure.name, column, figure.table, project.topics.labels)
        st.container(key="print-preview").image(
            image, width=round(WIDTHS[column] * _PIXELS_PER_POINT)
        )
        literal(figure.caption, "caption")


@st.cache_data(max_entries=24, show_spinner="Drawing the figure")
def _preview(
    _figure: PrintFigure, name: str, column: str, table: pd.DataFrame, labels: tuple[str, ...]
) -> str:
    """The other arguments are all that the drawing depends on."""
    return _figure.file("svg").decode()
