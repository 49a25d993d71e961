"""The supervised model in the app: its settings, the Outcome page, and one prediction's reasons."""

from html import escape
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from lantm_core.core.errors import LantmError
from lantm_core.core.fit import Predictions
from lantm_core.core.outcomes import Role, read_outcome
from lantm_core.core.ranking import Ranking
from lantm_core.core.settings.vectors import (
    ENGLISH_VECTORS,
    MULTILINGUAL_VECTORS,
    NAMED_VECTORS,
)
from lantm_core.features.outcome.marks import wanted_class
from lantm_core.features.outcome.reasons import document_reasons, ranking_reasons
from lantm_core.features.outcome.results import SCORES, predictions_by_row
from lantm_core.models.description import Model
from lantm_core.models.vectors.hub import downloaded_folder
from lantm_core.project.drafts import Draft
from lantm_core.project.project import Project
from lantm_core.results.csv import csv_bytes
from lantm_core.results.result import Study
from lantm_core.results.ris import paper_records, ris
from lantm_core.training.outcomes.parts import Documents
from lantm_core.training.outcomes.scores import influence_of, outcome_notes, regression_of, verdict
from lantm_core.training.run import Run
from lantm_core.ui.forms import settings_fields
from lantm_core.ui.results import show_result
from lantm_core.ui.server import is_shared
from lantm_core.ui.state import kept
from lantm_core.ui.tables import document_table
from lantm_core.ui.widgets import download, literal, notice, topic_chip

_TASKS = {"classify": "A class", "regress": "A number"}
_LANGUAGES = {ENGLISH_VECTORS: "English", MULTILINGUAL_VECTORS: "other languages"}
_VECTORS = {
    "auto": "To suit the language (recommended)",
    ENGLISH_VECTORS: "English: all-MiniLM-L6-v2",
    MULTILINGUAL_VECTORS: "Other languages: paraphrase-multilingual-MiniLM-L12-v2",
    "none": "None: nothing is downloaded",
}
_OWN = "A file, a folder or another Hugging Face model"
_MANY_VALUES = 10
_FOR_NUMBERS = ("epsilon",)
_MOST_ROWS = 2_000
_CLASS_HELP = (
    "AUC judges the order: 0.5 is chance and 1 is perfect. Accuracy says little when a class is "
    "rare, while macro-F1 counts every class the same. Cross-entropy judges the probabilities, "
    "and lower is better."
)
_NUMBER_HELP = "RMSE is the typical error. R² is the share of the variation that is explained."
_SHOWN = 7


def supervised_options(model: Model, draft: Draft) -> dict[str, Any]:
    options = {"task": _task(draft)} if "task" in model.options else {}
    if model.uses_vectors:
        options["vectors"] = _vectors(draft)
    unused = () if options.get("task") == "regress" else _FOR_NUMBERS
    names = [name for name in model.options if name not in (*options, *unused)]
    with st.expander("How the labels steer the topics"):
        return options | settings_fields(draft, model.defaults(), names, "train")


def _task(draft: Draft) -> str:
    labels = draft.corpus.documents["label"]
    values = pd.Series(labels[labels != ""].unique())
    is_scale = len(values) > _MANY_VALUES and pd.to_numeric(values, errors="coerce").notna().all()
    task: str = st.radio(
        "Task: the outcome is",
        list(_TASKS),
        index=int(is_scale),
        format_func=_TASKS.__getitem__,
        horizontal=True,
        **kept(draft, "train-task"),
    )
    try:
        outcome = read_outcome(labels.to_numpy(object), numeric=task == "regress")
    except LantmError as error:
        notice(str(error), "warning")
        return task
    labelled = pd.notna(outcome.values).sum()
    kinds = f", in {len(outcome.classes)} classes" if outcome.classes else ""
    others = len(labels) - labelled
    rest = f" The other {others:,} get predictions." if others else ""
    literal(f"{labelled:,} documents are labelled{kinds}.{rest}", "caption")
    return task


