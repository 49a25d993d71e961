"""How well a supervised model predicts labels that it never saw, beside two baselines."""

import numpy as np

from lantm_core import models
from lantm_core.analysis.outcomes.measures import score
from lantm_core.data.dataset import Dataset
from lantm_core.data.fit import TopicFit
from lantm_core.data.outcomes import Role, read_outcome
from lantm_core.data.settings import ModelSettings

FEW_TEST_ROWS = 50


def outcome_metrics(
    dataset: Dataset,
    fit: TopicFit,
    settings: ModelSettings,
    *,
    baselines: bool = True,
    role: Role = Role.TEST,
) -> dict[str, float]:
    """The `score` on the rows of `role`; the baselines' names begin majority_ and tfidf_.

    Choose settings on `Role.STOP`, so that the test rows stay untouched. {} if unsupervised.
    """
    if fit.predictions is None:
        return {}
    predictor = models.predictor(fit, settings)
    guesses = {"": fit.predictions.values}
    if baselines:
        from lantm_core.analysis.outcomes.baselines import majority_guess, tfidf_guess

        task = (predictor.outcomes, predictor.roles, len(fit.predictions.classes))
        guesses |= {"majority_": majority_guess(*task), "tfidf_": tfidf_guess(dataset.tfidf, *task)}
    rows = predictor.roles == role
    return {
        prefix + name: value
        for prefix, values in guesses.items()
        for name, value in score(predictor.outcomes[rows], values[rows]).items()
    }


def outcome_notes(dataset: Dataset, fit: TopicFit, settings: ModelSettings) -> list[str]:
    """What the user should know of how the labels were read and used."""
    if fit.predictions is None:
        return []
    notes = list(read_outcome(dataset.labels, numeric=not fit.predictions.classes).notes)
    tested = np.count_nonzero(models.predictor(fit, settings).roles == Role.TEST)
    if tested < FEW_TEST_ROWS:
        notes.append(
            f"Only {tested} labelled documents could be held out to test the predictions, so the "
            "scores are rough. More labels make them firmer."
        )
    return notes


def verdict(metrics: dict[str, float], tested: int) -> str:
    """The test scores in words. A gap within the scores' own 95% margin is called no gap."""
    if "accuracy" in metrics:
        own, linear, plain = (metrics[f"{model}accuracy"] for model in ("", "tfidf_", "majority_"))
        padded = (own * tested + 2) / (tested + 4)  # Agresti and Coull: never a margin of zero
        margin = 1.96 * np.sqrt(padded * (1 - padded) / (tested + 4))
        result = f"It is right for {own:.0%} (± {100 * margin:.0f} points) of {tested:,}"
    else:
        own, linear, plain = (-metrics[f"{model}rmse"] for model in ("", "tfidf_", "majority_"))
        margin = 1.96 * -own / np.sqrt(2 * tested)
        result = f"It is typically off by {-own:,.3g} on {tested:,}"
    # Where one class is rare, as in screening, a model can rank well and still never predict it.
    ranks = metrics.get("cross_entropy", 1) < 0.9 * metrics.get("majority_cross_entropy", 1)
    if own - plain <= margin and ranks:
        comparison = (
            "Always guessing the commonest class does about as well, but the probabilities are "
            "better than that guess: use them to rank the documents."
        )
    elif own - plain <= margin:
        comparison = "That is not clearly better than guessing without reading them."
    elif abs(own - linear) <= margin:
        comparison = "That is about as good as a linear model on the words."
    else:
        comparison = f"A linear model on the words does {'better' if linear > own else 'worse'}."
    return f"{result} documents whose labels it never saw. {comparison}"
