"""The controls that ask for a change, from whichever page. It waits for the next refit.

Each is one button or menu. `key` tells apart two of a kind on one page.
"""

from collections.abc import Callable, Sequence
from html import escape

import numpy as np
import pandas as pd
import streamlit as st
from numpy.typing import ArrayLike

from lantm_core.core.cache import cached
from lantm_core.core.errors import LantmError
from lantm_core.core.prose import some
from lantm_core.core.settings.typed import entries
from lantm_core.features.steering.changes import (
    LONGEST_REASON,
    Change,
    DropWords,
    Exclude,
    ExcludeTopic,
    Split,
    checked_reason,
)
from lantm_core.features.steering.plan import Owner, as_parent, ask, pending_plan, waiting_changes
from lantm_core.features.steering.seeds import new_topic
from lantm_core.features.steering.tasks import FitTask
from lantm_core.project.project import Project
from lantm_core.training.run import Run
from lantm_core.training.topics.edits import LONGEST_NAME
from lantm_core.ui import jobs, navigation
from lantm_core.ui.state import forget, kept
from lantm_core.ui.widgets import literal, notice

TOPIC_FIELDS = ("new-topic-name", "new-topic-words")
_WIDTH, _TABLE_WIDTH = 380, 760


def propose(
    project: Project,
    make: Callable[[], Change | Sequence[Change]],
    clearing: Sequence[str] = (),
    closing: str = "",
) -> None:
    """Add what `make` returns and draw the page again, or else say here why it can't be added.

    clearing: the kept controls to empty. closing: the `fresh_key` of a menu or drop zone to reset.
    """
    try:
        made = make()
        ask(project, *(made if isinstance(made, Sequence) else [made]))
    except LantmError as error:
        notice(str(error), "error")
    else:
        forget(project, *clearing)
        st.session_state.setdefault("used-keys", set()).add(closing)
        st.toast("Added to the changes. They are made when you press Refit.")
        st.rerun()


def fresh_key(project: Project, name: str) -> str:
    """It stays the same until its own control has been used."""
    key = f"{name}-{project.id}"
    while key in st.session_state.get("used-keys", ()):
        key += "+"
    return key


def list_changes(owner: Owner, described: Sequence[tuple[Change, str]]) -> None:
    """Each with a button to take it back. The dropped words share a line."""
    words = [change for change, _ in described if isinstance(change, DropWords)]
    lines = [([change], text) for change, text in described if change not in words]
    if words:
        together = DropWords(words=tuple(word for change in words for word in change.words))
        lines.append(([*words], together.sentence()))
    for own, text in lines:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            literal(text)
            key = f"take-back-{own[0].kind}-{hash(own[0].model_dump_json())}"
            if st.button("Take back", key=key, type="tertiary"):
                owner.take_back(*own)
                st.rerun()


def confirm_losses(owner: Owner, kind: type[FitTask]) -> bool:
    """Whether a fit has stopped to ask if it may lose some decisions. If so, this asks."""
    if asked := kind.question(owner):
        _ask_about_losses(owner, kind.model_validate(asked))
    return bool(asked)


@st.dialog("Not all of your decisions can be carried over", width="medium", dismissible=False)
def _ask_about_losses(owner: Owner, task: FitTask) -> None:
    st.html(f"<ul>{''.join(f'<li>{escape(line)}</li>' for line in task.accepted)}</ul>")
    literal("All else is carried over. The present fit keeps these, and stays.", "caption")
    with st.container(horizontal=True):
        goes_on = st.button("Go on without them", type="primary")
        if st.button("Cancel", key="keep-decisions") or goes_on:
            owner.memory.forget(task.kind())
            if goes_on:
                jobs.start(task)
            st.rerun()


def exclude_documents(project: Project, rows: ArrayLike, key: str) -> None:
    """A menu that asks for the reason."""
    ids, key = _ids(project, rows), fresh_key(project, f"exclude-{key}")
    asked = [one for one in waiting_changes(project) if type(one) is Exclude and one.ids == ids]
    if _offer_take_back(project, asked, "Don't exclude", key):
        return
    with st.popover("Exclude", icon=":material/block:", key=key, disabled=not ids):
        typed = _reason_field(key)
        if st.button(f"Exclude {some(len(ids), 'document')}", type="primary", key=f"{key}-add"):
            propose(project, lambda: Exclude(reason=checked_reason(typed), ids=ids), closing=key)


def exclude_topic(project: Project, number: int, key: str = "") -> None:
    """A menu that shows the documents that would go."""
    key = fresh_key(project, f"exclude-topic-{number}-{key}")
    if _offer_take_back(project, _waiting(project, ExcludeTopic, number), "Don't exclude", key):
        return
    menu = st.popover("Exclude", icon=":material/block:", key=key, on_change="rerun")
    if menu.open:
        with menu, st.container(width=_TABLE_WIDTH):
            preview_exclusion(project, number, key)


def preview_exclusion(project: Project, number: int, key: str) -> None:
    """The topic's documents, least typical first. Those that the user ticks stay."""
    parent = as_parent(project)
    rows, topics, column = parent.rows(number), parent.every, parent.every.column(number)
    rows = rows[np.argsort(topics.theta[rows, column], kind="stable")]
    titles = project.run.corpus.headings.iloc[rows].to_numpy()
    table = {"Title": titles, "In this topic": topics.theta[rows, column]}
    literal(f"Its {some(len(rows), 'document')}, least typical first. Tick any that should stay.")
    event = st.dataframe(
        pd.DataFrame(table),
        hide_index=True,
        height=400,
        row_height=66,  # from which on a long title is wrapped
        column_config={
            "Title": st.column_config.TextColumn(width=520),
            "In this topic": st.column_config.NumberColumn(format="percent", step=0.01),
        },
        on_select="rerun",
        key=f"{key}-{'-'.join(map(str, parent.members(number)))}-{len(rows)}",
    )
    ids = _ids(project, np.delete(rows, event.selection.rows))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        typed = _reason_field(key)
        label = f"Exclude the topic and {some(len(ids), 'document')}"
        if st.button(label, type="primary", key=f"{key}-add", disabled=not ids):
            propose(
                project,
                lambda: ExcludeTopic.of(parent, number, checked_reason(typed), ids),
                closing=key,
            )


