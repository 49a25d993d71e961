"""Are the topic shares true? Each model on mixtures of real corpora whose shares are known."""

import argparse
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.contenders import CONTENDERS, product_model
from benchmarks.corpora import load
from benchmarks.mixture import Mixture
from benchmarks.scoring import Contender, Scores
from benchmarks.tables import print_table

TOPICS, SIZES, BLENDS = 25, (1500, 1200, 300), 200
SOURCES = [("vis", "hepth", "r8"), ("hepth", "r8", "vis"), ("cora-ml", "vis", "hepth")]


@cache
def mixture(data: Path, number: int) -> Mixture:
    return Mixture.of([load(data / name)[1] for name in SOURCES[number]], SIZES, BLENDS, number)


def true_shares(known: Mixture, contender: Contender, topics: int = TOPICS) -> Scores:
    return known.errors(contender(known.dataset, topics, 0).theta)


def true_shares_when_new(known: Mixture, contender: Contender, topics: int = TOPICS) -> Scores:
    """Every fifth document is left out of the fit, and arrives without its links."""
    is_new = np.arange(len(known.dataset)) % 5 == 0
    old, new = known.take(np.flatnonzero(~is_new)), known.take(np.flatnonzero(is_new))
    model = contender(old.dataset, topics, 0)
    return new.errors(model.infer(new.dataset.counts), old.owners(model.theta))


def text_model(known: Mixture, name: str, sources: Sequence[str], **options: str) -> Contender:
    """A supervised one is told the source of one unblended document in five."""
    told = (known.truth.max(axis=1) == 1) & (np.arange(len(known.truth)) % 5 == 0)
    labels = np.where(told, np.array(sources)[known.truth.argmax(axis=1)], "").astype(object)
    return product_model(name, labels, **options)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    checks = {
        "lantm": (true_shares, CONTENDERS["lantm"]),
        "lantm, new documents": (true_shares_when_new, CONTENDERS["lantm"]),
        "lantm-paper": (true_shares, CONTENDERS["lantm-paper"]),
        "lda": (true_shares, product_model("lda")),
        "spread NMF": (true_shares, CONTENDERS["spread NMF"]),
        "tomotopy's LDA": (true_shares, CONTENDERS["LDA"]),
    }
    rows = []
    for number, sources in enumerate(SOURCES):
        known, name = mixture(data, number), ", ".join(sources)
        for model, (check, contender) in checks.items():
            rows.append({"sources": name, "model": model} | check(known, contender))
        for model, vectors in (("na-we-slda", "auto"), ("na-we-slda, no vectors", "none")):
            supervised = text_model(known, "na-we-slda", sources, vectors=vectors)
            rows.append({"sources": name, "model": model} | true_shares(known, supervised))
    table = pd.DataFrame(rows)
    print_table(table.drop(columns="sources").groupby("model", sort=False, as_index=False).mean())
    print_table(table[table["model"].isin(["lantm", "tomotopy's LDA"])])


if __name__ == "__main__":
    main()
