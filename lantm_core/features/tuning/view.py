"""The sections of the Tune page."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import streamlit as st

from lantm_core.charts.palette import topic_colour
from lantm_core.core.errors import LantmError
from lantm_core.core.prose import some
from lantm_core.core.settings.sweep import SYMBOLS, SweepSettings
from lantm_core.core.settings.typed import numbers
from lantm_core.core.webapp import ASSETS
from lantm_core.features.steering.view.controls import confirm_losses
from lantm_core.features.tuning.charts import HeatMap, aligned_frames, topic_splits
from lantm_core.features.tuning.experiment import label_classes
from lantm_core.features.tuning.recommendation import recommend
from lantm_core.features.tuning.results import COMPARISON, STABILITY, against
from lantm_core.features.tuning.running import Workload
from lantm_core.features.tuning.scores import (
    METRICS,
    PAPER_GRID,
    SEEDS,
    Sweep,
    comparison_trials,
    contenders,
    grid_trials,
    suggested_values,
)
from lantm_core.features.tuning.stability import (
    RUNS,
    STABLE,
    TOPIC_WORDS,
    stability_store,
    stability_trials,
)
from lantm_core.features.tuning.sweeps import (
    adopted_from,
    how_chosen,
    latest_grid,
    project_comparison,
    project_sweeps,
    sweep_store,
    take_new_fits,
)
from lantm_core.features.tuning.tasks import (
    AdoptTask,
    ComparisonTask,
    StabilityTask,
    SweepTask,
    app_machines,
)
from lantm_core.features.tuning.trials import MOST_SHOWN, Trial, TrialStore, shown_rows
from lantm_core.jobs.task import ProjectTask
from lantm_core.project.project import Project
from lantm_core.results.csv import csv_bytes
from lantm_core.results.result import Study
from lantm_core.training.fitting import check_topics
from lantm_core.ui import jobs, navigation, session
from lantm_core.ui.navigation import open_document
from lantm_core.ui.results import show_result
from lantm_core.ui.state import kept
from lantm_core.ui.tables import topic_table
from lantm_core.ui.widgets import download, empty_state, literal, notice, screen_width, show_figure

_SECONDS_BETWEEN_LOOKS = 2
_LAST = "The last sweep"
_FIELDS = SweepSettings.model_fields
_NO_TOOLBAR = {"displayModeBar": False}
_HTML, _CSS, _JS = (
    (ASSETS / f"slider/slider.{kind}").read_text("utf-8") for kind in ("html", "css", "js")
)
_WORDS = 8
_SCORES = ("npmi", "auc", "macro_f1", "r2")
_ENDS = {"xi": ("Text only", "Follow the links"), "eta": ("Text only", "Follow the labels")}


def sweep_form(project: Project) -> None:
    presets = _presets(project)
    with st.expander("Set up a sweep", expanded=latest_grid(project) is None):
        preset = st.segmented_control(
            "Start from",
            presets,
            default=next(iter(presets)),
            required=True,
            **kept(project, "sweep-preset"),
        )
        try:
            grid = _grid_fields(project, preset, presets[preset])
            check_topics(grid.topics[-1], project.run.dataset)
        except LantmError as error:
            notice(str(error), "error")
            return
        _run_button(project, grid, "Run the sweep")


def sweep_status(project: Project) -> None:
    """Progress while it runs, with a rerun whenever more fits are in; Resume if it stopped."""
    grid, sources = latest_grid(project), _sources(project)
    # The sweep that a project was adopted from may still be running, in the earlier project.
    is_running = jobs.watch(SweepTask, project=project.id) or any(
        grid and jobs.watch(SweepTask(project=source.id, grid=grid)) for source in sources
    )
    done = _finished(project)
    if is_running:
        _follow(project, done)
    elif grid and done[0] < done[1]:
        with st.container(border=True):
            literal(f"The sweep stopped after {done[0]:,} of its {done[1]:,} fits.")
            _run_button(project, grid, "Resume")


def chosen_sweep(project: Project) -> Sweep | None:
    """The latest sweep, or an earlier one that the user picks."""
    sweeps = {_title(sweep.grid): sweep for sweep in reversed(project_sweeps(project))}
    if len(sweeps) < 2:
        return next(iter(sweeps.values()), None)
    return sweeps[st.selectbox("Sweep", sweeps, **kept(project, f"sweep-of-{len(sweeps)}"))]


def _title(grid: SweepSettings) -> str:
    axes = [f"{SYMBOLS[name]} = {_listed(own)}" for name, own in grid if own and name in SYMBOLS]
    seeds = some(grid.seeds, "seed") + (", with stability" if grid.stability else "")
    return " · ".join([*axes, seeds])


def _listed(values: Sequence[float]) -> str:
    return ", ".join(f"{value:g}" for value in values)


def _offer(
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
    if not (missing := store.missing(trials)):
        return "All of these fits are done."
    fits = some(len(missing), "fit")
    if len(missing) < len(trials):
        fits += f" to go, of {len(trials):,}"
    workload = Workload.of(project.run.dataset, label_classes(project.run.corpus))
    time = jobs.duration(workload.estimate(missing, store.results(trials), workers=None))
    if app_machines().ray:
        return f"{fits}, on the cluster. This machine alone would take about {time}."
    return f"{fits}: about {time}."


def _presets(project: Project) -> dict[str, dict[str, Any]]:
    base, presets = project.run.settings.model, {}
    if grid := latest_grid(project):
        presets[_LAST] = grid.model_dump()
    presets["Suited to this corpus"] = suggested = suggested_values(base, project.run.dataset)
    if project.run.model.uses_links:
        presets["The paper's grid"] = suggested | PAPER_GRID | {"seeds": 1}
    return presets


def _grid_fields(project: Project, title: str, preset: dict[str, Any]) -> SweepSettings:
    # The last sweep's controls begin afresh when another sweep becomes the last.
    group = f"grid-{_title(SweepSettings(**preset)) if title == _LAST else title}"

    def labels(name: str) -> dict[str, Any]:
        field = _FIELDS[name]
        return {"label": field.title, "help": field.description} | kept(project, f"{group}-{name}")

    values: dict[str, Any] = {}
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        for name in filter(preset.get, SYMBOLS):
            typed = st.text_input(value=_listed(preset[name]), **labels(name))
            values[name] = numbers(typed, are_whole=name == "topics") or [typed]
        seeds = st.number_input(min_value=1, value=preset["seeds"], width=130, **labels("seeds"))
        stability = st.toggle(value=preset["stability"], **labels("stability"))
    return SweepSettings.checked(seeds=seeds, stability=stability, **values)


def _run_button(project: Project, grid: SweepSettings, label: str) -> None:
    outlook = _outlook(project, sweep_store(project), _trials(project, grid))
    _start_button(SweepTask(project=project.id, grid=grid), label, f"{_title(grid)}. {outlook}")


def _trials(project: Project, grid: SweepSettings | None) -> list[Trial]:
    return grid_trials(grid, project.run.settings.model) if grid else []


def _sources(project: Project) -> list[Project]:
    workspace = session.workspace()
    return [workspace.project(id) for id in adopted_from(project) if id in workspace]


def _finished(project: Project) -> tuple[int, int]:
    for source in _sources(project):
        take_new_fits(project, source)
    trials = _trials(project, latest_grid(project))
    return len(sweep_store(project).finished(trials)), len(trials)


@st.fragment(run_every=_SECONDS_BETWEEN_LOOKS)
def _follow(project: Project, shown: tuple[int, int]) -> None:
    if _finished(project) != shown:
        st.rerun()
    if shown[0]:
        literal(f"Showing {shown[0]:,} of {shown[1]:,} fits so far.", "caption")


def _adopt(project: Project, sweep: Sweep, weight: float | None, topics: int) -> None:
    task = AdoptTask(project=project.id, weight=weight, topics=topics, grid=sweep.grid)
    job = jobs.latest(task)
    if not (job and job.active):
        jobs.start(task)
        st.toast("Refitting on all the links. It opens as a new project.")


def show_adoption(project: Project) -> None:
    """The refit's progress, and then a word on the project that it made."""
    if jobs.watch(AdoptTask, project=project.id) or confirm_losses(project, AdoptTask):
        return
    if how_chosen(project):
        with st.container(horizontal=True, vertical_alignment="center"):
            notice(f"This model was chosen from a sweep: {project.summary}.", "success")
            navigation.link("topics", "See its topics")


