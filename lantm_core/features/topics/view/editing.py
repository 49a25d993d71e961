"""Rename, merge, hide, undo and redo. Edits are saved with the project at once."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal

import streamlit as st

from lantm_core.core.errors import LantmError
from lantm_core.core.topics import SUGGESTED, Edit, describe_edits
from lantm_core.features.steering.plan import as_parent
from lantm_core.project.project import Project
from lantm_core.training.topics.edits import LONGEST_NAME, LONGEST_NOTE
from lantm_core.training.topics.names import check_names_differ, other_names
from lantm_core.training.topics.similarity import nearest_topics
from lantm_core.ui.widgets import literal, notice


def edit_button(project: Project, label: str, edit: Edit, **button_options: Any) -> None:
    st.button(label, on_click=apply, args=(project, edit), **button_options)


def show_refusal() -> None:
    """It floats over the page, since the control that was refused may be far down."""
    with st.container(key="refused-edit-notice"):
        if message := st.session_state.pop("refused-edit", None):
            notice(message, "error")


def undo_button(project: Project) -> None:
    """Undo and Redo, each with the name of its edit."""
    steps = (
        ("Undo", project.undoable, project.undo_edit),
        ("Redo", project.redoable, project.redo_edit),
    )
    for verb, step, act in steps:
        if step:
            st.button(
                f"{verb} {describe_edits(step)}",
                icon=f":material/{verb.lower()}:",
                key=f"{verb.lower()}-edit",
                on_click=_retrace,
                args=(project, project.edits, act),
            )


def name_field(project: Project, number: int) -> None:
    name = project.topics.names[project.topics.column(number)]
    hint, options = "Leave empty for the default name", _saving(project, "rename", number)
    st.text_input("Name", name, LONGEST_NAME, icon=":material/edit:", placeholder=hint, **options)


def note_field(project: Project, number: int) -> None:
    note = project.topics.notes[project.topics.column(number)]
    hint = "Add a note: what this topic is about, or what to check"
    options = _saving(project, "note", number)
    st.text_input("Note", note, LONGEST_NOTE, icon=":material/notes:", placeholder=hint, **options)


def other_names_menu(project: Project, number: int) -> None:
    key = fresh_key(project, f"other-names-{number}")
    with st.popover("Other names", key=f"{key}-menu", on_change="rerun") as menu:
        if menu.open:  # the phrases are read only when they are wanted
            st.selectbox(
                "Call it",
                other_names(project.run, project.topics, number),
                None,
                key=key,
                width=460,
                on_change=lambda: apply(project, suggested_name(number, st.session_state[key])),
            )


def suggested_name(number: int, name: str) -> Edit:
    return Edit(action="rename", topics=(number,), name=name, named_by=SUGGESTED)


def merge_menu(project: Project, number: int) -> None:
    """Merge one topic with others, which are offered nearest first."""
    others = nearest_topics(project.topics, number, count=len(project.topics))
    with st.popover("Merge", icon=":material/merge:", key=fresh_key(project, "merge-menu")):
        buttons = st.container(horizontal=True)  # above the list, which covers what is below it
        chosen = choose(project, "Merge this topic with", list(others))
        with buttons:
            merge = Edit(action="merge", topics=(number, *chosen))
            edit_button(project, "Merge topics", merge, type="primary", disabled=not chosen)


def tidy_menu(project: Project) -> None:
    """Merge or hide several topics at once."""
    with st.popover("Merge or hide", icon=":material/merge:", key=fresh_key(project, "tidy-menu")):
        buttons = st.container(horizontal=True)
        chosen = choose(project, "Topics to merge or hide", project.topics.numbers)
        with buttons:
            merge, hide = Edit(action="merge", topics=chosen), Edit(action="hide", topics=chosen)
            edit_button(project, "Merge topics", merge, type="primary", disabled=len(chosen) < 2)
            edit_button(project, "Hide topics", hide, disabled=not chosen)
        literal("A hidden topic's documents are in no count or share.", "caption")


def hidden_topics(project: Project) -> None:
    with st.container(horizontal=True):
        for number in as_parent(project).hidden:
            show = Edit(action="show", topics=(number,))
            edit_button(project, f"Show hidden topic {number}", show, icon=":material/visibility:")


def choose(project: Project, label: str, numbers: Sequence[int]) -> tuple[int, ...]:
    labels = dict(zip(project.topics.numbers, project.topics.labels, strict=True))
    key = fresh_key(project, label)
    return tuple(st.multiselect(label, numbers, format_func=labels.__getitem__, key=key, width=420))


def apply(project: Project, *edits: Edit) -> None:
    """For a widget's callback, which returns nothing."""
    try_to_apply(project, *edits)


def try_to_apply(project: Project, *edits: Edit) -> bool:
    """Whether they were accepted. If not, `show_refusal` says why."""
    with _noting_refusal():
        check_names_differ(project.run, project.edits, project.topics, edits)
        project.add_edit(*edits)
        return True
    return False


def _retrace(project: Project, seen: tuple[Edit, ...], act: Callable[[], None]) -> None:
    """Undo or redo, unless the button no longer names the edit that this would touch."""
    with _noting_refusal():
        if project.edits != seen:
            raise LantmError("The topics were edited in another tab. Check them, and try again.")
        act()


@contextmanager
def _noting_refusal() -> Iterator[None]:
    try:
        yield
    except LantmError as error:  # callbacks run before the shell can catch anything
        st.session_state["refused-edit"] = str(error)


def _saving(project: Project, action: Literal["rename", "note"], number: int) -> dict[str, Any]:
    """A field's key changes only with its own edits, so that saving a name doesn't empty a note."""
    own = (e for e in project.edits if number in e.topics and e.action in (action, "merge"))
    key = f"{action}-{number}-{project.id}-{hash(tuple(own))}"

    def save() -> None:
        apply(project, Edit(action=action, topics=(number,), name=st.session_state[key]))

    return {"key": key, "on_change": save, "label_visibility": "collapsed"}


def fresh_key(project: Project, name: str) -> str:
    """A key that changes with each edit, so that menus close and fields show the new state."""
    return f"{name}-{project.id}-{hash(project.edits)}"
