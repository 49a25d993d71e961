"""Time, memory and recovery on planted corpora: the whole command, and the fit alone."""

import argparse
import resource
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.commands import inputs, train
from benchmarks.planted import TOPICS, WORDS, Planted
from benchmarks.speed import write_links
from benchmarks.tables import print_table
from lantm_core.analysis.topics.coherence import most_probable
from lantm_core.models.lantm import model as lantm
from lantm_core.models.lantm.settings import LantmSettings


def whole_command(planted: Planted, folder: Path) -> dict[str, float]:
    with (folder / "documents.csv").open("w") as file:
        file.write("text\n")
        for tokens in planted.tokens():
            file.writelines(" ".join(words) + "\n" for words in WORDS[tokens])
    write_links(planted.pairs(), folder)
    costs = train(*inputs(folder), f"--topics={TOPICS}", "--pretokenized", out=folder / "out")
    main = pd.read_csv(folder / "out/document_topics.csv", usecols=["main_topic"])["main_topic"]
    words = pd.read_csv(folder / "out/topic_words.csv").sort_values(["topic", "rank"])
    top = words.groupby("topic").head(10)["word"].to_numpy().reshape(TOPICS, 10)
    return costs | planted.recovery(main.to_numpy() - 1, top)


def fit_alone(planted: Planted, device: str) -> dict[str, float]:
    """The peak is this whole process's, with the corpus that it generated."""
    fit = lantm.fit(planted.dataset(), LantmSettings.checked(topics=TOPICS, device=device))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    recovery = planted.recovery(fit.theta.argmax(axis=1), WORDS[most_probable(fit.phi)])
    return {"fit s": fit.seconds, "peak GB": peak} | recovery


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--command", type=int, nargs="*", default=[20_000, 200_000])
    parser.add_argument("--fit", type=int, nargs="*", default=[1_000_000])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        rows = [{"documents": n} | whole_command(Planted(n), Path(folder)) for n in options.command]
    rows += [{"documents": n} | fit_alone(Planted(n), "cpu") for n in options.fit]
    print_table(pd.DataFrame(rows), 2)


if __name__ == "__main__":
    main()
