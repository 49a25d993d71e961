"""Refitting, on the Topics page: the changes that wait, the tabs that add more, and what moved."""

from collections.abc import Sequence
from html import escape

import numpy as np
import pandas as pd
import streamlit as st

from lantm_core.core.errors import LantmError
from lantm_core.core.prose import listed, some
from lantm_core.core.settings import TextSettings
from lantm_core.core.settings.typed import entries
from lantm_core.core.topics import Topics
from lantm_core.features.history.view import history_list
from lantm_core.features.steering.changes import (
    LONGEST_REASON,
    NO_NOTICES,
    BringBack,
    Change,
    DropRetracted,
    DropType,
    DropWithoutAbstract,
    Exclude,
    ExcludeTopic,
    JoinWords,
    KeepWords,
    KeepYears,
    Rule,
    Split,
    checked_reason,
)
from lantm_core.features.steering.plan import Plan, as_parent, pending_plan, waiting_changes
from lantm_core.features.steering.refitting import later_decisions
from lantm_core.features.steering.results import STEADY_WORDS, excluded_table, topic_changes_table
from lantm_core.features.steering.seeds import find_seed, new_topic
from lantm_core.features.steering.tasks import RefitTask
from lantm_core.features.steering.view.controls import (
    TOPIC_FIELDS,
    confirm_losses,
    fresh_key,
    list_changes,
    preview_exclusion,
    propose,
    show_halves,
    topic_fields,
    word_buttons,
)
from lantm_core.ingest import exclusions
from lantm_core.ingest.formats.sources import Source
from lantm_core.ingest.formats.word_lists import read_document_list, read_thesaurus
from lantm_core.project.project import Project
from lantm_core.results.csv import csv_bytes
from lantm_core.text.finding import find_columns
from lantm_core.training.topics.edits import LONGEST_NAME
from lantm_core.training.topics.relevance import largest
from lantm_core.ui import jobs, session
from lantm_core.ui.document_list import document_list
from lantm_core.ui.forms import may_open_vectors
from lantm_core.ui.state import kept, kept_tabs
from lantm_core.ui.widgets import download, literal, notice, topic_chip

_HEADINGS = ("Topic", "", "Was", "Documents", "Words gained and lost")
_CHANGES = {
    "added": "added",
    "split": "from a split",
    "new": "new",
    "moved": "moved",
    "excluded": "excluded",
    "gone": "gone",
    "kept": "as before",
}
_TEXT_FILES = ["txt", "csv", "tsv"]


def refit_view(project: Project) -> None:
    _offer_later_decisions(project)
    _changes_card(project)
    sections = {
        "What moved": _what_moved if project.run.record.lineage.parent_topics else None,
        "Exclude": _exclude,
        "Split": _split,
        "Add a topic": _add_topic,
        "Words": _words,
        "Excluded so far": _excluded if project.run.corpus.report.exclusions else None,
        "History": history_list,
    }
    shown = {title: section for title, section in sections.items() if section}
    tabs = kept_tabs(project, "refit-tab", list(shown))
    for tab, section in zip(tabs, shown.values(), strict=True):
        if tab.open:
            with tab:
                section(project)


def _offer_later_decisions(project: Project) -> None:
    """A refit of an earlier fit must not undo them unnoticed."""
    later = later_decisions(session.workspace(), project)
    if not later.entries:
        return
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        count = some(len(later.entries), "decision")
        notice(f"A later fit has {count} about the documents that this one lacks.", "warning")
        if st.button("Take them over", help="Exclusions then wait below, and can be taken back."):
            project.revise_history(lambda history: history.extended(later))
            st.rerun()


def _changes_card(project: Project) -> None:
    plan, changes = pending_plan(project), waiting_changes(project)
    with st.container(border=True, gap="xsmall"):
        literal("Changes for the next refit", "heading")
        if not changes:
            literal(
                "None yet. Choose some below, on a topic's page, or with a lasso on the map. The "
                "other topics keep their words, names and colours, and this fit is kept.",
                "caption",
            )
        list_changes(project, [(change, _described(change, plan)) for change in changes])
        entries = project.history.entries
        task = RefitTask(project=project.id, asked=f"{len(entries)} {entries[-1].at}")
        job = jobs.latest(RefitTask, project=project.id)
        if job and (job.active or job.task["asked"] == task.asked):
            jobs.watch(RefitTask, project=project.id)
        if not (job and job.active) and not confirm_losses(project, RefitTask):
            _refit_button(project, plan, task)


