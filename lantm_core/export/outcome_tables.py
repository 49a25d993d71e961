"""The tables of a supervised project."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from lantm_core.analysis.outcomes.reasons import topic_pushes
from lantm_core.data.fit import Predictions
from lantm_core.data.outcomes import Role
from lantm_core.project.project import Project


def prediction_columns(predictions: Predictions | None) -> pd.DataFrame:
    """prediction, then for classes p_<class>. No columns for a model that predicts nothing."""
    if predictions is None:
        return pd.DataFrame()
    values, classes = predictions.values, predictions.classes
    if not classes:
        return pd.DataFrame({"prediction": values[:, 0]})
    table = pd.DataFrame(values, columns=[f"p_{name}" for name in classes])
    table.insert(0, "prediction", np.array(classes, dtype=object)[values.argmax(axis=1)])
    return table


def predictions_table(project: Project) -> pd.DataFrame:
    """Every document. `used_for` says whether its label served to train, to stop or to test."""
    fit = project.run.fit
    uses = np.array([role.name.lower() for role in Role])[project.run.predictor.roles]
    documents = project.run.corpus.documents[["id", "title", "label"]]
    table = documents.assign(used_for=uses).join(prediction_columns(fit.predictions))
    return project.run.corpus.in_input_order(table)


def topic_outcomes_table(project: Project) -> pd.DataFrame:
    """push or push_<class>: the change in the prediction as a tenth of a text turns to a topic."""
    fit, topics = project.run.fit, project.topics
    classes = fit.predictions.classes if fit.predictions else ()
    columns = [f"push_{name}" for name in classes] or ["push"]
    pushes = pd.DataFrame(
        topic_pushes(project.run.predictor, topics).astype(np.float32), columns=columns
    )
    return pd.DataFrame({"topic": topics.numbers, "name": topics.names}).join(pushes)


def outcome_tables(project: Project) -> dict[str, Callable[[Project], pd.DataFrame]]:
    """By file name, as in `tables.TABLES`. Other models have none."""
    if project.run.fit.predictions is None:
        return {}
    return {"predictions.csv": predictions_table, "topic_outcomes.csv": topic_outcomes_table}
