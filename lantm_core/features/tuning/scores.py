"""A sweep's grid, and the scores of its fits and of the comparison with other models."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from lantm_core import models
from lantm_core.core.dataset import Dataset
from lantm_core.core.errors import LantmError
from lantm_core.core.limits import limits
from lantm_core.core.settings import ModelSettings
from lantm_core.core.settings.sweep import SYMBOLS, SweepSettings
from lantm_core.features.tuning.stability import found_again
from lantm_core.features.tuning.trials import Results, Trial, TrialResult, seeds_from

PAPER_GRID = {"xi": tuple(tenths / 10 for tenths in range(1, 10)), "topics": (25, 50, 75, 100, 125)}
_USUAL_WEIGHTS = {"xi": (0, 0.2, 0.4, 0.6, 0.8, 0.9), "eta": (0, 0.05, 0.2, 0.5)}
_FEW_WEIGHTS = {"xi": (0, 0.5, 0.8), "eta": (0, 0.05, 0.2)}
_LARGE, _MEDIUM = 20_000, 2_000
SEEDS = 3  # of the comparison
_LEAST_DIFFERENCE = 0.02
_SHOWN = ("auc", "ap", "npmi", "c_v", "diversity", "micro_f1", "macro_f1")


def suggested_values(base: ModelSettings, dataset: Dataset) -> dict[str, Any]:
    """A grid around the setting of `base`. The larger the corpus, the fewer its fits."""
    documents, words = dataset.counts.shape
    large, name = documents > _LARGE, models.describe(base).weight
    factors = (0.5, 1, 2) if large else (0.4, 0.7, 1, 1.4, 2)
    ceiling = max(base.topics, min(documents // 10, words // 5, limits().topics))
    topics = {max(2, min(ceiling, round(factor * base.topics))) for factor in factors}
    usual = _FEW_WEIGHTS if large else _USUAL_WEIGHTS
    weights = {name: sorted({*usual[name], getattr(base, name)})} if name else {}
    seeds = 1 if large else 2 if documents > _MEDIUM else 3
    return weights | {"topics": sorted(topics), "seeds": seeds, "stability": True}


def complete_grid(given: dict[str, Any], base: ModelSettings, dataset: Dataset) -> SweepSettings:
    """The user's choices, and suggestions for the rest."""
    for name in given.keys() & _USUAL_WEIGHTS.keys() - {models.describe(base).weight}:
        raise LantmError(f"The model {base.model} has no {SYMBOLS[name]}. Leave it out (--{name}).")
    values = suggested_values(base, dataset) | given
    is_needed = values["seeds"] > 1 or len(values["topics"]) > 1  # K is not chosen well without it
    return SweepSettings.checked(**(values | {"stability": given.get("stability", is_needed)}))


def grid_trials(grid: SweepSettings, base: ModelSettings) -> list[Trial]:
    """Seed by seed, so that the whole grid shows early; K by K, since those fits start alike."""
    trials: list[Trial] = []
    for seed in seeds_from(base.seed, grid.seeds):
        cells = [
            Trial(model=base.model, weight=weight, topics=topics, seed=seed)
            for topics in grid.topics
            for weight in grid.weights
        ]
        trials += cells + [cell.twin() for cell in cells if grid.stability]
    return trials


class Metric(NamedTuple):
    title: str
    explanation: str
    higher_is_better: bool = True


# In the order in which they are shown.
METRICS = {
    "npmi": Metric(
        "Coherence (NPMI)", "How often a topic's ten top words share a document of your corpus."
    ),
    "c_v": Metric("Coherence (C_V)", "How alike the company is that those words keep."),
    "diversity": Metric("Diversity", "The share of all topics' top words that are distinct."),
    "auc": Metric(
        "Hidden links (AUC)",
        "The chance that a hidden citation joins closer documents than a random pair does.",
    ),
    "ap": Metric("Hidden links (AP)", "The average precision of that same ranking."),
    "micro_f1": Metric("Labels (micro-F1)", "The share of held-out labels that topics predict."),
    "macro_f1": Metric("Labels (macro-F1)", "F1 on held-out labels, each class counting the same."),
    "rmse": Metric("Outcome (RMSE)", "The typical error on held-out outcomes.", False),
    "r2": Metric("Outcome (R²)", "The share of the held-out outcomes' variance that is explained."),
    "stability": Metric(
        "Stability", "The share of topics found again with another seed and fewer documents."
    ),
    "exclusivity": Metric(
        "Distinctness (exclusivity)",
        "How much of its top words' weight a topic has to itself, from 0 to 1.",
    ),
}


