"""Every topic's name, theme and note in one table, and names from the user's language model."""

from dataclasses import dataclass
from typing import Any
from zlib import crc32

import pandas as pd
import streamlit as st
from pydantic import SecretStr

from lantm_core.core.errors import LantmError
from lantm_core.core.prose import some
from lantm_core.core.topics import Edit
from lantm_core.features.topics.language_model import (
    INSTRUCTION,
    Proposal,
    Server,
    chat_address,
    proposals,
    replace_proposals,
    topic_question,
)
from lantm_core.features.topics.tasks import NamingTask
from lantm_core.features.topics.view import editing
from lantm_core.project.project import Project
from lantm_core.text.finding import mentions_name
from lantm_core.training.topics.edits import LONGEST_NAME, LONGEST_NOTE
from lantm_core.training.topics.names import other_names
from lantm_core.ui import jobs, session
from lantm_core.ui.state import forget, kept, recall, state_key
from lantm_core.ui.widgets import literal, notice, topic_chip

_ACTIONS = {"Name": "rename", "Theme": "group", "Note": "note"}
_FIELDS = ("name", "summary")


@dataclass
class _Sheet:
    """The table as this tab first drew it. Drawing it afresh would take the cursor away.

    edits: the project's, when the table last agreed with them. None calls for a fresh table.
    """

    key: str
    table: pd.DataFrame
    edits: tuple[Edit, ...] | None
    saved: dict[tuple[int, str], str]


def names_view(project: Project) -> None:
    literal(
        "Type over a name, or click the one beside it to take that and see the next. An empty name "
        "brings back the default. Topics with the same theme are grouped. "
        "Each change is saved at once.",
        "caption",
    )
    _language_model_names(project)
    sheet = _sheet(project)
    other = state_key(project, "other-name")
    columns: dict[str, Any] = {
        "Topic": st.column_config.NumberColumn(width=50, pinned=True),
        "Name": st.column_config.TextColumn(width=330, max_chars=LONGEST_NAME),
        "Or call it": st.column_config.ButtonColumn(
            width=280,
            alignment="left",
            type="tertiary",
            key=other,
            on_click=_take_other,
            args=(project, sheet, other),
        ),
        "Theme": st.column_config.TextColumn(width=150, max_chars=LONGEST_NAME),
        "Note": st.column_config.TextColumn(width=150, max_chars=LONGEST_NOTE),
    }
    st.data_editor(
        sheet.table,
        column_config=columns,
        disabled=["Topic", "Words"],
        hide_index=True,
        height="content",
        placeholder="",
        key=sheet.key,
        on_change=_save,
        args=(project, sheet),
    )


def _sheet(project: Project) -> _Sheet:
    name = state_key(project, "names-sheet")
    old: _Sheet | None = st.session_state.get(name)
    if old and old.edits == project.edits and old.key in st.session_state:
        return old
    topics = project.topics
    others = (other_names(project.run, topics, number) for number in topics.numbers)
    table = pd.DataFrame(
        {
            "Topic": topics.numbers,
            "Name": topics.names,
            "Or call it": [next(iter(names), None) for names in others],
            "Theme": topics.theme_names,
            "Note": topics.notes,
            "Words": [", ".join(words) for words in topics.words],
        }
    )
    turn = st.session_state[f"{name}-turn"] = st.session_state.get(f"{name}-turn", 0) + 1
    sheet = st.session_state[name] = _Sheet(f"{name}-{turn}", table, project.edits, {})
    return sheet


def _save(project: Project, sheet: _Sheet) -> None:
    """Store the cells that changed since the last look, as one step."""
    rows: dict[int, dict[str, Any]] = st.session_state[sheet.key]["edited_rows"]
    cells = {(row, name): text or "" for row, own in rows.items() for name, text in own.items()}
    # A cell that is typed back to how it was first drawn may no longer be listed.
    cells = {(row, name): sheet.table[name][row] for row, name in sheet.saved} | cells
    edits = [
        Edit(action=_ACTIONS[name], topics=(sheet.table["Topic"][row],), name=text)
        for (row, name), text in cells.items()
        if text != sheet.saved.get((row, name), sheet.table[name][row])
    ]
    is_current = sheet.edits == project.edits
    if edits:
        is_current &= editing.try_to_apply(project, *edits)
    is_current &= all(edit.name.strip() for edit in edits if edit.action == "rename")
    sheet.saved, sheet.edits = cells, project.edits if is_current else None


def _take_other(project: Project, sheet: _Sheet, key: str) -> None:
    row = sheet.table.iloc[st.session_state[key]["row"]]
    editing.apply(project, editing.suggested_name(row["Topic"], row["Or call it"]))


def _language_model_names(project: Project) -> None:
    owners = Server()
    if session.is_shared() and not (owners.url and owners.model):
        return
    if not st.toggle("Ask my own language model for names", **kept(project, "ask-model")):
        return
    server = owners if session.is_shared() else _own_server(owners)
    waiting = proposals(project)
    numbers = [number for number in project.topics.numbers if number not in waiting]
    if not jobs.watch(NamingTask, project=project.id) and numbers:
        _request(project, server, numbers)
    if waiting:
        _review(project, waiting)


