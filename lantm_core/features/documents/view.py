"""The Document page: ways to find one, and its text tinted by topic, its shares and its links."""

from base64 import b64encode
from html import escape

import numpy as np
import streamlit as st

from lantm_core.charts.palette import topic_colour
from lantm_core.core.fit import Floats
from lantm_core.core.numerics.matrices import Rows
from lantm_core.core.settings.vectors import NAMED_VECTORS
from lantm_core.core.topics import Topics
from lantm_core.features.documents.search import (
    best_matches,
    closest,
    documents_table,
    query_vector,
)
from lantm_core.features.documents.tasks import QueryTask
from lantm_core.features.links.predicted import ADDED_FOR
from lantm_core.features.map.networks import doi_address
from lantm_core.features.map.view.chosen import show_found_on_map
from lantm_core.features.steering.view import controls as steering
from lantm_core.features.topics.documents import (
    bridges,
    cited_and_citing,
    text_shares,
    topic_mentions,
)
from lantm_core.models.vectors.hub import downloaded_folder
from lantm_core.project.project import Project
from lantm_core.results.csv import csv_bytes
from lantm_core.training.topics.diagnostics import has_evidence
from lantm_core.training.topics.relevance import largest
from lantm_core.ui import jobs
from lantm_core.ui.document_list import byline, document_link, document_list, share_bars
from lantm_core.ui.forms import may_open_vectors
from lantm_core.ui.state import kept, recall
from lantm_core.ui.tables import document_table
from lantm_core.ui.widgets import download, html_table, literal, notice, topic_chip

PLACEHOLDER = "Describe it, and press Enter"
_USUAL, _MOST = 30, 500  # documents in a result
_FAR = 0.3  # a cosine that the named encoders also give to texts on other subjects
_LISTED = 30
_MOST_LETTERS = 20_000
_MOST_A_SIDE, _MOST_ADDED = 12, 200
_LINE_HEIGHT = 28
_HALF_WIDTH = 92


def document_finder(project: Project) -> None:
    corpus = project.run.corpus
    with st.container(horizontal=True, vertical_alignment="center"):
        by_meaning = is_by_meaning(project, "document")
        query = st.text_input(
            "Search",
            placeholder=PLACEHOLDER if by_meaning else "Search titles, text, authors and DOIs",
            icon=":material/search:",
            label_visibility="collapsed",
            **kept(project, "document-query"),
        )
        meaning_toggle(project, "document")
    if by_meaning and query.strip():
        _list_closest(project, query)
        return
    if not query.strip() and _bridges(project):
        return
    if not len(found := best_matches(corpus, query)):
        notice("No document has all of those words. Try fewer.")
        return
    cited, listed = corpus.cited_in_collection, found[:_LISTED]
    literal(f"{len(listed):,} of {len(found):,} documents", "caption")
    document_list(project, listed, [f"cited {n:,}×" if n else "" for n in cited[listed]])


def _bridges(project: Project) -> bool:
    """List them, if there are any."""
    run, topics = project.run, project.topics
    if not (found := bridges(run, topics, _LISTED)):
        return False
    literal("Bridges between fields", "heading")
    literal(
        "Each of these documents is written about two topics that are otherwise far apart, and is "
        "linked to documents of both. The clearest come first.",
        "caption",
    )
    lines = [
        [document_link(run.corpus, row)]
        + [
            topic_chip(side.topic, topics.labels[topics.column(side.topic)], topics)
            + f"<small>{side.share:.0%} of its text, {side.links:,} links</small>"
            for side in sides
        ]
        for row, sides in found
    ]
    html_table("bridges", ("Document", "Joins", "With"), lines)
    return True


def _list_closest(project: Project, query: str) -> None:
    if (found := closest_documents(project, "document", query)) is None:
        return
    rows, cosines = found
    with st.container(horizontal=True):
        if st.button("Show on the map", icon=":material/hub:"):
            show_found_on_map(project, rows, f"Closest in meaning to “{query.strip()}”")
        steering.exclude_documents(project, rows, "closest")
        steering.add_topic(project, "closest", name=query.strip(), rows=rows)
        download("CSV", lambda: csv_bytes(documents_table(project, rows, cosines)), "closest.csv")
    literal(
        "The closest come first. Closeness is a cosine: 1 is the same meaning, 0 is unrelated. "
        "Read the last few before you exclude them or make a topic.",
        "caption",
    )
    document_list(project, rows, [f"{cosine:.2f}" for cosine in cosines])


