"""The tabs of the Screen page."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from lantm_core.core.cache import cached
from lantm_core.core.errors import LantmError
from lantm_core.core.prose import some
from lantm_core.features.outcome.marks import Marks
from lantm_core.features.screening import exchange
from lantm_core.features.screening.review import Review, Verdict
from lantm_core.features.screening.stored import (
    DESCRIPTION,
    WANTED_CONFIDENCE,
    WANTED_RECALL,
    changing_review,
    open_review,
    recorded,
    set_aside,
)
from lantm_core.features.screening.tasks import AddFoundTask, CitationSearchTask, suggested_works
from lantm_core.features.screening.view.reader import HIGHLIGHTED, reader
from lantm_core.features.steering.inheritance import are_alike
from lantm_core.features.train.view import draft_from
from lantm_core.project.atomic import staged
from lantm_core.project.drafts import Draft, current_draft, make_current, screened_drafts
from lantm_core.project.project import Project
from lantm_core.project.uploads import Uploads
from lantm_core.results.csv import csv_bytes
from lantm_core.results.ris import paper_record, ris
from lantm_core.ui import jobs, openalex, session
from lantm_core.ui.state import kept
from lantm_core.ui.widgets import download, empty_state, literal, notice

_WHOLE_FILE = {"As the file says": None, "All are included": True, "All are excluded": False}
_MOST_MATCHES = 8


def require_draft() -> Draft:
    if (draft := current_draft(session.workspace())) is None:
        empty_state("Screening needs papers. Add your search's files on the Data page.", "data")
    project = session.current_project()
    is_own = bool(project and draft and are_alike(project.full_corpus, draft.corpus))
    _other_screenings(draft, project, is_own)
    if draft is None:
        st.stop()
    if project and is_own:
        set_aside(draft, project)
    return draft


def _other_screenings(draft: Draft | None, project: Project | None, is_own: bool) -> None:
    """Those of other collections, which are never discarded, and that of the open project.

    is_own: whether the project is of the draft's documents.
    """
    workspace = session.workspace()
    others = [
        one for one in screened_drafts(workspace) if not draft or one.memory.id != draft.memory.id
    ]
    marks = project.history.latest(Marks) if project and not recorded(project.history)[0] else None
    if draft and marks == draft.history.latest(Marks):
        marks = None  # they are this screening's decisions already
    if draft and draft.is_screened and is_own and not marks:
        project = None
    if not (others or project):
        return
    with st.expander("Go on with another screening", expanded=bool(marks or not draft)):
        for other in others:
            with st.container(horizontal=True, vertical_alignment="center"):
                literal(other.name)
                if st.button("Open", key=f"screening-open-{other.id}"):
                    make_current(workspace, other)
                    st.rerun()
        if marks:
            literal(
                f"The open project has {some(len(marks.labels), 'mark')} from an earlier version. "
                "Its marks and labels become your decisions."
            )
        if project and st.button("Screen the open project's documents"):
            draft_from(project)
            st.rerun()


def read(draft: Draft) -> None:
    if not draft.is_screened and _own_decisions(draft):
        notice("These papers came with decisions. Take them under “Set up”.")
    left, right = st.columns([7, 3], gap="large")
    left.text_input(
        "What the review looks for",
        open_review(draft).description if DESCRIPTION not in draft.memory.values else "",
        placeholder="Optional: a sentence, in the papers' language. The ranking starts from it",
        **kept(draft, DESCRIPTION),
    )
    right.text_input(
        "Words to highlight", placeholder="random, placebo", **kept(draft, HIGHLIGHTED)
    )
    reader(draft)


def set_up(draft: Draft) -> None:
    known, earlier = st.columns(2, gap="large")
    with known:
        _find_papers(draft)
    with earlier:
        _earlier_decisions(draft)
    st.space()
    _stopping_rule(draft)


def _find_papers(draft: Draft) -> None:
    literal("Papers that you know", "heading")
    literal("Find a paper to decide on it now, or to change your decision.", "caption")
    query = st.text_input("Title, author or DOI", **kept(draft, "screen-search"))
    if not query.strip():
        return
    review, papers = open_review(draft), draft.corpus.documents
    text = (draft.corpus.headings + " " + papers["authors"] + " " + papers["doi"]).str.casefold()
    words = query.casefold().replace("https://doi.org/", "").split()
    rows = np.flatnonzero(np.all([text.str.contains(word, regex=False) for word in words], axis=0))
    rows = rows[~np.isin(rows, list(review.removed))]
    for row in rows[:_MOST_MATCHES].tolist():
        verdict = review.by_row.get(row)
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            for label, included in {"Include": True, "Exclude": False}.items():
                st.button(
                    label,
                    type="primary" if verdict and verdict.included is included else "secondary",
                    key=f"screening-{label}-{draft.id}-{row}",
                    on_click=_decide,
                    args=(draft, row, included),
                )
            literal(draft.corpus.headings.iat[row])
    if not 0 < len(rows) <= _MOST_MATCHES:
        literal(f"{len(rows):,} papers match. Try other words.", "caption")


def _decide(draft: Draft, row: int, included: bool) -> None:
    with changing_review(draft) as review:
        if not (row in review.by_row and review.by_row[row].included is included):
            review.add([review.decision(row, included, known=True)])


def _earlier_decisions(draft: Draft) -> None:
    literal("Earlier decisions", "heading")
    literal(
        "Add what ASReview, Rayyan or Covidence exported, or a table with a column “included”. "
        "Papers are matched by DOI and title.",
        "caption",
    )
    files = st.file_uploader("Decisions", accept_multiple_files=True, label_visibility="collapsed")
    all_are = _WHOLE_FILE[st.selectbox("Decisions in it", list(_WHOLE_FILE), width=240)]
    with st.container(horizontal=True):
        wants_files = st.button("Take these decisions", disabled=not files, type="primary")
        own = _own_decisions(draft)
        wants_own = bool(own) and st.button(f"Take the {len(own):,} that came with the papers")
    if wants_files or wants_own:
        try:
            verdicts = own if wants_own else _uploaded(files, all_are)
            with changing_review(draft) as review:
                imported = exchange.take_decisions(review, verdicts)
            notice(str(imported), "success")
        except LantmError as error:
            notice(str(error), "error")
    for step in open_review(draft).log.standing:
        if step.is_imported:
            with st.container(horizontal=True, vertical_alignment="center"):
                literal(f"You took over {some(len(step.decisions), 'earlier decision')}.")
                st.button("Undo", key=f"undo-{step.key}", on_click=_undo, args=(draft, step.key))


def _own_decisions(draft: Draft) -> list[Verdict]:
    """Those that came with the papers: in a screening tool's exports, or else in a column."""
    uploads = Uploads(session.workspace())
    names = uploads.outcome.names if uploads.outcome.draft == draft.id else ()
    return _decisions_among(draft, tuple(map(uploads.path, names)))