def show_recommendation(project: Project, sweep: Sweep) -> None:
    if (advice := recommend(sweep)) is None:
        return
    current = Trial.of(sweep.base)
    in_use = (current.weight, current.topics) == (advice.weight, advice.topics)
    with st.container(border=True, horizontal=True, vertical_alignment="center", gap="large"):
        with st.container(gap="xsmall"):
            prefix = "Recommended" if sweep.is_finished else "Best so far"
            literal(f"{prefix}: {advice.setting}", "heading")
            literal(" ".join([advice.rule, *advice.caveats]))
        st.button(
            "Current setting" if in_use else "Use this setting",
            type="primary",
            disabled=in_use,
            help="Refits on all the links, as a new project. The present one stays on Projects.",
            on_click=_adopt,
            args=(project, sweep, advice.weight, advice.topics),
        )


def show_plots(project: Project, sweep: Sweep) -> None:
    varied = [axis for axis in sweep.axes if len(getattr(sweep.grid, axis)) > 1] or sweep.axes[:1]
    views = {f"Against {SYMBOLS[axis]}": axis for axis in varied}
    options = [*views, "Heat map"] if len(varied) > 1 else list(views)
    with st.container(horizontal=True, vertical_alignment="center"):
        view = st.segmented_control(
            "Plot",
            options,
            default=options[0],
            required=True,
            label_visibility="collapsed",
            **kept(project, "sweep-plot"),
        )
        if view not in views:
            metric = st.selectbox(
                "Score",
                sweep.metrics,
                format_func=lambda name: METRICS[name].title,
                label_visibility="collapsed",
                width=260,
                **kept(project, "heat-map-score"),
            )
    if view in views:
        show_result(against(views[view], sweep), Study.of(project), config=_NO_TOOLBAR)
    else:
        figure = HeatMap(sweep, metric).on_screen(screen_width())
        show_figure(figure, "sweep-heat-map", config=_NO_TOOLBAR)
        literal("Means over seeds. Darker is better.", "caption")
    with st.expander("What the scores mean"):
        st.markdown(
            "\n".join(f"- **{METRICS[m].title}.** {METRICS[m].explanation}" for m in sweep.metrics)
        )


