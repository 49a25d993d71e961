"""What each file held, or why it can't be read."""

from html import escape

import streamlit as st

from lantm_core.data.corpus import FileReport
from lantm_core.pipeline.import_reports import file_summary
from lantm_core.project.uploads import Outcome
from lantm_core.readers.inputs import LOOSE_NOTES
from lantm_core.ui.data.changes import remove
from lantm_core.ui.shared.widgets import notice

_SHOWN_WITHOUT_SCROLLING = 6
_MOST_FAULTS = 5


def file_list(names: list[str], reports: list[FileReport], outcome: Outcome) -> None:
    """One entry for each upload, with all that it held. Loose notes share one entry."""
    known = [report.name for report in reports] + [table.name for table in outcome.tables]
    holders = {_holder(name) for name in [*known, *outcome.unreadable]}
    has_notes = LOOSE_NOTES in holders and LOOSE_NOTES not in names
    entries = {name: [name] for name in names if name in holders or not has_notes}
    if has_notes:
        entries[LOOSE_NOTES] = [name for name in names if name not in holders]
    is_long = len(entries) > _SHOWN_WITHOUT_SCROLLING
    with st.container(border=True, height=380 if is_long else "content", gap="xsmall"):
        for number, (name, uploads) in enumerate(entries.items()):
            own = [report for report in reports if _holder(report.name) == name]
            with st.container(horizontal=True, vertical_alignment="center"):
                st.html("".join(map(_described, own)) or _line(name, "", ""))
                if st.button("Remove", key=f"remove-{number}", type="tertiary"):
                    remove(uploads)
            for report in own:
                for advice in report.advice:
                    notice(advice if len(own) == 1 else f"{report.name}: {advice}", "warning")
            _faults([text for file, text in outcome.unreadable.items() if _holder(file) == name])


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
