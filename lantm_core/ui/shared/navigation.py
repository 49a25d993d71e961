"""The pages, and moving between them with a topic or a document in hand."""

from typing import NamedTuple, NoReturn

import streamlit as st

from lantm_core.data.corpus import Corpus
from lantm_core.data.topics import Topics
from lantm_core.webapp import PAGES


class _Page(NamedTuple):
    section: str
    title: str
    icon: str


_PAGES = {
    "data": _Page("Start", "Data", "upload_file"),
    "train": _Page("Start", "Train", "play_circle"),
    "topics": _Page("Explore", "Topics", "category"),
    "map": _Page("Explore", "Map", "hub"),
    "document": _Page("Explore", "Document", "article"),
    "links": _Page("Explore", "Predicted links", "add_link"),
    "missed": _Page("Explore", "Papers you missed", "travel_explore"),
    "trends": _Page("Explore", "Trends", "trending_up"),
    "tune": _Page("Go further", "Tune", "tune"),
    "outcome": _Page("Go further", "Outcome", "target"),
    "new_documents": _Page("Go further", "New documents", "note_add"),
    "export": _Page("Keep", "Export", "download"),
    "projects": _Page("Keep", "Projects", "folder_open"),
}


def page(name: str) -> st.Page:
    _, title, icon = _PAGES[name]
    return st.Page(PAGES / f"{name}.py", title=title, icon=f":material/{icon}:", url_path=name)


def sections() -> dict[str, list[st.Page]]:
    # Streamlit serves its default page at / only, and /data must work too.
    home = st.Page(lambda: go("data"), title="Home", default=True, visibility="hidden")
    grouped: dict[str, list[st.Page]] = {"Start": [home]}
    for name, (section, _, _) in _PAGES.items():
        grouped.setdefault(section, []).append(page(name))
    return grouped


def go(name: str) -> NoReturn:
    st.switch_page(page(name))


def link(name: str, label: str | None = None) -> None:
    st.page_link(page(name), label=label or f"Go to {_PAGES[name].title}")


def select_topic(number: int | None) -> None:
    st.session_state["selected_topic"] = number


def select_document(row: int | None) -> None:
    st.session_state["selected_document"] = row


def open_topic(number: int) -> NoReturn:
    select_topic(int(number))
    go("topics")


def open_document(row: int) -> NoReturn:
    select_document(int(row))
    go("document")


def selected_topic(topics: Topics) -> int | None:
    """The number of the chosen topic, or of the one that it was merged into."""
    chosen = st.session_state.get("selected_topic")
    groups = zip(topics.numbers, topics.members, strict=True)
    return next((number for number, members in groups if chosen in members), None)


def selected_document(corpus: Corpus) -> int | None:
    row = st.session_state.get("selected_document")
    return row if row is not None and row < len(corpus) else None