def _vectors(draft: Draft) -> str:
    choice = st.selectbox(
        "Word vectors",
        [*_VECTORS, *([] if is_shared() else [_OWN])],
        format_func=lambda name: _VECTORS.get(name, name),
        **kept(draft, "train-vectors"),
        help="They tell the model which words mean much the same, which helps most when few "
        "documents are labelled. Your documents never leave this machine.",
    )
    if choice not in _VECTORS and not is_shared():
        typed = st.text_input(
            "Path or name",
            placeholder="glove.6B.300d.txt, or owner/model",
            **kept(draft, "train-own-vectors"),
        )
        return typed.strip()
    needed = [name for name in NAMED_VECTORS if choice in ("auto", name)]
    if missing := [name for name in needed if not downloaded_folder(name)]:
        sizes = " or ".join(f"{NAMED_VECTORS[name]} MB for {_LANGUAGES[name]}" for name in missing)
        literal(f"The first training downloads them from Hugging Face: {sizes}.", "caption")
    return choice if choice in _VECTORS else "auto"


def held_out_scores(study: Study) -> None:
    run = study.project.run
    assert run.fit.predictions
    show_result(SCORES, study)
    tested, classes = run.predictor.roles == Role.TEST, run.fit.predictions.classes
    told = verdict(run.predictor.outcomes[tested], run.fit.predictions.values[tested])
    literal(f"{run.model.title} predicts from the topics alone. {told}")
    literal(_CLASS_HELP if classes else _NUMBER_HELP, "caption")
    for note in outcome_notes(read_outcome(run.dataset.labels, not classes), int(tested.sum())):
        notice(note, "warning")


def predicted_documents(project: Project) -> None:
    """By the probability of one class, or by the number."""
    run, table = project.run, predictions_by_row(project)
    assert run.predictions is not None
    classes = run.predictions.classes
    groups = {
        "Unlabelled": table["used_for"] == "unlabelled",
        "Held out": table["held_out"],
        "All": table["used_for"].notna(),
    }
    source = regression_of(run.ranking) if run.ranking else run.model.title
    literal("Each document's prediction", "heading")
    parts = f" {influence_of(run.ranking)}" if run.ranking else ""
    literal(f"These are in predictions.csv. They come from {source}.{parts}", "caption")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        shown = [name for name, members in groups.items() if members.any()]
        group = st.selectbox("Documents", shown, width=180, **kept(project, "ranked-group"))
        column, sign = _order(project, classes)
        values, members = run.predictions.values[:, column], np.flatnonzero(groups[group])
        order = members[np.argsort(sign * values[members], kind="stable")]
        ranked = table.iloc[order].assign(rank=np.arange(len(order)) + 1)
        papers = run.corpus.documents.iloc[order]
        ranked = ranked.join(papers[["doi", "authors", "year", "journal"]])
        download("CSV", lambda: csv_bytes(ranked), "ranking.csv")
        download("RIS", lambda: ris(paper_records(papers)), "ranking.ris")
    rows = order[:_MOST_ROWS]
    extra = {"Probability": 100 * values[rows]} if classes else {}
    extra["Prediction"] = table["prediction"].to_numpy()[rows]
    if group != "Unlabelled":
        extra["Label"] = table["label"].to_numpy()[rows]
    bar = st.column_config.ProgressColumn(min_value=0, max_value=100, format="%.0f%%")
    document_table(project, rows, "ranked", extra, column_config={"Probability": bar})
    cut = f"The first {len(rows):,} of {len(order):,}. " if len(rows) < len(order) else ""
    literal(f"{cut}Click a document to see what is behind its prediction.", "caption")


def _order(project: Project, classes: tuple[str, ...]) -> tuple[int, int]:
    """The column of the predictions to sort by, and −1 for the highest first."""
    if not classes:
        orders = ["Highest first", "Lowest first"]
        order = st.selectbox("Order", orders, width=220, **kept(project, "ranked-order"))
        return 0, -1 if order == orders[0] else 1
    wanted = wanted_class(project.run.corpus.documents["label"])
    first = classes.index(wanted) if wanted in classes else 0
    options = kept(project, "wanted-class")
    places, name = range(len(classes)), classes.__getitem__
    return st.selectbox("Likeliest to be", places, first, name, width=260, **options), -1


