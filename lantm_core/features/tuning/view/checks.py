"""Moved. This goes once nothing imports it."""

from lantm_core.features.tuning.view import show_comparison as show_comparison
from lantm_core.features.tuning.view import show_stability as show_stability
