"""The top of the Data page: what a new user sees, and the way on once there are files."""

import time

import streamlit as st

from lantm_core.core.corpus import ImportReport
from lantm_core.features.data.tasks import ImportTask
from lantm_core.features.data.view.files import (
    drop_zone,
    file_list,
    import_again,
    start_again,
    uploads,
)
from lantm_core.features.data.view.openalex import ready_searches, search_section
from lantm_core.features.steering.view.first_fit import retraction_notice
from lantm_core.features.train.tasks import SampleTask
from lantm_core.ingest.exclusions import RETRACTED
from lantm_core.ingest.formats.databases import DATABASES, WEB_OF_SCIENCE
from lantm_core.ingest.openalex.look_up import lacks_all_words
from lantm_core.ingest.reports import SAME_FILE
from lantm_core.project.drafts import Draft
from lantm_core.project.uploads import Outcome, Request
from lantm_core.ui import jobs, navigation
from lantm_core.ui.widgets import literal, notice

_KINDS = {
    ":material/library_books: Database exports": "Scopus, Web of Science, OpenAlex, Semantic "
    "Scholar, Dimensions, Lens, PubMed or Zotero. Mix them: duplicates are merged, and the "
    "citation network is built for you.",
    ":material/table: Your own table": "CSV, Excel, JSON or Parquet, with a column of text. For "
    "links, add an edge list or a graph file, or a column of references.",
    ":material/description: Notes and papers": "Text, Markdown or PDF files, one by one or in a "
    "zip. Links between Markdown notes are kept.",
}
_SECONDS_FOR_A_LAST_POLL = 0.5
_EXPORT_HELP = ("Scopus", WEB_OF_SCIENCE, "OpenAlex", "Dimensions", "Lens")


def welcome(request: Request) -> None:
    own, sample = st.columns(2, gap="medium")
    with own, st.container(key="first-drop"):
        drop_zone("Your files")
    with sample, st.container(border=True, key="sample-card"):
        literal("No files at hand?", "heading")
        literal(
            "See what you get, in a few seconds: the topics of SciPy's reference manual, "
            "whose pages link to each other as papers do."
        )
        _sample_button()
        ready_searches()
    search_section(request, is_first=True)
    for column, (heading, text) in zip(st.columns(3, gap="medium"), _KINDS.items(), strict=True):
        with column:
            st.markdown(f"**{heading}**")
            literal(text, "caption")
    with st.expander("How to export a search with its references"):
        for name in _EXPORT_HELP:
            literal(DATABASES[name].how_to_export)


def _sample_button() -> None:
    """One click from nothing to the topics of the sample corpus."""
    job = jobs.latest(SampleTask)
    if job and not job.active and st.session_state.get("wants_sample") and job.project:
        # A poll of the progress that reaches the server after the switch leaves the page blank.
        time.sleep(_SECONDS_FOR_A_LAST_POLL)
        st.session_state["wants_sample"] = False
        jobs.follow_new_projects()
        navigation.go("topics")
    if jobs.watch(SampleTask):
        st.session_state["wants_sample"] = True
    elif st.button("Try the sample", icon=":material/auto_awesome:", key="sample"):
        jobs.start(SampleTask())
        st.session_state["wants_sample"] = True
        st.rerun()


def actions(draft: Draft | None, request: Request, outcome: Outcome) -> None:
    """The import's progress, or else the way on."""
    if jobs.watch(ImportTask, revision=request.revision):
        return
    if uploads().outcome != outcome:  # the import ended while this page was being drawn
        st.rerun()
    is_stale = bool(request.names) and outcome.revision != request.revision
    is_ready = draft is not None and not is_stale and not lacks_all_words(draft.corpus)
    with st.container(horizontal=True, vertical_alignment="center"):
        literal(draft.name if draft else "No documents yet", "heading")
        with st.popover("Start again", type="tertiary"):
            literal("This clears the files and their settings from this page. Projects are kept.")
            if st.button("Clear this page", type="primary"):
                start_again(draft)
        if is_stale and st.button("Import these files", type="primary"):
            import_again()
        if is_ready:
            icon = ":material/arrow_forward:"
            if st.button("Continue to Train", type="primary", icon=icon, icon_position="right"):
                navigation.go("train")
    if is_ready:
        with st.container(horizontal=True, vertical_alignment="center", gap="small"):
            st.caption("Before you train, you can also", width="content")
            navigation.link("screen", "Screen the papers")
            navigation.link("field", "See who publishes what")


def files(draft: Draft | None, request: Request, outcome: Outcome) -> None:
    report = draft.corpus.report if draft and draft.id == outcome.draft else None
    if request.names:
        file_list(request, report or ImportReport(), outcome)
    if outcome.error and outcome.error != "\n".join(outcome.unreadable.values()):
        notice(outcome.error, "error")
    # What concerns one file is shown beside it.
    beside_files = (*(f"{file.name}: " for file in report.files), "Left out: ") if report else ()
    for warning in report.warnings if report else []:
        if not warning.startswith((*beside_files, RETRACTED)) and SAME_FILE not in warning:
            notice(warning)
    if draft:
        retraction_notice(draft)
    with st.container(key="more-drop" if request.names else "own-drop"):
        drop_zone("More files")
