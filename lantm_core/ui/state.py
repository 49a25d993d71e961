"""Controls whose values belong to a collection, a project or the workspace, and live on disk.

The disk has the last word. A tab writes only what its user has just changed, and shows whatever
is saved. So a refresh, another page, an older tab and another project all find their own values.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol, TypeVar

import streamlit as st

from lantm_core.core.errors import LantmError
from lantm_core.project.memory import Memory

_UNSET = "\0unset"


class Owner(Protocol):
    """A Project, a Draft or a Workspace."""

    @property
    def memory(self) -> Memory: ...


AnyOwner = TypeVar("AnyOwner", bound=Owner)


@dataclass
class _Control:
    """One tab's view of a kept value. `saved` is the value on disk when the tab last looked."""

    memory: Memory
    name: str
    saved: Any
    turn: int = 0
    is_changed: bool = False

    @property
    def key(self) -> str:
        return f"{self.name}-{self.memory.id}" + (f"-{self.turn}" if self.turn else "")


def kept(owner: Owner, name: str) -> dict[str, Any]:
    """Options that make a widget outside a form keep its value: `st.toggle(..., **kept(...))`.

    The widget's values must be JSON: text, numbers, booleans, or lists of them.
    """
    saved, memory = recall(owner, name, _UNSET), owner.memory
    control = _controls().setdefault((memory.id, name), _Control(memory, name, saved))
    if control.saved != saved:
        # A new widget, since the old one could send its old value back as if it were a change.
        control.saved, control.turn = saved, control.turn + 1
    if saved != _UNSET and control.key not in st.session_state:
        st.session_state[control.key] = saved
    # A quick second click interrupts a callback as soon as it touches the session. So the
    # callback only takes a note, and `save_changes` is tried until it gets through.
    note = partial(setattr, control, "is_changed", True)
    return {"key": control.key, "on_change": note, "persist_state": "session"}


def kept_tabs(owner: Owner, name: str, labels: Sequence[str]) -> Sequence[Any]:
    if recall(owner, name, labels[0]) not in labels:
        forget(owner, name)
    options = kept(owner, name)
    return st.tabs(labels, key=options["key"], on_change=options["on_change"])


def show_tabs(
    owner: AnyOwner, name: str, sections: Mapping[str, Callable[[AnyOwner], None]]
) -> None:
    """A kept tab for each section. Only the open one is run."""
    for tab, show in zip(kept_tabs(owner, name, list(sections)), sections.values(), strict=True):
        if tab.open:
            with tab:
                show(owner)


def kept_choice(owner: Owner, name: str, label: str, options: Collection[str], **look: Any) -> str:
    """A row of buttons, of which one is always down: at first, the first."""
    first = next(iter(options))
    if recall(owner, name, first) not in options:
        forget(owner, name)
    look = {"default": first, "label_visibility": "collapsed"} | look | kept(owner, name)
    return str(st.segmented_control(label, options, required=True, **look))


def recall(owner: Owner, name: str, default: Any = None) -> Any:
    """The value of a kept control, or one that was remembered, from any page."""
    save_changes()
    return owner.memory.values.get(name, default)


def remember(owner: Owner, name: str, value: Any) -> None:
    """Save a JSON value. If a control has that name, it shows the value when next drawn."""
    save_changes()
    owner.memory.update({name: value})


def forget(owner: Owner, *names: str) -> None:
    """Put controls back to their defaults."""
    save_changes()
    owner.memory.forget(*names)


def save_changes() -> None:
    """The shell calls this before any page, which may not draw the control that was changed."""
    for control in list(_controls().values()):
        if control.is_changed and control.key in st.session_state:
            with suppress(LantmError):  # a full disk or a deleted project must not block a page
                control.memory.update({control.name: st.session_state[control.key]})
                control.saved = control.memory.values[control.name]
        control.is_changed = False


def state_key(owner: Owner, name: str) -> str:
    """A key for what only this tab holds, such as a selection."""
    return f"{name}-{owner.memory.id}"


def _controls() -> dict[tuple[str, str], _Control]:
    controls: dict[tuple[str, str], _Control] = st.session_state.setdefault("kept-controls", {})
    return controls