def split_topic(project: Project, number: int, key: str = "") -> None:
    """A menu that shows both halves first."""
    key = fresh_key(project, f"split-{number}-{key}")
    if _offer_take_back(project, _waiting(project, Split, number), "Don't split", key):
        return
    menu = st.popover("Split", icon=":material/call_split:", key=key, on_change="rerun")
    if menu.open:
        with menu:
            if show_halves(project, number) and st.button("Split it so", type="primary"):
                propose(project, lambda: Split.of(as_parent(project), number), closing=key)


def show_halves(project: Project, number: int) -> bool:
    """Whether the topic can be split. If not, this says why."""
    try:
        halves = pending_plan(project).halves(number)
    except LantmError as error:
        notice(str(error), "warning")
        return False
    headings, parts = project.run.corpus.headings, []
    for half in halves:
        words = " ".join(f"<span>{escape(word)}</span>" for word in half.words)
        titles = "".join(f"<li>{escape(title)}</li>" for title in headings.iloc[half.rows[:4]])
        parts.append(
            f"<div><b>{len(half.rows):,} documents</b><p>{words}</p><ul>{titles}</ul></div>"
        )
    st.html(f'<div class="refit-halves">{"".join(parts)}</div>')
    return True


def drop_words(project: Project, words: Sequence[str], key: str) -> None:
    """A menu of `words`, all chosen to begin with."""
    key = fresh_key(project, f"drop-words-{key}")
    with st.popover("Drop words", icon=":material/backspace:", key=key):
        button = st.container()  # above the list, which covers what is below it while it is open
        chosen = st.multiselect("Words to drop", words, words, key=f"{key}-words", width=_WIDTH)
        if button.button("Drop these words", type="primary", key=f"{key}-add", disabled=not chosen):
            propose(project, lambda: [DropWords(words=(word,)) for word in chosen], closing=key)


def word_buttons(project: Project, words: Sequence[str]) -> str:
    """HTML. A click drops a word, and another keeps it after all."""
    dropped = {w for change in project.history.since_fit.of(DropWords) for w in change.words}
    columns = _word_columns(project.run)
    buttons = (
        f'<button data-word="{columns[word]}" aria-pressed="{str(word in dropped).lower()}" '
        f'title="{"Keep" if word in dropped else "Drop"} this word">{escape(word)}</button>'
        for word in words
    )
    return f'<p class="refit-words">{"".join(buttons)}</p>'


def toggle_word(project: Project, column: int) -> None:
    change = DropWords(words=tuple(project.run.vocabulary.words[column : column + 1]))
    if change in waiting_changes(project):
        project.take_back(change)
    elif change.words:
        ask(project, change)


def waiting_link(project: Project) -> None:
    """For the sidebar, so that no change is forgotten."""
    if count := len(waiting_changes(project)):
        label = f"{count} change{'s wait' if count > 1 else ' waits'}: refit"
        query = {"project": project.id, "view": "refit"}
        st.page_link(
            navigation.page("topics"), label=label, icon=":material/refresh:", query_params=query
        )


def add_topic(project: Project, key: str, rows: ArrayLike, name: str = "") -> None:
    """A menu that asks for a name and words. The topic grows from those and from `rows`."""
    ids, key = _ids(project, rows), fresh_key(project, f"add-topic-{key}-{hash(name)}")
    with st.popover("Make a topic", icon=":material/add_circle:", key=key):
        if ids:
            literal(f"The topic grows from these {len(ids):,} documents, and any words you give.")
        name = st.text_input(
            "Name of the topic", name[:LONGEST_NAME], LONGEST_NAME, f"{key}-name", width=_WIDTH
        )
        typed = st.text_input(
            "Its words", key=f"{key}-words", placeholder="Separate with commas", width=_WIDTH
        )
        if st.button("Add the topic", type="primary", key=f"{key}-add"):
            propose(project, lambda: new_topic(name, entries(typed), ids), closing=key)


def topic_fields(owner: Owner) -> tuple[str, tuple[str, ...]]:
    name = st.text_input(
        "Name of the topic", max_chars=LONGEST_NAME, **kept(owner, TOPIC_FIELDS[0])
    )
    typed = st.text_input(
        "A few words that its authors would use",
        placeholder="Separate with commas",
        **kept(owner, TOPIC_FIELDS[1]),
    )
    return name, entries(typed)


@cached
def _word_columns(run: Run) -> dict[str, int]:
    return {word: column for column, word in enumerate(run.vocabulary.words)}


def _reason_field(key: str) -> str:
    return st.text_input("Reason, for the methods", "Off topic", LONGEST_REASON, f"{key}-reason")


def _waiting(project: Project, kind: type[ExcludeTopic | Split], number: int) -> list[Change]:
    return [c for c in waiting_changes(project) if isinstance(c, kind) and c.topic == number]


def _offer_take_back(project: Project, asked: Sequence[Change], label: str, key: str) -> bool:
    if asked and st.button(label, icon=":material/undo:", key=f"{key}-back"):
        project.take_back(*asked)
        st.rerun()
    return bool(asked)


def _ids(project: Project, rows: ArrayLike) -> tuple[str, ...]:
    return tuple(project.run.corpus.documents["id"].iloc[np.unique(np.asarray(rows, int))])
