"""Predicted links: the strongest of the collection, those of one document, and their test."""

from html import escape

import numpy as np
import pandas as pd
import scipy.sparse as sp
import streamlit as st

from lantm_core.core.cache import cached
from lantm_core.core.corpus import Corpus
from lantm_core.core.numerics.matrices import undirected_graph
from lantm_core.core.prose import some
from lantm_core.features.links.check import BLEND, TOPICS_ONLY, link_check
from lantm_core.features.links.predicted import (
    ADDED_FOR,
    link_evidence,
    predicted_links,
    with_evidence,
)
from lantm_core.features.links.results import LINK_CHECK, check_verdict
from lantm_core.features.links.tasks import LinkCheckTask
from lantm_core.features.map.chart import DocumentMap
from lantm_core.features.map.positions import map_positions
from lantm_core.features.topics.documents import search_documents
from lantm_core.project.project import Project
from lantm_core.results.csv import csv_bytes
from lantm_core.results.result import Study
from lantm_core.training.links.sparse_rows import Rows, shared_neighbours
from lantm_core.training.links.suggestions import strongest_pairs, suggest_by_topics
from lantm_core.training.run import Run
from lantm_core.ui import jobs
from lantm_core.ui.document_list import document_link
from lantm_core.ui.navigation import open_document
from lantm_core.ui.results import show_result
from lantm_core.ui.state import kept, kept_choice
from lantm_core.ui.tables import clicked_point, topic_choice
from lantm_core.ui.widgets import download, html_table, literal, notice, screen_width, topic_chip

_SHOWN, _MOST_NEIGHBOURS = 50, 8
_FEW = 100
_KINDS = (*ADDED_FOR, "citation")


def predicted_section(project: Project) -> None:
    literal(
        "Pairs of documents that look linked but are not: citations that an author may have "
        "missed. Open a document for its own ten.",
        "caption",
    )
    with st.container():  # one slot whatever it shows, so that the list below stays in place
        _check_panel(project)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        query = st.text_input(
            "For documents that match",
            placeholder="Words, authors or a DOI",
            icon=":material/search:",
            **kept(project, "links-query"),
        )
        topic = topic_choice(project, "links-topic")
        method = _method_choice(project)
    with st.container(horizontal=True, vertical_alignment="center"):
        view = kept_choice(project, "links-view", "Show as", ["List", "Map"])
        across = st.toggle("Only between different topics", **kept(project, "links-across"))
        st.space("stretch")
        run = project.run
        suggestions = with_evidence(run, run.suggestions if method == BLEND else _by_topics(run))
        download(
            "Ten for each document (CSV)",
            lambda: csv_bytes(predicted_links(project, suggestions)),
            "predicted_links.csv" if method == BLEND else "predicted_links_by_topics.csv",
        )
    matching = _matching(project, suggestions, query, topic, across)
    if matching.empty:
        notice("No predicted link matches." if len(suggestions) else "No pair is left to link.")
        return
    pairs = strongest_pairs(matching, _SHOWN)
    dated = not np.isnan(run.corpus.years).all()
    literal(
        f"The {len(pairs)} strongest of {len(matching):,} suggestions. "
        + ("No document is told to cite a later one." if dated else "Directions need years."),
        "caption",
    )
    (_pair_table if view == "List" else _pair_map)(project, pairs)


def _matching(
    project: Project, suggestions: pd.DataFrame, query: str, topic: int | None, across: bool
) -> pd.DataFrame:
    ends = suggestions[["source", "target"]].to_numpy()
    numbers = project.topics.main_numbers[ends]
    wanted = np.ones(len(ends), dtype=bool)
    if query.strip():
        wanted &= np.isin(ends[:, 0], search_documents(project.run.corpus, query))
    if topic is not None:
        wanted &= (numbers == topic).any(axis=1)
    if across:
        wanted &= (numbers[:, 0] != numbers[:, 1]) & project.topics.has_topic[ends].all(axis=1)
    return suggestions[wanted]


def _pair_map(project: Project, pairs: pd.DataFrame) -> None:
    corpus, topics = project.run.corpus, project.topics
    ends = pairs[["source", "target"]].to_numpy()
    positions, cited = map_positions(project), corpus.cited_in_collection
    chart = DocumentMap(positions, topics, corpus.headings.tolist(), cited, predicted=ends)
    if (row := clicked_point(chart.on_screen(screen_width()), "links-map")) is not None:
        open_document(row)


def _method_choice(project: Project) -> str:
    return st.selectbox(
        "Ranked by",
        (BLEND, TOPICS_ONLY),
        **kept(project, "link-method"),
        width=230,
        help="Topics only is the LANTM paper's score: the cosine of two documents' topic shares. "
        "It usually finds fewer of the real links.",
    )


