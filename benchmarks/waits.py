"""What a user waits for, beside an earlier version and beside tomotopy, in one table.

python -m benchmarks.waits DATA CHECKOUT [--runs 3]
"""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks import first_click, import_speed, speed
from benchmarks.tables import print_table

Row = tuple[str, float, float]


def commands(data: Path, released: Path, runs: int, folder: Path) -> Iterator[Row]:
    for name, _, arguments in import_speed.downloads(data, folder):
        row = import_speed.compare(arguments, folder, released, runs)
        yield f"`lantm {arguments[0]}`: {name} (s)", row["command s"], row["released: command s"]
    size = 10 * import_speed.DOWNLOAD_RECORDS
    files = import_speed.write_scopus(folder, size)
    for command in (["import"], ["train", "--device=cpu"]):
        row = import_speed.compare(command + files, folder, released, 1)
        for cost, unit in (("command s", "s"), ("peak GB", "GB")):
            work = f"`lantm {command[0]}`: {size:,} such records ({unit})"
            yield work, row[cost], row[f"released: {cost}"]


def in_the_app(data: Path, released: Path, runs: int) -> Iterator[Row]:
    seconds = first_click.measure(data / import_speed.DOWNLOAD, released, runs)["Seconds"]
    for button in ("Train", "Refit"):
        yield f"{button}, in the app (s)", seconds[button, "This"], seconds[button, "Other"]


def beside_lda(data: Path, runs: int, folder: Path) -> Iterator[Row]:
    for corpus in ("vis", "hepth"):
        row = speed.side_by_side(data / "data" / corpus, folder, runs)
        yield f"`lantm train` on {corpus}, beside tomotopy (s)", row["command s"], row["LDA s"]


def main(data: Path, released: Path, runs: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        rows = [
            *commands(data, released, runs, Path(folder)),
            *in_the_app(data, released, runs),
            *beside_lda(data, runs, Path(folder)),
        ]
    table = pd.DataFrame(rows, columns=["Work", "Now", "Beside"])
    print_table(table.assign(Ratio=table["Now"] / table["Beside"]), 2)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("released", type=Path, help="a checkout of the earlier version")
    parser.add_argument("--runs", type=int, default=3)
    main(**vars(parser.parse_args()))
