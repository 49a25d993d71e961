"""One fit of many, and what is kept of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict
from safetensors import SafetensorError

from lantm_core import models
from lantm_core.core.fit import Floats
from lantm_core.core.settings import ModelSettings
from lantm_core.project.store import Store

MOST_SHOWN = 4_000
SHARES_KEPT = 8
_SCORE = "score."


class Trial(BaseModel):
    """weight: ξ or η, where the model has one. resampled: fit on a sample of the documents."""

    model_config = ConfigDict(frozen=True)

    model: str
    weight: float | None = None
    topics: int
    seed: int
    resampled: bool = False

    @classmethod
    def of(cls, settings: ModelSettings) -> "Trial":
        weight = models.describe(settings).weight_in(settings)
        return cls(model=settings.model, weight=weight, topics=settings.topics, seed=settings.seed)

    def but(self, **values: object) -> "Trial":
        return self.model_copy(update=values)

    def twin(self) -> "Trial":
        """The run that tests this one's stability: another seed, and other documents."""
        return self.but(seed=(self.seed + 1) % 2**32, resampled=True)

    def applied_to(self, settings: ModelSettings) -> ModelSettings:
        name = models.named(self.model).weight
        weight: dict[str, float | None] = {name: self.weight} if name else {}
        return settings.changed(model=self.model, topics=self.topics, seed=self.seed, **weight)

    @property
    def name(self) -> str:
        sample = "sample" if self.resampled else "all"
        return f"{self.model}_{self.weight}_{self.topics}_{self.seed}_{sample}"


@dataclass(frozen=True, eq=False)
class TrialResult:
    """Small enough to travel in the project file: at most about 140 kB.

    scores: by metric; none for a resampled trial.
    words: (K, n) each topic's most relevant words, as indices.
    leading, shares: (rows, m) the largest entries of θ in the `shown_rows`, as columns and values,
        largest first. Only the first seed keeps any rows.
    seconds: fitting and scoring.
    """

    scores: dict[str, float]
    words: NDArray[np.int32]
    leading: NDArray[np.uint16]
    shares: NDArray[np.float16]
    seconds: float

    def theta(self) -> Floats:
        """(rows, K), with what was not kept spread evenly."""
        topics, shares = len(self.words), self.shares.astype(np.float32)
        rest = np.maximum(1 - shares.sum(axis=1, keepdims=True), 0) / topics
        theta = np.zeros((len(shares), topics), np.float32)
        np.put_along_axis(theta, self.leading.astype(np.intp), shares, axis=1)
        return theta + rest


Results = dict[Trial, TrialResult]


def shown_rows(documents: int) -> NDArray[np.intp]:
    """The documents whose θ is kept: all of a small corpus, or an even sample."""
    count = min(documents, MOST_SHOWN)
    return np.arange(count) * documents // count


def seeds_from(first: int, count: int) -> list[int]:
    return [(first + step) % 2**32 for step in range(count)]


@dataclass(frozen=True)
class TrialStore:
    """The finished trials of one experiment, a small file each, so that none is fitted twice."""

    store: Store

    def finished(self, trials: Sequence[Trial]) -> list[Trial]:
        names = set(self.store.names())
        return [trial for trial in trials if trial.name in names]

    def missing(self, trials: Sequence[Trial]) -> list[Trial]:
        finished = set(self.finished(trials))
        return [trial for trial in trials if trial not in finished]

    def results(self, trials: Sequence[Trial]) -> Results:
        """Of those `trials` that have finished. A damaged one is dropped, to be fitted again."""
        results = {}
        for trial in self.finished(trials):
            try:
                arrays = self.store.read_arrays(trial.name)
                names = sorted(name for name in arrays if name.startswith(_SCORE))
                scores = {name.removeprefix(_SCORE): arrays[name].item() for name in names}
                kept = arrays["words"], arrays["leading"], arrays["shares"]
                results[trial] = TrialResult(scores, *kept, arrays["seconds"].item())
            except (SafetensorError, KeyError, ValueError):
                self.store.remove(trial.name)
        return results

    def add(self, trial: Trial, result: TrialResult) -> None:
        numbers = {_SCORE + name: score for name, score in result.scores.items()}
        numbers["seconds"] = result.seconds
        arrays: dict[str, NDArray[Any]] = {name: np.array([n]) for name, n in numbers.items()}
        arrays.update(words=result.words, leading=result.leading, shares=result.shares)
        self.store.write_arrays(trial.name, arrays)
