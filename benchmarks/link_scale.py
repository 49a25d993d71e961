"""Time and memory of suggestions with reasons: python -m benchmarks.link_scale DATA_FOLDER"""

import argparse
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.corpora import load
from benchmarks.link_recall import TOPICS, baseline
from benchmarks.tables import print_table
from lantm_core.core.limits import MEGABYTE
from lantm_core.core.numerics.matrices import undirected_graph
from lantm_core.core.settings import TextSettings
from lantm_core.core.topics import Topics
from lantm_core.core.vocabulary import Vocabulary
from lantm_core.features.links.predicted import explain_links
from lantm_core.models.lantm.settings import LantmSettings
from lantm_core.training.fitting import fit_run
from lantm_core.training.links.candidates import Rules
from lantm_core.training.links.suggestions import rank_every_target, suggest_links
from lantm_core.training.run import Run, RunSettings
from lantm_core.training.topics.building import view_topics
from tests.support.explored import repeated


def with_hub(run: Run) -> Run:
    """Link every document to the first: the worst case for anything that follows links."""
    size = len(run.corpus)
    spokes = pd.DataFrame({"source": range(1, size), "target": 0, "kind": "citation"})
    corpus = replace(run.corpus, links=pd.concat([run.corpus.links, spokes]))
    dataset = replace(run.dataset, graph=undirected_graph(corpus.pairs, size))
    return replace(run, corpus=corpus, dataset=dataset)


def ours(run: Run, topics: Topics) -> None:
    explain_links(run, topics, suggest_links(run.corpus, run.dataset, run.fit))


def all_pairs(run: Run) -> None:
    scorer = baseline(run.dataset.tfidf, run.dataset.graph)
    rank_every_target(scorer, Rules.of(run.corpus), np.arange(len(run.corpus)))


def costs(work: Callable[[], None]) -> tuple[float, int]:
    """Seconds and peak MB. Tracing slows the work, so memory is measured in a second pass."""
    start = time.perf_counter()
    work()
    seconds = time.perf_counter() - start
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1] / MEGABYTE
    tracemalloc.stop()
    return seconds, round(peak)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--corpus", default="hepth")
    parser.add_argument("--copies", type=int, nargs="*", default=[1])
    options = parser.parse_args()
    corpus, dataset = load(options.folder / options.corpus)
    vocabulary = Vocabulary(
        settings=TextSettings(pretokenized=True), language="en", words=list(dataset.words)
    )
    run = fit_run(corpus, vocabulary, dataset, RunSettings(model=LantmSettings(topics=TOPICS)))
    exact = costs(partial(all_pairs, run))
    rows = [[options.corpus, len(corpus), "Ã·TF-IDF over all pairs", *exact]]
    cases = {
        f"{options.corpus} × {copies}, with a hub": with_hub(repeated(run, copies * len(corpus)))
        for copies in options.copies
    }
    for name, case in ({options.corpus: run} | cases).items():
        work = partial(ours, case, view_topics(case.fit, case.dataset))
        rows.append([name, len(case.corpus), "Ours, with reasons", *costs(work)])
    columns = ["Corpus", "Documents", "Method", "Seconds", "Peak MB"]
    print_table(pd.DataFrame(rows, columns=columns), 1)


if __name__ == "__main__":
    main()