@cached
def _decisions_among(draft: Draft, files: tuple[Path, ...]) -> list[Verdict]:
    try:
        exports = [one for one in files if one.is_file() and exchange.is_screening_export(one)]
        return (
            exchange.read_decisions(exports) or exchange.decisions_in(draft.corpus.documents) or []
        )
    except LantmError:  # a label column that holds something else
        return []


def _uploaded(files: list[UploadedFile], all_are: bool | None) -> list[Verdict]:
    verdicts = []
    for file in files:
        with staged(session.workspace().folder, file.name) as folder:
            folder.mkdir()
            (path := folder / Path(file.name).name).write_bytes(file.getvalue())
            verdicts += exchange.read_decisions([path], all_are)
    return verdicts


def _undo(draft: Draft, key: str) -> None:
    with changing_review(draft) as review:
        review.log.undo(key)


def _stopping_rule(draft: Draft) -> None:
    review = open_review(draft)
    literal("When to stop", "heading")
    literal(
        "You may stop when the test of Callaghan and Müller-Hansen (2020) shows that you have "
        "found this share of the papers that belong. Choose it before you begin.",
        "caption",
    )
    shares = {
        "Recall (%)": (WANTED_RECALL, review.recall),
        "Confidence (%)": (WANTED_CONFIDENCE, review.confidence),
    }
    with st.container(horizontal=True):
        for label, (name, share) in shares.items():
            st.number_input(label, 50, 99, round(100 * share), width=160, **kept(draft, name))