@cached
def _by_topics(run: Run) -> pd.DataFrame:
    return suggest_by_topics(run.corpus, run.fit.theta)


def document_suggestions(project: Project, row: int) -> None:
    run = project.run
    with st.container(horizontal=True, vertical_alignment="bottom"):
        literal("Predicted links", "heading")
        method = _method_choice(project)
    if method == BLEND:
        pairs = run.suggestions[run.suggestions["source"] == row]
    else:
        pairs = suggest_by_topics(run.corpus, run.fit.theta, np.array([row]))
    if pairs.empty:
        notice("Every other document is already linked to this one, or appeared after it.")
        return
    _pair_table(project, pairs, with_source=False)
    if not np.isnan(run.corpus.years[row]):
        literal(
            "Documents from later years are left out, as this one could not cite them.", "caption"
        )


def _pair_table(project: Project, pairs: pd.DataFrame, with_source: bool = True) -> None:
    """Each pair with its direction, its reasons and its score. Titles and topics are links."""
    corpus, topics, lines = project.run.corpus, project.topics, []
    evidence = zip(*link_evidence(project.run.dataset, topics, pairs), strict=True)
    sources, targets = pairs["source"].to_numpy(), pairs["target"].to_numpy()
    between = shared_neighbours(project.run.dataset.graph, sources, targets)
    ends = zip(sources, targets, pairs["score"], evidence, between, strict=True)
    for source, target, score, (column, words, _), neighbours in ends:
        lead = f"<p>{document_link(corpus, source)}</p>" if with_source else ""
        verb = "→ might cite" if corpus.years[source] > corpus.years[target] else "↔ might link to"
        pair = f"{lead}<p><em>{verb}</em>{document_link(corpus, target)}</p>"
        shared = (
            column >= 0 and topic_chip(topics.numbers[column], topics.labels[column], topics),
            f"<small>Words:</small> {escape(words)}" if words else "",
            _added_link(corpus, source, target),
            _neighbours(corpus, (source, target), neighbours.indices) if neighbours.nnz else "",
        )
        reasons = "".join(f"<div>{part}</div>" for part in shared if part) or "Nothing"
        lines.append((pair, reasons, f"{score:.2f}"))
    title = "Pair" if with_source else "This document"
    html_table("link-pairs", (title, "What they share", "Score"), lines)


def _added_link(corpus: Corpus, source: int, target: int) -> str:
    """A link that the import added raises a pair's score, so it is one of the reasons."""
    code = _link_kinds(corpus)[source, target]
    how = ADDED_FOR.get(_KINDS[code - 1]) if code else None
    return f"<small>Linked at import by</small> {how}" if how else ""


def _neighbours(corpus: Corpus, pair: tuple[int, int], rows: Rows) -> str:
    """Escaped HTML that names the documents linked to both, and says how."""
    kinds, items = _link_kinds(corpus), []
    names = ADDED_FOR | {"citation": "citation" if corpus.report.directed else "a listed link"}
    for row in np.sort(rows)[:_MOST_NEIGHBOURS].tolist():
        ways = (_KINDS[kinds[row, end] - 1] for end in pair)
        how = " and ".join(dict.fromkeys(names[way] for way in ways))
        items.append(f"<p>{document_link(corpus, row)}</p><small>by {how}</small>")
    if len(rows) > len(items):
        items.append(f"<p>and {len(rows) - len(items):,} more</p>")
    count = some(len(rows), "document")
    return f"<details><summary>Both are linked to {count}</summary>{''.join(items)}</details>"


@cached
def _link_kinds(corpus: Corpus) -> sp.csr_matrix:
    """(D, D): 1 + each link's place in `_KINDS`. A citation wins."""
    kinds = sp.csr_matrix((len(corpus), len(corpus)), dtype=np.int8)
    for code, kind in enumerate(_KINDS, 1):
        pairs = corpus.pairs[(corpus.links["kind"] == kind).to_numpy()]
        kinds = kinds.maximum(code * undirected_graph(pairs, len(corpus)).astype(np.int8))
    return kinds


def _check_panel(project: Project) -> None:
    if not len(project.run.corpus.citations):
        notice(
            "These documents came with no citations or links, so there are none to test the "
            "suggestions on. Read them as documents that are alike."
        )
        return
    task = LinkCheckTask(project=project.id)
    if jobs.watch(task):
        return
    if (results := link_check(project)) is not None:
        tested = results["tested"].iat[0]
        margin = f" With so few, allow ±{100 / tested**0.5:.0f} points." if tested < _FEW else ""
        with st.container(border=True):
            show_result(LINK_CHECK, Study.of(project))
            literal(f"{check_verdict(results)}.{margin}")
        return
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        literal(
            "How far can you trust this list? We can hide some of your citations, train again "
            "without them, and count how many are suggested."
        )
        jobs.start_button("Test on my documents", task, type="primary")
