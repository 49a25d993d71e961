"""Read the flags of `train`, `refit` and `edit` as the decisions that the app records."""

import csv
import io
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from lantm_core.core.corpus import Corpus
from lantm_core.core.errors import LantmError
from lantm_core.core.settings.typed import numbers
from lantm_core.core.topics import Edit
from lantm_core.features.steering.changes import (
    CHANGES,
    LONGEST_REASON,
    Change,
    Rule,
    checked_reason,
)
from lantm_core.features.steering.plan import Parent
from lantm_core.ingest.exclusions import find_listed, unmatched_warning
from lantm_core.ingest.formats.word_lists import one_source, read_document_list, read_thesaurus

# The options of `train` that are no settings.
FIRST_FIT = (
    *(flag.name.replace("-", "_") for kind in CHANGES if kind.in_train for flag in kind.flags),
    "add",
)


@dataclass
class Flags:
    """options: by their names in Python. Each is taken out as it is read, which leaves settings.
    corpus: with the documents that are excluded.
    """

    options: dict[str, Any]
    corpus: Corpus
    refitted: Parent | None = None
    warnings: list[str] = field(default_factory=list)

    @property
    def parent(self) -> Parent:
        assert self.refitted is not None
        return self.refitted

    def changes(self) -> list[Change]:
        kinds = [kind for kind in CHANGES if kind.in_train or self.refitted]
        changes = [change for kind in kinds for change in kind.from_flags(self)]
        for rule in (change for change in changes if isinstance(change, Rule)):
            for _, reason, ids in rule.leaving(self.corpus):
                if not list(ids):
                    self.warnings.append(f"No document was excluded as “{reason}”.")
        return changes

    def each(self, flag: str) -> list[Any]:
        return take(self.options, flag)

    def ids(self, flag: str) -> tuple[str, ...]:
        names = [name for row in self.each(flag) for name in self.cells(row)]
        return self._found(names, f"--{flag}") if names else ()

    def ids_by(self, flag: str) -> dict[str, tuple[str, ...]]:
        """Of a flag that takes a text and ids, or in Python a mapping."""
        names: dict[str, list[str]] = {}
        for text, row in self.each(flag):
            names.setdefault(checked_reason(str(text)), []).extend(self.cells(row))
        return {text: self._found(own, f"the ids for “{text}”") for text, own in names.items()}

    def ids_in_files(self, flag: str) -> dict[str, tuple[str, ...]]:
        lists: dict[str, tuple[str, ...]] = {}
        for path in map(Path, self.each(flag)):
            reason = checked_reason(f"Listed in {path.name}"[:LONGEST_REASON])
            ids = self._found(read_document_list(one_source(path)), path.name)
            lists[reason] = lists.get(reason, ()) + ids
        return lists

    @staticmethod
    def cells(value: str | Iterable[Any]) -> list[str]:
        """Text is CSV: commas and line breaks both part its cells."""
        if not isinstance(value, str):
            return list(map(str, value))
        csv.field_size_limit(max(csv.field_size_limit(), len(value)))
        rows = csv.reader(io.StringIO(value, newline=""), skipinitialspace=True)
        return [cell for row in rows for cell in row if cell]

    @staticmethod
    def topics(value: Any, flag: str) -> tuple[int, ...]:
        text = ",".join(map(str, value)) if _is_many(value) else str(value)
        parts = numbers(text, are_whole=True)
        if not all(part.isdecimal() and len(part) < 9 for part in parts):
            raise LantmError(f"{value!r} is not the number of a topic (--{flag}). See topics.csv.")
        return tuple(map(int, parts))

    def _found(self, names: list[str], where: str) -> tuple[str, ...]:
        ids, unknown = find_listed(self.corpus, names, where)
        if unknown:
            self.warnings.append(unmatched_warning(unknown, where))
        return tuple(ids)


def take(options: dict[str, Any], flag: str) -> list[Any]:
    """Take out a flag that may be repeated: one value or several."""
    value = options.pop(flag.replace("-", "_"), None)
    if isinstance(value, dict):
        return list(value.items())
    if value is None:
        return []
    return list(value) if _is_many(value) else [value]


def as_inputs(given: Any) -> list[Path | pd.DataFrame]:
    """One file or table, or several."""
    items = [given] if isinstance(given, str | PathLike | pd.DataFrame) else given or ()
    return [item if isinstance(item, pd.DataFrame) else Path(item) for item in items]


def read_synonyms(options: dict[str, Any]) -> None:
    """Put the entries of a thesaurus file in the place of its name."""
    if "synonyms" in options:
        options["synonyms"] = tuple(e for one in take(options, "synonyms") for e in _synonyms(one))


def take_edits(options: dict[str, Any], hidden: tuple[int, ...]) -> tuple[Edit, ...]:
    """Merges, then names, notes and themes, then hiding. `hidden` are hidden now."""
    edits = [Edit(action="merge", topics=Flags.topics(n, "merge")) for n in take(options, "merge")]
    names = [(Flags.topics(topic, "name"), name) for topic, name in take(options, "name")]
    # Two topics can swap their names only if both give them up first.
    edits += [Edit(action="rename", topics=topics) for topics, _ in names if len(names) > 1]
    edits += [Edit(action="rename", topics=topics, name=name) for topics, name in names]
    for topic, note in take(options, "note"):
        edits.append(Edit(action="note", topics=Flags.topics(topic, "note"), name=note))
    for topics, theme in take(options, "theme"):
        edits.append(Edit(action="group", topics=Flags.topics(topics, "theme"), name=theme))
    if (hide := options.pop("hidden", None)) is not None:
        shown = Edit(action="show", topics=hidden)
        edits = [shown, *edits, Edit(action="hide", topics=Flags.topics(hide, "hidden"))]
    return tuple(edit for edit in edits if edit.topics or edit.action not in ("show", "hide"))


def _synonyms(value: str | PathLike[str]) -> tuple[str, ...]:
    if isinstance(value, str) and "=" in value and not os.path.isfile(value):  # noqa: PTH113
        return (value,)
    return read_thesaurus(one_source(Path(value)))


def _is_many(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)
