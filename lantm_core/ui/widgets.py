"""Small pieces that every page uses. Text given to them is shown as text, never as Markdown."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from html import escape
from typing import Any, Literal

import plotly.graph_objects as go
import streamlit as st

from lantm_core import models
from lantm_core.charts.palette import topic_colour
from lantm_core.core.errors import LantmError
from lantm_core.core.settings import ImportSettings, Settings, TextSettings
from lantm_core.core.settings.sweep import SweepSettings
from lantm_core.core.topics import Topics
from lantm_core.ui import navigation
from lantm_core.ui.server import KEY_COOKIE, grant_download

FLAGS = re.compile(r" \((--[a-z][^()']*(?:'[^']*')?)\)")
_FLAG = re.compile(r"--(?:no-)?([a-z-]+)(?: ('.+'))?")


def page_header(title: str, lead: str) -> None:
    st.html(f'<div class="lantm-header"><h1>{escape(title)}</h1><p>{escape(lead)}</p></div>')


def literal(text: str, style: Literal["body", "heading", "caption"] = "body") -> None:
    tag = "h3" if style == "heading" else "p"
    st.html(f'<{tag} class="lantm-text lantm-{style}">{escape(text)}</{tag}>')


def notice(text: str, kind: Literal["info", "warning", "error", "success"] = "info") -> None:
    words = escape(naming_controls(text))
    role = "alert" if kind == "error" else "status"
    st.html(f'<div class="lantm-notice lantm-{kind}" role="{role}">{words}</div>')


def topic_chip(number: int, label: str, topics: Topics | None = None) -> str:
    """HTML for a topic's colour and label. A click on it opens the topic."""
    colour = topic_colour(number, topics)
    dot = f'<span class="lantm-dot" style="background:{colour}"></span>'
    return f'<button class="lantm-chip" data-topic="{number}">{dot}{escape(label)}</button>'


def html_table(style: str, head: Iterable[str], rows: Iterable[Iterable[str]]) -> None:
    """For cells that hold links. Unlike other text here, they are HTML, already escaped."""
    lines = ["".join(f"<th>{cell}</th>" for cell in head)]
    lines += ("".join(f"<td>{cell}</td>" for cell in row) for row in rows)
    st.html(f'<table class="{style}"><tr>{"</tr><tr>".join(lines)}</tr></table>')


def empty_state(text: str, page: str | None = None) -> None:
    """Say why there is nothing here, and offer the page that changes that."""
    with st.container(border=True, horizontal_alignment="center"):
        st.html(f'<p class="lantm-empty">{escape(text)}</p>')
        if page:
            navigation.link(page)


def next_step(page: str) -> None:
    """Lead on to `page`, saying what it is for."""
    entry = navigation.PAGES[page]
    with st.container(key=f"next-step-{page}", horizontal=True, vertical_alignment="center"):
        navigation.link(page, f"Next: {entry.title}")
        literal(entry.purpose, "caption")


def screen_width() -> int:
    """Pixels that a chart can count on: fewer on a phone, once assets/clicks.js has told."""
    return int(st.session_state.get("clicks", {}).get("width") or 760)


def show_figure(figure: go.Figure, key: str, **chart_options: Any) -> Any:
    # Plotly's cloud button would send the figure away, and its logo links out.
    config = {"displaylogo": False, "showSendToCloud": False, **chart_options.pop("config", {})}
    return st.plotly_chart(figure, key=key, config=config, **chart_options)


def download(
    label: str, make_bytes: Callable[[], bytes], file_name: str, **button_options: Any
) -> None:
    """`label` is ours, not the user's. The file is made on the click, in another thread."""
    options: dict[str, Any] = {
        "key": f"download-{file_name}",
        "icon": ":material/download:",
    } | button_options
    key, failures = st.context.cookies.get(KEY_COOKIE), _download_failures()

    def make() -> bytes:
        try:
            data = make_bytes()
        except LantmError as error:
            failures.append(str(error))
            raise
        if key:
            grant_download(key, data)
        return data

    st.download_button(label, make, file_name, on_click="ignore", **options)


def explain_failed_downloads() -> None:
    """Streamlit itself says only that a download failed."""
    failures = _download_failures()
    while failures:
        notice(f"The file could not be made. {failures.pop()}", "error")


def _download_failures() -> list[str]:
    failures: list[str] = st.session_state.setdefault("download-failures", [])
    return failures


def naming_controls(message: str) -> str:
    """A message gives a flag in brackets of its own: "Choose another column (--text-column)". The
    command line shows that as it is. The app names the control instead, and where to find it.
    """
    return FLAGS.sub(_controls_for, message)


def _controls_for(match: re.Match[str]) -> str:
    """Nothing where the app has no such control, or the message has just named it."""
    titles, place, before = [], "", match.string[: match.start()]
    for flag, value in _FLAG.findall(match[1]):
        controls = _controls().get(flag.replace("-", "_"), {})
        if controls and not before.endswith(tuple(controls)):
            title, where = next(iter(controls.items()))
            titles.append(f"{value} for “{title}”" if value else f"“{title}”")
            place = where
    return f" ({' and '.join(titles)} {place})" if titles else ""


@cache
def _controls() -> dict[str, dict[str, str]]:
    """For each setting, its titles and their places. A sweep has some under another title."""
    places: dict[type[Settings], str] = {
        **dict.fromkeys(models.settings_classes(), "on the Train page"),
        ImportSettings: "on the Data page",
        TextSettings: "under Vocabulary on the Data page",
        SweepSettings: "on the Tune page",
    }
    controls: dict[str, dict[str, str]] = {}
    for kind, place in places.items():
        for name, field in kind.model_fields.items():
            if field.title:
                controls.setdefault(name, {}).setdefault(field.title, place)
    return controls
