"""The time to write the zip, beside the time to import and train on the same export.

python -m benchmarks.publishing EXPORT [--released CHECKOUT] [--rounds 3]
"""

import argparse
import tempfile
import zipfile
from pathlib import Path

import pandas as pd

from benchmarks.commands import run
from benchmarks.tables import print_table


def one_round(export: Path, released: Path | None) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as name:
        results, bundle = Path(name, "results"), Path(name, "all.zip")
        trained = run("train", export, "--device=cpu", "--out", results)["command s"]
        zipped = run("report", results, "--out", bundle)["command s"]
        with zipfile.ZipFile(bundle) as archive:
            figures = sum(file.endswith(".pdf") for file in archive.namelist())
        row = {"figures": figures, "zip s": zipped, "train s": trained, "ratio": zipped / trained}
        if released:
            before = run("train", export, "--device=cpu", "--out", name + "/old", checkout=released)
            row["released: train s"] = before["command s"]
            row["released: ratio"] = zipped / before["command s"]
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("export", type=Path)
    parser.add_argument("--released", type=Path, help="a checkout of an earlier version")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    export = options.export.resolve()
    rounds = pd.DataFrame(one_round(export, options.released) for _ in range(options.rounds))
    print_table(rounds.median().to_frame().T, 2)


if __name__ == "__main__":
    main()
