"""Papers you missed: a reading list, and asking OpenAlex for their titles or their records."""

from functools import partial
from html import escape
from typing import Any

import pandas as pd
import streamlit as st

from lantm_core.features.data.openalex_tasks import TitlesTask
from lantm_core.features.links.cited_works import (
    PER_TOPIC,
    Ranking,
    added_files,
    citing_documents,
    collection_period,
    fetched_titles,
    missed_corpus,
    missed_papers,
    missed_ris,
    missed_works,
)
from lantm_core.features.links.tasks import AddWorksTask
from lantm_core.features.map.networks import doi_address
from lantm_core.features.steering.view.controls import confirm_losses
from lantm_core.ingest.openalex.cited_works import work_identifiers
from lantm_core.project.project import Project
from lantm_core.results.csv import csv_bytes
from lantm_core.training.links.sparse_rows import Rows
from lantm_core.ui import jobs, navigation, openalex
from lantm_core.ui.document_list import document_link
from lantm_core.ui.forms import may_open_vectors
from lantm_core.ui.state import kept, kept_choice, recall
from lantm_core.ui.tables import topic_choice
from lantm_core.ui.widgets import download, empty_state, literal, notice, topic_chip

_ORDERS = ("Particular to the topic", "Most cited")
_IN_OVERVIEW = 3
_MOST_CITERS = 20
_MOST_AUTHORS = 4


def missed_section(project: Project) -> None:
    if project.run.corpus.outside_citations.empty:
        empty_state(
            "This needs the documents' full reference lists, and these name no work outside the "
            "collection. On the Data page, look them up in OpenAlex, or add an export from Web of "
            "Science or Scopus with the references included.",
            "data",
        )
        return
    literal("The works that each topic's documents cite, but that you don't have.", "caption")
    choices = st.container(horizontal=True, vertical_alignment="bottom")
    ranking = _ranking(project)
    listed = missed_works(missed_corpus(project), project.topics, ranking=ranking)
    with choices:
        topic = topic_choice(project, "missed-topic")
        shown = listed if topic is None else listed[listed["topic"] == topic]
        if len(shown):
            name = "missed_papers" if topic is None else f"missed_papers_topic_{topic}"
            papers = partial(missed_papers, project, topic, ranking)
            download("CSV", lambda: csv_bytes(papers()), f"{name}.csv")
            download("RIS, for Zotero or EndNote", lambda: missed_ris(papers()), f"{name}.ris")
    with st.container():
        _openalex_actions(project, listed, shown)
    if shown.empty:
        notice("No outside work is left to list. Widen the years, or rank by Most cited.")
    elif topic is None:
        literal(
            f"The first {_IN_OVERVIEW} of each topic. Choose a topic, or download, for its first "
            f"{PER_TOPIC}.",
            "caption",
        )
        _reading_list(project, shown[shown["rank"] <= _IN_OVERVIEW])
    else:
        _reading_list(project, shown)


def _ranking(project: Project) -> Ranking:
    years = sorted(missed_corpus(project).outside_works["year"].dropna().unique().tolist())
    with st.container(horizontal=True, vertical_alignment="bottom", gap="large"):
        about = "A classic that every topic cites shows only under Most cited."
        order = kept_choice(
            project, "missed-order", "Rank by", _ORDERS, label_visibility="visible", help=about
        )
        period_first = True
        if own := collection_period(project.run.corpus):
            period_first = st.toggle(
                f"{own[0]}–{own[1]} first",
                True,
                help="Your search could have found the works of its own years, so those that two "
                "or more of a topic's documents cite come first.",
                **kept(project, "missed-period-first"),
            )
        period = None
        if len(years) > 1:
            span = years[0], years[-1]
            chosen = st.select_slider("Published", years, span, **kept(project, "missed-years"))
            period = None if tuple(chosen) == span else chosen
    return Ranking(order == _ORDERS[0], period, period_first)


def _reading_list(project: Project, found: pd.DataFrame) -> None:
    corpus, topics = missed_corpus(project), project.topics
    works = corpus.outside_works.iloc[found["work"]].to_dict("records")
    citers = citing_documents(corpus, found["work"])
    items = [_item(project, *parts) for parts in zip(found["topic"], works, citers, strict=True)]
    sections = (
        f"<h3>{topic_chip(number, topics.labels[topics.column(number)], topics)}</h3>"
        f"<ol>{''.join(group['item'])}</ol>"
        for number, group in found.assign(item=items).groupby("topic")
    )
    st.html(f'<div class="missed-works">{"".join(sections)}</div>')


