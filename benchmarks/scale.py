"""Time, memory and recovery of the whole `lantm train`, on planted corpora."""

import argparse
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.commands import inputs, train
from benchmarks.planted import TOPICS, WORDS, Planted
from benchmarks.speed import write_links
from benchmarks.tables import print_table


def write(planted: Planted, folder: Path) -> None:
    with (folder / "documents.csv").open("w") as file:
        file.write("text\n")
        for tokens in planted.tokens():
            file.writelines(" ".join(words) + "\n" for words in WORDS[tokens])
    write_links(planted.pairs(), folder)


def measure(planted: Planted, out: Path, checkout: Path | None = None) -> dict[str, float]:
    """The corpus was written beside `out`."""
    flags = [f"--topics={TOPICS}", "--pretokenized"]
    costs = train(*inputs(out.parent), *flags, out=out, checkout=checkout)
    main = pd.read_csv(out / "document_topics.csv", usecols=["main_topic"])["main_topic"]
    words = pd.read_csv(out / "topic_words.csv").sort_values(["topic", "rank"])
    top = words.groupby("topic").head(10)["word"].to_numpy().reshape(TOPICS, 10)
    return costs | planted.recovery(main.to_numpy() - 1, top)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[20_000, 200_000, 1_000_000])
    parser.add_argument("--released", type=Path, help="a checkout to run too, up to 200,000")
    options, rows = parser.parse_args(), []
    for size in options.sizes:
        versions = {"this": None}
        if options.released and size <= 200_000:
            versions["released"] = options.released
        with tempfile.TemporaryDirectory() as folder:
            write(planted := Planted(size), Path(folder))
            for name, checkout in versions.items():
                costs = measure(planted, Path(folder, name), checkout)
                rows.append({"documents": size, "version": name} | costs)
    print_table(pd.DataFrame(rows), 2)


if __name__ == "__main__":
    main()
