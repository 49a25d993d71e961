"""Export: the manuscript, its figures and tables, and the files for other programs."""

from lantm_core.publish import view
from lantm_core.ui.session import require_project
from lantm_core.ui.state import show_tabs
from lantm_core.ui.widgets import page_header

page_header("Export", "A draft of your paper, with your names, merges and notes in it.")
project = require_project()
view.main_downloads(project)
sections = {
    "Manuscript": view.manuscript_section,
    "Figures for print": view.figures_section,
    "Other files": view.files_section,
    "Methods and command": view.methods_section,
}
show_tabs(project, "export-tab", sections)
