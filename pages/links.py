"""What the collection lacks: the papers that it cites, and citations among its own."""

from lantm_core.features.links.view.missed import missed_section
from lantm_core.features.links.view.predicted import predicted_section
from lantm_core.ui.session import require_project
from lantm_core.ui.state import show_tabs
from lantm_core.ui.widgets import page_header

page_header("Links", "Papers that your search missed, and citations that may be missing.")
project = require_project()
sections = {"Papers you missed": missed_section, "Predicted links": predicted_section}
if project.run.corpus.outside_citations.empty:
    sections = dict(reversed(sections.items()))
show_tabs(project, "links-tab", sections)