def show_cells(project: Project, sweep: Sweep) -> None:
    table = sweep.means.sort_values(sweep.axes[::-1])

    def use_clicked() -> None:  # a callback sees the table as it was shown, before newer fits
        cell = table.iloc[st.session_state["use-cell"]["row"]]
        _adopt(project, sweep, cell.get(sweep.grid.weight_name), cell["topics"])

    columns = {
        "use": st.column_config.ButtonColumn("", width=70, key="use-cell", on_click=use_clicked),
        **{axis: st.column_config.NumberColumn(SYMBOLS[axis]) for axis in sweep.axes},
        **_score_columns(),
    }
    literal("Every setting", "heading")
    literal("Means over seeds. “Use” refits a setting on all the links and opens it.", "caption")
    st.dataframe(
        table.assign(use="Use"),
        column_config=columns,
        column_order=["use", *table.columns],
        hide_index=True,
        placeholder="",
    )
    download("sweep.csv", lambda: csv_bytes(sweep.fits), "sweep.csv")


def _score_columns() -> dict[str, Any]:
    return {
        name: st.column_config.NumberColumn(metric.title, help=metric.explanation, format="%.3f")
        for name, metric in METRICS.items()
    }


def show_slider(project: Project, sweep: Sweep) -> None:
    """Every fit goes to the browser at once, so dragging never asks the server."""
    grid, current = sweep.grid, Trial.of(sweep.base)
    ready = [k for k in grid.topics if sum(bool(sweep.first_seed(w, k)) for w in grid.weights) > 1]
    if not (ready and grid.weight_name):
        empty_state("The slider needs finished fits at two or more weights. Run such a sweep.")
        return
    topics = min(ready, key=lambda topics: abs(topics - current.topics))
    if len(ready) > 1:
        topics = st.segmented_control(
            "Number of topics (K)",
            ready,
            default=topics,
            required=True,
            **kept(project, "slider-topics"),
        )
    events = st.components.v2.component("weight_slider", html=_HTML, css=_CSS, js=_JS)(
        key=f"slider-{project.id}-{topics}",
        data=_slider_data(project, sweep, topics),
        on_adopt_change=lambda: None,
        on_open_change=lambda: None,
    )
    if sweep.hidden_links:
        literal("These fits lack the hidden citations, so a refit differs a little.", "caption")
    if len(project.run.corpus) > MOST_SHOWN:
        literal(f"The map and the counts are of a sample of {MOST_SHOWN:,} documents.", "caption")
    if events.get("adopt") in grid.xi + grid.eta:
        _adopt(project, sweep, events["adopt"], topics)
        st.rerun()
    if events.get("open") is not None:
        open_document(events["open"])


