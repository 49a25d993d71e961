"""What a supervised project publishes. All but the predictions are the topic model's own."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from lantm_core.charts.drawing import Chart
from lantm_core.core.fit import Predictions
from lantm_core.core.outcomes import Role
from lantm_core.features.outcome.marks import Marks
from lantm_core.features.outcome.reasons import topic_pushes
from lantm_core.project.project import Project
from lantm_core.results.printed import PrintedTable, printed
from lantm_core.results.result import (
    FIGURE,
    TABLE,
    TOPICS,
    Feature,
    Method,
    Need,
    Result,
    Section,
    Study,
)
from lantm_core.training.outcomes.scores import regression_of

_MEASURES = {
    "auc": "AUC",
    "accuracy": "Accuracy",
    "macro_f1": "Macro-F1",
    "cross_entropy": "Cross-entropy",
    "rmse": "RMSE",
    "r2": "R²",
}
_AGAINST = "#d55e00"
_MOST_POINTS, _MOST_LEVELS = 3_000, 12
_NEEDS = [
    TOPICS,
    Need(
        lambda study: study.project.run.fit.predictions,
        "This model was not trained to predict an outcome, such as stars or a trial's result. "
        "Choose the label column on the Data page, and “Text and the label column” on Train.",
    ),
]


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


def predictions_by_row(project: Project) -> pd.DataFrame:
    """`used_for` says whether a label served the topic model to train, to stop or to test, or is
    the user's mark. `held_out` says whether the prediction was made without it.
    """
    run, marks = project.run, project.history.latest(Marks)
    uses = np.array([role.name.lower() for role in Role], object)[run.predictor.roles]
    labels = run.corpus.documents["label"].to_numpy(object, copy=True)
    if marks:
        marked = run.corpus.documents["id"].map(marks.labels).to_numpy(object)
        rows = pd.notna(marked) & (uses == "unlabelled")
        uses[rows], labels[rows] = "marked", marked[rows]
    table = run.corpus.documents[["id", "title"]].assign(label=labels, used_for=uses)
    return table.join(prediction_columns(run.predictions)).assign(held_out=run.held_out)


def predictions_table(project: Project) -> pd.DataFrame:
    return project.run.corpus.in_input_order(predictions_by_row(project))


def topic_outcomes_table(project: Project) -> pd.DataFrame:
    """push or push_<class>: the change in the prediction as a tenth of a text turns to a topic."""
    fit, topics = project.run.fit, project.topics
    classes = fit.predictions.classes if fit.predictions else ()
    columns = [f"push_{name}" for name in classes] or ["push"]
    pushes = pd.DataFrame(
        topic_pushes(project.run.predictor, topics).astype(np.float32), columns=columns
    )
    return pd.DataFrame({"topic": topics.numbers, "name": topics.names}).join(pushes)


def scores_table(project: Project) -> pd.DataFrame:
    """Each model's scores on the documents whose labels were set aside to test."""
    run = project.run
    kind = "Logistic" if run.fit.predictions and run.fit.predictions.classes else "Ridge"
    models = {"topic_model_" if run.ranking else "": run.model.title}
    if run.ranking:
        models[""] = f"{kind} regression that gives predictions.csv"
    models["tfidf_"] = f"{kind} regression on TF-IDF alone"
    models["majority_"] = f"Always the {'commonest class' if kind == 'Logistic' else 'mean'}"
    metrics, tested = run.record.metrics, int(np.sum(run.predictor.roles == Role.TEST))
    return pd.DataFrame(
        {"model": model, "documents": tested}
        | {name: metrics[prefix + name] for name in _MEASURES if prefix + name in metrics}
        for prefix, model in models.items()
    )


def tested_table(project: Project) -> pd.DataFrame:
    """id, label and the topic model's own prediction, for the documents that test it."""
    run, predictions = project.run, project.run.fit.predictions
    rows = np.flatnonzero(run.predictor.roles == Role.TEST)
    labels = run.predictor.outcomes[rows]
    if predictions and predictions.classes:
        labels = np.array(predictions.classes, object)[labels.astype(int)]
    table = run.corpus.documents[["id"]].join(prediction_columns(predictions)["prediction"])
    return table.iloc[rows].assign(label=labels).reset_index(drop=True)


def _classes(study: Study) -> tuple[str, ...]:
    predictions = study.project.run.fit.predictions
    return predictions.classes if predictions else ()


def _model(study: Study) -> str:
    return study.project.run.model.title


def _pushes_chart(study: Study, table: pd.DataFrame) -> Chart:
    from lantm_core.charts.drawing import BLUE
    from lantm_core.charts.intervals import Estimates, Intervals
    from lantm_core.charts.matrix import Matrix
    from lantm_core.charts.parts import Axis

    classes, pushes = _classes(study), table.iloc[:, 2:].to_numpy(float)
    is_grid = len(classes) > 2
    order = np.argsort(pushes.argmax(axis=1) if is_grid else -pushes[:, -1], kind="stable")
    rows, numbers = [study.groups.labels[t] for t in order], table["topic"][order].tolist()
    if is_grid:
        towards, colours = np.maximum(pushes[order], 0), [BLUE] * len(classes)
        title = "Gain in probability"
        return Matrix(towards, rows, classes, colours, dot_title=title, row_topics=numbers)
    push = pushes[order, -1]
    colours = [BLUE if one > 0 else _AGAINST for one in push]
    stems = Estimates(push, np.minimum(push, 0), np.maximum(push, 0), colours=colours)
    what = f"probability of “{classes[-1]}”" if classes else "predicted value"
    return Intervals(rows, [stems], Axis(f"Change in the {what}", bool(classes)), 0, numbers)


