"""One topic: its flags and their remedies, its words, its neighbours and its documents."""

from functools import partial
from html import escape

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from lantm_core.charts import screen
from lantm_core.charts.palette import topic_colour
from lantm_core.core.numerics.matrices import Rows
from lantm_core.core.topics import Edit, Topics
from lantm_core.features.field.counts import database_citations
from lantm_core.features.field.study import field_in
from lantm_core.features.map.view.chosen import show_topic_on_map
from lantm_core.features.steering.view import controls as steering
from lantm_core.features.topics.documents import (
    distinctive_keywords,
    most_cited_documents,
    name_mentions,
    search_documents,
    topic_documents,
)
from lantm_core.features.topics.flags import Flag, Remedy, topic_flags
from lantm_core.features.topics.tables import documents_ris, topic_documents_table
from lantm_core.features.topics.view import editing
from lantm_core.features.topics.view.overview import share_strip, times_found
from lantm_core.features.topics.view.subtopics import topic_subtopics
from lantm_core.features.trends.over_time import has_timeline
from lantm_core.features.trends.view import follow_words
from lantm_core.project.project import Project
from lantm_core.results.csv import csv_bytes
from lantm_core.results.result import Study
from lantm_core.training.run import Run
from lantm_core.training.topics.relevance import DEFAULT_WEIGHT, relevant_words, word_marginal
from lantm_core.training.topics.similarity import topic_similarity
from lantm_core.ui.document_list import document_list, share_bars
from lantm_core.ui.navigation import open_document, select_topic
from lantm_core.ui.state import kept
from lantm_core.ui.tables import clicked_cell
from lantm_core.ui.widgets import download, literal, notice, show_figure

_LISTED, _WORDS = 6, 15
_KEYWORDS, _FOLLOWED = 12, 4
_MOST_ROWS = 5_000
# The column that each order goes by, and whether it ascends. Ties stay most typical first.
_ORDERS = {
    "Most typical": None,
    "Largest share": ("Share", False),
    "Most cited": ("Cited", False),
    "Most cited here": ("Cited here", False),
    "Newest": ("Year", False),
    "Oldest": ("Year", True),
    "Title": ("Document", True),
}


def topic_detail(project: Project, number: int) -> None:
    _toolbar(project, number)
    share_strip(project.topics, number)
    with st.container(key="topic-title", horizontal=True, vertical_alignment="center"):
        colour = topic_colour(number, project.topics)
        badge = f'<span class="topic-number" style="--topic:{colour}">{number}</span>'
        st.html(badge, width="content")
        editing.name_field(project, number)
        editing.other_names_menu(project, number)
    editing.note_field(project, number)
    editing.show_refusal()
    _facts(project, number)
    _flags(project, number)
    topic_subtopics(project, number)
    words, documents = st.columns([5, 6], gap="large")
    with words:
        _words(project, number)
        _nearest(project.topics, number)
    with documents:
        _documents(project, number)
        _topic_keywords(project, number)
    _all_documents(project, number)


def _toolbar(project: Project, number: int) -> None:
    with st.container(key="toolbar", horizontal=True, vertical_alignment="center"):
        st.button("All topics", icon=":material/arrow_back:", on_click=select_topic, args=(None,))
        st.space("stretch")
        editing.undo_button(project)
        editing.merge_menu(project, number)
        steering.split_topic(project, number)
        steering.exclude_topic(project, number)
        hide = Edit(action="hide", topics=(number,))
        tip = "Its documents stay in the project, but in no count or share. Exclude takes them out."
        editing.edit_button(project, "Hide", hide, icon=":material/visibility_off:", help=tip)
        if st.button("Show on the map", icon=":material/hub:"):
            show_topic_on_map(project, number)


def _facts(project: Project, number: int) -> None:
    topics = project.topics
    column = topics.column(number)
    share, documents, named, coherence, stability = st.columns(5)
    share.metric("Share of the collection", f"{topics.shares[column]:.1%}")
    documents.metric("Documents", f"{topics.sizes[column]:,}", help="With it as their main topic.")
    named.metric(
        "Mention its name",
        f"{name_mentions(project.run, topics)[column]:,}",
        help="Those of its documents with a part of the name in their title, text or keywords.",
    )
    coherence.metric(
        "Coherence",
        f"{topics.coherence[column]:.2f}",
        help="How often its first ten words occur together in your documents (NPMI): 0 is chance, "
        f"and 1 is always. The median topic here has {np.median(topics.coherence):.2f}.",
    )
    found = times_found(project).get(number)
    stability.metric(
        "Stability",
        f"{found} runs" if found else "not checked",
        help="How often it returns with another seed and a resample of the documents. "
        "Measure it with Check stability, below the cards of all topics.",
    )
    if len(members := topics.members[column]) > 1:
        literal(f"Merged from topics {', '.join(map(str, members))}.", "caption")


