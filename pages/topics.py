"""The topics: all at a glance, or one in detail."""

from lantm_core.ui.shared.navigation import selected_topic
from lantm_core.ui.shared.session import current_project, require_project
from lantm_core.ui.shared.widgets import page_header
from lantm_core.ui.topics.detail import topic_detail
from lantm_core.ui.topics.overview import topics_overview

project = current_project()
if project and (number := selected_topic(project.topics)):
    topic_detail(project, number)
else:
    page_header("Topics", "The themes of your collection. Click one to read, rename or merge it.")
    topics_overview(require_project())