def _refit_button(project: Project, plan: Plan, task: RefitTask) -> None:
    has_merges = any(len(group.members) > 1 for group in plan.parent.groups.values())
    if not (waiting_changes(project) or has_merges):
        return
    try:
        plan.check()
    except LantmError as error:
        notice(str(error), "error")
        return
    is_allowed = may_open_vectors(project.run.settings.model)
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Refit", type="primary", icon=":material/refresh:", disabled=not is_allowed):
            jobs.start(task)
            st.rerun()
        before, topics = len(plan.stays), len(plan.parent.groups)
        merged = " Topics that you merged become one." if has_merges else ""
        literal(
            f"From {before:,} documents and {topics} topics to {plan.documents:,} and "
            f"{topics + plan.more_topics}.{merged}",
            "caption",
        )


def _described(change: Change, plan: Plan) -> str:
    if isinstance(change, Rule):
        return f"{change.sentence()}: {some(change.count(plan.parent.run.corpus), 'document')}"
    if isinstance(change, ExcludeTopic | Split) and change.members not in plan.parent.every.members:
        goes = " Just these documents go, and it stays." if isinstance(change, ExcludeTopic) else ""
        return f"{change.sentence()}. The topic has been merged or parted since.{goes}"
    return change.settled(plan.parent).sentence()


def _what_moved(project: Project) -> None:
    table = topic_changes_table(project)
    counts = table["change"].value_counts()
    summary = listed(f"{counts[c]} {words}" for c, words in _CHANGES.items() if c in counts)
    with st.container(horizontal=True, vertical_alignment="center"):
        literal(f"Topics, compared with the fit before: {summary}.")
        download("Comparison", lambda: csv_bytes(table), "topic_changes.csv")
    for warning in (*project.history.fits[-1].lost, *project.run.record.warnings):
        notice(warning, "warning")
    table = table.sort_values("change", key=lambda c: c.map(list(_CHANGES).index), kind="stable")
    rows = "".join(_row(row, project.topics) for _, row in table.iterrows())
    head = "".join(f"<th>{name}</th>" for name in _HEADINGS)
    st.html(f'<table class="refit-moved"><tr>{head}</tr>{rows}</table>')
    literal(f"A topic has moved if it kept fewer than {STEADY_WORDS} of its ten words.", "caption")


def _row(row: pd.Series, topics: Topics) -> str:
    now = was = ""
    if pd.notna(row["topic"]):
        now = topic_chip(row["topic"], f"{row['topic']}. {row['name']}", topics)
    if pd.notna(row["parent_topic"]):
        other = f". {escape(row['parent_name'])}" if row["parent_name"] != row["name"] else ""
        was = f"{row['parent_topic']}{other}"
    sizes = [f"{row[name]:,}" for name in ("parent_documents", "documents") if pd.notna(row[name])]
    words = f"<ins>{escape(row['words_gained'])}</ins> <del>{escape(row['words_lost'])}</del>"
    cells = (now, f"<mark>{_CHANGES[row['change']]}</mark>", was, " → ".join(sizes), words)
    return f'<tr class="{row["change"]}">{"".join(f"<td>{cell}</td>" for cell in cells)}</tr>'


def _excluded(project: Project) -> None:
    table = excluded_table(project)
    reasons = table["reason"].value_counts(sort=False)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        reason = st.selectbox(
            "Reason",
            reasons.index,
            None,
            lambda reason: f"{reason} ({reasons[reason]:,})",
            key=f"excluded-for-{project.id}",
            placeholder=f"All reasons ({len(table):,})",
        )
        button = st.container(width="content")
        download("excluded.csv", lambda: csv_bytes(table), "excluded.csv")
    shown = table if reason is None else table[table["reason"] == reason]
    event = st.dataframe(
        shown[["title", "reason", "id"]].rename(columns=str.capitalize),
        hide_index=True,
        on_select="rerun",
        key=f"excluded-{project.id}-{reason}",
    )
    chosen = shown.iloc[event.selection.rows] if event.selection.rows or not reason else shown
    ids = tuple(chosen["id"][chosen["id"].isin(project.full_corpus.documents["id"])])
    label = f"Bring back {some(len(ids), 'document')}" if ids else "Bring back"
    if button.button(label, disabled=not ids):
        propose(project, lambda: BringBack(ids=ids))
    literal("Choose a reason, or tick documents, to take their exclusion back.", "caption")


