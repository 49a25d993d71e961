"""Tables 3 and 4 of the LANTM paper, measured for five models beside its published figures."""

import argparse
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

import joblib
import pandas as pd

from benchmarks.contenders import CONTENDERS
from benchmarks.scoring import FOLDS, Scores, inductive, linked, transductive
from benchmarks.tables import print_table

CORPORA = ["cora-ds", "cora-ha", "cora-ml", "r8"]
MEASURES = ["micro-F1", "macro-F1", "AUC", "AP"]
PROTOCOLS = {"transductive": transductive, "inductive": inductive}
SMALL = 1_000

# LANTM in Wang, Li and Ouyang (2021), in thousandths: each measure on DS, HA, ML and R8.
PUBLISHED = {
    ("transductive", 25): "739 846 847 965  674 806 825 909  903 879 885 948  900 879 893 942",
    ("transductive", 50): "746 857 851 961  694 813 828 893  872 839 854 924  879 852 866 920",
    ("inductive", 25): "544 711 765 942  407 579 673 841  827 876 821 903  827 837 836 909",
    ("inductive", 50): "527 711 747 940  358 605 678 829  899 839 795 880  910 811 804 881",
}


def measure(folder: Path, model: str, protocol: str, topics: int, repeat: int) -> Scores:
    return PROTOCOLS[protocol](folder, CONTENDERS[model], topics, repeat)


def cells(data: Path, large_repeats: int, cache: Path | None) -> Iterator[dict[str, Any]]:
    remembered = joblib.Memory(cache, verbose=0).cache(measure)
    for (protocol, topics), figures in PUBLISHED.items():
        for (name, corpus), figure in zip(product(MEASURES, CORPORA), figures.split(), strict=True):
            where = {"protocol": protocol, "K": topics, "corpus": corpus}
            yield where | {"model": "published", name: int(figure) / 1000}
    for model, corpus, (protocol, topics) in product(CONTENDERS, CORPORA, PUBLISHED):
        size = len(linked(data / corpus)[0])
        for repeat in range(FOLDS if size < SMALL else large_repeats):
            where = {"protocol": protocol, "K": topics, "corpus": corpus, "model": model}
            yield where | remembered(data / corpus, model, protocol, topics, repeat)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--large-repeats", type=int, choices=range(1, FOLDS + 1), default=FOLDS)
    parser.add_argument("--cache", type=Path, help="a folder that keeps the finished cells")
    options = parser.parse_args()
    scores = pd.DataFrame(cells(options.data, options.large_repeats, options.cache))
    for protocol, rows in scores.groupby("protocol", sort=False):
        means = rows.groupby(["K", "model", "corpus"], sort=False)[MEASURES].mean()
        text = means.map(lambda value: f"{value:.3f}".removeprefix("0"))
        best = means == means.groupby(["K", "corpus"]).transform("max")
        text = text.mask(best, "**" + text + "**").agg(" / ".join, axis=1)
        table = text.unstack("corpus").reindex(product((25, 50), ["published", *CONTENDERS]))
        print(f"{protocol}: {' / '.join(MEASURES)}\n")
        print_table(table.reset_index())


if __name__ == "__main__":
    main()
