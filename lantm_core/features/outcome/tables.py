"""These names have moved."""

from lantm_core.features.outcome.results import predictions_table  # noqa: F401
