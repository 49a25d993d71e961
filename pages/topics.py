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
    page_header("Topics", "What your collection is about. Click a topic to read or mend it.")
    topics_overview(require_project())
