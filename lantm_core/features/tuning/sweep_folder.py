"""`lantm sweep`: from a corpus to sweep.csv, and the fits that let it resume."""

import math
import time
from datetime import timedelta
from pathlib import Path
from typing import Any

from lantm_core.core.corpus import Corpus
from lantm_core.core.progress import Progress, silent
from lantm_core.core.settings.sweep import SweepSettings
from lantm_core.features.tuning.experiment import FOLDS, Experiment
from lantm_core.features.tuning.running import Machines, Workload, run_missing
from lantm_core.features.tuning.scores import Sweep, complete_grid, grid_trials
from lantm_core.features.tuning.trials import Trial, TrialResult, TrialStore
from lantm_core.ingest.formats.own_results import is_lone_result, open_path
from lantm_core.project.store import Store
from lantm_core.results.csv import write_csv
from lantm_core.results.folder import replacing_file, taken
from lantm_core.training.fitting import build_dataset, check_topics, with_suggested_topics
from lantm_core.training.run import RunSettings

_SECONDS_BETWEEN_WRITES = 2


def prepare_sweep(
    corpus: Corpus, settings: RunSettings, axes: dict[str, Any], progress: Progress = silent
) -> tuple[Experiment, SweepSettings]:
    """`axes` holds the fields of `SweepSettings` that the user chose."""
    corpus, settings = corpus.sorted_by_id(), with_suggested_topics(settings, corpus)
    vocabulary, dataset = build_dataset(corpus, settings, progress)
    base = settings.model.for_language(vocabulary.language)
    grid = complete_grid(axes, base, dataset)
    check_topics(grid.topics[-1], dataset)
    return Experiment.with_hidden_links(corpus, dataset, base), grid


def unscored(corpus: Corpus, experiment: Experiment) -> list[str]:
    """Why some scores will be missing."""
    reasons = []
    if not len(experiment.hidden):
        reasons.append("No document has two citations, so none can be hidden: no AUC or AP.")
    if "label" in corpus.documents and not experiment.classes and experiment.dataset.labels is None:
        reasons.append(f"No two labels have {FOLDS} documents each, so there is no F1.")
    return reasons


class SweepFolder:
    """`out` changes only once a fit has finished, and an earlier sweep.csv once all have."""

    def __init__(
        self, out: Path, experiment: Experiment, grid: SweepSettings, machines: Machines
    ) -> None:
        self._experiment, self._grid, self._machines = experiment, grid, machines
        self._store = TrialStore(Store(out / "fits" / experiment.fingerprint))
        self._trials = grid_trials(grid, experiment.base)
        self._results = self._store.results(self._trials)
        self._table = out / "sweep.csv"
        self._next_write = math.inf if self._table.exists() else time.monotonic()

    def outlook(self) -> str:
        """What is left to do, and how long it should take."""
        missing = self._store.missing(self._trials)
        counts = f"{len(self._trials):,} fits, of which {len(self._results):,} are done."
        if not missing:
            return counts
        workload = Workload.of(self._experiment.dataset, self._experiment.classes)
        seconds = workload.estimate(missing, self._results, self._machines.workers)
        where = " on this machine alone" if self._machines.ray else ""
        return f"{counts} Estimated time{where}: {timedelta(seconds=round(seconds))}."

    def fill(self, progress: Progress = silent) -> Sweep:
        run_missing(
            self._store, self._experiment, self._trials, self._machines, progress, self._add
        )
        return self._write()

    def _add(self, trial: Trial, result: TrialResult) -> None:
        self._check_table()
        self._results[trial] = result
        if time.monotonic() >= self._next_write:
            self._write()
            self._next_write = time.monotonic() + _SECONDS_BETWEEN_WRITES

    def _check_table(self) -> None:
        if self._table.exists() and not is_lone_result(str(self._table), open_path):
            raise taken(self._table)

    def _write(self) -> Sweep:
        self._check_table()
        experiment = self._experiment
        sizes = len(experiment.hidden), len(experiment.dataset.words)
        sweep = Sweep(self._grid, experiment.base, self._results, *sizes)
        with replacing_file(self._table) as path:
            write_csv(sweep.fits.round(dict.fromkeys(sweep.metrics, 6)), path)
        return sweep
