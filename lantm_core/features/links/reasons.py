"""These names have moved."""

from lantm_core.features.links.predicted import explain_links  # noqa: F401
