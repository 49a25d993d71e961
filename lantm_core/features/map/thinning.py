"""These names have moved."""

from lantm_core.features.map.positions import documents_inside  # noqa: F401
