"""Choosing a sweep, starting it and following it."""

from typing import Any

import streamlit as st

from lantm_core.data.settings.sweep import SweepSettings
from lantm_core.errors import LantmError
from lantm_core.jobs.task import ProjectTask
from lantm_core.jobs.tasks.tuning import SweepTask, app_machines
from lantm_core.pipeline.training import check_topics
from lantm_core.project.project import Project
from lantm_core.project.sweeps import latest_grid, sweep_store
from lantm_core.project.trials import TrialStore
from lantm_core.tuning.grid import PAPER_GRID, grid_trials, suggested_values
from lantm_core.tuning.trials import Trial
from lantm_core.ui.shared import jobs
from lantm_core.ui.shared.widgets import literal, notice
from lantm_core.workflows.tuning import seconds_left

_SECONDS_BETWEEN_LOOKS = 2
_FIELDS = SweepSettings.model_fields


def sweep_form(project: Project) -> None:
    presets = _presets(project)
    with st.expander("Set up a sweep", expanded=latest_grid(project) is None):
        preset = st.segmented_control(
            "Start from", presets, default=next(iter(presets)), required=True
        )
        try:
            grid = _grid_fields(presets[preset], key=f"grid-{project.id}-{preset}")
            check_topics(grid.topics[-1], project.run.dataset)
        except LantmError as error:
            notice(str(error), "error")
            return
        _run_button(project, grid, "Run the sweep")


def sweep_status(project: Project) -> None:
    """Progress while it runs, with a rerun whenever more fits are in; Resume if it stopped."""
    is_running, grid = jobs.watch(SweepTask, project=project.id), latest_grid(project)
    if is_running:
        _follow(project, _finished(project))
    elif grid and (done := _finished(project))[0] < done[1]:
        with st.container(border=True):
            literal(f"The sweep stopped after {done[0]:,} of its {done[1]:,} fits.")
            _run_button(project, grid, "Resume")


def offer(
    task: ProjectTask, label: str, project: Project, store: TrialStore, trials: list[Trial]
) -> None:
    """A button that starts `task`, or its progress, until its `trials` are all in `store`."""
    if not jobs.watch(task) and store.missing(trials):
        _start_button(task, label, _outlook(project, store, trials))


def _start_button(task: ProjectTask, label: str, outlook: str) -> None:
    job = jobs.latest(type(task), project=task.project)
    with st.container(horizontal=True, vertical_alignment="center"):
        busy = job is not None and job.active
        if st.button(label, type="primary", icon=":material/play_arrow:", disabled=busy):
            jobs.start(task)
            st.rerun()
        literal(outlook, "caption")


def _outlook(project: Project, store: TrialStore, trials: list[Trial]) -> str:
    """How many fits are left, and how long they should take."""
    if not (missing := len(store.missing(trials))):
        return "All of these fits are done."
    fits = f"{missing:,} fits" if missing > 1 else "1 fit"
    if missing < len(trials):
        fits += f" to go, of {len(trials):,}"
    time = jobs.duration(seconds_left(project, store, trials))
    if app_machines().ray:
        return f"{fits}, on the cluster. This machine alone would take about {time}."
    return f"{fits}: about {time}."


def _presets(project: Project) -> dict[str, dict[str, Any]]:
    base, presets = project.run.settings.model, {}
    if grid := latest_grid(project):
        presets["The last sweep"] = grid.model_dump()
    presets["Suited to this corpus"] = suggested = suggested_values(base, project.run.dataset)
    if project.run.model.uses_links:
        presets["The paper's grid"] = suggested | PAPER_GRID | {"seeds": 1}
    return presets


def _grid_fields(preset: dict[str, Any], key: str) -> SweepSettings:
    def labels(name: str) -> dict[str, Any]:
        field = _FIELDS[name]
        return {"label": field.title, "help": field.description, "key": f"{key}-{name}"}

    values: dict[str, Any] = {}
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        for name in filter(preset.get, ("xi", "eta", "topics")):
            usual = ", ".join(f"{value:g}" for value in preset[name])
            typed = st.text_input(value=usual, **labels(name))
            values[name] = typed.replace(",", " ").split() or [typed]
        seeds = st.number_input(min_value=1, value=preset["seeds"], width=130, **labels("seeds"))
        stability = preset.get("stability", preset["seeds"] > 1)
        stability = st.toggle(value=stability, **labels("stability"))
    return SweepSettings.checked(seeds=seeds, stability=stability, **values)


def _run_button(project: Project, grid: SweepSettings, label: str) -> None:
    outlook = _outlook(project, sweep_store(project), _trials(project, grid))
    _start_button(SweepTask(project=project.id, grid=grid), label, outlook)


def _trials(project: Project, grid: SweepSettings | None) -> list[Trial]:
    return grid_trials(grid, project.run.settings.model) if grid else []


def _finished(project: Project) -> tuple[int, int]:
    trials = _trials(project, latest_grid(project))
    return len(sweep_store(project).finished(trials)), len(trials)


@st.fragment(run_every=_SECONDS_BETWEEN_LOOKS)
def _follow(project: Project, shown: tuple[int, int]) -> None:
    if _finished(project) != shown:
        st.rerun()
    if shown[0]:
        literal(f"Showing {shown[0]:,} of {shown[1]:,} fits so far.", "caption")
