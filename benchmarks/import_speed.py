"""How long `lantm import` and `lantm train` take on database exports, and how importing grows.

    python -m benchmarks.import_speed DATA_FOLDER [--released CHECKOUT] [--runs N] [--growth SCALE]

CHECKOUT is a folder with an earlier version, which takes turns with this one on the same files.
--growth imports made-up files at two sizes instead. SCALE multiplies those: 0.1 is a quick trial.
"""

import argparse
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from benchmarks.commands import run
from benchmarks.tables import print_table

REFERENCES, LINKS = 50, 5  # for each record, and for each row of the plain table
INSIDE_SHARE = 0.05
DOWNLOAD, DOWNLOAD_RECORDS = "exports/wos-institute.zip", 2_338
SYLLABLES = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]


def phrases(rng: np.random.Generator, count: int, length: int) -> pd.Series:
    """Made-up words with the skewed frequencies of real ones."""
    words = np.array(["".join(parts) for parts in rng.choice(SYLLABLES, (20_000, 3))], object)
    drawn = (len(words) ** rng.random((count, length), np.float32)).astype(np.int32) - 1
    vocabulary, space = pa.array(words, pa.large_string()), pa.scalar(" ", pa.large_string())
    joined = pc.binary_join_element_wise(*map(vocabulary.take, drawn.T), space)
    return pd.Series(pd.array(pc.ascii_capitalize(joined), dtype="str"))


def write_scopus(folder: Path, size: int) -> list[str]:
    """Most references have no DOI and are cited once, which is the slow case."""
    rng, count = np.random.default_rng(0), size * REFERENCES * 2

    def numbers(low: int, high: int) -> pd.Series:
        digits = pa.array(rng.integers(low, high, count)).cast(pa.large_string())
        return pd.Series(pd.array(digits, dtype="str"))

    works = pd.DataFrame(
        {
            "Authors": phrases(rng, count, 1) + " A.; " + phrases(rng, count, 1) + " B.C.",
            "Title": phrases(rng, count, 11),
            "Year": numbers(1990, 2025),
            "Source title": phrases(rng, count, 3),
            "Volume": numbers(1, 99),
            "Page start": numbers(1, 999),
        }
    )
    authors, title, year, source, volume, page = (works[name] for name in works)
    cited = authors + ", " + title + ", " + source + ", " + volume + ", 2, pp. " + page
    cited = (cited + "-999, (" + year + ")").to_numpy(object)
    is_inside = rng.random((size, REFERENCES)) < INSIDE_SHARE
    chosen = rng.integers(np.where(is_inside, size, count))
    works.head(size).assign(
        Abstract=phrases(rng, size, 180),
        References=["; ".join(cited[row]) for row in chosen],
        EID=[f"2-s2.0-{number}" for number in range(size)],
    ).to_csv(folder / "scopus.csv", index=False)
    return ["scopus.csv"]


def write_plain(folder: Path, size: int) -> list[str]:
    rng = np.random.default_rng(0)
    ids = np.array([f"d{number}" for number in range(size)], object)
    pd.DataFrame({"id": ids, "text": phrases(rng, size, 60)}).to_csv(folder / "d.csv", index=False)
    ends = ids[rng.integers(size, size=(size * LINKS, 2))]
    pd.DataFrame(ends, columns=["source", "target"]).to_csv(folder / "l.csv", index=False)
    return ["d.csv", "--links", "l.csv"]


def measure(arguments: list[str], folder: Path, checkout: Path | None) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as out:
        costs = run(*arguments, f"--out={out}", folder=folder, checkout=checkout)
        if arguments[0] == "import":
            costs["citations"] = json.loads(Path(out, "report.json").read_bytes())["citations"]
    return costs


def compare(arguments: list[str], folder: Path, released: Path | None, runs: int) -> dict[str, Any]:
    """Medians. The versions take turns, so that both meet the same load."""
    versions = [None, released] if released else [None]
    turns = [[measure(arguments, folder, version) for version in versions] for _ in range(runs)]
    now, *before = (pd.DataFrame(own).median() for own in zip(*turns, strict=True))
    row = {"command": arguments[0]} | now.to_dict()
    for old in before:
        row |= old.add_prefix("released: ").to_dict()
        row["time ratio"] = now["command s"] / old["command s"]
        row["memory ratio"] = now["peak GB"] / old["peak GB"]
    return row


def downloads(data: Path, folder: Path) -> Iterator[tuple[str, int, list[str]]]:
    files = {
        "Web of Science, real": [str(data.resolve() / DOWNLOAD)],
        "Scopus CSV, made up": write_scopus(folder, DOWNLOAD_RECORDS),
    }
    for command in (["import"], ["train", "--device=cpu"]):
        for name, own in files.items():
            yield name, DOWNLOAD_RECORDS, command + own


def growing(scale: float, folder: Path) -> Iterator[tuple[str, int, list[str]]]:
    cases = [
        (f"Scopus CSV, {REFERENCES} references each", write_scopus, (5_000, 50_000)),
        (f"Plain table, {LINKS} links each", write_plain, (20_000, 200_000)),
    ]
    for name, write, sizes in cases:
        for size in (round(size * scale) for size in sizes):
            yield name, size, ["import", *write(folder, size)]


def main(data: Path, released: Path | None, runs: int, growth: float | None) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        rows = [
            {"input": name, "records": size} | compare(arguments, folder, released, runs)
            for name, size, arguments in (
                growing(growth, folder) if growth else downloads(data, folder)
            )
        ]
    print_table(pd.DataFrame(rows), 2)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--released", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--growth", type=float, metavar="SCALE")
    main(**vars(parser.parse_args()))
