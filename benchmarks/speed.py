"""A fit's time beside tomotopy's LDA on the same tokens and cores, and the whole command's."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.commands import inputs, run, train
from benchmarks.contenders import lda
from benchmarks.corpora import load, token_lists
from benchmarks.tables import print_table

TOPICS = 25


def _flags(seed: int) -> list[str]:
    return [f"--topics={TOPICS}", f"--seed={seed}"]


def write_links(pairs: np.ndarray, folder: Path) -> None:
    """`pairs` are rows; a table without ids numbers its documents from 1."""
    pd.DataFrame(pairs + 1, columns=["source", "target"]).to_csv(folder / "links.csv", index=False)


def side_by_side(source: Path, scratch: Path, seeds: int) -> pd.Series:
    corpus, dataset = load(source)
    texts = pd.Series(map(" ".join, token_lists(dataset)), name="text")
    texts.to_csv(scratch / "documents.csv", index=False)
    write_links(corpus.pairs, scratch)
    medians = pd.DataFrame(
        {"LDA s": lda(dataset, TOPICS, seed).seconds}
        | train(*inputs(scratch), *_flags(seed), "--pretokenized", out=scratch / "out")
        for seed in range(seeds)
    ).median()
    medians["LDA / fit"] = medians["LDA s"] / medians["fit s"]
    medians["command / LDA"] = medians["command s"] / medians["LDA s"]
    return medians


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--corpora", nargs="+", default=["cora-ml", "vis", "hepth"])
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch, seeds = Path(name), range(options.seeds)
        rows = {c: side_by_side(options.data / c, scratch, options.seeds) for c in options.corpora}
        vis = inputs(options.data / "vis")
        raw = [train(*vis, *_flags(seed), out=scratch / "out") for seed in seeds]
    rows["vis, from raw text"] = pd.DataFrame(raw).median()
    rows["lantm --help"] = pd.DataFrame(run("--help") for _ in seeds).median()[["command s"]]
    print_table(pd.DataFrame(list(rows.values()), list(rows)).reset_index(names="corpus"), 2)


if __name__ == "__main__":
    main()
