"""Recognise the earlier topics in a new fit, and hand on what the user decided about them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lantm_core.core.corpus import Corpus
from lantm_core.core.fit import Floats
from lantm_core.core.history import Lineage, Origin, ParentTopic
from lantm_core.core.prose import listed
from lantm_core.core.topics import NO_TOPIC, SUGGESTED, Edit
from lantm_core.features.steering.plan import Parent
from lantm_core.features.steering.starting import StartingTopic, ancestry, places
from lantm_core.text.finding import has_stop_word
from lantm_core.training.run import Run
from lantm_core.training.topics.building import view_topics
from lantm_core.training.topics.edits import Group
from lantm_core.training.topics.names import namer
from lantm_core.training.topics.similarity import cosines

# A topic survives if it and its heir each lead this share of the other's documents. Above a half,
# no topic can have two heirs, nor be taken for a larger one that swallowed it.
SURVIVES = 0.6
_SAME_WORDS = 5  # of ten. With fewer, a default name is made anew


def are_alike(first: Corpus, second: Corpus) -> bool:
    """Whether most of the smaller one's documents are in the other, by id and title."""
    own, other = (pd.Index(one.documents["id"] + "\n" + one.headings) for one in (first, second))
    return bool(own.isin(other).sum() > min(len(own), len(other)) / 2)


def trace(topics: Sequence[StartingTopic], theta: Floats) -> list[StartingTopic]:
    """For each column of `theta`, the starting topic that it grew from, one to one."""
    from scipy.optimize import linear_sum_assignment  # slow to import, and a plain fit needs none

    given = [topic for topic in topics if topic.shares is not None]
    columns = np.array([*theta.T, *(topic.shares for topic in given)])
    similarity = cosines(columns)[: theta.shape[1], theta.shape[1] :]
    traced = [StartingTopic("new")] * theta.shape[1]
    for column, start in zip(*linear_sum_assignment(similarity, maximize=True), strict=True):
        traced[column] = given[start]
    return traced


def recognise(
    parent: Parent, run: Run, traced: Sequence[StartingTopic], dropped: Sequence[int] = ()
) -> list[StartingTopic]:
    """`traced`, with the parent's topics that a fit from scratch has found again.

    A merged topic has several heirs if each of its members was found.
    """
    rows = places(run.corpus.documents["id"], parent.run.corpus.documents["id"])
    new = np.where(rows >= 0, view_topics(run.fit, run.dataset).main, NO_TOPIC)
    fitted, merged = parent.run.fit.theta.argmax(axis=1)[rows] + 1, parent.every.main_numbers[rows]
    seeds = [parent.origin(k + 1).seed for k in range(len(parent.run.fit.phi))]
    grown = {one.seed_name: column for column, one in enumerate(traced) if one.seed}
    found = list(traced)

    def heir(documents: NDArray[np.bool_]) -> int | None:
        shared = np.bincount(new[documents & (new != NO_TOPIC)], minlength=len(found))
        best = int(shared.argmax())
        enough = SURVIVES * max(shared.sum(), np.sum(new == best), 1)
        return best if shared[best] >= enough and not found[best].seed else None

    def heir_of_member(k: int) -> int | None:
        seed = seeds[k - 1]
        return grown[seed] if seed in grown and seeds.count(seed) == 1 else heir(fitted == k)

    for number, group in parent.groups.items():
        heirs = [heir_of_member(k) for k in group.members]
        columns = dict(zip(heirs, map(parent.origin, group.members), strict=True))
        if None in heirs and len(heirs) > 1:
            columns = {heir(merged == number): ancestry(parent, number)}
        for column, past in columns.items():
            if column is not None and number not in dropped and not found[column].parent:
                found[column] = replace(
                    found[column],
                    fate="kept",
                    parent=number,
                    seed_name=past.seed,
                    splits=past.splits,
                )
    return found


def inherit(
    run: Run,
    traced: Sequence[StartingTopic],
    parent: Parent | None,
    dropped: Sequence[int] = (),
    keeps_default_names: bool = True,
) -> tuple[Run, tuple[Edit, ...]]:
    """`run` with its lineage and its default names, and the edits that it takes over."""
    if not (parent or any(topic.seed for topic in traced)):
        return run, ()
    heirs: dict[object, list[int]] = {}
    for number, topic in enumerate(traced, 1):
        heirs.setdefault(topic.parent if topic.fate == "kept" else topic, []).append(number)
    edits: list[Edit] = []
    for key, numbers in heirs.items():
        topic = traced[numbers[0] - 1]
        if parent and topic.parent:
            edits += _handed_on(numbers if key is not topic else numbers[:1], topic, parent)
        elif topic.seed:
            edits.append(Edit(action="rename", topics=(numbers[0],), name=topic.seed_name))
    edits = _possible(edits, traced)
    given = {edit.topics[0]: edit.name for edit in edits if edit.action == "rename"}
    kept = _default_names(run, traced, parent) if parent and keeps_default_names else {}
    lineage = Lineage(
        parent_topics=_parent_topics(parent, dropped) if parent else (),
        origins=_origins(traced, parent),
    )
    update = {"names": _names(run, kept, given), "lineage": lineage}
    return replace(run, record=run.record.model_copy(update=update)), tuple(edits)