@dataclass(frozen=True, eq=False)
class Sweep:
    """`results` holds the trials of the grid that have finished. `vocabulary` is its size."""

    grid: SweepSettings
    base: ModelSettings
    results: Results
    hidden_links: int
    vocabulary: int

    @cached_property
    def trials(self) -> list[Trial]:
        return grid_trials(self.grid, self.base)

    @property
    def is_finished(self) -> bool:
        return len(self.results) == len(self.trials)

    @property
    def axes(self) -> list[str]:
        """The columns that name a cell: xi or eta, if the model has one, and topics."""
        return [*filter(None, [self.grid.weight_name]), "topics"]

    @cached_property
    def fits(self) -> pd.DataFrame:
        """A row for each fit: the `axes`, seed, then its scores. This is sweep.csv."""
        rows = [self._row(trial) for trial in self.results if not trial.resampled]
        keys = [*self.axes, "seed"]
        metrics = [name for name in METRICS if any(name in row for row in rows)]
        return pd.DataFrame(rows, columns=keys + metrics).sort_values(keys, ignore_index=True)

    @property
    def metrics(self) -> list[str]:
        """Those that some fit has a value for."""
        return [name for name in METRICS if name in self.fits and self.fits[name].notna().any()]

    @cached_property
    def means(self) -> pd.DataFrame:
        """A row for each cell: the `axes`, then the mean of each metric over seeds."""
        return self.fits.groupby(self.axes, as_index=False)[self.metrics].mean()

    @cached_property
    def cells(self) -> pd.DataFrame:
        """Tidy, behind the plots: the `axes`, metric, and its mean, low and high over seeds."""
        scores = self.fits.melt(self.axes, self.metrics, "metric").dropna()
        groups = scores.groupby([*self.axes, "metric"], sort=False)["value"]
        return groups.agg(mean="mean", low="min", high="max", seeds="count").reset_index()

    def first_seed(self, weight: float | None, topics: int) -> TrialResult | None:
        """The fit of a cell whose documents can be shown."""
        return self.results.get(Trial.of(self.base).but(weight=weight, topics=topics))

    def _row(self, trial: Trial) -> dict[str, float | None]:
        result = self.results[trial]
        row = {self.axes[0]: trial.weight, "topics": trial.topics, "seed": trial.seed}
        if twin := self.results.get(trial.twin()):
            row["stability"] = found_again(result.words, twin.words, self.vocabulary).mean()
        return row | result.scores


def contenders(base: ModelSettings) -> dict[str, Trial]:
    """By name, the one with links first. It takes the default ξ where `base` uses no links."""
    model = models.describe(base)
    if not (model.uses_links and model.weight_in(base)):
        model, base = models.DEFAULT, models.DEFAULT.defaults(topics=base.topics, seed=base.seed)
    linked = Trial.of(base)
    return {
        f"{model.title} at ξ = {linked.weight:g}": linked,
        f"{model.title} at ξ = 0": linked.but(weight=0.0),
        **{b.title: linked.but(model=b.name, weight=None) for b in models.BASELINES.values()},
    }


def comparison_trials(base: ModelSettings) -> list[Trial]:
    seeds = seeds_from(base.seed, SEEDS)
    return [trial.but(seed=seed) for seed in seeds for trial in contenders(base).values()]


@dataclass(frozen=True, eq=False)
class Comparison:
    """`results` holds every one of the `comparison_trials`."""

    base: ModelSettings
    results: Results
    hidden_links: int

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Tidy: model, metric, and its mean, low and high over seeds."""
        rows = [
            (name, metric, self.results[trial.but(seed=seed)].scores.get(metric, math.nan))
            for metric in _SHOWN
            for name, trial in contenders(self.base).items()
            for seed in seeds_from(self.base.seed, SEEDS)
        ]
        table = pd.DataFrame(rows, columns=["model", "metric", "value"]).dropna()
        groups = table.groupby(["model", "metric"], sort=False)["value"]
        return groups.agg(mean="mean", low="min", high="max").reset_index()

    @property
    def helped(self) -> bool | None:
        """Whether hidden citations are found better with links; None if there are none to hide."""
        return self._lead("auc") > 0 if self.hidden_links else None

    @property
    def verdict(self) -> str:
        sentences = [self._on_links(), self._on("npmi", "topics' words", "coherent", "NPMI")]
        if (self.scores["metric"] == "macro_f1").any():
            sentences.append(self._on("macro_f1", "topics", "in line with your labels", "macro-F1"))
        return " ".join(sentences)

    def _on_links(self) -> str:
        if self.helped is None:
            return (
                "There are no citations to hide, so whether links helped can't be tested on them."
            )
        figures = f"{self.hidden_links:,} hidden citations"
        if self.helped:
            return (
                f"Yes, the links helped: {figures} are found better ({self._pair('auc', 'AUC')})."
            )
        return (
            f"No, the links did not help: {figures} are found no better than from the text alone, "
            f"allowing for chance ({self._pair('auc', 'AUC')})."
        )

    def _on(self, metric: str, subject: str, quality: str, name: str) -> str:
        degree = ("about as", "more", "less")[self._lead(metric)]
        return f"With links, the {subject} are {degree} {quality} ({self._pair(metric, name)})."

    def _rivals(self, metric: str) -> tuple[pd.Series, pd.Series]:
        """The scores of the model with links, and of the best one without."""
        rows = self.scores[self.scores["metric"] == metric]
        return rows.iloc[0], rows.loc[rows["mean"].iloc[1:].idxmax()]

    def _pair(self, metric: str, name: str) -> str:
        linked, rival = self._rivals(metric)
        return f"{name} {linked['mean']:.3f}, against {rival['mean']:.3f} for {rival['model']}"

    def _lead(self, metric: str) -> int:
        """1 or −1 if the model with links is ahead or behind by more than chance, else 0."""
        linked, rival = self._rivals(metric)
        chance = max(_LEAST_DIFFERENCE, *((m["high"] - m["low"]) / 2 for m in (linked, rival)))
        if metric == "auc":  # two standard errors, from having hidden only so many links
            variance = rival["mean"] * (1 - rival["mean"]) / self.hidden_links
            chance = max(chance, 2 * math.sqrt(variance))
        gap = linked["mean"] - rival["mean"]
        return int(gap > chance) - int(gap < -chance)