def _exclude(project: Project) -> None:
    _exclude_topic(project)
    left, right = st.columns(2, gap="large")
    with left:
        _exclude_by_rule(project)
    with right:
        _exclude_listed(project)


def _split(project: Project) -> None:
    labels = _topic_labels(project)
    number = st.selectbox(
        "Topic to split",
        labels,
        format_func=labels.__getitem__,
        width=560,
        **kept(project, "split"),
    )
    is_asked = any(one.topic == number for one in project.history.since_fit.of(Split))
    if show_halves(project, number) and st.button("Split it so", type="primary", disabled=is_asked):
        propose(project, lambda: Split.of(as_parent(project), number))
    literal(
        "The refit starts from these halves. Some documents will move as it settles.", "caption"
    )


def _add_topic(project: Project) -> None:
    form, found = st.columns(2, gap="large")
    with form:
        name, words = topic_fields(project)
    with found:
        is_refused = bool(words) and not _show_seed(project, name or words[0][:LONGEST_NAME], words)
    with form:
        if st.button("Add the topic", type="primary") and not is_refused:
            propose(project, lambda: new_topic(name, words), clearing=TOPIC_FIELDS)


def _words(project: Project) -> None:
    dropping, joining = st.columns([3, 2], gap="large")
    with dropping:
        literal("Click a word to drop it", "heading")
        literal("It leaves every topic, but stays in the phrases that hold it.", "caption")
        topics = project.topics
        rows = (
            f"<div>{topic_chip(number, label, topics)}{word_buttons(project, own)}</div>"
            for number, label, own in zip(topics.numbers, topics.labels, topics.words, strict=True)
        )
        st.html(f'<div class="refit-topics">{"".join(rows)}</div>')
    with joining:
        _join(project)
        _keep_again(project)


def _show_seed(project: Project, name: str, words: tuple[str, ...]) -> bool:
    """Whether a topic can grow from these words. If not, this says why."""
    run = project.run
    try:
        seed = find_seed(new_topic(name, words), run.corpus, run.vocabulary, run.dataset)
    except LantmError as error:
        notice(str(error), "warning")
        return False
    literal(f"{seed.documents:,} documents have one of these words", "heading")
    for warning in seed.warnings:
        notice(warning, "warning")
    document_list(project, largest(seed.weights, min(8, seed.documents)))
    return True


def _topic_labels(project: Project) -> dict[int, str]:
    parent = as_parent(project)
    return {
        number: f"{number}. {parent.name(number)} ({len(parent.rows(number)):,} documents"
        f"{', hidden' if number in parent.hidden else ''})"
        for number in parent.every.numbers
    }


def _exclude_topic(project: Project) -> None:
    literal("A whole topic", "heading")
    labels, control = _topic_labels(project), kept(project, "exclude-topic")
    number = st.selectbox("Topic", labels, None, labels.__getitem__, width=560, **control)
    if any(one.topic == number for one in project.history.since_fit.of(ExcludeTopic)):
        literal("Its exclusion waits among the changes above.", "caption")
    elif number:
        preview_exclusion(project, number, fresh_key(project, f"exclude-topic-{number}-tab"))