def not_handed_on(parent: Parent, child: Parent, ended: Sequence[int]) -> Iterator[str]:
    """What the user decided about a topic that has no heir. `ended` were dropped or split."""
    heirs = {child.origin(number).parent: group for number, group in child.groups.items()}
    for number, group in parent.groups.items():
        is_seed = group.name == parent.origin(number).seed
        decided = {
            "its name": group.name and group.named_by != SUGGESTED and not is_seed,
            "its note": group.note,
            "its theme": group.theme,
            "its merging": len(group.members) > 1,
            "its hiding": group.hidden,
        }
        topic = f"Topic {number}, “{parent.name(number)}”,"
        if number in ended:
            continue
        if number not in heirs and any(decided.values()):
            what = listed(name for name, value in decided.items() if value)
            yield f"{topic} is not found again, so {what} can't be carried over."
        elif number in heirs and group.hidden and not heirs[number].hidden:
            yield f"{topic} can't stay hidden, since fewer than two topics would be left."


def _handed_on(numbers: list[int], topic: StartingTopic, parent: Parent) -> Iterator[Edit]:
    """Each half of a split topic has its note and its theme, but a name of its own."""
    old: Group = parent.groups[topic.parent or 0]
    topics, is_kept = (numbers[0],), topic.fate == "kept"
    if len(numbers) > 1:
        yield Edit(action="merge", topics=tuple(numbers))
    if old.name and is_kept:
        yield Edit(action="rename", topics=topics, name=old.name, named_by=old.named_by)
    elif topic.seed:
        yield Edit(action="rename", topics=topics, name=topic.seed_name)
    if old.note:
        yield Edit(action="note", topics=topics, name=old.note)
    if old.theme:
        yield Edit(action="group", topics=topics, name=old.theme)
    if old.hidden and is_kept:
        yield Edit(action="hide", topics=topics)


def _possible(edits: list[Edit], traced: Sequence[StartingTopic]) -> list[Edit]:
    """Two topics must stay in view, and an added topic's name is its own."""
    merged = sum(len(edit.topics) - 1 for edit in edits if edit.action == "merge")
    hidden = sum(edit.action == "hide" for edit in edits)
    seeded = {topic.seed_name.casefold() for topic in traced if topic.seed}

    def is_possible(edit: Edit) -> bool:
        if edit.action == "rename":
            return edit.name.casefold() not in seeded or bool(traced[edit.topics[0] - 1].seed)
        gone = {"merge": merged, "hide": merged + hidden}.get(edit.action, 0)
        return len(traced) - gone >= 2

    return list(filter(is_possible, edits))


def _parent_topics(parent: Parent, excluded: Sequence[int]) -> tuple[ParentTopic, ...]:
    def described(number: int) -> ParentTopic:
        topics = parent.showing(number)
        column = topics.column(number)
        return ParentTopic(
            number=number,
            name=topics.names[column],
            share=topics.shares[column],
            documents=len(parent.rows(number)),
            words=topics.words[column],
            is_excluded=number in excluded,
        )

    return tuple(map(described, parent.groups))


def _default_names(run: Run, traced: Sequence[StartingTopic], parent: Parent) -> dict[int, str]:
    """The parent's default names that still fit, by the new numbers."""
    old, words = parent.every, view_topics(run.fit, run.dataset).words
    gone = run.settings.text.replacements.keys() - parent.run.settings.text.replacements.keys()
    names: dict[int, str] = {}
    for number, topic in enumerate(traced, 1):
        if topic.fate == "kept" and topic.parent:
            column = old.column(topic.parent)
            name, before = parent.name(topic.parent), set(old.words[column])
            is_alike = len(before & set(words[number - 1])) >= min(_SAME_WORDS, len(before - gone))
            parts = re.split(", | and ", name.casefold())
            is_gone = any(f"{w.casefold()}{end}" in parts for w in gone for end in ("", "s"))
            is_free = old.named_by[column] == SUGGESTED and name not in names.values()
            if is_free and is_alike and not (is_gone or has_stop_word(name, run.vocabulary)):
                names[number] = name
    return names


def _names(run: Run, kept: dict[int, str], given: dict[int, str]) -> tuple[str, ...]:
    taken = {name.casefold() for name in given.values()}
    names = {number: name for number, name in kept.items() if name.casefold() not in taken}
    for number, fresh in enumerate(run.record.names, 1):
        if number not in names:
            others = [*names.values(), *(name for n, name in given.items() if n != number)]
            is_free = fresh.casefold() not in map(str.casefold, others)
            names[number] = fresh if is_free else namer(run).free_name((number,), others)
    return tuple(names[number] for number in sorted(names))


def _origins(traced: Sequence[StartingTopic], parent: Parent | None) -> tuple[Origin, ...]:
    """The larger half of a split topic keeps its colour. Any other takes the first free one."""
    colours: dict[int, int] = {}
    for place, topic in enumerate(traced):
        colour = parent and topic.parent and parent.origin(topic.parent).colour
        if colour and colour not in colours.values():
            colours[place] = colour
    free = (colour for colour in count(1) if colour not in colours.values())
    return tuple(
        Origin(
            fate=topic.fate,
            parent=topic.parent,
            colour=colours.get(place) or next(free),
            seed=topic.seed_name,
            splits=topic.splits,
        )
        for place, topic in enumerate(traced)
    )
