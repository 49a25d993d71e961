"""What a set of trials has in common, and how each is fitted and scored."""

import hashlib
import time
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lantm_core import models
from lantm_core.core.corpus import Corpus
from lantm_core.core.dataset import Dataset
from lantm_core.core.fit import Floats, TopicFit
from lantm_core.core.outcomes import Role
from lantm_core.core.progress import Progress, silent
from lantm_core.core.settings import ModelSettings
from lantm_core.features.steering.starting import Guide
from lantm_core.features.tuning.stability import resample, sampled_rows, topic_words
from lantm_core.features.tuning.trials import SHARES_KEPT, Trial, TrialResult, shown_rows
from lantm_core.training.links.holdout import Pairs, auc_and_ap, closeness, hide_links
from lantm_core.training.outcomes.scores import topic_model_metrics
from lantm_core.training.topics.coherence import c_v, diversity, exclusivity, most_probable, npmi

FOLDS = 5
# An SVM's cost is quadratic in both documents and classes.
MOST_DOCUMENTS = 4_000
MOST_CLASSES = 20


class Classes(NamedTuple):
    """The documents that are scored, and a code for the label of each."""

    rows: NDArray[np.intp]
    codes: NDArray[np.intp]


def label_classes(corpus: Corpus) -> Classes | None:
    """A fixed sample of the documents in the commonest classes; None without two to tell apart."""
    labels = corpus.documents.get("label", pd.Series(dtype="str"))
    rows = np.flatnonzero(labels != "")
    rows = np.sort(np.random.default_rng(0).permutation(rows)[:MOST_DOCUMENTS])
    codes = pd.factorize(labels.iloc[rows], sort=True)[0]
    sizes = np.bincount(codes)
    commonest = np.argsort(-sizes, kind="stable")[:MOST_CLASSES]
    usable = commonest[sizes[commonest] >= FOLDS]
    kept = np.isin(codes, usable)
    return Classes(rows[kept], codes[kept]) if len(usable) > 1 else None


def f1_scores(theta: Floats, classes: Classes) -> dict[str, float]:
    """How well a default SVM on θ predicts the labels. Every fit gets the same folds."""
    from sklearn.metrics import f1_score
    from sklearn.model_selection import StratifiedKFold, cross_val_predict
    from sklearn.svm import SVC

    folds = StratifiedKFold(FOLDS, shuffle=True, random_state=0)
    guesses = cross_val_predict(SVC(), theta[classes.rows], classes.codes, cv=folds)
    return {
        f"{average}_f1": float(f1_score(classes.codes, guesses, average=average))
        for average in ("micro", "macro")
    }


@dataclass(frozen=True, eq=False)
class Experiment:
    """All that a worker needs, bar word vectors. `dataset` lacks the `hidden` links.

    guide: the user's added topics and splits, which each trial repeats.
    """

    dataset: Dataset
    base: ModelSettings
    hidden: Pairs = field(default_factory=lambda: np.empty((0, 2), np.int64))
    absent: Pairs = field(default_factory=lambda: np.empty((0, 2), np.int64))
    classes: Classes | None = None
    guide: Guide = field(default_factory=Guide)
    version: str = field(default_factory=lambda: version("lantm-explorer"))

    @classmethod
    def with_hidden_links(
        cls, corpus: Corpus, dataset: Dataset, base: ModelSettings
    ) -> "Experiment":
        split = hide_links(corpus, base.seed)
        classes = label_classes(corpus)
        return cls(replace(dataset, graph=split.graph), base, split.hidden, split.absent, classes)

    def settings(self, trial: Trial) -> ModelSettings:
        """The base settings where the trial's model shares them, else that model's defaults."""
        model = models.named(trial.model)
        is_shared = type(self.base) is model.settings
        common = {"device": self.base.device, "meaning": self.base.meaning}
        start = self.base if is_shared else model.defaults(**common)
        return trial.applied_to(start)

    @cached_property
    def fingerprint(self) -> str:
        """Equal for two experiments only if a trial means the same in both."""
        own = Trial.of(self.base)
        fixed = own.but(topics=2, weight=0).applied_to(self.base).changed(device="auto")
        counts, graph, labels = self.dataset.counts, self.dataset.graph, self.dataset.labels
        lists = (self.dataset.words, labels, self.dataset.background)
        texts = [None if values is None else values.tolist() for values in lists]
        settings = fixed.model_dump(exclude={"meaning"})  # its vectors count, and not their name
        digest = hashlib.sha256(
            ascii([self.version, settings, self._vectors_stamp(), texts]).encode()
        )
        arrays = [counts.indptr, counts.indices, counts.data, graph.indptr, graph.indices]
        arrays += [] if self.dataset.sentence_vectors is None else [self.dataset.sentence_vectors]
        arrays += [seed.weights for seed in self.guide.seeds]
        arrays += [split.parts for split in self.guide.splits]
        for array in (*arrays, self.hidden, self.absent, *(self.classes or ())):
            digest.update(np.array(array.shape).tobytes() + array.tobytes())
        return digest.hexdigest()[:16]

    def _vectors_stamp(self) -> tuple[int, int] | None:
        """A file of word vectors may change under the same name."""
        if (source := self.base.vector_source) and Path(source).is_file():
            status = Path(source).stat()
            return status.st_size, status.st_mtime_ns
        return None