@st.fragment
def _words(project: Project, number: int) -> None:
    literal("Words", "heading")
    weight = st.slider(
        "Relevance λ: lower values favour words that are peculiar to this topic",
        0.0,
        1.0,
        DEFAULT_WEIGHT,
        0.05,
        key="relevance",
        persist_state="session",
    )
    run, phi = project.run, project.topics.phi[[project.topics.column(number)]]
    shown = relevant_words(phi, word_marginal(run.fit), _WORDS, weight)[0]
    figure = _word_bars(run, project.topics, number, shown)
    show_figure(figure, "word-bars", config={"displayModeBar": False})
    literal("Click a word that says nothing, to drop it at the next refit.", "caption")
    st.html(steering.word_buttons(project, run.dataset.words[shown].tolist()))


def _word_bars(run: Run, topics: Topics, number: int, shown: Rows) -> go.Figure:
    """Bars are shares of documents, since what φ measures differs between models."""
    words = [screen.literal(word) for word in run.dataset.words[shown]]
    used = run.dataset.counts[:, shown].sign()
    own = used[topics.main_numbers == number]
    within, overall = (one.sum(axis=0).A1 / max(one.shape[0], 1) for one in (own, used))
    bars = [
        go.Bar(
            x=values,
            y=words,
            name=name,
            width=width,
            marker={"color": colour, "line": {"color": "white", "width": 1}},
            orientation="h",
            hovertemplate=f"Used by %{{x:.0%}} of {name.lower()}<extra></extra>",
        )
        for name, values, width, colour in (
            ("This topic's documents", within, 0.74, topic_colour(number, topics)),
            ("All documents", overall, 0.26, "#5b6577"),
        )
    ]
    return go.Figure(bars, screen.LAYOUT).update_layout(
        height=70 + 24 * len(words),
        margin={"l": 8, "r": 8, "t": 28, "b": 8},
        barmode="overlay",
        xaxis={"tickformat": ".0%", "fixedrange": True},
        yaxis={"type": "category", "autorange": "reversed", "dtick": 1, "fixedrange": True},
        yaxis_tickfont_size=14,
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
    )


def _nearest(topics: Topics, number: int) -> None:
    literal("Nearest topics", "heading")
    similarity = topic_similarity(topics)[topics.column(number)].copy()
    similarity[topics.column(number)] = -1
    st.html(share_bars(topics, {"Similarity in words and documents": similarity}, most=4))


def _documents(project: Project, number: int) -> None:
    topics, corpus = project.topics, project.run.corpus
    literal("Most typical documents", "heading")
    shares = topics.theta[:, topics.column(number)]
    typical = topic_documents(project.run, topics, number)[:_LISTED]
    document_list(project, typical, [f"{share:.0%}" for share in shares[typical]])
    cited = most_cited_documents(corpus, topics, number, _LISTED)
    if len(cited):
        directed = corpus.report.directed
        literal(f"Most {'cited' if directed else 'linked'} within the collection", "heading")
        document_list(
            project, cited, [f"{count:,}×" for count in corpus.cited_in_collection[cited]]
        )


def _flags(project: Project, number: int) -> None:
    topics = project.topics
    for flag in topic_flags(project.run, topics)[number]:
        reason = flag.reason
        if flag.partner and flag.kind != "near-duplicate":
            reason += f" Its nearest topic is {topics.labels[topics.column(flag.partner)]}."
        with st.container(horizontal=True, vertical_alignment="center"):
            notice(reason, "warning")
            for remedy in flag.remedies:
                _remedy(project, number, flag, remedy)


def _remedy(project: Project, number: int, flag: Flag, remedy: Remedy) -> None:
    key = f"flag-{number}-{flag.kind}"
    if remedy == "split":
        steering.split_topic(project, number, key)
    elif remedy == "exclude":
        steering.exclude_topic(project, number, key)
    elif remedy == "drop words":
        steering.drop_words(project, flag.words, key)
    elif flag.partner and len(project.topics) > 2:
        merge = Edit(action="merge", topics=(number, flag.partner))
        label = f"Merge with {flag.partner}"
        editing.edit_button(project, label, merge, key=key, icon=":material/merge:")


