"""The map's default layout beside UMAP: its cost, and how well it keeps like documents together.

python -m benchmarks.map_speed FILE... [--links FILE]
"""

import argparse
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from benchmarks.tables import print_table
from lantm_core.core.numerics.neighbours import nearest_neighbours
from lantm_core.features.map.embedding import document_layout, umap_layout
from lantm_core.features.map.positions import sampled_rows
from lantm_core.ingest.importing import import_corpus
from lantm_core.training.fitting import train_run, with_suggested_topics
from lantm_core.training.run import RunSettings

IN_TEXT, ON_THE_MAP = 10, 50


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--links", type=Path, action="append", default=[])
    options = parser.parse_args()
    corpus = import_corpus(options.files, options.links)
    run = train_run(corpus, with_suggested_topics(RunSettings(), corpus))
    alike, sample = nearest_neighbours(run.dataset.tfidf, IN_TEXT)[0], sampled_rows(corpus)
    layouts = {
        "Documents": lambda: document_layout(run.dataset, sample),
        "Topics (UMAP), with compiling": lambda: umap_layout(run.fit.theta, sample),
    }
    rows = []
    for name, make in layouts.items():
        started = time.process_time()
        positions = make()
        seconds = time.process_time() - started
        placed = np.flatnonzero(np.isfinite(positions[:, 0]))
        near = placed[KDTree(positions[placed]).query(positions[placed], ON_THE_MAP + 1)[1][:, 1:]]
        kept = (alike[placed, :, None] == near[:, None]).any(axis=2).mean()
        rows.append({"Layout": name, "CPU seconds": seconds, "Neighbours kept": kept})
    print(f"{len(corpus):,} documents\n")
    print_table(pd.DataFrame(rows), 2)


if __name__ == "__main__":
    main()
