"""Does a sweep recommend the number of topics that was planted? python -m benchmarks.choosing_k"""

import argparse
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import scipy.sparse as sp

from benchmarks.tables import print_table
from lantm_core.core.corpus import Corpus
from lantm_core.core.dataset import Dataset
from lantm_core.core.numerics.matrices import undirected_graph
from lantm_core.core.settings.sweep import SweepSettings
from lantm_core.features.tuning.experiment import Experiment, TrialRunner
from lantm_core.features.tuning.recommendation import recommend
from lantm_core.features.tuning.scores import Sweep, grid_trials
from lantm_core.models.lantm.settings import LantmSettings

TOPICS = (8, 15, 30)


@dataclass(frozen=True)
class Generated:
    """A word is from the document's main topic, its second (15%) or a `background` by Zipf's law.

    shared: topics are Dirichlet draws over one vocabulary. Otherwise each has 60 words of its own.
    unevenness: the largest topic's documents over the smallest's.
    links: of each document, of which 80% stay in its main topic.
    """

    documents: int = 1_200
    length: int = 70
    background: float = 0.3
    shared: bool = False
    unevenness: float = 1
    links: int = 4

    def make(self, topics: int, seed: int) -> tuple[Corpus, Dataset]:
        rng, words = np.random.default_rng(seed), 60 * topics + 500
        if self.shared:
            phi = rng.dirichlet(np.full(words, 0.02), topics)
        else:
            phi = np.pad(np.kron(np.eye(topics), _zipf(60)), ((0, 0), (500, 0)))
        sizes = np.geomspace(1, self.unevenness, topics)
        main, second = rng.choice(topics, (2, self.documents), p=sizes / sizes.sum())
        mixed = (0.85 - self.background) * phi[main] + 0.15 * phi[second]
        mixed[:, :500] += self.background * _zipf(500)
        counts = sp.csr_matrix(rng.multinomial(self.length, mixed), dtype=np.float32)
        counts = counts[:, counts.getnnz(axis=0) > 0]
        sources = np.arange(self.documents).repeat(self.links)
        targets = [
            rng.choice(np.flatnonzero(main == main[row]) if rng.random() < 0.8 else self.documents)
            for row in sources
        ]
        pairs = np.unique(np.column_stack([sources, np.array(targets, int)]), axis=0)
        links = pd.DataFrame(pairs[pairs[:, 0] != pairs[:, 1]], columns=["source", "target"])
        years = pd.array([None] * self.documents, dtype="Int64")
        corpus = Corpus(pd.DataFrame({"year": years}), links.assign(kind="citation"))
        names = np.array([f"w{word}" for word in range(counts.shape[1])], dtype=object)
        return corpus, Dataset(counts, names, undirected_graph(corpus.pairs, self.documents))


def _zipf(words: int) -> np.ndarray:
    weights = 1 / np.arange(2, words + 2)
    return np.asarray(weights / weights.sum())


KINDS = {
    "Own words": Generated(),
    "Shared words": Generated(shared=True),
    "Uneven sizes": Generated(shared=True, unevenness=5),
    "No links": Generated(shared=True, links=0),
    "Short, noisy texts": Generated(length=30, background=0.5, unevenness=3),
}


def swept(corpus: Corpus, dataset: Dataset, topics: tuple[int, ...], stability: bool) -> Sweep:
    base = LantmSettings()
    grid = SweepSettings(xi=(base.xi,), topics=topics, stability=stability)
    experiment = Experiment.with_hidden_links(corpus, dataset, base)
    runner = TrialRunner(experiment)
    results = {trial: runner.run(trial) for trial in grid_trials(grid, base)}
    return Sweep(grid, base, results, len(experiment.hidden), len(dataset.words))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="of the generated corpora")
    seed, rows = parser.parse_args().seed, []
    for name, kind in KINDS.items():
        row = {"corpus": name}
        for planted in TOPICS:
            sweep = swept(*kind.make(planted, seed), TOPICS, stability=True)
            whole = {trial: one for trial, one in sweep.results.items() if not trial.resampled}
            advice = recommend(sweep), recommend(replace(sweep, results=whole))
            row[f"{planted} planted"] = " / ".join(str(one.topics) for one in advice if one)
        rows.append(row)
    print("The K recommended, with stability / without it.\n")
    print_table(pd.DataFrame(rows))


if __name__ == "__main__":
    main()
