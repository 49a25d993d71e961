"""OpenAlex on the Data page: count and fetch a search, or look up what the files lack."""

import time
from html import escape

import streamlit as st
from pydantic import BaseModel

from lantm_core.core.errors import LantmError
from lantm_core.core.limits import limits
from lantm_core.core.prose import some
from lantm_core.core.settings.search import TAKEN, WORK_TYPES, SearchSettings
from lantm_core.features.data.openalex_tasks import LookUpTask, SearchTask, connect
from lantm_core.features.data.view.files import uploads
from lantm_core.ingest.openalex.look_up import identifiers
from lantm_core.ingest.openalex.search import Preview, preview
from lantm_core.project.drafts import Draft
from lantm_core.project.uploads import Outcome, Request
from lantm_core.ui import jobs, openalex, session
from lantm_core.ui.state import forget, kept, recall, remember
from lantm_core.ui.widgets import download, literal, notice

_READY_SIZE, _READY_YEARS = 2_000, "2005-2024"
_READY = {
    "Coral bleaching": "coral AND bleaching",
    "Urban heat islands": '"urban heat island"',
    "Remote work": '"remote work" OR telework OR telecommuting',
}
_FIELDS = SearchSettings.model_fields
# Streamlit can't tell Enter from leaving the box, and only Enter asks for anything to be sent.
_ENTER_SEARCHES = """
export default function () {
  const search = (event) => {
    if (event.key === "Enter" && !event.isComposing && event.target.closest(".st-key-search-box"))
      setTimeout(() => document.querySelector(".st-key-search-button button")?.click(), 100);
  };
  document.addEventListener("keydown", search, true);
  return () => document.removeEventListener("keydown", search, true);
}
"""
_enter_searches = st.components.v2.component("enter_searches", js=_ENTER_SEARCHES)


class _Counted(BaseModel):
    """The last count, which stays until its works are fetched or the question changes."""

    question: SearchSettings
    found: Preview
    time: float


def search_section(request: Request, is_first: bool) -> None:
    """A card on the empty page, and an expander once there are documents."""
    if not openalex.is_allowed():
        return
    job = jobs.latest(SearchTask)
    if job and job.active and jobs.watch(SearchTask):
        return
    if uploads().request != request:  # the fetch ended while this page was being drawn
        st.rerun()
    counted = _counted()
    if counted and job and job.state == "done" and job.submitted > counted.time:
        forget(session.workspace(), "search-counted")
        counted = None
    if is_first:
        with st.container(border=True, key="search-card"):
            literal("Or start from a question", "heading")
            _search(counted)
    else:
        with st.expander("Search OpenAlex for more", counted is not None, icon=":material/search:"):
            _search(counted)


def ready_searches() -> None:
    """Unlike the sample, these have years, authors and references, and so fill every page."""
    job = jobs.latest(SearchTask)
    if not openalex.is_allowed() or (job and job.active):
        return
    most = min(_READY_SIZE, limits().documents)
    first, last = _READY_YEARS.split("-")
    literal(
        f"Or fetch real papers from OpenAlex: a random sample of up to {most:,} articles from "
        f"{first} to {last}, with authors and references. Nothing of yours is sent."
    )
    with st.container(horizontal=True, gap="small"):
        chosen = [name for name, query in _READY.items() if st.button(name, help=query)]
    for name, query in _READY.items():
        search = SearchSettings(query=query, years=_READY_YEARS, type=("article",), most=most)
        task = SearchTask(search=search, key=openalex.own_key())
        if name in chosen:
            jobs.start(task)
            st.rerun()
        if job and job == jobs.latest(task):
            jobs.watch(task)


def _counted() -> _Counted | None:
    saved = recall(session.workspace(), "search-counted")
    return _Counted.model_validate(saved) if saved else None


def _search(counted: _Counted | None) -> None:
    typed, is_asked = _question()
    try:
        if is_asked:
            forget(session.workspace(), "search-counted")
            counted = _count(SearchSettings.checked(**typed))
        elif counted and counted.question != SearchSettings.checked(**typed):
            return
    except LantmError as error:
        if is_asked:
            notice(str(error), "error")
        return
    if counted:
        _offer(counted)


def _question() -> tuple[dict[str, object], bool]:
    """What is typed, and whether the user has just asked for its count."""
    workspace = session.workspace()
    words, years, types = st.columns([11, 3, 5], vertical_alignment="bottom")
    typed: dict[str, object] = {
        "query": words.container(key="search-box").text_input(
            "Words in the title or abstract",
            placeholder='"a phrase" AND (this OR that) NOT other',
            help=_FIELDS["query"].description,
            **kept(workspace, "search-query"),
        ),
        "years": years.text_input(
            "Years",
            placeholder="All",
            help=_FIELDS["years"].description,
            **kept(workspace, "search-years"),
        ),
        "type": types.multiselect(
            "Document types", WORK_TYPES, placeholder="All", **kept(workspace, "search-type")
        ),
    }
    with st.container(horizontal=True, vertical_alignment="center", key="search-row"):
        is_asked = st.button("Search", icon=":material/search:", key="search-button")
        st.space("stretch")
        openalex.key_control("search")
        _enter_searches(key="enter-searches")
    literal(
        "Search sends these words, years and types to OpenAlex, a free index of the world's "
        "research, and nothing else.",
        "caption",
    )
    return typed, is_asked


