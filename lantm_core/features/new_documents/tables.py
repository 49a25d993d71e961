"""These names have moved."""

from lantm_core.features.new_documents.prediction import new_documents_table  # noqa: F401
