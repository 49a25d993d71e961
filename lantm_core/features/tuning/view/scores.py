"""Moved. This goes once nothing imports it."""

from lantm_core.features.tuning.view import show_adoption as show_adoption
from lantm_core.features.tuning.view import show_cells as show_cells
from lantm_core.features.tuning.view import show_plots as show_plots
from lantm_core.features.tuning.view import show_recommendation as show_recommendation
