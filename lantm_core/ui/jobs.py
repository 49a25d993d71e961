"""Starting background work from a page, and showing how it goes."""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np
import streamlit as st

from lantm_core.charts.lines import Line, Lines, Panel
from lantm_core.charts.parts import Axis
from lantm_core.jobs.job import Job
from lantm_core.jobs.task import Task
from lantm_core.ui import navigation, session
from lantm_core.ui.server import dispatcher
from lantm_core.ui.widgets import literal, notice, screen_width, show_figure

# Each look costs the server, and a queue may hold many visitors.
_SECONDS_BETWEEN_LOOKS, _SECONDS_BETWEEN_GLANCES = 0.25, 2
_SECONDS_BEFORE_A_CURVE = 8  # a short fit would be over before the browser had loaded plotly


def start(task: Task) -> Job:
    job = dispatcher().submit(session.workspace(), task)
    _awaited().add(job.id)
    return job


def start_button(label: str, task: Task, **button_options: Any) -> None:
    if st.button(label, **button_options):
        start(task)
        st.rerun()


def latest(task: Task | type[Task], **fields: Any) -> Job | None:
    """The newest job of this very task, or of this class with these values of its fields."""
    wanted = task.model_dump(mode="json") if isinstance(task, Task) else fields
    for job in dispatcher().jobs(session.workspace()):
        if job.kind == task.kind() and all(job.task.get(k) == v for k, v in wanted.items()):
            return job
    return None


def watch(task: Task | type[Task], **fields: Any) -> bool:
    """Show the latest such job's progress or failure, and rerun the page when it ends."""
    job = latest(task, **fields)
    if job is None:
        return False
    if active := job.active:
        _awaited().add(job.id)
        (_queue_view if job.state == "queued" else _live_view)(job)
    elif job.state == "failed":
        notice(f"{job.title} failed. {job.error}", "error")
    return active


def follow_new_projects() -> None:
    """Move this tab to the project that a job it waited for has made."""
    awaited = _awaited()
    for job in reversed(dispatcher().jobs(session.workspace())):
        if job.id in awaited and not job.active:
            awaited.discard(job.id)
            if job.project and job.project in session.workspace():
                session.open_project(job.project)


def show_activity() -> None:
    """A line for each job under way, for the sidebar of any page."""
    for job in dispatcher().jobs(session.workspace()):
        if job.active:
            _activity_line(job)


def _awaited() -> set[str]:
    if "awaited_jobs" not in st.session_state:  # a refresh must not lose sight of a running job
        jobs = dispatcher().jobs(session.workspace())
        st.session_state["awaited_jobs"] = {job.id for job in jobs if job.active}
    awaited: set[str] = st.session_state["awaited_jobs"]
    return awaited


@st.fragment(run_every=_SECONDS_BETWEEN_GLANCES)
def _activity_line(job: Job) -> None:
    if job.active:
        st.html(f'<p class="lantm-activity">{job.title}</p>')
    elif job.project and job.id in _awaited():
        st.rerun()
    elif job.state == "failed":
        notice(f"{job.title} failed. {job.error}", "error")


@st.fragment(run_every=_SECONDS_BETWEEN_GLANCES)
def _queue_view(job: Job) -> None:
    if job.state != "queued":
        st.rerun()
    _show_progress(job)


@st.fragment(run_every=_SECONDS_BETWEEN_LOOKS)
def _live_view(job: Job) -> None:
    if not job.active:
        st.rerun()
    _show_progress(job)
    navigation.preload("topics")  # the server has nothing else to do, and the worker its own core


def _show_progress(job: Job) -> None:
    step = job.live.step
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            literal(_status(job))
            if st.button("Cancel", key=f"cancel-{job.id}", disabled=job.live.cancelling):
                dispatcher().cancel(session.workspace(), job.id)
        st.progress(min(step.done / step.total, 1.0) if step.total else 0.0)
        is_long = time.time() - job.submitted > _SECONDS_BEFORE_A_CURVE
        if is_long and len(job.live.losses) > 1:
            show_losses(job.live.losses[:], f"loss-{job.id}")


def show_losses(losses: Sequence[float], key: str) -> None:
    curve = Line(np.arange(1, len(losses) + 1), np.array(losses))
    chart = Lines([Panel([curve])], Axis("Step", integer=True), Axis("Loss (lower is better)"))
    show_figure(chart.on_screen(min(screen_width(), 480)), key, config={"displayModeBar": False})


def _status(job: Job) -> str:
    if job.live.cancelling:
        return "Stopping…"
    if position := dispatcher().position(job):
        return f"{job.title} is waiting: number {position} in the queue."
    left = job.live.seconds_left
    return f"{job.live.step.stage}…" + ("" if left is None else f" about {duration(left)} left")


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