def _count(question: SearchSettings) -> _Counted:
    workspace, status = session.workspace(), st.empty()
    with (
        st.spinner("Counting…"),
        connect(workspace, openalex.own_key(), attempts=2) as client,
    ):
        try:
            found = preview(client, question, lambda step: status.text(f"{step.stage}…"))
        finally:
            status.empty()
    counted = _Counted(question=question, found=found, time=time.time())
    remember(workspace, "search-counted", counted.model_dump(mode="json"))
    return counted


def _offer(counted: _Counted) -> None:
    matched = counted.found.matched
    titles = "".join(
        f"<li>{escape(title)} <small>{escape(year)}</small></li>"
        for title, year in counted.found.titles
    )
    heading = "1 work matches" if matched == 1 else f"{matched:,} works match"
    # As it was sent, since a "not" that was meant as a word has become an operator.
    heading += f" <small>{escape(counted.question.query)}</small>"
    st.html(f'<div class="search-found"><h4>{heading}</h4><ul>{titles}</ul></div>')
    search = _within_limit(counted.question, matched)
    task = SearchTask(search=search, key=openalex.own_key())
    job = jobs.latest(task)
    is_resumed = job is not None and job.submitted > counted.time
    if is_resumed:
        jobs.watch(task)
    count = min(matched, search.most)
    label = "Go on fetching" if is_resumed else f"Fetch {some(count, 'work')}"
    jobs.start_button(label, task, type="primary", icon=":material/download:", key="search-fetch")


def _within_limit(question: SearchSettings, matched: int) -> SearchSettings:
    workspace = session.workspace()
    usual = min(question.most, limits().documents)
    if matched <= min(usual, recall(workspace, "search-most", usual)):
        return question.changed(most=usual)
    warning = st.empty()
    with st.container(horizontal=True, gap="large"):
        most = st.number_input(
            "Limit", 1, limits().documents, usual, 500, width=180, **kept(workspace, "search-most")
        )
        take = st.radio(
            "Take",
            TAKEN,
            format_func=TAKEN.__getitem__,
            horizontal=True,
            disabled=matched <= most,
            **kept(workspace, "search-take"),
        )
    if matched > most:
        with warning:
            notice(
                f"That is more than the limit of {most:,}, so {TAKEN[take]} will be taken, and "
                "your methods will say so. Only a random sample keeps the field's shares and "
                "trends. To have every work, narrow the search or raise the limit.",
                "info" if take == "random" else "warning",
            )
    return question.changed(most=most, take=take)


def look_up_section(draft: Draft | None, request: Request, outcome: Outcome) -> None:
    if draft is None or draft.id != outcome.draft or not openalex.is_allowed():
        return
    if jobs.watch(LookUpTask, draft=draft.id) or outcome.revision != request.revision:
        return
    corpus, report = draft.corpus, draft.corpus.report
    if all(file.search or file.cited_works or file.holds_links for file in report.files):
        return
    count = len(identifiers(corpus.documents))
    if not count or (report.look_up and not report.look_up.unasked):
        return
    job = jobs.latest(LookUpTask, draft=draft.id)
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        literal(
            f"{count:,} of {len(corpus):,} documents have a DOI or a PubMed id. Look up sends "
            "these identifiers to OpenAlex, and nothing else. It fetches the references, "
            "abstracts, years, citation counts and retraction marks that your files lack."
        )
        is_needed = corpus.outside_citations.empty and not len(corpus.citations)
        label = "Go on looking up" if job and job.state != "done" else "Look up"
        task = LookUpTask(draft=draft.id, key=openalex.own_key())
        jobs.start_button(label, task, type="primary" if is_needed else "secondary", key="look-up")
        openalex.key_control("look-up")


def fetched_files(draft: Draft, request: Request) -> None:
    """Unlike the user's own files, these exist nowhere else."""
    report = draft.corpus.report
    fetched = [file.name for file in report.files if file.search]
    fetched += report.look_up.files if report.look_up else []
    if names := [name for name in request.names if name in fetched]:
        literal("What OpenAlex sent. With these files, the run can be repeated offline.", "caption")
    for number, name in enumerate(names):
        with st.container(horizontal=True, vertical_alignment="center"):
            download("Download", uploads().path(name).read_bytes, name, key=f"fetched-{number}")
            literal(name)
