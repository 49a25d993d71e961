"""What a history comes to for the next fit, before anything is fitted."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lantm_core.core.cache import cached
from lantm_core.core.corpus import Corpus, Exclusion
from lantm_core.core.errors import LantmError
from lantm_core.core.history import History, Kind, Origin
from lantm_core.core.numerics.matrices import Rows
from lantm_core.core.topics import Edit, Members, Topics
from lantm_core.features.steering.changes import (
    CHANGES,
    AddTopic,
    BringBack,
    Change,
    Exclude,
    ExcludeTopic,
    Rule,
    Screened,
    Split,
    in_order,
)
from lantm_core.features.steering.seeds import find_seed
from lantm_core.features.steering.splitting import FEWEST_TO_SPLIT, Half, split_documents
from lantm_core.ingest.exclusions import as_exclusions, present_ids
from lantm_core.project.drafts import Draft
from lantm_core.project.project import Project
from lantm_core.training.run import Run
from lantm_core.training.topics.building import named_topics
from lantm_core.training.topics.edits import Group, replay

Owner = Project | Draft
_FEWEST_LEFT, _FEWEST_FOR_A_TOPIC = 10, 2
_LEAST_SHARE_LEFT, _ALWAYS_ENOUGH = 0.05, 200


@dataclass(frozen=True, eq=False)
class Parent:
    """The fit before, as its user sees it. `topics` are the visible ones."""

    run: Run
    edits: tuple[Edit, ...]
    topics: Topics

    @classmethod
    def of(cls, run: Run, edits: tuple[Edit, ...]) -> "Parent":
        return cls(run, edits, named_topics(run, edits))

    @cached_property
    def groups(self) -> dict[int, Group]:
        return replay(self.edits, len(self.run.fit.phi))

    @cached_property
    def hidden(self) -> tuple[int, ...]:
        return tuple(number for number, group in self.groups.items() if group.hidden)

    @cached_property
    def every(self) -> Topics:
        """The hidden topics too."""
        show = Edit(action="show", topics=self.hidden)
        return named_topics(self.run, (*self.edits, show)) if self.hidden else self.topics

    def origin(self, fitted: int) -> Origin:
        origins = self.run.record.lineage.origins
        return origins[fitted - 1] if origins else Origin(fate="new", colour=fitted)

    def showing(self, number: int) -> Topics:
        if number not in self.groups:
            holder = next((n for n, group in self.groups.items() if number in group.members), None)
            raise LantmError(
                f"Topic {number} has been merged into topic {holder}. Choose that one."
                if holder
                else f"There is no topic {number}. Choose from 1 to {max(self.groups)}."
            )
        return self.every if number in self.hidden else self.topics

    def name(self, number: int) -> str:
        topics = self.showing(number)
        return topics.names[topics.column(number)]

    def members(self, number: int) -> Members:
        topics = self.showing(number)
        return topics.members[topics.column(number)]

    def rows(self, number: int) -> Rows:
        """The documents whose main topic it is, or would be if it were shown."""
        return self.showing(number).rows(number)

    def ids(self, number: int) -> tuple[str, ...]:
        return tuple(self.run.corpus.documents["id"].iloc[self.rows(number)])


@dataclass(frozen=True, eq=False)
class Plan:
    """A refit of `parent`. corpus: with the documents that are excluded, and any that are new."""

    parent: Parent
    corpus: Corpus
    asked: History

    @cached_property
    def history(self) -> History:
        """With each waiting change as it comes out for the topics as they are now."""
        waiting = self.asked.since_fit.of(*CHANGES)
        return self.asked.replacing([(one, one.settled(self.parent)) for one in waiting])

    @cached_property
    def changes(self) -> list[Change]:
        return in_order(self.history.since_fit.of(*CHANGES))

    def of(self, kind: type[Kind]) -> list[Kind]:
        return [change for change in self.changes if isinstance(change, kind)]

    @cached_property
    def dropped(self) -> list[int]:
        return [change.topic for change in self.of(ExcludeTopic)]

    @cached_property
    def splits(self) -> list[int]:
        return sorted(change.topic for change in self.of(Split))

    @property
    def more_topics(self) -> int:
        return len(self.splits) + len(self.of(AddTopic)) - len(self.dropped)

    @cached_property
    def exclusions(self) -> list[Exclusion]:
        """Those of the whole history. They settle, as a split may not, so the map can show them."""
        settled = [(one, one.settled(self.parent)) for one in self.asked.since_fit.of(ExcludeTopic)]
        return exclusions(self.corpus, self.asked.replacing(settled))

    @cached_property
    def stays(self) -> NDArray[np.bool_]:
        """(D,), by the parent's rows."""
        leaving = [id for exclusion in self.exclusions for id in exclusion.ids]
        return ~self.parent.run.corpus.documents["id"].isin(leaving).to_numpy()

    @property
    def documents(self) -> int:
        return len(self.corpus) - sum(len(exclusion.ids) for exclusion in self.exclusions)

    def halves(self, number: int) -> tuple[Half, Half]:
        """In the parent's rows, so that a preview shows just what the refit starts from."""
        return _halves(self.parent.run, self._to_split(number).tobytes())

    def check(self, topics: int | None = None) -> None:
        """Refuse what can't be fitted. `topics` stands in for the parent's K."""
        if both := set(self.dropped) & set(self.splits):
            raise LantmError(f"Topic {min(both)} can't be both split and excluded. Choose one.")
        topics = (topics or len(self.parent.groups)) + self.more_topics
        if topics < 2:
            raise LantmError(
                "That would exclude nearly everything, and leave fewer than two topics. Exclude "
                "fewer of them, or split the one that stays."
            )
        check_enough_left(len(self.stays), self.documents, topics)
        for number in self.splits:
            self._to_split(number)
        going = self.dropped + self.splits
        taken = [group.name for n, group in self.parent.groups.items() if n not in going]
        check_names(self.of(AddTopic), taken)

    def _to_split(self, number: int) -> Rows:
        rows = self.parent.rows(number)
        if len(rows := rows[self.stays[rows]]) < FEWEST_TO_SPLIT:
            raise LantmError(
                f"Topic {number} would have {len(rows)} documents, which is too few to split. "
                f"Choose one with at least {FEWEST_TO_SPLIT}."
            )
        return rows


