"""These names have moved."""

from lantm_core.features.links.cited_works import missed_papers, missed_ris  # noqa: F401
from lantm_core.features.links.predicted import predicted_links  # noqa: F401
