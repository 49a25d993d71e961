"""The sections of the Trends page: topics, subtopics and words over time, and citation flow."""

from collections.abc import Sequence
from html import escape
from typing import NoReturn

import numpy as np
import streamlit as st

from lantm_core.charts.palette import topic_links
from lantm_core.features.trends import results
from lantm_core.features.trends.tables import (
    MOST_WORDS,
    in_period,
    typed_words,
    using,
    with_keywords,
)
from lantm_core.project.project import Project
from lantm_core.results.computed import Computed
from lantm_core.results.result import Result, Study
from lantm_core.ui import navigation
from lantm_core.ui.navigation import open_topic
from lantm_core.ui.results import result_heading
from lantm_core.ui.state import kept, remember
from lantm_core.ui.tables import clicked_point
from lantm_core.ui.widgets import empty_state, literal, notice, screen_width, topic_chip

_STRONGEST_FLOWS = 8

VIEW = "Words"


def rising_and_fading(study: Study) -> None:
    if not (dated := chosen_period(study)) or not (shown := show_topics(results.TRENDS, dated)):
        return
    for row in shown.table[shown.table["trend"] == "conflicting"].itertuples():
        notice(f"{row.topic}. {row.name}: {results.trend_sentence(row)}", "warning")
    show_topics(results.GROWTH, dated)


def by_year(study: Study) -> None:
    if dated := chosen_period(study):
        as_counts = st.toggle("Counts", **kept(study.project, "trends-counts"))
        show_topics(results.COUNTS if as_counts else results.SHARES, dated)
        show_topics(results.WORD_CHANGE, dated)


def by_subtopic(study: Study) -> None:
    if not (dated := chosen_period(study)) or not show_topics(results.SUBTOPIC_TRENDS, dated):
        return
    labels = dict(zip(study.groups.numbers, study.groups.labels, strict=True))
    number = st.selectbox(
        "Topic", labels, format_func=labels.__getitem__, **kept(study.project, "trends-topic")
    )
    show_topics(results.subtopics_of(number), dated)


def between_topics(study: Study) -> None:
    if not (shown := show_topics(results.FLOW, study)):
        return
    topics, flow = study.groups, shown.table
    between = flow[flow["citing"] != flow["cited"]].head(_STRONGEST_FLOWS)
    if between.empty:
        return
    chips = {
        number: topic_chip(number, label, topics) if topic_links(topics) else escape(label)
        for number, label in zip(topics.numbers, topics.labels, strict=True)
    }
    lines = "".join(
        f"<tr><td>{chips[row.citing]}</td><td><em>→ cites</em>{chips[row.cited]}</td>"
        f"<td>{row.citations:,}×</td></tr>"
        for row in between.itertuples()
    )
    literal(f"The strongest flows between {topics.noun}s", "heading")
    st.html(f'<table class="link-pairs topic-flows">{lines}</table>')


def follow_words(project: Project, words: Sequence[str]) -> NoReturn:
    remember(project, "trends-view", VIEW)
    remember(project, "trends-words", ", ".join(words))
    navigation.go("trends")


def by_word(study: Study) -> None:
    if not (dated := chosen_period(study)):
        return
    project, run = study.project, study.project.run
    with st.container(horizontal=True, vertical_alignment="bottom"):
        typed = st.text_input(
            "Words, phrases or keywords, with commas between",
            ", ".join(words[0] for words in study.groups.words[:3]),
            max_chars=500,
            **kept(project, "trends-words"),
        )
        keywords_only = bool(with_keywords(run).any()) and st.toggle(
            "Author keywords only", **kept(project, "trends-keywords-only")
        )
        as_counts = st.toggle("Counts", **kept(project, "trends-word-counts"))
    words = typed_words(typed)
    if not 0 < len(words) <= MOST_WORDS:
        notice(f"Type from one to {MOST_WORDS} words or phrases to follow.")
        return
    is_dated = ~np.isnan(dated.corpus.years)
    unused = [f"“{word}”" for word in words if not using(run, word, keywords_only)[is_dated].any()]
    if unused:
        notice(f"No document of these years has {' or '.join(unused)}.", "warning")
    if len(unused) < len(words):
        show_topics(results.followed_words(words, keywords_only, as_counts), dated)


def show_topics(result: Result, study: Study) -> Computed | None:
    """A result whose dots open their topics. One with no chart is shown as its table."""
    if not (shown := result_heading(result, study)):
        return None
    if shown.chart and (figure := shown.chart.on_screen(screen_width())):
        number = clicked_point(figure, f"result-{shown.name}", config={"displayModeBar": False})
        if number is not None:
            open_topic(number)
    elif shown.printed and len(shown.printed.cells):
        table = shown.printed.cells.to_html(index=False, border=0)  # a data frame would not wrap
        st.html(f'<div class="trends-table">{table}</div>')
    return shown


def chosen_period(study: Study) -> Study | None:
    """The study within the user's years; or None, having said what is missing."""
    if unmet := results.TRENDS.unmet(study):
        empty_state(unmet.remedy, "data")
        return None
    years = study.corpus.years
    span = int(np.nanmin(years)), int(np.nanmax(years))
    period = st.slider("Years", *span, span, **kept(study.project, "trends-years"))
    study = study if tuple(period) == span else in_period(study, *period)
    if results.TRENDS.unmet(study):
        notice("This period is too short to show a change. Widen it.")
        return None
    return study