def _pushes_findings(study: Study, table: pd.DataFrame) -> Iterator[str]:
    classes, push = _classes(study), table.iloc[:, -1]
    if len(classes) > 2 or not push.min() < 0 < push.max():
        yield f"{FIGURE} shows the classes towards which each topic moved {_model(study)}."
        return
    what = f"probability of “{classes[-1]}”" if classes else "predicted value"
    up, down = (
        f"{100 * abs(one):.1f} percentage points" if classes else f"{abs(one):,.2f}"
        for one in (push.max(), push.min())
    )
    yield (
        f"In {_model(study)}, turning a tenth of a document to “{table['name'][push.idxmax()]}” "
        f"raised the {what} most, by {up}, and turning it to “{table['name'][push.idxmin()]}” "
        f"lowered it most, by {down} ({FIGURE})."
    )


def _printed_scores(study: Study, table: pd.DataFrame) -> PrintedTable:
    scores = {
        title: table[name].map("{:z,.3f}".format)
        for name, title in _MEASURES.items()
        if name in table
    }
    return printed(
        pd.DataFrame({"Model": table["model"]} | scores), {"Model": 1} | dict.fromkeys(scores, 0)
    )


def _scores_findings(study: Study, table: pd.DataFrame) -> Iterator[str]:
    name = "auc" if "auc" in table else "accuracy" if "accuracy" in table else "rmse"
    title = "accuracy" if name == "accuracy" else _MEASURES[name]
    yield (
        f"On {table['documents'][0]:,} documents whose labels were held out, {_model(study)} had "
        f"an {title} of {table[name][0]:,.3f}, against {table[name].iat[-2]:,.3f} for a regression "
        f"on the words alone ({TABLE})."
    )


def _tested_chart(study: Study, table: pd.DataFrame) -> Chart:
    from lantm_core.charts.drawing import BLUE
    from lantm_core.charts.matrix import Matrix
    from lantm_core.charts.parts import Axis
    from lantm_core.charts.scatter import Scatter

    if classes := _classes(study):
        counts = pd.crosstab(table["label"], table["prediction"])
        cells = counts.reindex(index=classes, columns=classes, fill_value=0).to_numpy()
        shares = cells / np.maximum(cells.sum(axis=1, keepdims=True), 1)
        hover = [[f"{count:,} of {row.sum():,}" for count in row] for row in cells]
        titles = "Labelled", "Predicted", "Share of the row"
        return Matrix(shares, classes, classes, [BLUE] * len(classes), *titles, hover=hover)
    shown = table.sample(min(len(table), _MOST_POINTS), random_state=0)
    levels = np.unique(table["label"])
    # Stars and grades would hide behind each other in a few thin columns.
    width = 0.2 * np.diff(levels).min() if 1 < len(levels) <= _MOST_LEVELS else 0
    x = shown["label"] + np.random.default_rng(0).uniform(-width, width, len(shown))
    return Scatter(x, shown["prediction"], Axis("Labelled"), Axis("Predicted"), diagonal=True)


def _methods(study: Study) -> Iterator[str]:
    run = study.project.run
    if run.ranking is None:
        return
    name = "auc" if run.ranking.predictions.classes else "rmse"
    own, baseline = (run.record.metrics[f"{prefix}{name}"] for prefix in ("cv_", "cv_tfidf_"))
    regression = regression_of(run.ranking)
    yield f"Each document's prediction came not from {_model(study)} but from {regression}."
    yield (
        f"On {run.ranking.held_out.sum():,} labels, held out a seventh of all at a time, its "
        f"{_MEASURES[name]} was {own:.3f}, against {baseline:.3f} for a linear model on "
        "TF-IDF; the better of the two on these labels was kept."
    )
    if run.ranking.marks:
        yield f"It also learned from {len(run.ranking.marks):,} documents that we labelled later."


PUSHES = Result(
    "topic_outcomes",
    "Topics that move the prediction",
    lambda study: topic_outcomes_table(study.project),
    _NEEDS,
    Section.OUTCOME,
    chart=_pushes_chart,
    caption=lambda study: (
        f"The mean change in the prediction of {_model(study)} when a tenth of a "
        "document turns to the topic. This describes the model, and does not show a cause."
    ),
    findings=_pushes_findings,
    is_main=True,
    in_run=True,
)
SCORES = Result(
    "outcome_scores",
    "Scores on held-out labels",
    lambda study: scores_table(study.project),
    _NEEDS,
    Section.OUTCOME,
    printed=_printed_scores,
    caption=lambda _: (
        "Each model is tested on the same seventh of the labels, which it had not seen."
    ),
    findings=_scores_findings,
    is_main=True,
)
TESTED = Result(
    "outcome_test",
    "Held-out labels and their predictions",
    lambda study: tested_table(study.project),
    _NEEDS,
    Section.OUTCOME,
    chart=_tested_chart,
    caption=lambda study: f"The predictions are those of {_model(study)}, from the topics alone.",
)
PREDICTIONS = Result(
    "predictions",
    "Predictions",
    lambda study: predictions_table(study.project),
    _NEEDS,
    methods=_methods,
    method=Method.MODEL,
    in_run=True,
)
FEATURE = Feature([PREDICTIONS, PUSHES, SCORES, TESTED])
