"""How well the model predicts labels that it never saw."""

import numpy as np
import streamlit as st

from lantm_core.analysis.outcomes.measures import confusion
from lantm_core.analysis.outcomes.scores import outcome_notes, verdict
from lantm_core.data.fit import Predictions
from lantm_core.data.outcomes import Role
from lantm_core.plots.outcomes import confusion_figure, scatter_figure
from lantm_core.run import Run
from lantm_core.ui.shared.widgets import literal, notice, show_figure

# name: heading, format, and which way is better
_CLASS_SCORES = {
    "accuracy": ("Accuracy", ".1%", max),
    "macro_f1": ("Macro-F1", ".3f", max),
    "cross_entropy": ("Cross-entropy", ".3f", min),
}
_NUMBER_SCORES = {"rmse": ("RMSE", ",.4g", min), "r2": ("R²", "z.3f", max)}
_CLASS_HELP = (
    "Macro-F1 counts every class the same, however rare. Cross-entropy judges the probabilities, "
    "and lower is better."
)
_NUMBER_HELP = "RMSE is the typical error. R² is the share of the variation that is explained."


def held_out_scores(run: Run, predictions: Predictions) -> None:
    predictor = run.predictor
    uses, tested = np.bincount(predictor.roles, minlength=len(Role)), predictor.roles == Role.TEST
    truth, values = predictor.outcomes[tested], predictions.values[tested]
    words, figure = st.columns([6, 5], gap="large")
    with words:
        literal("How well it predicts", "heading")
        literal(verdict(run.record.metrics, uses[Role.TEST]))
        st.html(_table(run.record.metrics, bool(predictions.classes)))
        literal(
            f"All three learned from the same {uses[Role.TRAIN]:,} labels. Another "
            f"{uses[Role.STOP]:,} said when to stop, and these {uses[Role.TEST]:,} played no part. "
            + (_CLASS_HELP if predictions.classes else _NUMBER_HELP),
            "caption",
        )
    with figure:
        show_figure(
            confusion_figure(confusion(truth, values), predictions.classes)
            if predictions.classes
            else scatter_figure(truth, values[:, 0]),
            "held-out",
            config={"displayModeBar": False},
        )
    for note in outcome_notes(run.dataset, run.fit, run.settings.model):
        notice(note, "warning")


def _table(metrics: dict[str, float], has_classes: bool) -> str:
    scores = _CLASS_SCORES if has_classes else _NUMBER_SCORES
    models = {
        "": "This model",
        "tfidf_": f"{'Logistic' if has_classes else 'Ridge'} regression on TF-IDF",
        "majority_": f"Always the {'commonest class' if has_classes else 'mean'}",
    }
    rows = ["<th></th>" + "".join(f"<th>{heading}</th>" for heading, _, _ in scores.values())]
    for prefix, model in models.items():
        cells = [f"<td>{model}</td>"]
        for name, (_, style, best) in scores.items():
            value = metrics[prefix + name]
            tag = "b" if value == best(metrics[other + name] for other in models) else "span"
            cells.append(f"<td><{tag}>{value:{style}}</{tag}></td>")
        rows.append("".join(cells))
    return f'<table class="outcome-scores"><tr>{"</tr><tr>".join(rows)}</tr></table>'
