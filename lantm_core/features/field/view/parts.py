"""What the views share: a heading with its downloads, and the documents behind a count."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from lantm_core.charts.drawing import Chart
from lantm_core.core.numerics.matrices import Rows
from lantm_core.core.prose import some
from lantm_core.features.field.view.scope import Scope
from lantm_core.features.map.networks import doi_address
from lantm_core.results.csv import csv_bytes
from lantm_core.ui.document_list import byline
from lantm_core.ui.navigation import open_document
from lantm_core.ui.tables import clicked_cell, clicked_point
from lantm_core.ui.widgets import download, literal, screen_width

_OF_DOCUMENTS = ["year", "times_cited", "citations_per_year", "cited_in_collection"]
_NUMBERS = {
    "rank": ("Rank", "%d"),
    "year": ("Year", "%d"),
    "times_cited": ("Citations", "localized"),
    "citations_per_year": ("Per year", "%.1f"),
    "cited_in_collection": ("In the collection", "localized"),
    "documents": ("Documents", "localized"),
    "citations": ("Citations", "localized"),
    "h_index": ("h-index", "%d"),
    "international": ("International", "localized"),
    "international_share": ("International share", "percent"),
    "links": ("Links", "%d"),
    "link_strength": ("Link strength", "%.1f"),
    "cluster": ("Cluster", "%d"),
    "topic": ("Topic", "%d"),
    "mean_year": ("Mean year", "%.1f"),
    "peak_year": ("At its height", "%d"),
    "peak_share": ("Share then", "percent"),
    "burst_first_year": ("Burst from", "%d"),
    "burst_last_year": ("To", "%d"),
    "burst_share": ("Share in burst", "percent"),
    "other_share": ("In other years", "percent"),
}


def section(title: str, caption: str, table: pd.DataFrame, name: str) -> None:
    """The heading of a table that is no declared result."""
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(gap="xxsmall"):
            literal(title, "heading")
            literal(caption, "caption")
        download("CSV", partial(csv_bytes, table), f"{name}.csv")


def clicked_once(chart: Chart | None, key: str) -> int | None:
    """Show `chart`, and return what a click on it gives. A new key then forgets the selection."""
    figure = chart and chart.on_screen(screen_width())
    clicks = st.session_state.setdefault(f"{key}-clicks", 0)
    point = clicked_point(figure, f"{key}-{clicks}", config={"displayModeBar": False})
    st.session_state[f"{key}-clicks"] += point is not None
    return point


def clicked_row(table: pd.DataFrame, heading: str, key: str, height: int = 560) -> int | None:
    """Show a table of names, without its empty columns, and return the place of a click."""
    columns = _number_columns() | {
        "name": st.column_config.TextColumn(heading, width="large" if "rank" in table else 300),
        "spellings": st.column_config.TextColumn("Spellings", width=640),
        "bursting_now": st.column_config.CheckboxColumn("Bursting now"),
    }
    table, height = table.dropna(axis="columns", how="all"), min(height, 38 + 35 * len(table))
    cell = clicked_cell(table, key, column_config=columns, height=height, placeholder="")
    return None if cell is None else cell[0]


def _number_columns() -> dict[str, Any]:
    return {
        name: st.column_config.NumberColumn(
            label, format=form, width=55 if name == "rank" else None
        )
        for name, (label, form) in _NUMBERS.items()
    }


@st.dialog("Documents", width="large", on_dismiss="rerun")
def show_documents(scope: Scope, title: str, rows: Rows) -> None:
    documents = scope.field.collection.documents.loc[rows].sort_values(
        "times_cited", ascending=False
    )
    count = some(len(rows), "document")
    caption = " · ".join(filter(None, (count, scope.part, "Click one to read it.")))
    section(title, caption, documents, "documents")
    if (row := clicked_document(scope, documents, "field-documents")) is not None:
        read(scope, row, _abstract)


def clicked_document(
    scope: Scope, documents: pd.DataFrame, key: str, height: int = 400
) -> int | None:
    """documents: some rows of `Field.documents`, perhaps with a rank."""
    table = documents.assign(title=scope.study.corpus.headings.iloc[documents.index])
    table = table.filter(["rank", "title", *_OF_DOCUMENTS, "authors", "journal"])
    table = table.loc[:, (table.notna() & table.ne("")).any()]
    columns = _number_columns() | {
        "title": st.column_config.TextColumn("Document", width="large"),
        "authors": st.column_config.TextColumn("Authors", width="medium"),
        "journal": st.column_config.TextColumn("Journal", width="medium"),
    }
    size = min(height, 38 + 35 * len(table))
    cell = clicked_cell(table, key, column_config=columns, height=size, placeholder="")
    return None if cell is None else int(table.index[cell[0]])


def read(scope: Scope, row: int, show: Callable[[Scope, int], None] | None = None) -> None:
    """On the Document page. Before training there is none, so `show` does, or else a dialog."""
    if scope.project:
        open_document(row)
    (show or _abstract_dialog)(scope, row)


def _abstract(scope: Scope, row: int) -> None:
    corpus = scope.study.corpus
    document = corpus.documents.iloc[row]
    literal(corpus.headings.iat[row], "heading")
    literal(byline(corpus, row), "caption")
    literal(document["text"])
    if document["doi"]:
        st.link_button("At the publisher's", doi_address(document["doi"]))


_abstract_dialog = st.dialog("Document", width="medium", on_dismiss="rerun")(_abstract)
