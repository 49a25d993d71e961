"""One paper at a time. The browser holds the next few, so that nobody waits for the ranking."""

import re
from collections import Counter
from typing import Any

import pandas as pd
import streamlit as st
from pydantic import BaseModel

from lantm_core.core.errors import LantmError
from lantm_core.core.prose import some
from lantm_core.core.webapp import ASSETS
from lantm_core.features.screening.results import progress_chart
from lantm_core.features.screening.review import CITED, RANKED, Review, Step, Verdict
from lantm_core.features.screening.stored import (
    changing_review,
    enter_in_history,
    open_review,
    percent,
)
from lantm_core.features.steering.view.first_fit import start_training
from lantm_core.features.topics.documents import cited_and_citing
from lantm_core.project.drafts import Draft, current_draft
from lantm_core.text.stop_words import stop_words
from lantm_core.training.encoder_advice import would_split_by_language
from lantm_core.training.fitting import suggested_topics
from lantm_core.training.run import split_options
from lantm_core.ui import navigation, session
from lantm_core.ui.state import recall
from lantm_core.ui.widgets import literal, notice, show_figure

HIGHLIGHTED = "screen-words"
_AHEAD, _UNDOABLE, _MOST_LINKED, _NUMBERED_REASONS = 12, 8, 6, 9
_HTML, _CSS, _JS = (
    (ASSETS / f"screening/reader.{kind}").read_text("utf-8") for kind in ("html", "css", "js")
)
_reader = st.components.v2.component("reader", html=_HTML, css=_CSS, js=_JS)
_FEWEST_TO_TRAIN = 10


class _Event(BaseModel):
    """A key press. The browser sends it until it is saved, so it may come more than once."""

    key: str
    verdict: Verdict | None = None
    undoes: str = ""


@st.fragment
def reader(draft: Draft) -> None:
    key = f"reader-{draft.memory.id}"
    sent = st.session_state.get(key, {}).get("waiting") or {}
    events = [_Event.model_validate(event) for event in sent.get("events", ())]
    try:
        review, saved = _save(draft, events), [event.key for event in events]
    except LantmError as error:
        notice(
            f"{error} This browser keeps your latest decisions until they can be saved.", "error"
        )
        review, saved = open_review(draft), []
    if (current := current_draft(session.workspace())) is None or current.id != draft.id:
        st.rerun()
    paper, progress = st.columns([7, 3], gap="large")
    with paper:
        data = _papers(draft, review) | {"saved": saved}
        _reader(key=key, data=data, on_waiting_change=lambda: None)
    with progress:
        _progress(draft, review)


def _save(draft: Draft, events: list[_Event]) -> Review:
    if not events:
        return open_review(draft)
    with changing_review(draft) as review:
        for event in events:
            if event.verdict:
                review.log.add(Step(key=event.key, decisions=[event.verdict]))
            else:
                review.log.undo(event.undoes)
    return review


def _papers(draft: Draft, review: Review) -> dict[str, Any]:
    standing = review.log.standing
    own = [step for step in standing if _is_key_press(step)]
    rows = {step.key: review.index.row(step.decisions[0].paper) for step in own[-_UNDOABLE:]}
    reasons = Counter(one.reason for one in review.by_row.values() if one.reason)
    common = dict(reasons.most_common(_NUMBERED_REASONS))
    with st.spinner("Reading the papers' words and references…"):
        queue = review.queue()[:_AHEAD].tolist()
    return {
        "collection": draft.memory.id,
        # When this changes, the paper on show gives way to the new ranking's first.
        "start": [draft.id, review.description, len(standing) - len(own), len(review.removed)],
        "steps": [len(review.log.steps), len(standing)],
        "queue": [_card(review, row) for row in queue],
        "recent": [
            {"key": key, "card": _card(review, row)} for key, row in rows.items() if row is not None
        ],
        "words": _highlighted(draft, review),
        "reasons": [reason for reason in reasons if reason in common],  # as they were first used
    }


def _is_key_press(step: Step) -> bool:
    return not step.is_imported and step.decisions[0].source in (RANKED, CITED)


