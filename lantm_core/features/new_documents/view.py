"""A view of Topics: ask for new texts, and show each one's topics, place and papers to cite."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from lantm_core.core.topics import regroup
from lantm_core.features.map.chart import DocumentMap
from lantm_core.features.map.embedding import place_among
from lantm_core.features.map.positions import map_positions
from lantm_core.features.new_documents.prediction import (
    Predicted,
    new_documents_table,
    papers_to_cite,
    papers_to_cite_ris,
)
from lantm_core.features.new_documents.tasks import CHOSEN_ROW, PredictionTask, latest_predicted
from lantm_core.features.outcome.view import describe_prediction
from lantm_core.project.project import Project
from lantm_core.project.uploads import Uploads
from lantm_core.results.csv import csv_bytes
from lantm_core.ui import jobs
from lantm_core.ui.document_list import document_list, share_bars
from lantm_core.ui.forms import may_open_vectors
from lantm_core.ui.state import kept, kept_tabs, recall, remember, state_key
from lantm_core.ui.tables import clicked_cell
from lantm_core.ui.widgets import FLAGS, download, literal, notice, screen_width, show_figure

_MOST_LISTED = 5_000
_MOST_MARKED = 300
_PLACED_BY = 5


def new_documents_page(project: Project) -> None:
    lead = "See where other texts belong, and what they should cite. Your topics stay as they are."
    literal(lead, "caption")
    job = jobs.latest(PredictionTask, project=project.id)
    _ask_for_documents(project, busy=job is not None and job.active)
    if job and job.state == "failed":  # and the result before it must not pass for its own
        notice(_failure(job.error), "error")
    elif not jobs.watch(PredictionTask, project=project.id) and (last := latest_predicted(project)):
        _show_results(project, last)


def _failure(error: str) -> str:
    """A remedy with a flag means a control of the Data page, which doesn't reach these files."""
    if not (flag := FLAGS.search(error)):
        return error
    cause = error[: flag.start()].rsplit(". ", 1)[0]
    return (
        f"{cause}. A table needs a column headed “text” or "
        "“abstract”, or the columns that training used. You can also paste one text."
    )


def _ask_for_documents(project: Project, busy: bool) -> None:
    settings = project.run.settings.model
    task = PredictionTask(project=project.id)
    if may_open_vectors(settings):
        sources = {"vectors": settings.vector_source, "meaning": settings.meaning}
        task = task.model_copy(update=sources)
    paste, upload = kept_tabs(project, "new-documents-tab", ["Paste one text", "Upload files"])
    with paste:
        text = st.text_area(
            "Title and abstract",
            placeholder="Paste a title and an abstract",
            label_visibility="collapsed",
            height=120,
            **kept(project, "new-documents-text"),
        ).strip()
        if st.button("Find its topics", type="primary", disabled=busy):
            _start(task.model_copy(update={"text": text}), "Paste some text first.")
    with upload, st.form(f"upload-{project.id}", border=False):
        files = st.file_uploader("Files", accept_multiple_files=True, label_visibility="collapsed")
        literal(
            "Any files that the Data page reads. References to this project's documents count as "
            "links, and so does an edge list that names them by id, DOI or title.",
            "caption",
        )
        if st.form_submit_button("Find their topics", type="primary", disabled=busy):
            uploads = Uploads(project)
            uploads.remove(uploads.request.names)
            for file in files:
                uploads.add(file.name, file.getvalue())
            names = tuple(uploads.request.names)
            _start(task.model_copy(update={"files": names}), "Choose some files first.")


def _start(task: PredictionTask, if_empty: str) -> None:
    if task.text or task.files:
        jobs.start(task)
        st.rerun()
    notice(if_empty, "warning")


