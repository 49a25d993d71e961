"""A project's sweep, its comparison with other models, and how its setting was chosen."""

from pydantic import BaseModel, Field

from lantm_core.data.settings.sweep import SYMBOLS, SweepSettings
from lantm_core.project.project import Project
from lantm_core.project.trials import TrialStore
from lantm_core.tuning.comparison import Comparison, comparison_trials
from lantm_core.tuning.experiment import Experiment
from lantm_core.tuning.grid import grid_trials
from lantm_core.tuning.recommendation import describe_cell, recommend
from lantm_core.tuning.scores import Sweep


class _Latest(BaseModel):
    """The project's data never changes, but its experiment does with our version."""

    fingerprint: str = Field("0", pattern=r"^[0-9a-f]+$")
    hidden_links: int = 0
    grid: SweepSettings | None = None


class _Choice(BaseModel):
    account: str


def begin_experiment(project: Project, experiment: Experiment, grid: SweepSettings | None) -> None:
    """Make `experiment` the latest. Without a `grid`, the last one stays."""
    store = project.extras.sub("sweeps")
    with store.lock():
        latest = _Latest(
            fingerprint=experiment.fingerprint,
            hidden_links=len(experiment.hidden),
            grid=grid or latest_grid(project),
        )
        store.write_json("latest", latest)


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
    latest, base = _latest(project), project.run.settings.model
    if latest.grid is None:
        return None
    results = sweep_store(project).results(grid_trials(latest.grid, base))
    sweep = Sweep(latest.grid, base, results, latest.hidden_links, len(project.run.dataset.words))
    return None if sweep.fits.empty else sweep


def project_comparison(project: Project) -> Comparison | None:
    store, base = sweep_store(project), project.run.settings.model
    trials = comparison_trials(base)
    if store.missing(trials):
        return None
    return Comparison(base, store.results(trials), _latest(project).hidden_links)


def record_choice(project: Project, sweep: Sweep, weight: float | None, topics: int) -> None:
    project.extras.write_json("choice", _Choice(account=_account(sweep, weight, topics)))


def how_chosen(project: Project) -> str | None:
    """Sentences for a methods section, if the project's setting was adopted from a sweep."""
    extras = project.extras
    return extras.read_json("choice", _Choice).account if extras.has("choice") else None


def _account(sweep: Sweep, weight: float | None, topics: int) -> str:
    fits, advice = sweep.fits, recommend(sweep)
    axes = " and ".join(
        f"{SYMBOLS[axis]} in {{{', '.join(f'{value:g}' for value in sorted(set(fits[axis])))}}}"
        for axis in reversed(sweep.axes)
    )
    seeds = fits["seed"].nunique()
    account = f"The setting was chosen from {len(fits)} fits over {axes}, with "
    account += "one seed" if seeds == 1 else f"{seeds} seeds"
    if sweep.hidden_links:
        account += f" and the same {sweep.hidden_links:,} citations hidden from each"
    if advice and (advice.weight, advice.topics) == (weight, topics):
        return f"{account}, by the following rule. {advice.rule}"
    return f"{account}: {describe_cell(sweep, weight, topics)} was picked by inspection."
