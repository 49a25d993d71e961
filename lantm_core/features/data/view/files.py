"""The files on the Data page, and what each held. Each change to them imports them again."""

from collections.abc import Sequence
from html import escape
from typing import Any

import streamlit as st

from lantm_core.core.corpus import FileReport, ImportReport
from lantm_core.core.prose import listed
from lantm_core.core.settings.importing import COLUMN_SETTINGS, ImportSettings
from lantm_core.features.data.tasks import ImportTask
from lantm_core.ingest.formats.inputs import LOOSE_NOTES
from lantm_core.ingest.reports import SAME_FILE, file_summary
from lantm_core.project.drafts import Draft, close_draft
from lantm_core.project.uploads import Outcome, Request, TableColumns, Uploads
from lantm_core.ui import jobs, session
from lantm_core.ui.widgets import literal, notice

LINK_ENDS = ("source", "target")
_ALWAYS_SHOWN = 12
_MOST_FAULTS = 5


def uploads() -> Uploads:
    return Uploads(session.workspace())


def import_again() -> None:
    request = uploads().request
    if request.names:
        jobs.start(ImportTask(revision=request.revision))
    st.rerun()


def choose(**settings: Any) -> None:
    uploads().choose(**settings)
    import_again()


def remove(names: list[str]) -> None:
    """The last file takes its draft with it. A draft from elsewhere, such as the sample, stays."""
    draft = uploads().outcome.draft
    uploads().remove(names)
    if not uploads().request.names:
        close_draft(session.workspace(), draft)
    import_again()


def start_again(draft: Draft | None) -> None:
    close_draft(session.workspace(), draft.id if draft else None)
    remove(uploads().request.names)


def drop_zone(label: str) -> None:
    """Dropped files move to the workspace, and a new key empties the zone for more."""
    turn = st.session_state.get("drops", 0)
    dropped = st.file_uploader(
        label, accept_multiple_files=True, key=f"drop-{turn}", label_visibility="collapsed"
    )
    if dropped:
        st.session_state["drops"] = turn + 1
        before = uploads().request.names
        names = [uploads().add(file.name, file.getvalue()) for file in dropped]
        st.session_state["dropped-again"] = [name for name in names if name in before]
        import_again()
    if again := {*st.session_state.get("dropped-again", ())} & {*uploads().request.names}:
        notice(f"Already here, and read only once: {listed(sorted(again))}.")


def column_choices(
    request: Request, tables: list[TableColumns], roles: Sequence[str], key: str = ""
) -> None:
    """A choice holds for every file that has the column. The others keep their guess."""
    names = list(dict.fromkeys(name for table in tables for name in table.columns))
    for place, role in zip(st.columns(len(roles)), roles, strict=True):
        field = COLUMN_SETTINGS[role]
        chosen = getattr(request.settings, field)
        guesses = dict.fromkeys(table.roles[role] for table in tables if role in table.roles)
        is_one = chosen is None and len(guesses) < 2
        automatic = f"{next(iter(guesses), 'None')} (guessed)" if is_one else "Automatic"
        labels = {None: automatic, "": "None"} | {name: name for name in [*names, chosen] if name}
        options = list(labels.items())
        picked, _ = place.selectbox(
            ImportSettings.model_fields[field].title or "",
            options,
            list(labels).index(chosen),
            format_func=lambda option: option[1],
            key=f"{key}{field}-{request.revision}-{automatic}",
        )
        if picked != chosen:
            choose(**{field: picked})


def file_list(request: Request, report: ImportReport, outcome: Outcome) -> None:
    """One entry for each upload, with all that it held. Loose notes share one entry."""
    names = request.names
    known = [file.name for file in report.files] + [table.name for table in outcome.tables]
    holders = {_holder(name) for name in [*known, *outcome.unreadable]}
    has_notes = LOOSE_NOTES in holders and LOOSE_NOTES not in names
    entries = {name: [name] for name in names if name in holders or not has_notes}
    if has_notes:
        entries[LOOSE_NOTES] = [name for name in names if name not in holders]
    faults = {
        name: [text for file, text in outcome.unreadable.items() if _holder(file) == name]
        for name in entries
    }
    # However many files there are, one that can't be read is never out of sight.
    sound = [name for name in entries if not faults[name]]
    with st.container(border=True, gap="xsmall"):
        for name in [*filter(faults.__getitem__, entries), *sound[:_ALWAYS_SHOWN]]:
            _entry(name, entries[name], report, faults[name])
            _link_columns(name, request, report, outcome)
        if rest := sound[_ALWAYS_SHOWN:]:
            with st.expander(f"{len(rest):,} more, all readable"):
                for name in rest:
                    _entry(name, entries[name], report, [])


def left_out_notice() -> None:
    """Name the files that were added, but that training would not read."""
    waiting, outcome = uploads().waiting, uploads().outcome
    if waiting:
        text = f"Added, but not yet imported: {_listed(waiting)}. Import them on the Data page."
        notice(text, "warning")
    if unreadable := [name for name in outcome.unreadable if _holder(name) not in waiting]:
        notice(f"Left out, as they can't be read: {_listed(unreadable)}.", "warning")


def _listed(names: list[str]) -> str:
    more = len(names) - _MOST_FAULTS
    return ", ".join(names[:_MOST_FAULTS]) + (f" and {more:,} more" if more > 0 else "")


def _entry(name: str, files: list[str], whole: ImportReport, faults: list[str]) -> None:
    own = [report for report in whole.files if _holder(report.name) == name]
    state = "Not imported yet" if name in uploads().waiting else ""
    if whole.look_up and name in whole.look_up.files:
        state = "What OpenAlex filled in. Remove it to undo the look-up."
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.html("".join(map(_described, own)) or _line(name, "", state))
        if st.button("Remove", key=f"remove-{name}", type="tertiary"):
            remove(files)
    for report in own:
        if report.search:
            literal(report.search.sentence(), "caption")
        for advice in report.advice:
            notice(advice if len(own) == 1 else f"{report.name}: {advice}", "warning")
    for warning in whole.warnings:
        if SAME_FILE in warning and _holder(warning.partition(f" {SAME_FILE}")[0]) == name:
            notice(warning)
    _faults(faults)


def _link_columns(name: str, request: Request, report: ImportReport, outcome: Outcome) -> None:
    """The ends of what may be a misread edge list are chosen beside its message."""
    lost = {file.name for file in report.files if file.references_resolved < file.references}
    tables = [
        table
        for table in outcome.tables
        if _holder(table.name) == name and len(table.columns) > 1
        if table.name in outcome.unreadable or (table.holds_links and table.name in lost)
    ]
    if tables:
        roles = LINK_ENDS if all(table.holds_links for table in tables) else ("text", *LINK_ENDS)
        column_choices(request, tables, roles, key=name)


def _holder(name: str) -> str:
    return name.partition("/")[0]


def _described(report: FileReport) -> str:
    return _line(report.name, report.format, file_summary(report))


def _line(name: str, format: str, summary: str) -> str:
    badge = format and f'<span class="lantm-badge">{escape(format)}</span>'
    return f'<p class="lantm-file"><b>{escape(name)}</b>{badge}<small>{escape(summary)}</small></p>'


def _faults(messages: list[str]) -> None:
    for message in messages[:_MOST_FAULTS]:
        notice(message, "error")
    if len(messages) > _MOST_FAULTS:
        with st.expander(f"{len(messages) - _MOST_FAULTS:,} more files were left out"):
            notice("\n".join(messages[_MOST_FAULTS:]), "error")
