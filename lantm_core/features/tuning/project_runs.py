"""Moved. This goes once nothing imports it."""

from typing import Any

from lantm_core.features.tuning.sweeps import measure_stability as measure_stability
from lantm_core.features.tuning.sweeps import run_sweep as run_sweep


def adopt_cell(workspace: Any, project: Any, weight: float, topics: int) -> Any:
    from lantm_core.features.steering.refitting import save
    from lantm_core.features.tuning.sweeps import fit_cell

    fitted = fit_cell(project, weight, topics, None, lambda _: None)
    return save(workspace, fitted, project.name, project, with_sweeps=True)
