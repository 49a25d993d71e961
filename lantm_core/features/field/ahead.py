"""Chores for an idle worker: tell the names apart before a page or a file needs them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from lantm_core.features.field.names import KINDS, mentions
from lantm_core.features.field.study import field_in
from lantm_core.project.drafts import Draft
from lantm_core.project.project import Project
from lantm_core.project.store import Store
from lantm_core.results.result import Study

_MOST_DOCUMENTS = 20_000  # a job that comes meanwhile waits for the chore in hand


def of_project(folder: Path) -> list[Callable[[], object]]:
    project = Project(folder)
    is_small = project.manifest.documents <= _MOST_DOCUMENTS
    return _chores(Study(project.run.corpus, project)) if is_small else []


def of_draft(folder: Path) -> list[Callable[[], object]]:
    draft = Draft(Store(folder))
    return _chores(Study(draft.corpus, draft)) if len(draft.corpus) <= _MOST_DOCUMENTS else []


def _chores(study: Study) -> list[Callable[[], object]]:
    """An author's institutions help to tell who it is, and they need their countries."""
    kinds, rules = dict.fromkeys(["country", "institution", *KINDS]), field_in(study).rules
    return [partial(mentions, study.corpus, kind, rules) for kind in kinds]
