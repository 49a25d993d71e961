"""A look at the documents, their network and their merges, with the choices about each."""

from functools import partial

import pandas as pd
import streamlit as st

from lantm_core.core.corpus import Corpus
from lantm_core.features.data.tables import IMPORT_FILES, documents_table, import_summary
from lantm_core.features.data.view.files import LINK_ENDS, choose, column_choices
from lantm_core.features.data.view.openalex import fetched_files
from lantm_core.features.data.view.vocabulary import vocabulary_section
from lantm_core.project.drafts import Draft
from lantm_core.project.uploads import Outcome, Request
from lantm_core.ui.state import kept_tabs
from lantm_core.ui.widgets import download, literal, notice

_DOCUMENT_ROLES = ("text", "title", "id", "year", "label", "references")
_PREVIEW_ROWS = 200
_PREVIEW_CHARACTERS = 1_000
_EXTRA_LINKS = {
    "auto": "Automatic",
    "none": "None: citations only",
    "coupling": "Between documents that share references",
    "similarity": "From isolated documents to similar texts",
    "both": "Both kinds",
}
_DETAILS = {
    "title": "Title",
    "authors": "Authors",
    "year": "Year",
    "journal": "Journal",
    "doi": "DOI",
    "file": "File",
}
_ROW_HEIGHT = 66  # three lines of a title


def details(draft: Draft, request: Request, outcome: Outcome) -> None:
    corpus = draft.corpus
    names = ["Documents", "Network", "Duplicates", "Vocabulary", "Download"]
    documents, network, duplicates, words, downloads = kept_tabs(draft, "data-tab", names)
    with documents:
        document_columns(request, outcome)
        _preview(corpus)
    with network:
        _network_tab(draft, request, outcome)
    with duplicates:
        _merges_section(corpus, request)
    if words.open:  # counting words takes a moment
        with words:
            vocabulary_section(draft)
    with downloads:
        literal("The merged collection as plain tables, which can be imported again.", "caption")
        with st.container(horizontal=True):
            for name, make_bytes in IMPORT_FILES.items():
                download(name, partial(make_bytes, corpus), name)
        fetched_files(draft, request)


def document_columns(request: Request, outcome: Outcome) -> None:
    """If no file gave documents, a table that was taken for links may hold them after all."""
    tables = [table for table in outcome.tables if not table.holds_links] or outcome.tables
    if tables:
        column_choices(request, tables, _DOCUMENT_ROLES)


def _network_tab(draft: Draft, request: Request, outcome: Outcome) -> None:
    link_tables = [table for table in outcome.tables if table.holds_links]
    found, choices = st.columns([3, 2], gap="large")
    with found:
        _network_section(draft.corpus)
    with choices:
        if request.names:
            _link_choices(request, bool(link_tables))
        if link_tables:
            column_choices(request, link_tables, LINK_ENDS)


def _preview(corpus: Corpus) -> None:
    shown = documents_table(corpus).head(_PREVIEW_ROWS)
    shown = shown.assign(text=shown["text"].str[:_PREVIEW_CHARACTERS])
    filled = [name for name, cells in shown.items() if cells.astype("str").fillna("").ne("").any()]
    widths = {
        "id": st.column_config.TextColumn(width=130),
        "title": st.column_config.TextColumn(width=330),
        "text": st.column_config.TextColumn(width=380 if "title" in filled else 700),
        "year": st.column_config.NumberColumn(format="%d"),
    }
    st.dataframe(shown[filled], hide_index=True, height=320, column_config=widths)
    if len(corpus) > _PREVIEW_ROWS:
        literal(f"The first {_PREVIEW_ROWS} of {len(corpus):,} documents.", "caption")


def health(corpus: Corpus) -> None:
    counts, size = import_summary(corpus), len(corpus)
    shares = dict.fromkeys(f"{counts[name] / size:.0%}" for name in ("isolated", "unlinked"))
    figures = {
        "Documents": (f"{size:,}", None),
        "With text": (f"{counts['with_abstract'] / size:.0%}", "The rest have a title at most."),
        "Citations": (f"{counts['citations']:,}", "Links that came with your files."),
        "Links per document": (
            f"{2 * len(corpus.links) / size:.1f}",
            "To and from a document, counting the links that were added.",
        ),
        "Isolated": (
            " → ".join(shares),
            "Documents without a link, before and after any were added.",
        ),
    }
    for column, (label, (value, help)) in zip(st.columns(5), figures.items(), strict=True):
        column.metric(label, value, help=help, border=True)


