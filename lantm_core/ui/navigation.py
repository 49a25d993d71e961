"""The pages, and the addresses of topics and documents.

topics?project=ID&topic=NUMBER and document?project=ID&document=NUMBER say all that those pages
show, so Back, a refresh and a bookmark return to it. Documents are numbered from 1.
"""

import ast
from functools import cache
from importlib import import_module
from typing import NamedTuple, NoReturn
from urllib.parse import urlencode

import streamlit as st

from lantm_core.core import webapp
from lantm_core.core.corpus import Corpus
from lantm_core.core.topics import Topics


class Page(NamedTuple):
    """section: of the menu, or "" for a page that opens from the sidebar's foot.
    then: the page that its foot leads on to, once there are topics. Pages whose step can fail
    lead on themselves.
    """

    section: str
    title: str
    icon: str
    purpose: str
    then: str | None = None


# In the order of a review.
PAGES = {
    "data": Page("Collect", "Data", "upload_file", "Add your documents."),
    "screen": Page("Collect", "Screen", "checklist", "Decide which papers belong in your review."),
    "field": Page("Collect", "The field", "bar_chart", "See who publishes what.", "topics"),
    "train": Page("Explore", "Train", "play_circle", "Find the topics."),
    "topics": Page("Explore", "Topics", "category", "Read, name and mend the topics.", "map"),
    "map": Page("Explore", "Map", "hub", "See which documents lie close together.", "trends"),
    "trends": Page("Explore", "Trends", "trending_up", "See what rises and fades.", "links"),
    "links": Page("Explore", "Links", "add_link", "Find missed papers and citations.", "tune"),
    "tune": Page("Finish", "Tune", "tune", "Check that the topics are stable.", "export"),
    "outcome": Page("Finish", "Outcome", "target", "See which topics predict it.", "export"),
    "export": Page("Finish", "Export", "download", "Take away a draft of your paper."),
    "projects": Page("", "Projects", "folder_open", "Open or download your projects."),
    "document": Page("", "Document", "search", "Find a document."),
}


def page(name: str, is_listed: bool = True) -> st.Page:
    entry = PAGES[name]
    return st.Page(
        webapp.PAGES / f"{name}.py",
        title=entry.title,
        icon=f":material/{entry.icon}:",
        url_path=name,
        visibility="visible" if is_listed and entry.section else "hidden",
    )


def sections(is_supervised: bool) -> dict[str, list[st.Page]]:
    grouped: dict[str, list[st.Page]] = {}
    for name, entry in PAGES.items():
        listed = page(name, is_listed=name != "outcome" or is_supervised)
        grouped.setdefault(entry.section or "Finish", []).append(listed)
    # Streamlit serves its default page at / only, and /data must work too.
    home = st.Page(lambda: go("data"), title="Home", default=True, visibility="hidden")
    grouped["Finish"].append(home)
    return grouped


@cache
def preload(name: str) -> None:
    """Import what a page's script imports, which takes seconds, before the user asks for it."""
    script = ast.parse((webapp.PAGES / f"{name}.py").read_text("utf-8"))
    for statement in script.body:
        if isinstance(statement, ast.ImportFrom) and statement.module:
            import_module(statement.module)


def go(name: str, **query: object) -> NoReturn:
    st.switch_page(page(name), query_params=_in_project(query))


def address(name: str, **query: object) -> str:
    """Relative, so that it holds under any sub-path."""
    return f"{name}?{urlencode(_in_project(query))}"


def _in_project(query: dict[str, object]) -> dict[str, str]:
    full = {"project": st.session_state.get("project")} | query
    return {name: str(value) for name, value in full.items() if value is not None}


def link(name: str, label: str | None = None, **query: object) -> None:
    label = label or f"Go to {PAGES[name].title}"
    st.page_link(page(name), label=label, query_params=_in_project(query))


def select_topic(number: int | None) -> None:
    st.query_params.pop("subtopic", None)
    if number is None:
        st.query_params.pop("topic", None)
    else:
        st.query_params["topic"] = str(number)


def clear_selection() -> None:
    for name in ("topic", "subtopic", "document", "view"):
        st.query_params.pop(name, None)


def has_selection() -> bool:
    return "topic" in st.query_params or "document" in st.query_params


def open_topic(number: int, subtopic: str | None = None) -> NoReturn:
    go("topics", topic=int(number), subtopic=subtopic)


def open_document(row: int) -> NoReturn:
    go("document", document=int(row) + 1)


def selected_topic(topics: Topics) -> int | None:
    """The number of the chosen topic, or of the one that it was merged into."""
    chosen = _selected("topic")
    groups = zip(topics.numbers, topics.members, strict=True)
    return next((number for number, members in groups if chosen in members), None)


def selected_document(corpus: Corpus) -> int | None:
    """The row of the chosen document."""
    row = _selected("document") - 1
    return row if 0 <= row < len(corpus) else None


def _selected(name: str) -> int:
    try:
        return int(st.query_params.get(name, 0))
    except ValueError:
        return 0