def explain_prediction(project: Project, row: int) -> None:
    """Draws nothing unless the project's model is supervised."""
    run = project.run
    if run.fit.predictions is None or run.predictions is None:
        return
    literal(describe_prediction(run.predictions, row), "heading")
    if run.predictor.roles[row] != Role.UNLABELLED:
        use = "without that label" if run.held_out[row] else "with that label, so it is no test"
        label = run.corpus.documents["label"].iat[row]
        literal(f"It is labelled {label}. This prediction was made {use}.", "caption")
    if run.ranking is None:
        _topic_reasons(project, run.fit.predictions, row)
    else:
        literal(f"It comes from {regression_of(run.ranking)}.", "caption")
        if not run.held_out[row]:  # else another fold's weights made it, which are not kept
            _ranking_reasons(run, run.ranking, row)
        with st.expander(f"What {run.model.title} makes of it, from the topics alone"):
            _topic_reasons(project, run.fit.predictions, row)
    st.space()


def _ranking_reasons(run: Run, ranking: Ranking, row: int) -> None:
    documents = Documents.of(run.dataset, run.predictor.reading)
    parts, words = ranking_reasons(ranking, documents, run.dataset.words, row)
    unit = ", in log-odds against the next likeliest class" if ranking.predictions.classes else ""
    literal(f"Blue raises the prediction, and orange lowers it{unit}.", "caption")
    left, right = st.columns([3, 2], gap="large")
    left.html(_bars("Parts, compared with the average document", _first(parts), "+,.2g"))
    right.html(_bars("Words", _first(words), "+,.2g"))


def _first(parts: dict[str, float], scale: float = 1) -> dict[str, float]:
    return {escape(name): scale * part for name, part in list(parts.items())[:_SHOWN]}


def _topic_reasons(project: Project, predictions: Predictions, row: int) -> None:
    run, topics = project.run, project.topics
    reasons = document_reasons(run.predictor, run.dataset, topics, row)
    usual = f"{reasons.usual:.0%}" if predictions.classes else f"{reasons.usual:,.3g}"
    unit = ", in percentage points" if predictions.classes else ""
    literal(
        f"{describe_prediction(predictions, row)}. A document of average topics would get {usual}. "
        f"Blue raises that, and orange lowers it{unit}.",
        "caption",
    )
    scale, style = (100, "+.1f") if predictions.classes else (1, "+,.2g")
    by_topic = {
        f"<small>{'More' if reasons.is_more[t] else 'Less'} of</small>"
        + topic_chip(topics.numbers[t], topics.labels[t], topics): scale * reasons.topics[t]
        for t in np.argsort(-np.abs(reasons.topics))[:_SHOWN]
    }
    left, right = st.columns([3, 2], gap="large")
    left.html(_bars("Topics, compared with the average document", by_topic, style))
    right.html(_bars("Words", _first(reasons.words, scale), style))


def describe_prediction(predictions: Predictions, row: int) -> str:
    values = predictions.values[row]
    if not predictions.classes:
        return f"Predicted: {values[0]:,.3f}".rstrip("0").rstrip(".")
    chance = "over 99%" if values.max() > 0.99 else f"{values.max():.0%}"
    return f"Predicted: {predictions.classes[values.argmax()]} ({chance} likely)"


def _bars(heading: str, parts: dict[str, float], style: str) -> str:
    """The keys of `parts` are HTML, already escaped."""
    longest = max(map(abs, parts.values()), default=0) or 1
    lines = "".join(
        f'<div>{name}</div><span><i class="{"for" if part > 0 else "against"}" '
        f'style="--length:{abs(part) / longest:.3f}"></i></span><data>{part:{style}}</data>'
        for name, part in parts.items()
    )
    return f'<div class="outcome-parts"><header>{heading}</header>{lines}</div>'