def _network_section(corpus: Corpus) -> None:
    report = corpus.report
    if report.unmatched_links:
        examples = ", ".join(report.unmatched_examples)
        text = f"{report.unmatched_links:,} listed links match no document. For example: {examples}"
        notice(text, "warning")
    if corpus.links.empty:
        literal(
            "There are no links, and that is fine: training joins each document to those with the "
            "most similar text. To use citations, add an edge list, or an export with references."
        )
        return
    rules = corpus.links.value_counts(["kind", "matched_by"]).reset_index()
    table = pd.DataFrame(
        {"Kind": rules["kind"], "Found by": rules["matched_by"], "Links": rules["count"]}
    )
    bars = st.column_config.ProgressColumn(format="localized", max_value=int(table["Links"].max()))
    st.dataframe(table, hide_index=True, column_config={"Links": bars})
    if len(corpus.outside_works):
        literal(
            f"The documents also cite {len(corpus.outside_works):,} works outside the collection. "
            "After training, the Links page ranks them.",
            "caption",
        )


def _link_choices(request: Request, has_link_files: bool) -> None:
    settings = request.settings
    extra = st.selectbox(
        "Extra links, where citations are thin",
        list(_EXTRA_LINKS),
        list(_EXTRA_LINKS).index(settings.extra_links),
        format_func=_EXTRA_LINKS.__getitem__,
        key=f"extra-{request.revision}",
        help="Automatic links documents that share references, unless they are a table that "
        "comes with your own list of links.",
    )
    swap = has_link_files and st.toggle(
        "My links list the cited document first",
        settings.swap_direction,
        key=f"swap-{request.revision}",
    )
    if extra != settings.extra_links or (has_link_files and swap != settings.swap_direction):
        choose(extra_links=extra, swap_direction=swap)


def _merges_section(corpus: Corpus, request: Request) -> None:
    apart, duplicates = request.settings.keep_apart, corpus.duplicates
    if duplicates.empty:
        literal("No record was merged with another.")
    else:
        literal(
            "Each pair of rows describes one work. The document keeps the fullest abstract and "
            "the references of both. If a pair is two different works, tick either row.",
            "caption",
        )
        widths = {"Pair": 45, "Same": 70, "Title": 330, "Authors": 150, "Year": 50, "Journal": 150}
        rows = st.dataframe(
            _pairs(duplicates),
            hide_index=True,
            row_height=_ROW_HEIGHT,
            height=_ROW_HEIGHT * min(8, 2 * len(duplicates)) + 38,
            column_config={name: st.column_config.Column(width=w) for name, w in widths.items()},
            on_select="rerun",
            key=f"merges-{request.revision}-{len(duplicates)}",
        )["selection"]["rows"]
        picked = sorted({row // 2 for row in rows})
        if st.button("Undo these merges", icon=":material/call_split:", disabled=not picked):
            choose(keep_apart=(*apart, *duplicates["id"].iloc[picked]))
    if apart:
        with st.container(horizontal=True, vertical_alignment="center"):
            literal(f"Kept apart: {', '.join(apart)}", "caption")
            if st.button("Merge them again"):
                choose(keep_apart=())


def _pairs(duplicates: pd.DataFrame) -> pd.DataFrame:
    """Two rows for each merge: the record that was kept, then the one that was merged into it."""
    known = {name: title for name, title in _DETAILS.items() if name in duplicates}
    lead = {"Pair": range(1, len(duplicates) + 1), "Same": duplicates["matched_by"]}
    sides = (
        pd.DataFrame(lead | {title: duplicates[prefix + name] for name, title in known.items()})
        for prefix in ("kept_", "")
    )
    return pd.concat(sides).sort_values("Pair", kind="stable", ignore_index=True)