def decisions(draft: Draft) -> None:
    now = partial(open_review, draft)  # another tab may decide more before a download
    table, as_ris = exchange.decisions_table(now()), exchange.decisions_ris
    with st.container(horizontal=True):
        download("CSV", lambda: csv_bytes(exchange.decisions_table(now())), "screening.csv")
        download("RIS", lambda: as_ris(now()), "screening.ris")
        download("Included papers, as RIS", lambda: as_ris(now(), True), "included.ris")
    literal(
        "ASReview reads all three, and Zotero the RIS files. The first two list the unread papers "
        "too, as unread. The CSV file also lets you go on from here on another machine.",
        "caption",
    )
    decided = table[table["included"].notna()]
    shown = {
        "Order": decided["reading_order"],
        "Decision": np.where(decided["included"] == 1, "Included", "Excluded"),
        "Title": decided["title"].where(decided["title"].ne(""), decided["abstract"].str[:80]),
        "Year": decided["year"].astype("str").fillna(""),
        "Reason": decided["exclusion_reason"],
        "From": decided["decided_by"],
    }
    widths = {
        "Title": st.column_config.Column(width="large"),
        "Reason": st.column_config.Column(width="medium"),
    }
    st.dataframe(pd.DataFrame(shown)[::-1], hide_index=True, column_config=widths)


def citation_searching(draft: Draft) -> None:
    review = open_review(draft)
    if not review.rows(True):
        return empty_state("Include a paper, and the works that it cites will be listed here.")
    if jobs.watch(CitationSearchTask, draft=draft.id) or jobs.watch(AddFoundTask, draft=draft.id):
        return None
    if review.cited:
        waiting = len(review.cited - review.by_row.keys())
        ahead = f" The {waiting:,} undecided come next under Read." if waiting else ""
        notice(
            f"Citation searching has added {some(len(review.cited), 'paper')}.{ahead}", "success"
        )
    if openalex.is_allowed():
        with st.container(horizontal=True, vertical_alignment="center"):
            task = CitationSearchTask(draft=draft.id, key=openalex.own_key())
            jobs.start_button("Ask OpenAlex", task)
            openalex.key_control("citations")
            literal(
                "It finds the works that cite the included papers, and the titles that are "
                "missing below. Only identifiers are sent.",
                "caption",
            )
    return _suggestions(draft, review)


def _suggestions(draft: Draft, review: Review) -> None:
    works = suggested_works(draft, review)
    if works.empty:
        return empty_state(
            "The included papers cite nothing outside the collection. If your export has no "
            "references, use Look up on the Data page."
        )
    shown = {
        "Work": works["title"].where(works["title"].ne(""), works["reference"]),
        "Year": works["year"].astype("str").fillna(""),
        "Cited by included papers": works["cited_by"],
        "Cites included papers": works["cites"],
        "DOI": works["doi"],
    }
    if not works["cites"].any():
        del shown["Cites included papers"]
    # A selection is a list of places, so it must not outlive the list.
    key = f"screening-works-{pd.util.hash_pandas_object(works['reference']).sum()}"
    table = st.dataframe(pd.DataFrame(shown), hide_index=True, key=key, on_select="rerun")
    chosen = works.iloc[table.selection.rows][["reference", "doi"]].to_numpy().tolist()
    with st.container(horizontal=True, vertical_alignment="center"):
        if openalex.is_allowed():
            task = AddFoundTask(draft=draft.id, works=chosen, key=openalex.own_key())
            jobs.start_button("Add the ticked works", task, disabled=not chosen, type="primary")
        download("RIS", lambda: ris(map(paper_record, works.to_dict("records"))), "suggested.ris")
        literal(
            "Added works are screened next. PRISMA counts them as found by citation searching.",
            "caption",
        )
    return None