def _slider_data(project: Project, sweep: Sweep, topics: int) -> dict[str, Any]:
    """What slider.js draws, documents most cited first."""
    run, name = project.run, sweep.axes[0]
    rows = shown_rows(len(run.corpus))
    order = np.argsort(-run.corpus.cited_in_collection[rows], kind="stable")
    frames = []
    for frame in aligned_frames(sweep, topics, run.fit.theta):
        x, y = (1000 * frame.positions[order].T).round().astype(int).tolist()
        means = sweep.means.set_index(sweep.axes).loc[frame.weight, topics].dropna()
        frames.append(
            {
                "weight": frame.weight,
                "x": x,
                "y": y,
                "main": frame.theta[order].argmax(axis=1).tolist(),
                "shares": frame.theta.mean(axis=0, dtype=float).round(4).tolist(),
                "words": run.dataset.words[frame.words[:, :_WORDS]].tolist(),
                "scores": [f"{METRICS[m].title} {means[m]:.3f}" for m in _SCORES if m in means],
            }
        )
    own = project.topics if topics == len(run.fit.phi) else None  # only then are they its numbers
    return {
        "symbol": SYMBOLS[name],
        "ends": _ENDS[name],
        "current": Trial.of(sweep.base).weight,
        "isCurrentSize": topics == sweep.base.topics,
        "colours": [topic_colour(number, own) for number in range(1, topics + 1)],
        "rows": rows[order].tolist(),
        "titles": run.corpus.headings.iloc[rows[order]].str[:140].tolist(),
        "frames": frames,
    }


def show_splits(project: Project, sweep: Sweep) -> None:
    weight, weights = sweep.grid.weights[0], sweep.grid.xi or sweep.grid.eta
    if len(weights) > 1:
        current = Trial.of(sweep.base).weight or 0
        weight = st.segmented_control(
            f"At {SYMBOLS[sweep.axes[0]]}",
            weights,
            default=min(weights, key=lambda weight: abs(weight - current)),
            format_func="{:g}".format,
            required=True,
            **kept(project, "splits-weight"),
        )
    splits = topic_splits(sweep, weight, project.run, project.topics)
    if splits is None:
        empty_state("This plot needs finished fits at two or more values of K.")
        return
    literal(
        "Each bar is a topic, as tall as its documents and coloured like their topic in the "
        "current model. A ribbon that forks is a theme that splits; ribbons that cross are themes "
        "that depend on K. The thinnest are left out.",
        "caption",
    )
    show_figure(splits.on_screen(screen_width()), "topic-splits", config=_NO_TOOLBAR)


def stability_button(project: Project) -> None:
    """The offer to measure stability, then its progress, and nothing once it is measured."""
    task = StabilityTask(project=project.id)
    _offer(task, "Check stability", project, stability_store(project), stability_trials(project))


def show_stability(project: Project) -> None:
    literal(
        f"Would another seed, or a slightly different collection, give other themes? The model is "
        f"trained {RUNS} more times, each with a new seed on a random two thirds of the "
        f"documents. A topic counts as found where half of its {TOPIC_WORDS} leading words come "
        "back together.",
        "caption",
    )
    stability_button(project)
    if STABILITY.unmet(study := Study.of(project)):
        return
    table = STABILITY.table(study)
    runs, stable = map(int, table[["runs", "stable_topics"]].iloc[0])
    literal(
        f"{stable} of {len(table)} topics are found in at least {STABLE:.0%} of runs", "heading"
    )
    if unstable := table["unstable"].sum():
        literal(
            f"A topic found in fewer than half of them ({unstable} here) depends on the seed or on "
            "particular documents. Don't build a claim on it, or try fewer topics."
        )
    table["words"] = [", ".join(words[:4]) for words in project.topics.words]
    columns = {
        "topic": st.column_config.NumberColumn("Topic", width=50),
        "name": st.column_config.TextColumn("Name", width=400),
        "found": st.column_config.ProgressColumn(
            "Found in", format=f"%d of {runs} runs", max_value=runs, color="primary", width=200
        ),
        "words": st.column_config.TextColumn("Words"),
    }
    topic_table(table, "stability", column_config=columns, column_order=columns, height="content")


def show_comparison(project: Project) -> None:
    if project.run.corpus.links.empty:
        empty_state(
            "These documents have no links, so there are none that could have helped. To use "
            "citations, add an edge list, or an export with references.",
            "data",
        )
        return
    base = project.run.settings.model
    linked, *others, last = contenders(base)
    literal(
        f"{linked}, beside models that read only the text: {', '.join(others)} and {last}. "
        f"All get the same words, {base.topics} topics and {SEEDS} seeds, and are scored on the "
        "same hidden citations.",
        "caption",
    )
    task, trials = ComparisonTask(project=project.id), comparison_trials(base)
    _offer(task, "Compare the models", project, sweep_store(project), trials)
    if (comparison := project_comparison(project)) is None:
        return
    notice(comparison.verdict, "success" if comparison.helped else "warning")
    show_result(COMPARISON, Study.of(project), config=_NO_TOOLBAR)
    means = comparison.scores.pivot_table("mean", "model", "metric", sort=False)
    st.dataframe(means.rename_axis("Model"), column_config=_score_columns())
