"""Which documents the page counts: the latest import's, a project's, or one topic's of those."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import streamlit as st

from lantm_core.core.corpus import Corpus
from lantm_core.core.topics import Topics
from lantm_core.features.field.counts import Field
from lantm_core.features.field.study import FieldStudy, field_in
from lantm_core.features.history.searches import search_key
from lantm_core.project.drafts import Draft, current_draft
from lantm_core.project.project import Project
from lantm_core.ui import session
from lantm_core.ui.state import kept, kept_choice
from lantm_core.ui.widgets import empty_state

_EVERYTHING = "The whole collection"


@dataclass(frozen=True)
class Scope:
    """number: the one of `topics` whose documents are counted. part: what the page calls that."""

    owner: Project | Draft
    topics: Topics | None = None
    number: int | None = None
    part: str = ""

    @property
    def project(self) -> Project | None:
        return self.owner if isinstance(self.owner, Project) else None

    @cached_property
    def study(self) -> FieldStudy:
        corpus = self.owner.corpus if isinstance(self.owner, Draft) else self.owner.run.corpus
        return FieldStudy(corpus, self.owner, self.topics, number=self.number)

    @cached_property
    def field(self) -> Field:
        return field_in(self.study)

    def choice(self, name: str, options: dict[str, str], default: str = "") -> str:
        """options: by value, the labels. With only one, no control is shown."""
        first, key = default or next(iter(options)), f"field-{name}"
        if len(options) == 1:
            return first
        label_of = options.__getitem__
        return kept_choice(self.owner, key, name, options, default=first, format_func=label_of)


def chosen_scope() -> Scope:
    """Draws the controls for it. Stops the page if there are no documents."""
    owner = _chosen_owner()
    if isinstance(owner, Draft):
        return Scope(owner)
    scopes = {"": Scope(owner, owner.topics)} | _parts(owner)
    look: dict[str, Any] = {"label_visibility": "collapsed", "width": 460}
    look["format_func"] = lambda key: scopes[key].part or _EVERYTHING
    return scopes[st.selectbox("Part", scopes, **look, **kept(owner, "field-part")) or ""]


def _parts(project: Project) -> dict[str, Scope]:
    return {
        f"{topics.noun}-{number}": Scope(
            project, topics, number, f"{topics.noun.capitalize()} {label}"
        )
        for topics in filter(None, (project.themes, project.topics))
        for number, label in zip(topics.numbers, topics.labels, strict=True)
    }


def _chosen_owner() -> Project | Draft:
    project, draft = session.current_project(), current_draft(session.workspace())
    if project is None:
        if draft is None:
            empty_state("Add your documents on the Data page. This page needs no training.", "data")
            st.stop()
        return draft
    if draft is None or _origin(draft.corpus) == _origin(project.run.corpus):
        return project
    is_untrained = draft.imported > session.workspace().projects()[0].manifest.created
    owners: dict[str, Project | Draft] = {"The open project": project, "The latest import": draft}
    chosen = st.segmented_control(
        "Documents",
        owners,
        default=list(owners)[is_untrained],
        required=True,
        label_visibility="collapsed",
        **kept(project, f"field-documents-{draft.id}"),
    )
    return owners[str(chosen)]


def _origin(corpus: Corpus) -> object:
    """What a project shares with the import that it came from, even after exclusions."""
    report = corpus.report
    return {search_key(file) for file in report.files}, report.settings, report.look_up
