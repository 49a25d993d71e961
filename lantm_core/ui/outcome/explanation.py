"""One document's prediction, and the topics and words behind it."""

from html import escape

import numpy as np
import streamlit as st

from lantm_core.analysis.outcomes.reasons import document_reasons
from lantm_core.data.fit import Predictions
from lantm_core.data.outcomes import Role
from lantm_core.project.project import Project
from lantm_core.ui.shared.widgets import literal, topic_chip

_SHOWN = 7
_USES = {
    Role.TRAIN: "The model learned from that label, so this is no test of it.",
    Role.STOP: "That label only helped to decide when to stop training.",
    Role.TEST: "The model never saw that label.",
}


def explain_prediction(project: Project, row: int) -> None:
    """Draws nothing unless the project's model is supervised."""
    run, topics = project.run, project.topics
    predictions = run.fit.predictions
    if predictions is None:
        return
    reasons = document_reasons(run.predictor, run.dataset, topics, row)
    literal(describe_prediction(predictions, row), "heading")
    use = _USES.get(run.predictor.roles[row])
    label = f"It is labelled {run.corpus.documents['label'].iat[row]}. {use} " if use else ""
    usual = f"{reasons.usual:.0%}" if predictions.classes else f"{reasons.usual:,.3g}"
    literal(
        f"{label}A document of average topics would get {usual}. Blue raises that, and orange "
        f"lowers it{', in percentage points' if predictions.classes else ''}.",
        "caption",
    )
    scale, style = (100, "+.1f") if predictions.classes else (1, "+,.2g")
    by_topic = {
        f"<small>{'More' if reasons.is_more[t] else 'Less'} of</small>"
        + topic_chip(topics.numbers[t], topics.labels[t]): scale * reasons.topics[t]
        for t in np.argsort(-np.abs(reasons.topics))[:_SHOWN]
    }
    by_word = {escape(word): scale * part for word, part in list(reasons.words.items())[:_SHOWN]}
    left, right = st.columns([3, 2], gap="large")
    left.html(_bars("Topics, compared with the average document", by_topic, style))
    right.html(_bars("Words", by_word, style))
    st.space()


def describe_prediction(predictions: Predictions, row: int) -> str:
    values = predictions.values[row]
    if not predictions.classes:
        return f"Predicted: {values[0]:,.3f}".rstrip("0").rstrip(".")
    chance = "over 99%" if values.max() > 0.99 else f"{values.max():.0%}"
    return f"Predicted: {predictions.classes[values.argmax()]} ({chance} likely)"


def _bars(heading: str, parts: dict[str, float], style: str) -> str:
    """The keys of `parts` are HTML, already escaped."""
    reach = max(map(abs, parts.values()), default=0) or 1
    lines = "".join(
        f'<div>{name}</div><span><i class="{"for" if part > 0 else "against"}" '
        f'style="--length:{abs(part) / reach:.3f}"></i></span><data>{part:{style}}</data>'
        for name, part in parts.items()
    )
    return f'<div class="outcome-parts"><header>{heading}</header>{lines}</div>'
