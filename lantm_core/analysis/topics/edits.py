"""Replay a user's renames, merges and hides on a fit's topics."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from lantm_core.data.topics import Edit
from lantm_core.errors import LantmError

LONGEST_NAME = 120


@dataclass(frozen=True)
class Group:
    """Fitted topics that are shown as one. `name` is the user's, or "" if they gave none."""

    members: tuple[int, ...]
    name: str = ""
    hidden: bool = False


def replay(edits: Sequence[Edit], fitted_topics: int) -> dict[int, Group]:
    """The groups that `edits` leave, hidden ones too, by ascending topic number."""
    groups = {number: Group((number,)) for number in range(1, fitted_topics + 1)}
    for edit in edits:
        _apply(edit, groups)
        if sum(not group.hidden for group in groups.values()) < 2:
            raise LantmError("That would leave fewer than two topics. Choose fewer of them.")
    return groups


def _apply(edit: Edit, groups: dict[int, Group]) -> None:
    numbers, name = sorted(set(edit.topics)), " ".join(edit.name.split())
    _check(edit, numbers, groups)
    if edit.action == "merge":
        parts = [groups[number] for number in numbers]
        members = tuple(sorted(member for part in parts for member in part.members))
        given_names = dict.fromkeys(part.name for part in parts if part.name)
        groups[numbers[0]] = Group(members, name or " + ".join(given_names))
        for number in numbers[1:]:
            del groups[number]
    elif edit.action == "rename":
        groups[numbers[0]] = replace(groups[numbers[0]], name=name)
    else:
        for number in numbers:
            groups[number] = replace(groups[number], hidden=edit.action == "hide")


def _check(edit: Edit, numbers: list[int], groups: dict[int, Group]) -> None:
    for number in numbers:
        if number not in groups:
            raise LantmError(
                f"There is no topic {number}: it may have been merged into another. "
                "Choose from the current topics."
            )
        if groups[number].hidden and edit.action != "show":
            raise LantmError(f"Topic {number} is hidden. Show it again first.")
    if edit.action == "merge" and len(numbers) < 2:
        raise LantmError("A merge needs two different topics. Choose another one.")
    if edit.action == "rename" and len(numbers) != 1:
        raise LantmError("A name belongs to one topic. Choose exactly one.")
    if len(edit.name) > LONGEST_NAME:
        raise LantmError(f"That name is longer than {LONGEST_NAME} characters. Shorten it.")