def as_parent(project: Project) -> Parent:
    return _parent(project.run, project.edits, project.topics)


def waiting_changes(owner: Owner) -> list[Change]:
    return owner.history.since_fit.of(*CHANGES)


def pending_plan(project: Project) -> Plan:
    return Plan(as_parent(project), project.full_corpus, project.history)


def ask(project: Project, *changes: Change) -> None:
    """Raises LantmError, and adds nothing, if they can't be made along with the others."""
    run = project.run
    for change in changes:
        if isinstance(change, Exclude) and not change.ids:
            raise LantmError(f"There is no document to exclude as “{change.reason}”.")
        if isinstance(change, AddTopic):
            find_seed(change, run.corpus, run.vocabulary, run.dataset)

    def checked(history: History) -> History:
        plan = Plan(as_parent(project), project.full_corpus, history.adding(changes))
        plan.check()
        return plan.asked

    project.revise_history(checked)


def standing(corpus: Corpus, history: History) -> list[Change]:
    """The decisions about documents that still hold, such that one fit could make them all.

    A document that was brought back stays until a later decision excludes it again.
    """
    held: list[Change] = []
    back: dict[str, None] = {}
    for stretch in history.stretches():
        for asked in in_order(stretch.of(*CHANGES)):
            change = asked.documents() if isinstance(asked, ExcludeTopic) else asked
            if isinstance(change, BringBack):
                back |= dict.fromkeys(present_ids(corpus, change.ids))
                held = [_without_ids(one, back) for one in held]
            elif isinstance(change, Screened | Rule | Exclude):
                if isinstance(change, Screened):
                    held = [one for one in held if not isinstance(one, Screened)]
                for leaving in change.leaving(corpus) if back else ():
                    for id in present_ids(corpus, leaving.ids):
                        back.pop(id, None)
                held.append(change)
    held = [one for one in in_order(held) if not isinstance(one, Exclude) or one.ids]
    return [*held, BringBack(ids=tuple(back))] if back else held


def exclusions(corpus: Corpus, history: History) -> list[Exclusion]:
    """What the history leaves out of `corpus`, by reason."""
    changes = standing(corpus, history)
    back = {id for change in changes if isinstance(change, BringBack) for id in change.ids}
    lists = [
        (reason, [id for id in present_ids(corpus, ids) if id not in back])
        for change in changes
        for _, reason, ids in change.leaving(corpus)
    ]
    return as_exclusions(corpus, lists)


def check_enough_left(before: int, left: int, topics: int) -> None:
    fewest = max(
        _FEWEST_LEFT, _FEWEST_FOR_A_TOPIC * topics, min(_LEAST_SHARE_LEFT * before, _ALWAYS_ENOUGH)
    )
    if left < min(before, fewest):
        raise LantmError(
            f"That would exclude nearly everything: {left:,} of {before:,} documents would be "
            f"left, for {topics} topics. Exclude fewer."
        )


def check_names(added: Sequence[AddTopic], taken: Iterable[str] = ()) -> None:
    names = {name.casefold() for name in taken}
    for topic in added:
        if topic.name.casefold() in names:
            raise LantmError(f"Another topic is called “{topic.name}”. Choose another name.")
        names.add(topic.name.casefold())


def _without_ids(change: Change, ids: dict[str, None]) -> Change:
    if not isinstance(change, Exclude):
        return change
    return change.model_copy(update={"ids": tuple(id for id in change.ids if id not in ids)})


@cached
def _parent(run: Run, edits: tuple[Edit, ...], topics: Topics) -> Parent:
    return Parent(run, edits, topics)


@cached
def _halves(run: Run, rows: bytes) -> tuple[Half, Half]:
    return split_documents(run.dataset, np.frombuffer(rows, np.intp))
