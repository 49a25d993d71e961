"""Screen: decide which papers belong, the likeliest first, until it is safe to stop."""

from lantm_core.features.screening.view import sections
from lantm_core.ui.state import show_tabs
from lantm_core.ui.widgets import page_header

page_header(
    "Screen",
    "Decide which papers belong. The likeliest come first, and you are told when you may stop.",
)
tabs = {
    "Read": sections.read,
    "Set up": sections.set_up,
    "Decisions": sections.decisions,
    "Citation searching": sections.citation_searching,
}
show_tabs(sections.require_draft(), "screen-tab", tabs)
