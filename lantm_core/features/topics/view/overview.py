"""All the topics together, in one of several views."""

from html import escape

import streamlit as st

from lantm_core.charts.palette import topic_colour
from lantm_core.core.prose import some
from lantm_core.core.topics import Topics
from lantm_core.features.steering.view.refit import refit_view
from lantm_core.features.topics.documents import name_mentions, typical_documents
from lantm_core.features.topics.flags import topic_flags
from lantm_core.features.topics.ldavis import ldavis_html
from lantm_core.features.topics.results import TREE
from lantm_core.features.topics.view import editing
from lantm_core.features.topics.view.check import check_view
from lantm_core.features.topics.view.naming import names_view
from lantm_core.features.topics.view.subtopics import subtopic_chips, subtopic_search
from lantm_core.features.topics.view.themes import themes_view
from lantm_core.features.tuning.stability import topic_stability
from lantm_core.features.tuning.view import stability_button
from lantm_core.project.project import Project
from lantm_core.results.result import Study
from lantm_core.training.topics.subtopics import view_subtopics
from lantm_core.ui import navigation
from lantm_core.ui.document_list import document_link
from lantm_core.ui.forms import may_open_vectors
from lantm_core.ui.results import show_result
from lantm_core.ui.state import kept, remember
from lantm_core.ui.widgets import literal

_SUBTOPICS = 4


def _topic_cards(project: Project) -> None:
    topics, corpus, found = project.topics, project.run.corpus, times_found(project)
    subtopics, mentions = view_subtopics(project.run, topics), name_mentions(project.run, topics)
    cards = []
    for column, rows in enumerate(typical_documents(project.run, topics)):
        number, share = topics.numbers[column], topics.shares[column]
        facts = [some(topics.sizes[column], "document"), f"{mentions[column]:,} mention its name"]
        if number in found:
            facts.append(f"found in {found[number]} runs")
        flags = "".join(
            f'<mark title="{escape(flag.reason)}">{flag.kind}</mark>'
            for flag in topic_flags(project.run, topics)[number]
        )
        words = " ".join(f"<span>{escape(word)}</span>" for word in topics.words[column])
        cards.append(
            f'<article data-topic="{number}" style="--topic:{topic_colour(number, topics)}">'
            f'<header><span class="topic-number">{number}</span>'
            f'<h3><a href="#">{escape(topics.names[column])}</a></h3><b>{share:.1%}</b></header>'
            f'<i style="--length:{share / topics.shares.max():.3f}"></i>'
            f"<p>{words}</p>{subtopic_chips(subtopics, subtopics.of_topic(number), _SUBTOPICS)}"
            f"<nav>{''.join(document_link(corpus, row, dated=False) for row in rows)}</nav>"
            f"<footer><small>{', '.join(facts)}</small>{flags}</footer></article>"
        )
    st.html(f'<div class="topic-cards">{"".join(cards)}</div>')


def share_strip(topics: Topics, chosen: int | None = None) -> None:
    """The whole collection as one bar, cut into its topics."""
    parts = "".join(
        f'<button data-topic="{number}" title="{escape(label)}: {share:.1%}" '
        f'aria-current="{str(number == chosen).lower()}" '
        f'style="--topic:{topic_colour(number, topics)};flex:{share * 100:.3f}">'
        f"{number if share > 0.018 else ''}</button>"
        for number, label, share in zip(topics.numbers, topics.labels, topics.shares, strict=True)
    )
    st.html(f'<div class="share-strip">{parts}</div>')


def times_found(project: Project) -> dict[int, str]:
    """For instance "9 of 10", by topic number. Empty until stability has been measured."""
    table = topic_stability(project)
    if table is None:
        return {}
    return {row.topic: f"{row.found} of {row.runs}" for row in table.itertuples()}


def _cards(project: Project) -> None:
    subtopic_search(project)
    _topic_cards(project)
    editing.hidden_topics(project)
    if not times_found(project):
        literal("Would another run find the same topics?", "heading")
        if may_open_vectors(project.run.settings.model):
            stability_button(project)


def _tree(project: Project) -> None:
    hint = "A pair that joins much nearer its names than the rest may be worth merging."
    show_result(TREE, Study.of(project), hint, config={"displayModeBar": False})


def _ldavis(project: Project) -> None:
    literal("Click a circle for its topic's words, or point at a word for its topics.", "caption")
    st.iframe(ldavis_html(project.topics, project.run.dataset), height="content")


def _new_documents(project: Project) -> None:
    # It loads the readers of files, and Topics must open fast.
    from lantm_core.features.new_documents.view import new_documents_page

    new_documents_page(project)


_VIEWS = {
    "Cards": _cards,
    "Names": names_view,
    "Themes": themes_view,
    "Tree": _tree,
    "pyLDAvis": _ldavis,
    "Refit": refit_view,
    "Check": check_view,
    "New documents": _new_documents,
}


def topics_overview(project: Project) -> None:
    navigation.select_topic(None)  # one that was hidden must not reopen when it is shown again
    asked = st.query_params.pop("view", "")  # other pages link to one
    for name in (name for name in _VIEWS if name.lower() == asked):
        remember(project, "topics-view", name)
    share_strip(project.topics)
    with st.container(horizontal=True, vertical_alignment="center"):
        view = st.segmented_control(
            "View",
            list(_VIEWS),
            default="Cards",
            required=True,
            label_visibility="collapsed",
            **kept(project, "topics-view"),
        )
        st.space("stretch")
        editing.undo_button(project)
        editing.tidy_menu(project)
    editing.show_refusal()
    _VIEWS[view](project)