def _item(project: Project, topic: int, work: dict[str, Any], citers: Rows) -> str:
    own = project.topics.main_numbers[citers] == topic
    listed = [*citers[own], *citers[~own]][:_MOST_CITERS]
    links = "".join(f"<p>{document_link(project.run.corpus, row)}</p>" for row in listed)
    if len(citers) > len(listed):
        links += f"<p>and {len(citers) - len(listed):,} more, which the CSV lists</p>"
    others = f" and {(~own).sum():,} in others" if not own.all() else ""
    summary = f"<summary>Cited by {own.sum():,} in this topic{others}</summary>"
    return f"<li>{_citation(work)}<details>{summary}{links}</details></li>"


def _citation(work: dict[str, Any]) -> str:
    """A work with no title is shown as it was cited, which already has its authors and year."""
    authors = work["authors"].split("; ")
    named = "; ".join(authors[:_MOST_AUTHORS]) + (" et al." if authors[_MOST_AUTHORS:] else "")
    facts = [named, "" if pd.isna(work["year"]) else str(work["year"])]
    details = [escape(fact) for fact in facts if fact and work["title"]]
    if doi := work["doi"]:
        details.append(f'<a href="{doi_address(doi)}" target="_blank">{escape(doi)}</a>')
    name = escape(work["title"] or work["reference"].partition(", DOI ")[0] or doi)
    return f"<b>{name}</b><small>{' · '.join(details)}</small>"


def _openalex_actions(project: Project, listed: pd.DataFrame, shown: pd.DataFrame) -> None:
    _added_so_far(project)
    if listed.empty or not openalex.is_allowed():
        return
    # Jobs first: one that ends after this is seen by its own progress bar, which reruns the page.
    if jobs.watch(AddWorksTask, project=project.id) or jobs.watch(TitlesTask, project=project.id):
        return
    if confirm_losses(project, AddWorksTask):
        return
    works = missed_corpus(project).outside_works.iloc[listed["work"].unique()]
    known = works.loc[work_identifiers(works).index]
    untitled, asked = known[known["title"].eq("")].index, fetched_titles(project).index
    _titles(project, untitled.difference(asked))
    if unknown := len(untitled.intersection(asked)):
        literal(f"OpenAlex has no title for {unknown:,} of these {len(works):,} works.", "caption")
    with st.expander("Add works to the collection", icon=":material/library_add:"):
        if len(known) < len(works):
            literal(
                f"{len(works) - len(known):,} of these {len(works):,} works were cited without a "
                "DOI, and can't be fetched. Add those in a file on the Data page.",
                "caption",
            )
        if len(known):
            _add(project, known, shown)


def _titles(project: Project, untitled: pd.Index) -> None:
    if untitled.empty:
        return
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        literal(
            f"{len(untitled):,} of these works were cited without their title. Fetch titles sends "
            "their identifiers to OpenAlex, and nothing else."
        )
        openalex.key_control("titles")
        task = TitlesTask(project=project.id, works=untitled.tolist(), key=openalex.own_key())
        jobs.start_button("Fetch titles", task, type="primary")


def _add(project: Project, works: pd.DataFrame, listed: pd.DataFrame) -> None:
    """What was chosen under one topic stays chosen under the next."""
    offered = sorted({*listed["work"].tolist(), *recall(project, "missed-chosen", ())})
    chosen = st.multiselect(
        "Works to add",
        [work for work in offered if work in works.index],
        format_func=partial(_label, works),
        placeholder="Choose from this list, most cited first",
        **kept(project, "missed-chosen"),
    )
    literal(
        "This sends their identifiers to OpenAlex, and trains a new project on the larger "
        "collection, with the same settings. This project stays as it is.",
        "caption",
    )
    is_ready = may_open_vectors(project.run.settings.model) and bool(chosen)
    with st.container(horizontal=True, vertical_alignment="center"):
        task = AddWorksTask(project=project.id, works=chosen, key=openalex.own_key())
        jobs.start_button("Add and refit", task, type="primary", disabled=not is_ready)
        openalex.key_control("add")


def _label(works: pd.DataFrame, row: int) -> str:
    """Its rank among all outside works keeps two of one title apart."""
    title, year = works.at[row, "title"], works.at[row, "year"]
    dated = f" ({year})" if title and not pd.isna(year) else ""
    return f"{row + 1}. {title or works.at[row, 'reference']}{dated}"


def _added_so_far(project: Project) -> None:
    report = project.run.corpus.report
    if not (added := sum(file.records for file in report.files if file.cited_works)):
        return
    notice(f"This collection includes {added:,} cited works that were added here.", "success")
    with st.container(horizontal=True, vertical_alignment="center"):
        navigation.link("topics")
        for number, (name, text) in enumerate(added_files(project).items(), 1):
            download(f"Added works, file {number}", text.encode, name, type="tertiary")