def _exclude_listed(project: Project) -> None:
    literal("A list of ids or DOIs", "heading")
    typed = st.text_area("One on each line", height=100, **kept(project, "exclude-list"))
    key = fresh_key(project, "list")
    file = st.file_uploader("Or a file of them", _TEXT_FILES, key=key)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        control = kept(project, "exclude-reason-list")
        reason = st.text_input("Reason, for the methods", "Off topic", LONGEST_REASON, **control)
        is_pressed = st.button("Exclude the list")

    def listed() -> Exclude:
        source = Source(file.name, file.getvalue()) if file else Source("the list", b"")
        names = read_document_list(source) + [n for n in map(str.strip, typed.split("\n")) if n]
        ids, unknown = exclusions.find_listed(project.run.corpus, names, source.name)
        if unknown:
            st.session_state["unmatched"] = exclusions.unmatched_warning(unknown, source.name)
        return Exclude(reason=checked_reason(reason), ids=tuple(ids))

    if is_pressed:
        propose(project, listed, clearing=["exclude-list"], closing=key)
    if warning := st.session_state.pop("unmatched", None):
        notice(warning, "warning")


def _exclude_by_rule(project: Project) -> None:
    corpus = project.run.corpus
    literal("By what the records say", "heading")
    literal("These rules also hold for records that you add later.", "caption")
    if "notice" in corpus.documents:
        _rule_button(project, DropRetracted(), "retracted or corrected")
    else:
        literal(NO_NOTICES, "caption")
    _rule_button(project, DropWithoutAbstract(), "without an abstract")
    if len(types := exclusions.document_types(corpus)):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            kind = st.selectbox(
                "Document type",
                types.index,
                None,
                lambda name: f"{name} ({types[name]:,})",
                **kept(project, "exclude-type"),
            )
            if st.button("Exclude this type", disabled=kind is None):
                propose(project, lambda: DropType(name=kind), ["exclude-type"])
    if len(years := np.unique(corpus.years[~np.isnan(corpus.years)]).astype(int)) > 1:
        span = (int(years[0]), int(years[-1]))
        first, last = st.slider("Years to keep", *span, span, **kept(project, "keep-years"))
        if (first, last) != span:
            ends = {"first": first, "last": last}
            rule = KeepYears(**{end: year for end, year in ends.items() if year not in span})
            _rule_button(project, rule if first < last else KeepYears(**ends), "of other years")
        if undated := int(np.isnan(corpus.years).sum()):
            literal(f"The {some(undated, 'document')} without a year will stay.", "caption")


def _rule_button(project: Project, rule: Rule, label: str) -> None:
    count, is_asked = rule.count(project.run.corpus), rule in waiting_changes(project)
    if not count:
        literal(f"No document is {label}.", "caption")
    elif st.button(f"Exclude the {count:,} {label}", key=rule.kind, disabled=is_asked):
        propose(project, lambda: rule)


def _join(project: Project) -> None:
    literal("Join synonyms", "heading")
    typed = st.text_input("Count these", placeholder="tumour, neoplasm", **kept(project, "join"))
    other = st.text_input("as this word", placeholder="cancer", **kept(project, "join-as"))

    def joined() -> JoinWords:
        if not (entries(typed) and len(entries(other)) == 1):
            raise LantmError("Type one or more words, and the one that they are to count as.")
        if not any(find_columns(word, project.run.vocabulary) for word in entries(typed)):
            raise LantmError(f"The vocabulary holds none of these: {typed}. Check the spelling.")
        return _synonyms([f"{word} = {entries(other)[0]}" for word in entries(typed)])

    if st.button("Join them"):
        propose(project, joined, clearing=["join", "join-as"])
    key = fresh_key(project, "thesaurus")
    if file := st.file_uploader("Or a VOSviewer thesaurus file", _TEXT_FILES, key=key):
        source = Source(file.name, file.getvalue())
        propose(project, lambda: _synonyms(read_thesaurus(source)), closing=key)


def _synonyms(pairs: Sequence[str]) -> JoinWords:
    return JoinWords(words=TextSettings.checked(synonyms=tuple(pairs)).synonyms)


def _keep_again(project: Project) -> None:
    if not (replaced := project.run.settings.text.replacements):
        return
    literal("Dropped or joined so far", "heading")
    button = st.container()
    chosen = st.multiselect(
        "Count these as words of their own again",
        replaced,
        format_func=lambda word: f"{word} = {replaced[word]}".removesuffix(" = "),
        **kept(project, "keep-again"),
    )
    if button.button("Count them again", disabled=not chosen):
        propose(project, lambda: KeepWords(words=tuple(chosen)), clearing=["keep-again"])
