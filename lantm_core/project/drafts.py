"""The corpus on the Data page, which the Train page trains. It outlives a refresh or restart."""

import uuid
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from pydantic import BaseModel

from lantm_core.core.cache import cached
from lantm_core.core.corpus import Corpus
from lantm_core.core.errors import LantmError
from lantm_core.core.settings import TextSettings
from lantm_core.core.settings.typed import from_typed
from lantm_core.project.corpus_files import read_corpus, write_corpus
from lantm_core.project.history import VERSION, KeepsHistory
from lantm_core.project.memory import Memory
from lantm_core.project.migrations import upgrade_draft
from lantm_core.project.store import JSON, Store
from lantm_core.project.workspace import Workspace

# Earlier drafts stay for a while, because a job in the queue may still need one.
_KEPT_DRAFTS = 4
_COLLECTIONS = "collections"
TEXT_CONTROLS = "text"  # begins the names under which the text settings are remembered

_cached_corpus = cached(read_corpus)


class _About(BaseModel):
    """collection: the id of the first draft that was made from the same uploads.
    read_by: the version that read the files, "" if it was not recorded.
    """

    name: str
    text_options: dict[str, Any] = {}
    collection: str | None = None
    read_by: str = ""


class _Index(BaseModel):
    current: str | None = None
    recent: list[str] = []


@dataclass(frozen=True)
class Draft(KeepsHistory):
    """A draft's corpus never changes: importing again makes a new draft, with a new id.

    Those drafts are one collection, and share what the user typed and decided.
    """

    store: Store

    @property
    def id(self) -> str:
        return self.store.folder.name

    @property
    def name(self) -> str:
        return self._about.name

    @property
    def read_by(self) -> str:
        return self._about.read_by

    @property
    def corpus(self) -> Corpus:
        return _cached_corpus(self.store)

    @property
    def imported(self) -> datetime:
        return datetime.fromtimestamp((self.store.folder / f"about{JSON}").stat().st_mtime, UTC)

    @property
    def private(self) -> Store:
        """For what is computed from its corpus. No write brings a deleted draft back."""
        return Store(self.store.folder / ".private", project=self.store.folder)

    @property
    def collection(self) -> Store:
        """What all drafts of the collection share."""
        return Store(self.store.folder.parent / _COLLECTIONS / self._collection_id)

    @property
    def memory(self) -> Memory:
        return Memory(self._collection_id, self.collection)

    @property
    def is_screened(self) -> bool:
        return self.collection.has("screening")

    @property
    def _collection_id(self) -> str:
        return self._about.collection or self.id

    @property
    def _history_store(self) -> Store:
        return self.collection

    @property
    def first_text_options(self) -> dict[str, Any]:
        """The text settings that the draft began with."""
        return self._about.text_options

    @property
    def text_options(self) -> dict[str, Any]:
        """The text settings by field name, unchecked.

        Only those that differ from the defaults, so that a model's own preferences still apply.
        """
        typed, first, options = self.memory.values, self.first_text_options, {}
        for name, field in TextSettings.model_fields.items():
            given = typed.get(f"{TEXT_CONTROLS}-{name}", first.get(name))
            if (value := from_typed(field, given)) not in (None, field.default):
                options[name] = value
        return options

    @property
    def _about(self) -> _About:
        return self.store.read_json("about", _About)


def add_draft(
    workspace: Workspace,
    corpus: Corpus,
    name: str,
    text_options: dict[str, Any] | None = None,
    follows: Draft | None = None,
    read_by: str = VERSION,
) -> Draft:
    """Save `corpus` as the current draft: of a new collection, or of the one that it `follows`."""
    drafts = _drafts(workspace)
    draft = Draft(drafts.sub(uuid.uuid4().hex[:12]))
    about = _About(name=name, text_options=text_options or {}, read_by=read_by)
    if follows:
        about.text_options = follows.first_text_options | about.text_options
        about.collection = follows.memory.id
    try:
        write_corpus(draft.store, corpus)
        draft.store.write_json("about", about)
    except BaseException:
        drafts.remove(draft.id)
        raise
    with drafts.lock():
        recent = [draft, *_recent(drafts)]
        # Screening may be weeks of work, so the latest draft of such a collection never goes.
        kept = dict.fromkeys([*recent[:_KEPT_DRAFTS], *_latest_screened(recent)])
        drafts.write_json("index", _Index(current=draft.id, recent=[one.id for one in kept]))
    for old in set(recent) - set(kept):
        drafts.remove(old.id)
    for id in set(drafts.sub(_COLLECTIONS).names()) - {one.memory.id for one in kept}:
        drafts.sub(_COLLECTIONS).remove(id)
    return draft


def screened_drafts(workspace: Workspace) -> list[Draft]:
    """The latest draft of each collection that the user has begun to screen, newest first."""
    return _latest_screened(_recent(_drafts(workspace)))


def make_current(workspace: Workspace, draft: Draft) -> None:
    drafts = _drafts(workspace)
    with drafts.lock():
        drafts.write_json("index", _Index(current=draft.id, recent=_index(drafts).recent))


def current_draft(workspace: Workspace) -> Draft | None:
    id = _index(_drafts(workspace)).current
    return open_draft(workspace, id) if id else None


def open_draft(workspace: Workspace, id: str) -> Draft:
    drafts = _drafts(workspace)
    if id not in _index(drafts).recent:
        raise LantmError("Those documents are no longer here. Add them again on the Data page.")
    draft = Draft(drafts.sub(id))
    upgrade_draft(draft.store.folder, draft.collection.folder, workspace.folder)
    return draft


def close_draft(workspace: Workspace, id: str | None) -> None:
    """Leave the Data page without a corpus, if `id` is the one that it has."""
    drafts = _drafts(workspace)
    if id and _index(drafts).current == id:
        with drafts.lock():
            drafts.write_json("index", _Index(recent=_index(drafts).recent))


def _drafts(workspace: Workspace) -> Store:
    return workspace.store.sub("drafts")


def _index(drafts: Store) -> _Index:
    return drafts.read_json("index", _Index) if drafts.has("index") else _Index()


def _recent(drafts: Store) -> list[Draft]:
    return [Draft(drafts.sub(id)) for id in _index(drafts).recent]


def _latest_screened(recent: list[Draft]) -> list[Draft]:
    latest = {draft.memory.id: draft for draft in reversed(recent)}
    return [draft for draft in recent if draft in latest.values() and draft.is_screened]
