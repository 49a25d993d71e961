"""The LANTM paper's Figure 2, for either variant: python -m benchmarks.figure2 DATA_FOLDER."""

import argparse
import tempfile
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from benchmarks.corpora import load
from benchmarks.tables import print_table
from lantm_core.charts.palette import topic_colour
from lantm_core.core.settings.sweep import SYMBOLS, SweepSettings
from lantm_core.features.tuning.experiment import Experiment
from lantm_core.features.tuning.running import Machines
from lantm_core.features.tuning.scores import METRICS, PAPER_GRID
from lantm_core.features.tuning.sweep_folder import SweepFolder
from lantm_core.models.lantm.settings import LantmSettings

_CORPORA = ("cora-ds", "cora-ha", "cora-ml")
_METRICS = ("npmi", "c_v", "macro_f1")


def sweep_both_ways(
    corpus: Path, base: LantmSettings, seeds: int, machines: Machines
) -> pd.DataFrame:
    """Tidy cells along K at the default ξ, and along ξ at K = 25."""
    experiment, tables = Experiment.with_hidden_links(*load(corpus), base), []
    with tempfile.TemporaryDirectory() as out:
        for along in ("topics", "xi"):
            axes = {"xi": (base.xi,), "topics": (base.topics,), along: PAPER_GRID[along]}
            grid = SweepSettings.checked(seeds=seeds, **axes)
            cells = SweepFolder(Path(out), experiment, grid, machines).fill().cells
            tables.append(cells.assign(corpus=corpus.name, along=along, x=cells[along]))
    return pd.concat(tables)


def draw(cells: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(10, 5.6), layout="constrained")
    for row, along in zip(figure.subplots(2, len(_METRICS)), ("xi", "topics"), strict=True):
        for axes, metric in zip(row, _METRICS, strict=True):
            panel = cells[(cells["along"] == along) & (cells["metric"] == metric)]
            for number, (corpus, line) in enumerate(panel.groupby("corpus"), start=1):
                colour, marker = topic_colour(number), "os^"[number - 1]
                axes.plot("x", "mean", data=line, color=colour, marker=marker, ms=4, label=corpus)
                axes.fill_between("x", "low", "high", data=line, color=colour, alpha=0.2, lw=0)
            axes.set(title=METRICS[metric].title, xlabel=SYMBOLS[along], xticks=PAPER_GRID[along])
            axes.spines[["top", "right"]].set_visible(False)
    figure.legend(
        *axes.get_legend_handles_labels(), loc="outside upper center", ncols=3, frameon=False
    )
    return figure


def print_tables(cells: pd.DataFrame) -> None:
    for along, part in cells[cells["metric"].isin(_METRICS)].groupby("along"):
        table = part.pivot_table("mean", ["metric", "corpus"], "x")
        table.columns = [f"{SYMBOLS[along]} = {value:g}" for value in table.columns]
        print_table(table.rename(lambda name: METRICS[name].title, level=0).reset_index())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", choices=("lantm", "lantm-paper"), default="lantm")
    parser.add_argument("--corpora", nargs="+", choices=_CORPORA, default=_CORPORA)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--workers", type=int)
    parser.add_argument("--image", type=Path, default=Path("docs/images/figure2.png"))
    options = parser.parse_args()
    machines = Machines(workers=options.workers)
    base = LantmSettings(model=options.model, topics=25)
    folders = [options.data / corpus for corpus in options.corpora]
    cells = pd.concat(sweep_both_ways(folder, base, options.seeds, machines) for folder in folders)
    draw(cells).savefig(options.image, dpi=130)
    print_tables(cells)


if __name__ == "__main__":
    main()
