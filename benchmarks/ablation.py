"""What each part of the default adds, what ξ does, and what mini-batches cost."""

import argparse
from dataclasses import replace
from pathlib import Path

import pandas as pd

from benchmarks.contenders import CONTENDERS, Lantm
from benchmarks.scoring import Contender, transductive
from benchmarks.tables import print_table
from lantm_core.models.lantm.recipe import DEFAULT
from lantm_core.models.lantm.settings import LantmSettings

TOPICS = 25


def _recipe(**changes: float) -> Lantm:
    return Lantm(recipe=replace(DEFAULT, **changes))


def _prior(**changes: float) -> Lantm:
    return Lantm(recipe=replace(DEFAULT, prior=replace(DEFAULT.prior, **changes)))


PARTS: dict[str, Contender] = {
    "default": Lantm(),
    "no training of the encoder and φ": _recipe(most_steps=0),
    "no link loss": _recipe(link_weight=0),
    "first topics from text alone": _recipe(smoothing=0),
    "no lift in φ": _recipe(lift_power=0, breadth=0),
    "full idf": _recipe(idf_power=1),
    "prior without own words": _prior(own=0),
    "prior without region": _prior(region=0),
    "prior without size": _prior(size=0),
    "one τ for all documents": _prior(evenness=0),
    "τ = 1": _prior(evenness=0, temper=1),
}
XI: dict[str, Contender] = {
    f"ξ = {xi}": Lantm(LantmSettings(xi=xi, device="cpu")) for xi in (0, 0.2, 0.5, 0.8, 1)
}
BATCHES: dict[str, Contender] = {
    "one batch": _recipe(batch_bytes=2**40),
    "mini-batches (default)": Lantm(),
    "batches an eighth the size": _recipe(batch_bytes=DEFAULT.batch_bytes // 8),
    "spread NMF": CONTENDERS["spread NMF"],
}
STUDIES = {
    "parts": (PARTS, ["cora-ds", "cora-ha", "cora-ml"]),
    "xi": (XI, ["cora-ml"]),
    "batches": (BATCHES, ["hepth"]),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--studies", nargs="+", choices=STUDIES, default=list(STUDIES))
    options = parser.parse_args()
    for variants, corpora in map(STUDIES.__getitem__, options.studies):
        scores = pd.DataFrame(
            {"variant": name} | transductive(options.data / corpus, contender, TOPICS, seed)
            for name, contender in variants.items()
            for corpus in corpora
            for seed in range(options.seeds)
        )
        print(f"Mean of {', '.join(corpora)}\n")
        print_table(scores.groupby("variant", sort=False, as_index=False).mean())


if __name__ == "__main__":
    main()