class TrialRunner:
    """Fits and scores one trial after another, reusing what they have in common."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        # Only what the latest seed's fits share is kept, so memory doesn't grow with the sweep.
        self._sample: tuple[int, bool] | None = None
        self._dataset, self._guide = experiment.dataset, experiment.guide
        self._shared: dict[Any, Any] = {}

    def run(self, trial: Trial, progress: Progress = silent) -> TrialResult:
        started = time.perf_counter()
        fit = self._fit(trial, progress)
        is_shown = trial.seed == self.experiment.base.seed and not trial.resampled
        theta = fit.theta[shown_rows(len(fit.theta))] if is_shown else fit.theta[:0]
        leading = np.argsort(-theta, axis=1, kind="stable")[:, :SHARES_KEPT]
        return TrialResult(
            scores={} if trial.resampled else self._score(trial, fit),
            words=topic_words(fit),
            leading=leading.astype(np.uint16),
            shares=np.take_along_axis(theta, leading, axis=1).astype(np.float16),
            seconds=time.perf_counter() - started,
        )

    def _fit(self, trial: Trial, progress: Progress) -> TopicFit:
        if self._sample != (trial.seed, trial.resampled):
            self._sample, self._shared = (trial.seed, trial.resampled), {}
            self._dataset, self._guide = self.experiment.dataset, self.experiment.guide
            if trial.resampled:
                self._guide = self._guide.of_rows(sampled_rows(len(self._dataset), trial.seed))
                self._dataset = resample(self._dataset, trial.seed)
        dataset = self._dataset
        if not models.named(trial.model).needs_labels and dataset.labels is not None:
            dataset = replace(dataset, labels=None)
        return self._guide.fit(dataset, self.experiment.settings(trial), progress, self._shared)

    def _score(self, trial: Trial, fit: TopicFit) -> dict[str, float]:
        experiment, words = self.experiment, most_probable(fit.phi)
        auc, ap = auc_and_ap(
            closeness(fit.theta, experiment.hidden), closeness(fit.theta, experiment.absent)
        )
        scores = {
            "npmi": float(npmi(experiment.dataset.counts, words).mean()),
            "c_v": float(c_v(experiment.dataset.counts, words).mean()),
            "diversity": diversity(words),
            "exclusivity": exclusivity(fit.phi, words),
            "auc": auc,
            "ap": ap,
        }
        if models.named(trial.model).needs_labels:
            return scores | _outcome_scores(fit, experiment.settings(trial))
        return scores | (f1_scores(fit.theta, experiment.classes) if experiment.classes else {})


def _outcome_scores(fit: TopicFit, settings: ModelSettings) -> dict[str, float]:
    """On the rows that stop training, so that choosing η leaves the test rows untouched."""
    scores = topic_model_metrics(fit, settings, Role.STOP)
    if "accuracy" in scores:  # with one class a document, micro-F1 is accuracy
        return {"micro_f1": scores["accuracy"], "macro_f1": scores["macro_f1"]}
    return scores