def _show_results(project: Project, predicted: Predicted) -> None:
    for warning in predicted.warnings:
        notice(warning, "warning")
    row = _chosen_row(project, predicted) if len(predicted.documents) > 1 else 0
    if len(predicted.documents) == 1 and not predicted.documents["evident"].iat[0]:
        return  # the warning has said it
    _detail(project, predicted, row)
    cited = predicted.suggestions[predicted.suggestions["source"] == row]
    if len(cited):
        literal("Papers that it should probably cite, best first", "heading")
        rows = cited["target"].to_numpy()
        counts = project.run.corpus.cited_in_collection[rows]
        document_list(project, rows, [f"cited by {n:,} here" if n else "" for n in counts])
    with st.container(horizontal=True):
        table = "new_documents.csv"
        download("Topics", lambda: csv_bytes(new_documents_table(project, predicted)), table)
        if len(predicted.suggestions):
            papers = partial(papers_to_cite, project, predicted)
            download("Papers to cite", lambda: csv_bytes(papers()), "papers_to_cite.csv")
            as_ris = partial(papers_to_cite_ris, project, predicted)
            download("RIS, for Zotero or EndNote", as_ris, "papers_to_cite.ris")
    if predicted.documents["evident"].iat[row]:
        _map(project, predicted, row)


def _chosen_row(project: Project, predicted: Predicted) -> int:
    documents, topics = predicted.documents, project.topics
    full = new_documents_table(project, predicted)
    labels = full["main_topic"].map(dict(zip(topics.numbers, topics.labels, strict=True)))
    table = pd.DataFrame({"Document": documents["heading"]})
    table["Main topic"] = labels.fillna("")
    if "prediction" in full:
        table["Prediction"] = full["prediction"]
    if documents["links"].any():
        table["Links"] = documents["links"]
    if full["warning"].any():
        table["Warning"] = full["warning"]
    literal(f"{len(table):,} new documents", "heading")
    cell = clicked_cell(
        table[:_MOST_LISTED],
        state_key(project, "new-documents"),
        height=min(len(table), 7) * 35 + 38,
        column_config={"Document": st.column_config.TextColumn(width="large")},
    )
    if cell:
        remember(project, CHOSEN_ROW, cell[0])
        st.rerun()  # for a table that hears the next click
    rest = f" The download has those past the first {_MOST_LISTED:,}."
    literal("Click one to see it below." + (rest if len(table) > _MOST_LISTED else ""), "caption")
    return min(int(recall(project, CHOSEN_ROW, 0)), len(table) - 1)


def _detail(project: Project, predicted: Predicted, row: int) -> None:
    document, inference = predicted.documents.iloc[row], predicted.inference
    literal(document["heading"] + ("" if document["title"] else "…"), "heading")
    if (known := int(document["same_as"])) >= 0:
        notice("This paper is already in the collection:")
        document_list(project, np.array([known]))
    if not document["evident"]:
        literal("It has too little in common with the collection for its topics to be told.")
        return
    literal(f"Known words: {document['known_words']:,} · Links: {document['links']:,}", "caption")
    if inference.predictions:
        notice(describe_prediction(inference.predictions, row))
    shares = regroup(inference.theta[[row]], project.topics.members)[0]
    st.html(share_bars(project.topics, {"": shares}))


def _map(project: Project, predicted: Predicted, row: int) -> None:
    """A new document lies among the papers that it should cite, or where it is already."""
    corpus, positions = project.run.corpus, map_positions(project)
    documents, pairs = predicted.documents, predicted.suggestions
    pairs = pairs[(pairs["rank"] <= _PLACED_BY) & np.isfinite(positions[pairs["target"], 0])]
    places = {}
    is_marked = (pairs["source"] < _MOST_MARKED) | (pairs["source"] == row)
    for source, own in pairs[is_marked].groupby("source"):
        among = place_among(positions[own["target"]][None], 1 / own["rank"].to_numpy()[None])[0]
        same = documents["same_as"].iat[source]
        places[source] = among if same < 0 else positions[same]
    if row not in places:
        return
    marked = sorted(places, key=lambda source: source == row)
    stars = np.array([places[source] for source in marked]), documents["heading"][marked].tolist()
    titles, cited = corpus.headings.tolist(), corpus.cited_in_collection
    chart = DocumentMap(positions, project.topics, titles, cited, stars=stars)
    literal("Its place on the map", "heading")
    others = f" Small stars are others, up to {_MOST_MARKED}." if len(marked) > 1 else ""
    literal(f"The red star is this document.{others}", "caption")
    show_figure(chart.on_screen(screen_width()), "new-map", config={"displayModeBar": False})
