"""Choosing a topic from a list, or a point from a figure."""

from typing import Any

import plotly.graph_objects as go
import streamlit as st

from lantm_core.project.project import Project
from lantm_core.ui.shared.widgets import show_figure


def state_key(project: Project, name: str) -> str:
    return f"{name}-{project.id}"


def kept(project: Project, name: str) -> dict[str, Any]:
    """Widget options that keep its value while the user opens a detail and comes back."""
    return {"key": state_key(project, name), "persist_state": "session"}


def topic_choice(project: Project, name: str) -> int | None:
    """A topic's number, or None for all."""
    topics = project.topics
    numbers = {"All topics": None} | dict(zip(topics.labels, topics.numbers, strict=True))
    return numbers[st.selectbox("Topic", numbers, **kept(project, name))]


def clicked_point(figure: go.Figure, key: str, **chart_options: Any) -> int | None:
    """Show `figure`, and return the `customdata` of the point that was clicked."""
    event = show_figure(figure, key, on_select="rerun", selection_mode="points", **chart_options)
    return next((int(p["customdata"]) for p in event.selection.points if "customdata" in p), None)