def _own_server(owners: Server) -> Server:
    workspace, (address, model) = session.workspace(), st.columns(2)
    url = address.text_input(
        "Address of an OpenAI-compatible server",
        owners.url,
        placeholder="http://localhost:11434/v1",
        help="Ollama's is `http://localhost:11434/v1`, and llama.cpp's `http://localhost:8080/v1`.",
        **kept(workspace, "model-address"),
    )
    name = model.text_input(
        "Model",
        owners.model,
        max_chars=LONGEST_NAME,
        placeholder="As the server calls it",
        **kept(workspace, "model-name"),
    )
    key = owners.key if url == owners.url else SecretStr("")  # a key goes only to its own address
    return Server(url=url.strip(), model=name.strip(), key=key)


def _request(project: Project, server: Server, numbers: list[int]) -> None:
    place = f"{server.model}, this server's model" if session.is_shared() else "that address"
    literal(
        f"Each topic's words, its authors' keywords and eight of its titles are sent to {place}. "
        "A document without a title gives its opening words.",
        "caption",
    )
    with st.expander("What will be sent", key="model-preview", on_change="rerun") as preview:
        if preview.open:
            questions = (topic_question(project, number) for number in numbers)
            st.container(height=320, border=False).text("\n\n".join([INSTRUCTION, *questions]))
    # A form sends the key as it stands. A lone field doesn't if Tab has gone on to its eye.
    form = st.form("language-model-request", border=False)
    with form.container(horizontal=True, vertical_alignment="bottom"):
        if not session.is_shared() and (typed := _key_field(server.url)):
            server = server.model_copy(update={"key": SecretStr(typed)})
        label = f"Ask for {some(len(numbers), 'name')}"
        if not st.form_submit_button(label, icon=":material/send:", key="ask-for-names"):
            return
    try:
        chat_address(server.url)
        if not server.model:
            raise LantmError("Type the model's name. Your methods will give it.")
    except LantmError as error:
        notice(str(error), "error")
        return
    jobs.start(NamingTask(project=project.id, topics=tuple(numbers), **dict(server)))
    st.rerun()


def _key_field(url: str) -> str:
    return st.text_input(
        "Key, if it needs one",
        type="password",
        autocomplete="off",
        help="It is never saved.",
        key=f"model-key-{url}",
        width=360,
    )


def _review(project: Project, waiting: dict[int, Proposal]) -> None:
    topics, everything = project.topics, (project, *waiting.values())
    with st.container(horizontal=True, vertical_alignment="center"):
        literal(
            "A model can be wrong, so read each against its topic. An accepted summary is added to "
            "the topic's note.",
            "caption",
        )
        st.button("Accept all", type="primary", on_click=_accept, args=everything)
        st.button("Discard all", on_click=_discard, args=everything)
    for number, proposal in waiting.items():
        name, summary, actions = st.container(border=True).columns([4, 6, 1.3])
        name.html(topic_chip(number, topics.labels[topics.column(number)], topics))
        name.text_input(
            f"Name for topic {number}",
            proposal.name,
            max_chars=LONGEST_NAME,
            label_visibility="collapsed",
            **kept(project, _control(proposal, "name")),
        )
        with name:
            literal(_mentions(project, number, _typed(project, proposal).name), "caption")
        summary.text_area(
            f"Summary of topic {number}",
            proposal.summary,
            max_chars=LONGEST_NOTE,
            label_visibility="collapsed",
            **kept(project, _control(proposal, "summary")),
        )
        for label, action in (("Accept", _accept), ("Discard", _discard)):
            key = f"{label}-proposal-{number}"
            actions.button(label, key, on_click=action, args=(project, proposal), width="stretch")


def _mentions(project: Project, number: int, name: str) -> str:
    own = project.run.corpus.documents.iloc[project.topics.rows(number)]
    found = mentions_name(own, name, project.run.vocabulary).sum()
    return f"In those words, it is in {found:,} of the topic's {some(len(own), 'document')}."


def _typed(project: Project, proposal: Proposal) -> Proposal:
    fields = {f: recall(project, _control(proposal, f), getattr(proposal, f)) for f in _FIELDS}
    return proposal.model_copy(update=fields)


def _accept(project: Project, *offered: Proposal) -> None:
    """They stay stored, as the user left them, so that Undo brings them back."""
    topics, waiting, after = project.topics, proposals(project).values(), len(project.edits)
    offered = tuple(one for one in offered if one in waiting)  # not taken in another tab
    typed = [_typed(project, one) for one in offered]
    edits = [edit for proposal in typed for edit in proposal.edits(topics)]
    if edits and editing.try_to_apply(project, *edits):
        _discard(project, *offered)
        replace_proposals(project, (), [one.model_copy(update={"after": after}) for one in typed])


def _discard(project: Project, *offered: Proposal) -> None:
    replace_proposals(project, offered, ())
    forget(project, *(_control(proposal, field) for proposal in offered for field in _FIELDS))


def _control(proposal: Proposal, field: str) -> str:
    return f"proposed-{field}-{crc32(proposal.model_dump_json().encode())}"
