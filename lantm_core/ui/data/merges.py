"""The records that were merged, and the way to undo a merge."""

import streamlit as st

from lantm_core.data.corpus import Corpus
from lantm_core.project.uploads import Request
from lantm_core.ui.data.changes import choose
from lantm_core.ui.shared.widgets import literal

_HEADINGS = {
    "title": "Record",
    "file": "From",
    "kept_title": "Merged into",
    "kept_file": "In",
    "matched_by": "Same",
}


def merges_section(corpus: Corpus, request: Request) -> None:
    apart, duplicates = request.settings.keep_apart, corpus.duplicates
    if duplicates.empty:
        literal("No record was merged with another.")
    else:
        literal(
            "Each of these records describes the same work as another. The document keeps the "
            "fullest abstract and the references of both. Tick any that is a different work.",
            "caption",
        )
        titles = st.column_config.TextColumn(width=250)
        picked = st.dataframe(
            duplicates[list(_HEADINGS)].rename(columns=_HEADINGS),
            hide_index=True,
            height=min(320, 36 * (len(duplicates) + 1)),
            column_config={"Record": titles, "Merged into": titles},
            on_select="rerun",
            key=f"merges-{request.revision}-{len(duplicates)}",
        )["selection"]["rows"]
        if st.button("Undo these merges", icon=":material/call_split:", disabled=not picked):
            choose(keep_apart=(*apart, *duplicates["id"].iloc[picked]))
    if apart:
        with st.container(horizontal=True, vertical_alignment="center"):
            literal(f"Kept apart: {', '.join(apart)}", "caption")
            if st.button("Merge them again"):
                choose(keep_apart=())
