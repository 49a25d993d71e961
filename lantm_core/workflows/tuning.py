"""Run a project's sweep, comparison and stability test, and keep each fit as it finishes."""

from collections.abc import Callable, Sequence
from contextlib import closing

from lantm_core.data.progress import Progress, Step, silent
from lantm_core.data.settings.sweep import SweepSettings
from lantm_core.pipeline.training import check_topics, fit_run
from lantm_core.project.project import Project
from lantm_core.project.stability import stability_store, stability_trials
from lantm_core.project.sweeps import begin_experiment, project_sweep, record_choice, sweep_store
from lantm_core.project.trials import TrialStore
from lantm_core.project.workspace import Workspace
from lantm_core.tuning.classification import label_classes
from lantm_core.tuning.comparison import comparison_trials
from lantm_core.tuning.experiment import Experiment
from lantm_core.tuning.grid import grid_trials
from lantm_core.tuning.running import Machines, Workload
from lantm_core.tuning.trials import Result, Trial


def run_sweep(
    project: Project, grid: SweepSettings, machines: Machines, progress: Progress = silent
) -> None:
    check_topics(grid.topics[-1], project.run.dataset)
    experiment = _begin(project, grid)
    run_missing(
        sweep_store(project), experiment, grid_trials(grid, experiment.base), machines, progress
    )


def run_comparison(project: Project, machines: Machines, progress: Progress = silent) -> None:
    experiment = _begin(project, grid=None)
    run_missing(
        sweep_store(project), experiment, comparison_trials(experiment.base), machines, progress
    )


def measure_stability(
    project: Project, machines: Machines | None = None, progress: Progress = silent
) -> None:
    experiment = Experiment(project.run.dataset, project.run.settings.model)
    trials = stability_trials(project)
    run_missing(stability_store(project), experiment, trials, machines or Machines(), progress)


def seconds_left(project: Project, store: TrialStore, trials: Sequence[Trial]) -> float:
    """About how long the missing ones of `trials` take on this machine."""
    workload = Workload.of(project.run.dataset, label_classes(project.run.corpus))
    return workload.estimate(store.missing(trials), store.results(trials), workers=None)


def adopt_cell(
    workspace: Workspace,
    project: Project,
    weight: float | None,
    topics: int,
    progress: Progress = silent,
) -> Project:
    """Refit a cell on all the links, as a new project that keeps the sweep."""
    run, sweep = project.run, project_sweep(project)
    model = Trial.of(run.settings.model).but(weight=weight, topics=topics)
    settings = run.settings.changed(model=model.applied_to(run.settings.model))
    refitted = fit_run(run.corpus, run.vocabulary, run.dataset, settings, progress)
    adopted = workspace.add(refitted, project.name, extras_from=project)
    if sweep:
        record_choice(adopted, sweep, weight, topics)
    return adopted


def run_missing(
    store: TrialStore,
    experiment: Experiment,
    trials: Sequence[Trial],
    machines: Machines,
    progress: Progress,
    after_each: Callable[[Trial, Result], None] | None = None,
) -> None:
    """Fit whichever `trials` are missing, and save each as it finishes."""
    if not (missing := store.missing(trials)):
        return
    cost = Workload.of(experiment.dataset, experiment.classes).seconds
    stage, done, total = f"Running {len(missing):,} fits", 0.0, sum(map(cost, missing))

    def heartbeat() -> None:
        progress(Step(stage, done, total))

    heartbeat()
    with closing(machines.run(experiment, missing, heartbeat)) as results:
        for trial, result in results:
            store.add(trial, result)
            done += cost(trial)
            if after_each:
                after_each(trial, result)
            heartbeat()


def _begin(project: Project, grid: SweepSettings | None) -> Experiment:
    run = project.run
    experiment = Experiment.with_hidden_links(run.corpus, run.dataset, run.settings.model)
    begin_experiment(project, experiment, grid)
    return experiment
