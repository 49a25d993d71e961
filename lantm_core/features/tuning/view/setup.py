"""Moved. This goes once nothing imports it."""

from lantm_core.features.tuning.view import chosen_sweep as chosen_sweep
from lantm_core.features.tuning.view import sweep_form as sweep_form
from lantm_core.features.tuning.view import sweep_status as sweep_status
