"""LANTM beside NMF spread over the links, on five labelled corpora, and on new documents."""

import argparse
from pathlib import Path

import pandas as pd

from benchmarks.contenders import CONTENDERS
from benchmarks.scoring import FOLDS, inductive, transductive
from benchmarks.tables import print_table

CORPORA = ["cora-ds", "cora-ha", "cora-ml", "vis", "r8"]
TOPICS = 25


def _without_plain(scores: pd.DataFrame) -> pd.DataFrame:
    return scores.filter(regex="^(?!plain)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    scores = pd.DataFrame(
        {"corpus": corpus, "model": model}
        | transductive(options.data / corpus, CONTENDERS[model], TOPICS, seed)
        for corpus in CORPORA
        for model in ("lantm", "spread NMF")
        for seed in range(options.seeds)
    )
    scores.loc[scores["corpus"] == "r8", ["AUC", "AP"]] = None  # its links come from its text
    scores = pd.concat([scores, scores.assign(corpus="mean")])
    print_table(
        _without_plain(scores).groupby(["corpus", "model"], sort=False, as_index=False).mean()
    )
    new = pd.DataFrame(
        {"corpus": corpus} | inductive(options.data / corpus, CONTENDERS["lantm"], TOPICS, fold)
        for corpus in CORPORA[:3]
        for fold in range(FOLDS)
    )
    print_table(_without_plain(new).groupby("corpus", as_index=False).mean())


if __name__ == "__main__":
    main()
