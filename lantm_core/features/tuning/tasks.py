"""Sweeps, stability and the comparison with other models, as background work."""

import os
from typing import ClassVar

from lantm_core.core.progress import Progress
from lantm_core.core.settings.sweep import SweepSettings
from lantm_core.features.steering.refitting import save
from lantm_core.features.steering.tasks import FitTask
from lantm_core.features.tuning import sweeps
from lantm_core.features.tuning.running import Machines
from lantm_core.jobs.task import ProjectTask
from lantm_core.project.workspace import Workspace


def app_machines() -> Machines:
    """Only whoever starts the server names a cluster, never a visitor."""
    return Machines(ray=os.environ.get("LANTM_RAY") or None)


class SweepTask(ProjectTask):
    title: ClassVar[str] = "The sweep"

    grid: SweepSettings

    def run(self, workspace: Workspace, progress: Progress) -> None:
        project = workspace.project(self.project)
        sweeps.run_sweep(project, self.grid, app_machines(), progress)
        for other in workspace.projects():  # one that was adopted meanwhile gets the rest of it
            if project.id in sweeps.adopted_from(other):
                sweeps.take_new_fits(workspace.project(other.id), project)


class ComparisonTask(ProjectTask):
    title: ClassVar[str] = "Comparing models"

    def run(self, workspace: Workspace, progress: Progress) -> None:
        sweeps.run_comparison(workspace.project(self.project), app_machines(), progress)


class StabilityTask(ProjectTask):
    title: ClassVar[str] = "Measuring stability"

    def run(self, workspace: Workspace, progress: Progress) -> None:
        sweeps.measure_stability(workspace.project(self.project), app_machines(), progress)


class AdoptTask(FitTask, ProjectTask):
    title: ClassVar[str] = "Refitting on all the links"

    weight: float | None
    topics: int
    grid: SweepSettings | None = None

    def run(self, workspace: Workspace, progress: Progress) -> None:
        project = workspace.project(self.project)
        fitted = sweeps.fit_cell(project, self.weight, self.topics, self.grid, progress)
        if self.may_keep(project, fitted):
            # The sweeps go with it, unless changes that waited have altered its documents or words.
            with_sweeps = fitted.run.dataset is project.run.dataset
            save(workspace, fitted, project.name, project, progress, with_sweeps)
