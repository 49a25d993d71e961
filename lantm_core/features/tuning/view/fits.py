"""Moved. This goes once nothing imports it."""

from lantm_core.features.tuning.view import show_slider as show_slider
from lantm_core.features.tuning.view import show_splits as show_splits