def has_sentence_vectors(project: Project) -> bool:
    return project.run.dataset.sentence_vectors is not None


def is_by_meaning(project: Project, page: str) -> bool:
    """Map searches too. Each page has its own controls, or a browser would show their defaults."""
    return has_sentence_vectors(project) and bool(recall(project, f"{page}-by-meaning"))


def meaning_toggle(project: Project, page: str) -> None:
    """Nothing, if the project has no sentence vectors."""
    if has_sentence_vectors(project):
        help = "Rank the documents by how close they are to a sentence, whatever words they use."
        st.toggle("By meaning", help=help, **kept(project, f"{page}-by-meaning"))


def closest_documents(project: Project, page: str, query: str) -> tuple[Rows, Floats] | None:
    """Rows, best first, and their cosines, under a slider for how many. None while it works."""
    vectors = project.run.dataset.sentence_vectors
    query = " ".join(query.split())
    if query_vector(project, query) is None and may_open_vectors(project.run.settings.model):
        _encode(project, query)
    vector = query_vector(project, query)
    if vectors is None or vector is None:
        return None
    most = min(_MOST, len(vectors))
    usual = min(_USUAL, 1 + most // 5)
    count = st.slider(
        "How many of the closest", 1, most, usual, width=480, **kept(project, f"{page}-closest")
    )
    rows, cosines = closest(vectors, vector, count)
    if project.run.settings.model.meaning in NAMED_VECTORS and cosines.max(initial=0) < _FAR:
        notice("No document is close to this. These are only the least distant.", "warning")
    return rows, cosines


def _encode(project: Project, query: str) -> None:
    encoder = project.run.settings.model.meaning
    task = QueryTask(project=project.id, query=query, encoder=encoder)
    if jobs.watch(task) or query_vector(project, query) is not None:
        return
    job = jobs.latest(task)
    if encoder in NAMED_VECTORS and not downloaded_folder(encoder):
        notice(
            f"This search needs the project's sentence encoder, {encoder}, which is not on this "
            f"machine. It is {NAMED_VECTORS[encoder]} MB, from Hugging Face."
        )
        is_wanted = st.button("Download it and search", type="primary")
    else:
        is_wanted = job is None or job.state == "done" or st.button("Search again")
    if is_wanted:
        jobs.start(task)
        st.rerun()


def document_heading(project: Project, row: int) -> None:
    corpus = project.run.corpus
    document = corpus.documents.iloc[row]
    source = f"id {escape(document['id'])}"
    if doi := document["doi"]:
        address = doi_address(doi)
        source = f'<a href="{address}" target="_blank" rel="noreferrer">doi:{escape(doi)}</a>'
    details = " · ".join(filter(None, (escape(byline(corpus, row)), source)))
    title = escape(corpus.headings.iat[row])
    st.html(f'<div class="lantm-header document-heading"><h1>{title}</h1><p>{details}</p></div>')


def tinted_text(project: Project, row: int) -> None:
    run, topics = project.run, project.topics
    full = run.corpus.documents["text"].iat[row] or run.corpus.documents["title"].iat[row]
    text, parts, done = full[:_MOST_LETTERS], [], 0
    for start, end, number in topic_mentions(run, topics, row, text):
        if start >= done:
            parts.append(
                f'{escape(text[done:start])}<mark data-topic="{number}" '
                f'title="{escape(topics.labels[topics.column(number)])}" '
                f'style="--topic:{topic_colour(number, topics)}">{escape(text[start:end])}</mark>'
            )
            done = end
    st.html(f'<div class="tinted-text">{"".join(parts)}{escape(text[done:])}</div>')
    if not run.corpus.documents["text"].iat[row]:
        literal("Its record has no abstract, so this is its title.", "caption")
    if len(text) < len(full):
        literal(f"The first {len(text):,} of {len(full):,} characters are shown.", "caption")
    if not run.dataset.counts[row].nnz:
        notice("None of its words is in the vocabulary, so its text says nothing of its topics.")
    elif parts:
        literal("A word that clearly speaks for one topic has that topic's colour.", "caption")


def document_shares(project: Project, row: int) -> None:
    topics = project.topics
    linked, worded = topics.theta[row], text_shares(project.run, topics, slice(row, row + 1))[0]
    literal("Its topics", "heading")
    if not topics.has_topic[row]:
        if not has_evidence(project.run.dataset, project.run.fit)[row]:
            literal("No word or link places it, so it is in no topic, share or trend.")
            return
        literal("Its main topic is hidden, so it is in no count, share or trend.", "caption")
    if abs(linked - worded).max() < 0.005:
        st.html(share_bars(topics, {"": linked}))
        return
    context = "its links" if project.run.dataset.graph[row].nnz else "similar documents"
    st.html(share_bars(topics, {f"With {context}": linked, "From its text alone": worded}))


def citation_network(project: Project, row: int) -> None:
    corpus, numbers = project.run.corpus, project.topics.main_numbers
    cites, citing = cited_and_citing(corpus, row)
    everyone = np.union1d(cites, citing)
    directed = corpus.report.directed
    literal("Citations within the collection" if directed else "Links", "heading")
    if not len(everyone):
        literal("It cites none of the other documents, and none of them cites it.", "caption")
        return
    heads = (f"It cites {len(cites):,}", f"Cited by {len(citing):,}")
    if not directed:
        cites, citing = np.array_split(everyone, 2)
        heads = (f"Linked to {len(everyone):,}", "")
    sides = [_most_cited_by_topic(project, rows) for rows in (cites, citing)]
    picture = _network_svg(numbers[row], numbers[sides[0]], numbers[sides[1]], project.topics)
    left, right = ("".join(document_link(corpus, other) for other in rows) for rows in sides)
    # Streamlit strips inline SVG, and HTML clips long titles better than SVG does.
    st.html(
        f'<div class="ego-network" style="--line:{_LINE_HEIGHT}px">'
        f"<b>{heads[0]}</b><small>this document</small><b>{heads[1]}</b><nav>{left}</nav>"
        f'<img alt="" src="data:image/svg+xml;base64,{b64encode(picture.encode()).decode()}">'
        f"<nav>{right}</nav></div>"
    )
    if max(len(cites), len(citing)) > _MOST_A_SIDE:
        with st.expander(f"The most cited are drawn. List all {len(everyone):,}"):
            relation = np.where(np.isin(everyone, cites), "Cited by this one", "Cites this one")
            document_table(project, everyone, "all-links", {"Link": relation} if directed else {})


def added_links(project: Project, row: int) -> None:
    """The links that the import made. They shape its topics and its predicted links too."""
    links = project.run.corpus.links
    own = links[(links["kind"] != "citation") & links[["source", "target"]].eq(row).any(axis=1)]
    own = own.assign(other=own["source"] + own["target"] - row).drop_duplicates("other")
    if len(own):
        with st.expander(f"Links added at import: {len(own):,}"):
            own = own[:_MOST_ADDED]
            document_list(project, own["other"].to_numpy(), own["kind"].map(ADDED_FOR).tolist())


def _most_cited_by_topic(project: Project, rows: Rows) -> Rows:
    rows = rows[largest(project.run.corpus.cited_in_collection[rows], _MOST_A_SIDE)]
    return rows[np.argsort(project.topics.main[rows], kind="stable")]


def _network_svg(centre: int, left: Rows, right: Rows, topics: Topics) -> str:
    """The first three are topic numbers for the colours. A node is `_LINE_HEIGHT` pixels high."""
    height = _LINE_HEIGHT * max(len(left), len(right), 1)
    shapes = []
    for x, numbers in ((-_HALF_WIDTH, left), (_HALF_WIDTH, right)):
        for place, number in enumerate(numbers):
            y = _LINE_HEIGHT * (place - (len(numbers) - 1) / 2)
            colour = topic_colour(number, topics)
            shapes.append(
                f'<path d="M0 0C{x / 2} 0 {x / 2} {y} {x} {y}" stroke="{colour}" fill="none" '
                f'stroke-width="1.5" opacity=".6"/>'
                f'<circle cx="{x}" cy="{y}" r="5" fill="{colour}"/>'
            )
    shapes.append(f'<circle r="11" fill="{topic_colour(centre, topics)}"/>')
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="200" height="{height}" '
        f'viewBox="-100 {-height / 2} 200 {height}">{"".join(shapes)}</svg>'
    )
