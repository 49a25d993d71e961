"""Ways to a document: by search, as a bridge between fields, or by citations."""

import numpy as np
import streamlit as st

from lantm_core.analysis.topics.documents import bridges, search_documents, text_shares
from lantm_core.analysis.topics.relevance import largest
from lantm_core.project.project import Project
from lantm_core.ui.shared.document_list import document_link, document_list
from lantm_core.ui.shared.state import kept
from lantm_core.ui.shared.widgets import literal, notice, topic_chip

_LISTED = 30


def document_finder(project: Project) -> None:
    corpus = project.run.corpus
    query = st.text_input(
        "Search",
        placeholder="Search titles, text, authors and DOIs",
        icon=":material/search:",
        label_visibility="collapsed",
        **kept(project, "document-query"),
    )
    if not query.strip() and _bridges(project):
        return
    found = search_documents(corpus, query)
    if not len(found):
        notice("No document has all of those words. Try fewer.")
        return
    titled = np.isin(found, search_documents(corpus, query, found, fields=["title"]))
    cited = corpus.times_cited
    listed = found[largest(titled * (cited.max() + 1) + cited[found], _LISTED)]
    literal(f"{len(listed):,} of {len(found):,} documents", "caption")
    document_list(project, listed, [f"cited {n:,}×" if n else "" for n in cited[listed]])


def _bridges(project: Project) -> bool:
    """List them, if the links of this run make any."""
    run, topics = project.run, project.topics
    rows, gaps = bridges(run, topics, _LISTED)
    if not len(rows):
        return False
    literal("Bridges between fields", "heading")
    literal(
        "These documents are written in the words of one topic, but linked to another. "
        "The last column is how much of a document's topic mix its links change.",
        "caption",
    )
    worded = text_shares(run, topics, rows).argmax(axis=1)
    lines = []
    for row, gap, column in zip(rows, gaps, worded, strict=True):
        chips = (
            topic_chip(topics.numbers[c], topics.labels[c]) for c in (column, topics.main[row])
        )
        cells = (document_link(run.corpus, row), *chips, f"{gap:.0%}")
        lines.append(_line("td", cells))
    head = _line("th", ("Document", "By its words", "With its links", "Change"))
    st.html(f'<table class="bridges">{head}{"".join(lines)}</table>')
    return True


def _line(tag: str, cells: tuple[str, ...]) -> str:
    return "<tr>" + "".join(f"<{tag}>{cell}</{tag}>" for cell in cells) + "</tr>"