def _card(review: Review, row: int) -> dict[str, Any]:
    corpus = review.corpus
    paper, included = corpus.documents.iloc[row], set(review.rows(True))
    authors = paper["authors"].split("; ")
    byline = "; ".join(authors) if len(authors) <= 6 else f"{'; '.join(authors[:6])} et al."
    year = "" if pd.isna(paper["year"]) else str(paper["year"])
    cites, cited_by = (
        [corpus.headings.iat[other] for other in others if other in included]
        for others in cited_and_citing(corpus, row)
    )
    linked = {"Cites": cites, "Is cited by": cited_by}
    if not corpus.report.directed:
        linked = {"Is linked to": list(dict.fromkeys(cites + cited_by))}
    is_skipped = row in review.by_row and review.by_row[row].included is None
    origin = "From citation searching" if row in review.cited else ""
    return {
        "verdict": review.decision(row, None).model_dump(),
        "title": paper["title"],
        "text": paper["text"],
        "doi": paper["doi"],
        "about": " · ".join(filter(None, [byline, paper["journal"], year])),
        "tag": "Skipped earlier" if is_skipped else origin,
        "linked": [
            {
                "heading": f"{verb} {some(len(titles), 'included paper')}",
                "titles": titles[:_MOST_LINKED],
            }
            for verb, titles in linked.items()
            if titles
        ],
    }


def _highlighted(draft: Draft, review: Review) -> list[str]:
    if typed := recall(draft, HIGHLIGHTED, "").strip():
        return [word for part in typed.replace(";", ",").split(",") if (word := part.strip(" *"))]
    words = re.findall(r"\w+", review.description.lower())
    return [word for word in words if len(word) > 2 and word not in stop_words("en")]


def _progress(draft: Draft, review: Review) -> None:
    read = [bool(one.included) for one in review.decided.values()]
    counts = {"Included": sum(read), "Excluded": read.count(False), "Unread": len(review.unread)}
    cells = "".join(f"<div><b>{n:,}</b><small>{name}</small></div>" for name, n in counts.items())
    st.html(f'<div class="screening-counts">{cells}</div>')
    notice(_stop_advice(review), "success" if review.may_stop else "info")
    ranked = sum(one.source == RANKED for one in review.decided.values())
    if ranked > len(review.sample) and not review.may_stop:
        literal("Papers were added, so the test counts only what you have read since.", "caption")
    if review.removed:
        literal(f"Not offered: {some(len(review.removed), 'paper')} excluded earlier.", "caption")
    chart = progress_chart(read, len(read) + len(review.unread), height=90)
    show_figure(chart.on_screen(300), "screening-progress", config={"displayModeBar": False})
    _train_button(draft, review)


def _stop_advice(review: Review) -> str:
    goal = f"{percent(review.recall)} of the papers that belong"
    if not len(review.unread):
        return "Every paper has been decided."
    if review.may_stop:
        confidence = percent(review.confidence)
        return f"You may stop. With {confidence} confidence, you have found at least {goal}."
    if review.test.is_passed:
        papers = some(len(review.outstanding), "paper")
        return f"You may stop once you have decided the {papers} that you skipped or added."
    return (
        f"Don't stop yet. To show that you have found {goal}, read {review.papers_to_go:,} more "
        "without including one. Each one that you include moves the stop."
    )


def _train_button(draft: Draft, review: Review) -> None:
    included, unread = len(review.rows(True)), len(review.unread)
    if st.button(
        "Train on the included papers",
        type="primary" if review.may_stop else "secondary",
        icon=":material/play_arrow:",
        disabled=included < _FEWEST_TO_TRAIN,
        key="screening-train",
    ):
        topics = suggested_topics(len(enter_in_history(draft).included))
        _, settings = split_options(draft.text_options | {"topics": topics})
        if not would_split_by_language(draft.corpus):  # else the Train page has a question first
            start_training(draft, settings)
        navigation.go("train")
    if included < _FEWEST_TO_TRAIN:
        literal(f"Topics need at least {_FEWEST_TO_TRAIN} included papers.", "caption")
    elif unread:
        early = "" if review.may_stop else " The methods will say that you stopped early."
        literal(
            f"This leaves out {some(unread, 'unread paper')}, as not screened.{early}", "caption"
        )
