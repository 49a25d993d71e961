"""A project's sweeps and checks: running them, reading them, and how its setting was chosen."""

from dataclasses import replace
from typing import Any

import pandas as pd
from pydantic import BaseModel, Field

from lantm_core.core.history import Decision
from lantm_core.core.progress import Progress, silent
from lantm_core.core.prose import some
from lantm_core.core.settings.sweep import SYMBOLS, SweepSettings
from lantm_core.features.steering.fitting import Fitted
from lantm_core.features.steering.refitting import project_guide, refit_project
from lantm_core.features.tuning.experiment import Experiment
from lantm_core.features.tuning.recommendation import describe_cell, recommend
from lantm_core.features.tuning.running import Machines, run_missing
from lantm_core.features.tuning.scores import Comparison, Sweep, comparison_trials, grid_trials
from lantm_core.features.tuning.stability import stability_store, stability_trials
from lantm_core.features.tuning.trials import TrialStore
from lantm_core.project.project import Project
from lantm_core.training.fitting import check_topics


class _Latest(BaseModel):
    """The project's data never changes, but its experiment does with our version."""

    fingerprint: str = Field("0", pattern=r"^[0-9a-f]+$")
    hidden_links: int = 0
    grid: SweepSettings | None = None
    earlier: tuple[SweepSettings, ...] = ()

    @property
    def grids(self) -> tuple[SweepSettings, ...]:
        return (*self.earlier, self.grid) if self.grid else ()


class Swept(Decision):
    """So that later fits, which don't have the sweep's files, still tell of it."""

    kind = "swept"
    of_fit = True

    grid: SweepSettings
    extent: str

    @property
    def subject(self) -> str:
        return self.grid.model_dump_json()

    def sentence(self) -> str:
        return f"Swept {self.extent}"


class Chosen(Decision):
    """The next fit's setting came from a sweep.

    account: for the methods. sources: the projects that the sweep's fits came through.
    """

    kind = "chosen"
    of_fit = True

    account: str
    setting: str = ""
    grid: SweepSettings | None = None
    sources: tuple[str, ...] = ()

    def sentence(self) -> str:
        return f"Chose {self.setting or 'the setting'} from a sweep"


def run_sweep(
    project: Project, grid: SweepSettings, machines: Machines, progress: Progress = silent
) -> None:
    check_topics(grid.topics[-1], project.run.dataset)
    experiment = _begin(project, grid)
    trials = grid_trials(grid, experiment.base)
    try:
        run_missing(sweep_store(project), experiment, trials, machines, progress)
    finally:
        project.decide(*sweeps_run(project))


def run_comparison(project: Project, machines: Machines, progress: Progress = silent) -> None:
    experiment = _begin(project, grid=None)
    trials = comparison_trials(experiment.base)
    run_missing(sweep_store(project), experiment, trials, machines, progress)


def measure_stability(
    project: Project, machines: Machines | None = None, progress: Progress = silent
) -> None:
    run = project.run
    experiment = Experiment(run.dataset, run.settings.model, guide=project_guide(project))
    trials = stability_trials(project)
    run_missing(stability_store(project), experiment, trials, machines or Machines(), progress)


def fit_cell(
    project: Project,
    weight: float | None,
    topics: int,
    grid: SweepSettings | None,
    progress: Progress,
) -> Fitted:
    """Fit a cell of `grid`, or of the latest sweep, anew on all the links."""
    options: dict[str, Any] = {"anew": True, "topics": topics}
    if project.run.model.weight:
        options[project.run.model.weight] = weight
    decisions: list[Decision] = [*sweeps_run(project)]
    if sweeps := [sweep for sweep in project_sweeps(project) if grid in (None, sweep.grid)]:
        sweep = sweeps[-1]
        setting, advice = describe_cell(sweep, weight, topics), recommend(sweep)
        is_advised = advice and (advice.weight, advice.topics) == (weight, topics)
        rule = f", by the following rule. {advice.rule}" if advice and is_advised else "."
        account = f"The setting ({setting}) was chosen from {_extent(sweep)}{rule}"
        sources = (project.id, *adopted_from(project))
        decisions.append(Chosen(account=account, setting=setting, grid=sweep.grid, sources=sources))
    return refit_project(project, options, progress, decisions)


def _begin(project: Project, grid: SweepSettings | None) -> Experiment:
    """The project's experiment, which becomes the latest. Without a `grid`, the last one stays."""
    run, store = project.run, project.extras.sub("sweeps")
    experiment = Experiment.with_hidden_links(run.corpus, run.dataset, run.settings.model)
    experiment = replace(experiment, guide=project_guide(project))
    project.decide(*sweeps_run(project))  # an earlier version's sweep leaves the page now
    with store.lock():
        grid = grid or latest_grid(project)
        latest = _Latest(
            fingerprint=experiment.fingerprint,
            hidden_links=len(experiment.hidden),
            grid=grid,
            earlier=tuple(other for other in _latest(project).grids if other != grid),
        )
        store.write_json("latest", latest)
    return experiment


