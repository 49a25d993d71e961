"""The documents in the order of their predictions: what a reviewer reads next."""

import numpy as np
import streamlit as st

from lantm_core.data.fit import Predictions
from lantm_core.data.outcomes import Role
from lantm_core.export.csv import csv_bytes
from lantm_core.export.outcome_tables import prediction_columns, predictions_table
from lantm_core.models.description import Predictor
from lantm_core.project.project import Project
from lantm_core.ui.shared.picking import state_key
from lantm_core.ui.shared.tables import document_table
from lantm_core.ui.shared.widgets import download, literal

_MOST_ROWS = 2_000
_GROUPS = {"Unlabelled": [Role.UNLABELLED], "Held out": [Role.TEST], "All": list(Role)}


def ranked_documents(project: Project, predictions: Predictions) -> None:
    predictor, classes = project.run.predictor, predictions.classes
    groups = {
        name: np.flatnonzero(np.isin(predictor.roles, roles)) for name, roles in _GROUPS.items()
    }
    st.space()
    literal("Predictions", "heading")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        shown = [name for name, rows in groups.items() if len(rows)]
        group = st.selectbox("Documents", shown, key=state_key(project, "ranked"), width=180)
        column, sign = _order(predictions, predictor, project.id)
        st.space("stretch")
        download(
            "All predictions", lambda: csv_bytes(predictions_table(project)), "predictions.csv"
        )
    values = predictions.values[:, column]
    rows = groups[group][np.argsort(sign * values[groups[group]], kind="stable")][:_MOST_ROWS]
    extra = {"Prediction": prediction_columns(predictions)["prediction"].to_numpy()[rows]}
    if classes:
        extra = {"Probability": 100 * values[rows]} | extra
    if group != "Unlabelled":
        extra["Label"] = project.run.dataset.labels[rows]  # type: ignore[index]
    formats = {
        "Probability": st.column_config.ProgressColumn(min_value=0, max_value=100, format="%.0f%%")
    }
    document_table(project, rows, "ranked", extra, column_config=formats)
    cut = f"The first {len(rows):,} of {len(groups[group]):,}. " * (len(rows) < len(groups[group]))
    literal(f"{cut}Click a document to see the topics and words behind its prediction.", "caption")


def _order(predictions: Predictions, predictor: Predictor, key: str) -> tuple[int, int]:
    """The column to sort by, and -1 for its largest values first."""
    if not predictions.classes:
        order = st.selectbox("Order", ["Highest first", "Lowest first"], key="order", width=220)
        return 0, -1 if order == "Highest first" else 1
    # In screening, the class that is being looked for is the rare one.
    sizes = np.bincount(predictor.outcomes[predictor.roles == Role.TRAIN].astype(int))
    column = st.selectbox(
        "Most likely to be",
        range(len(predictions.classes)),
        index=int(sizes.argmin()),
        format_func=predictions.classes.__getitem__,
        key=f"order-{key}",
        width=220,
    )
    return column, -1
