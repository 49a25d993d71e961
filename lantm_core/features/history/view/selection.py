"""Moved. This goes once nothing imports it."""

from lantm_core.features.history.view import selection_view as selection_view