def _latest(project: Project) -> _Latest:
    store = project.extras.sub("sweeps")
    return store.read_json("latest", _Latest) if store.has("latest") else _Latest()


def latest_grid(project: Project) -> SweepSettings | None:
    return _latest(project).grid


def sweep_store(project: Project) -> TrialStore:
    """The sweep and the comparison hide the same links, so either can use the other's fits."""
    return TrialStore(project.extras.sub("sweeps").sub(_latest(project).fingerprint))


def project_sweep(project: Project) -> Sweep | None:
    """The latest sweep, as far as it has got; None before its first fit."""
    grid = latest_grid(project)
    return _sweep(project, grid) if grid else None


def project_sweeps(project: Project) -> list[Sweep]:
    """All that have a fit, oldest first."""
    return [sweep for grid in _latest(project).grids if (sweep := _sweep(project, grid))]


def swept_fits(project: Project) -> pd.DataFrame | None:
    """A row for each fit of any sweep. A fit that two sweeps share is there once."""
    if not (sweeps := project_sweeps(project)):
        return None
    keys = [*sweeps[-1].axes, "seed"]
    return pd.concat(sweep.fits for sweep in sweeps).groupby(keys, as_index=False).first()


def _sweep(project: Project, grid: SweepSettings) -> Sweep | None:
    base, hidden = project.run.settings.model, _latest(project).hidden_links
    results = sweep_store(project).results(grid_trials(grid, base))
    sweep = Sweep(grid, base, results, hidden, len(project.run.dataset.words))
    return None if sweep.fits.empty else sweep


def take_new_fits(project: Project, source: Project) -> None:
    """Copy the fits that `source` has finished since `project` was adopted from it."""
    if _latest(project).fingerprint == _latest(source).fingerprint:
        store, base = sweep_store(project), project.run.settings.model
        trials = [trial for grid in _latest(project).grids for trial in grid_trials(grid, base)]
        for trial, result in sweep_store(source).results(store.missing(trials)).items():
            store.add(trial, result)


def project_comparison(project: Project) -> Comparison | None:
    """None until it has been run, and for a corpus with no links to ask about."""
    store, base = sweep_store(project), project.run.settings.model
    trials = comparison_trials(base)
    if project.run.corpus.links.empty or store.missing(trials):
        return None
    return Comparison(base, store.results(trials), _latest(project).hidden_links)


def sweeps_run(project: Project) -> list[Swept]:
    """Those of the project's own that its history doesn't have yet, as far as they have got."""
    known = project.history.of(Swept)
    run = (Swept(grid=sweep.grid, extent=_extent(sweep)) for sweep in project_sweeps(project))
    return [swept for swept in run if swept not in known]


def adopted_from(project: Project) -> tuple[str, ...]:
    """The ids of the projects whose sweeps it inherited, nearest first."""
    choice = project.history.stretches()[-2].latest(Chosen)
    return choice.sources if choice else ()


def how_chosen(project: Project) -> str | None:
    """Sentences for a methods section, if this very fit was adopted from a sweep."""
    choice = project.history.stretches()[-2].latest(Chosen)
    return choice.account if choice else None


def tuning_account(project: Project) -> str:
    """Sentences for a methods section on the study's sweeps, whether or not they set the model.

    Without any, nothing is said: `lantm sweep` leaves no trace in a project.
    """
    history, sentences = project.history, []
    chain, stretches = history.chain, history.stretches()
    choices = [(fit, choice) for fit in chain if (choice := stretches[fit].latest(Chosen))]
    extents = {swept.grid: swept.extent for swept in (*history.of(Swept), *sweeps_run(project))}
    if choices:
        fit, choice = choices[-1]
        earlier = f"For fit {fit + 1}, {choice.account[0].lower()}{choice.account[1:]}"
        sentences.append(choice.account if fit == chain[-1] else earlier)
        if grid := choice.grid or next(iter(extents), None):
            extents.pop(grid, None)
    elif not all(history.fits[fit].version for fit in chain):
        sentences.append("How the settings of the earlier fits were chosen was not recorded.")
    compared = "We also compared" if choices else "We compared"
    return " ".join([*sentences, *(f"{compared} {extent}." for extent in extents.values())])


def _extent(sweep: Sweep) -> str:
    fits = sweep.fits
    axes = " and ".join(
        f"{SYMBOLS[axis]} in {{{', '.join(f'{value:g}' for value in sorted(set(fits[axis])))}}}"
        for axis in reversed(sweep.axes)
    )
    seeds = fits["seed"].nunique()
    extent = f"{some(len(fits), 'fit')} over {axes}, with "
    extent += "one seed" if seeds == 1 else f"{seeds} seeds"
    if sweep.hidden_links:
        extent += f" and the same {sweep.hidden_links:,} citations hidden from each"
    return extent
