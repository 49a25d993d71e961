"""Steering before a training: on the Data page and the Train page."""

import streamlit as st

from lantm_core.core.errors import LantmError
from lantm_core.core.history import History
from lantm_core.core.prose import listed, some
from lantm_core.features.steering.changes import AddTopic, DropRetracted
from lantm_core.features.steering.inheritance import are_alike
from lantm_core.features.steering.plan import check_names, waiting_changes
from lantm_core.features.steering.seeds import new_topic
from lantm_core.features.steering.view.controls import (
    TOPIC_FIELDS,
    confirm_losses,
    list_changes,
    topic_fields,
)
from lantm_core.features.train.tasks import LAST_PROJECT, TrainTask
from lantm_core.ingest.exclusions import retracted, retraction_warning
from lantm_core.project.drafts import Draft
from lantm_core.project.project import Project
from lantm_core.training.run import RunSettings
from lantm_core.ui import jobs, session
from lantm_core.ui.state import forget, kept, recall
from lantm_core.ui.widgets import literal, notice

_CARRY_ON = "carry-on"


def retraction_notice(draft: Draft) -> None:
    if not (ids := [id for own in retracted(draft.corpus).values() for id in own]):
        return
    is_dropped = bool(draft.history.of(DropRetracted))
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        if is_dropped:
            count = some(len(ids), "retracted or corrected record")
            notice(f"Training will exclude {count}.", "success")
        else:
            notice(retraction_warning(draft.corpus)[0], "warning")
        with st.popover("Show them"):
            documents = draft.corpus.documents
            shown = documents.loc[documents["id"].isin(ids), ["title", "notice", "year"]]
            st.dataframe(shown.rename(columns=str.capitalize), hide_index=True, width=720)
        if st.button("Keep them" if is_dropped else "Exclude them", key="drop-retracted"):
            (draft.take_back if is_dropped else draft.decide)(DropRetracted())
            st.rerun()


def train_changes(draft: Draft) -> None:
    """What the training is asked beyond its settings, and a place to add a topic."""
    with st.expander("Topics that must be there"):
        name, words = topic_fields(draft)
        literal("Each comes on top of the K that the model finds by itself.", "caption")
        if st.button("Add the topic"):
            try:
                topic = new_topic(name, words)
                check_names([*draft.history.of(AddTopic), topic])
            except LantmError as error:
                notice(str(error), "error")
            else:
                draft.decide(topic)
                forget(draft, *TOPIC_FIELDS)
                st.rerun()
    list_changes(draft, [(change, change.sentence()) for change in waiting_changes(draft)])
    if earlier := _earlier(draft):
        decided = _decided(earlier.history, draft)
        st.checkbox("Carry on the study of these documents", True, **kept(draft, _CARRY_ON))
        literal(f"“{earlier.name}” has {decided}. Unticked, this begins a new study.", "caption")
    confirm_losses(draft, TrainTask)


def start_training(draft: Draft, settings: RunSettings) -> None:
    """With the draft's decisions, and those of the study that it carries on."""
    earlier = _earlier(draft) if recall(draft, _CARRY_ON, True) else None
    jobs.start(TrainTask(draft=draft.id, settings=settings, earlier=earlier.id if earlier else ""))


def _earlier(draft: Draft) -> Project | None:
    """The open project if it is of these documents, or else the draft's last."""
    workspace, shown = session.workspace(), session.current_project()
    if shown and are_alike(shown.full_corpus, draft.corpus):
        return shown
    last = draft.memory.values.get(LAST_PROJECT, "")
    return workspace.project(last) if last in workspace else None


def _decided(history: History, draft: Draft) -> str:
    own = [e for e in draft.history.lacking(history) if e.kind != "fit"]
    parts = [some(len(history.fits), "fit"), some(len(own), "further decision")]
    return listed(parts if own else parts[:1])