def _topic_keywords(project: Project, number: int) -> None:
    topics, keywords = project.topics, field_in(Study.of(project)).members("keyword")
    found = distinctive_keywords(keywords, project.run, topics, number, _KEYWORDS)
    if len(found):
        literal("Distinctive author keywords", "heading")
        items = (
            f'<li title="How many of the documents with this keyword are in this topic">'
            f"{escape(row.keyword)} <small>{row.documents:,} of {row.all_documents:,}</small></li>"
            for row in found.itertuples()
        )
        st.html(f'<ul class="keyword-list">{"".join(items)}</ul>')
    label = f"Follow its {'keywords' if len(found) else 'words'} over the years"
    if has_timeline(project.run.corpus.years) and st.button(label, icon=":material/trending_up:"):
        words = list(found["keyword"]) or topics.words[topics.column(number)]
        follow_words(project, words[:_FOLLOWED])


def _all_documents(project: Project, number: int) -> None:
    own = topic_documents(project.run, project.topics, number)
    if not len(own):
        return
    literal(f"All {len(own):,} documents with it as main topic", "heading")
    with st.container(horizontal=True, vertical_alignment="center"):
        query = st.text_input(
            "Search this topic",
            placeholder="Search their titles, text, authors and DOIs",
            icon=":material/search:",
            label_visibility="collapsed",
            **kept(project, f"topic-{number}-query"),
        )
        table = _listing(project, number, own)
        orders = [name for name, order in _ORDERS.items() if not order or order[0] in table]
        options = kept(project, "topic-order")
        order = st.selectbox("Order", orders, label_visibility="collapsed", width=180, **options)
        table = _sorted(table.loc[search_documents(project.run.corpus, query, own)], order)
        rows = table.index.to_numpy()
        found = partial(topic_documents_table, project, number, rows)
        name = f"topic_{number}_documents"
        download("CSV", lambda: csv_bytes(found()), f"{name}.csv", disabled=table.empty)
        download("RIS", lambda: documents_ris(found()), f"{name}.ris", disabled=table.empty)
    if table.empty:
        notice("None of them has all of those words. Try fewer.")
        return
    if len(rows) < len(own):
        literal(f"{len(rows):,} of them match, and the downloads hold those.", "caption")
    if len(rows) > _MOST_ROWS:
        literal(f"The first {_MOST_ROWS:,} are shown. The downloads hold all.", "caption")
    columns = {
        "Document": st.column_config.TextColumn(width=440),
        "Authors": st.column_config.TextColumn(width=160),
        "Year": st.column_config.NumberColumn(format="%d"),
        "Share": st.column_config.NumberColumn(format="%.0f%%", help="Its share of this topic."),
        "Cited": st.column_config.NumberColumn(help="Times cited, as the database counts."),
        "Cited here": st.column_config.NumberColumn(help="By documents of this collection."),
    }
    shown = table.head(_MOST_ROWS)
    if cell := clicked_cell(shown, "topic-documents", column_config=columns, placeholder=""):
        open_document(rows[cell[0]])


def _listing(project: Project, number: int, rows: Rows) -> pd.DataFrame:
    """Indexed by row, without the columns that this collection has nothing for."""
    corpus, topics = project.run.corpus, project.topics
    documents = corpus.documents.iloc[rows]
    journals = field_in(Study.of(project)).members("journal")  # each under one name
    columns = {
        "Document": corpus.headings.iloc[rows],
        "Authors": documents["authors"],
        "Year": documents["year"],
        "Share": 100 * topics.theta[rows, topics.column(number)],
        "Cited": database_citations(corpus).iloc[rows],
        "Cited here": corpus.cited_in_collection[rows] if len(corpus.citations) else None,
        "Journal": journals[~journals.index.duplicated()].reindex(rows),
    }
    return pd.DataFrame(columns, rows).replace("", None).dropna(axis=1, how="all")


def _sorted(table: pd.DataFrame, order: str) -> pd.DataFrame:
    if (by := _ORDERS[order]) is None:
        return table
    key = (lambda titles: titles.str.casefold()) if by[0] == "Document" else None
    return table.sort_values(by[0], ascending=by[1], kind="stable", key=key)
