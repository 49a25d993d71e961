"""Where trials run, and how long they take: in this process, in local workers, or on Ray.

joblib and Ray are slow to import, so they are imported only when used.
"""

import logging
import os
import shutil
import signal
import socket
import statistics
import threading
import time
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import closing, suppress
from copy import deepcopy
from dataclasses import dataclass
from importlib import import_module
from importlib.metadata import version
from importlib.util import find_spec
from urllib.parse import urlsplit

import psutil
from threadpoolctl import threadpool_limits

from lantm_core import models
from lantm_core.core.dataset import Dataset
from lantm_core.core.errors import LantmError
from lantm_core.core.process import collect_garbage_rarely
from lantm_core.core.progress import Progress, Step
from lantm_core.features.tuning.experiment import Classes, Experiment, TrialRunner
from lantm_core.features.tuning.stability import SAMPLE_SHARE
from lantm_core.features.tuning.trials import Results, Trial, TrialResult, TrialStore

_START_SECONDS = 5  # a worker's imports
_MOST_WORKERS = 4  # each holds its own torch, so this keeps a usual sweep under 3 GB
_WORKER_BYTES, _BYTES_PER_NON_ZERO = 600e6, 150
_LARGE_NON_ZEROS = 2_000_000
_HEARTBEAT_SECONDS, _CONNECT_SECONDS = 0.25, 5
_RETRIES = 5  # of a fit whose Ray worker or node dies

# What every runner yields, and what it calls while it waits. A heartbeat raises to cancel.
Finished = Generator[tuple[Trial, TrialResult], None, None]
Heartbeat = Callable[[], None]

_runner: TrialRunner  # in a local worker
_runners: dict[str, TrialRunner] = {}  # in a Ray worker: the latest experiment's


@dataclass(frozen=True)
class Workload:
    """What the cost of a trial depends on. labelled: the documents that F1 is scored on."""

    non_zeros: int
    labelled: int

    @classmethod
    def of(cls, dataset: Dataset, classes: Classes | None) -> "Workload":
        return cls(dataset.counts.nnz, len(classes.rows) if classes else 0)

    def seconds(self, trial: Trial) -> float:
        """On one laptop core, roughly."""
        slowness = models.named(trial.model).slowness
        fitting = slowness * (0.15 + 1e-7 * self.non_zeros * (trial.topics + 25))
        scoring = 1.5e-9 * self.labelled**2 * (trial.topics + 25)
        return SAMPLE_SHARE * fitting if trial.resampled else fitting + scoring

    def total_seconds(self, trials: Sequence[Trial], finished: Results) -> float:
        """One after another, at the pace that this machine kept on the `finished` trials."""
        paces = [result.seconds / self.seconds(trial) for trial, result in finished.items()]
        return statistics.median(paces or [1]) * sum(map(self.seconds, trials))

    def cpu_workers(self, trials: Sequence[Trial]) -> int:
        """As many as there are cores and memory for; one if starting more would not pay."""
        import joblib

        if self.total_seconds(trials, {}) < 2 * _START_SECONDS:
            return 1
        each = _WORKER_BYTES + _BYTES_PER_NON_ZERO * self.non_zeros
        room = int(psutil.virtual_memory().available / each)
        return max(1, min(joblib.cpu_count(), room, _MOST_WORKERS, len(trials)))

    def estimate(self, trials: Sequence[Trial], finished: Results, workers: int | None) -> float:
        """The seconds that `trials` should take on this machine's cores."""
        workers = min(workers or self.cpu_workers(trials), len(trials))
        return _START_SECONDS + self.total_seconds(trials, finished) / max(1, workers)


@dataclass(frozen=True)
class Machines:
    """ray: a cluster's address. workers: how many local processes; by default what suits."""

    ray: str | None = None
    workers: int | None = None

    def run(
        self, experiment: Experiment, trials: Sequence[Trial], heartbeat: Heartbeat
    ) -> Finished:
        if self.ray:
            return _run_on_ray(experiment, trials, heartbeat, self.ray)
        workers = min(
            len(trials),
            self.workers
            or len(_visible_gpus(experiment.base.device))
            or Workload.of(experiment.dataset, experiment.classes).cpu_workers(trials),
        )
        if workers == 1:
            return _run_here(experiment, trials, heartbeat)
        return _run_in_workers(experiment, trials, heartbeat, workers)


def run_missing(
    store: TrialStore,
    experiment: Experiment,
    trials: Sequence[Trial],
    machines: Machines,
    progress: Progress,
    after_each: Callable[[Trial, TrialResult], None] = lambda trial, result: None,
) -> None:
    """Fit whichever `trials` are missing, and save each as it finishes."""
    if not (missing := store.missing(trials)):
        return
    cost = Workload.of(experiment.dataset, experiment.classes).seconds
    stage, done, total = f"Running {len(missing):,} fits", 0.0, sum(map(cost, missing))

    def heartbeat() -> None:
        progress(Step(stage, done, total))

    heartbeat()
    with closing(machines.run(experiment, missing, heartbeat)) as results:
        for trial, result in results:
            store.add(trial, result)
            done += cost(trial)
            after_each(trial, result)
            heartbeat()


def _threads_per_fit(experiment: Experiment, workers: int) -> int:
    """One, unless fits are large. Sums then add up in the same order on any machine."""
    import joblib

    is_large = experiment.dataset.counts.nnz > _LARGE_NON_ZEROS
    return max(1, joblib.cpu_count() // workers) if is_large else 1


def _visible_gpus(device: str) -> list[str]:
    """What CUDA calls each usable GPU. Without a driver, torch is not even imported."""
    if device == "cpu" or not shutil.which("nvidia-smi"):
        return []
    count = import_module("lantm_core.models.device").gpu_count()
    named = os.environ.get("CUDA_VISIBLE_DEVICES")
    return named.split(",")[:count] if named else [str(index) for index in range(count)]


def _run_here(experiment: Experiment, trials: Sequence[Trial], heartbeat: Heartbeat) -> Finished:
    import_module("lantm_core.models.device")  # a library must be loaded to be limited
    runner = TrialRunner(experiment)
    with threadpool_limits(_threads_per_fit(experiment, 1)):
        for trial in trials:
            yield trial, runner.run(trial, lambda _: heartbeat())


def _run_in_workers(
    experiment: Experiment, trials: Sequence[Trial], heartbeat: Heartbeat, workers: int
) -> Finished:
    """Each worker is a pool of its own, so that each can be given its own GPU."""
    from joblib.externals.loky import ProcessPoolExecutor

    gpus, count = _visible_gpus(experiment.base.device), _threads_per_fit(experiment, workers)
    threads = {f"{library}_NUM_THREADS": str(count) for library in ("OMP", "MKL", "OPENBLAS")}
    pools = [
        ProcessPoolExecutor(
            1,
            initializer=_start_worker,
            initargs=(experiment, os.getpid()),
            env=threads | ({"CUDA_VISIBLE_DEVICES": gpus[index % len(gpus)]} if gpus else {}),
        )
        for index in range(workers)
    ]
    try:
        yield from _deal(trials, pools, heartbeat)
    except BrokenExecutor:
        raise LantmError(
            "A worker process was ended, most likely for want of memory. The finished fits are "
            "kept: run the sweep again. If it happens twice, use fewer topics or fewer fits at a "
            "time (--workers)."
        ) from None
    finally:
        for pool in pools:
            pool.shutdown(kill_workers=True)


def _deal(trials: Sequence[Trial], pools: Sequence[Executor], heartbeat: Heartbeat) -> Finished:
    waiting = iter(trials)
    running: dict[Future[TrialResult], tuple[Trial, Executor]] = {}

    def keep_busy(pool: Executor) -> None:
        if trial := next(waiting, None):
            running[pool.submit(_run, trial)] = trial, pool

    for pool in pools:
        keep_busy(pool)
    while running:
        for future in wait(running, _HEARTBEAT_SECONDS, FIRST_COMPLETED).done:
            (trial, pool), result = running.pop(future), future.result()
            keep_busy(pool)
            yield trial, result
        heartbeat()


def _start_worker(experiment: Experiment, parent: int) -> None:
    global _runner
    collect_garbage_rarely()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl+C
    threading.Thread(target=_exit_without, args=(parent,), daemon=True).start()
    _runner = TrialRunner(experiment)


def _exit_without(parent: int) -> None:
    """A parent that is killed can't end its workers."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_HEARTBEAT_SECONDS)
    os._exit(1)


def _run(trial: Trial) -> TrialResult:
    return _runner.run(trial)


def _run_on_ray(
    experiment: Experiment, trials: Sequence[Trial], heartbeat: Heartbeat, address: str
) -> Finished:
    """Data and results travel through Ray, never through files."""
    _connect(address)
    import ray

    try:
        gpus = int(experiment.base.device != "cpu" and "GPU" in ray.cluster_resources())
        # max_calls=0 keeps a GPU worker, and what its fits share, from one fit to the next.
        remote = ray.remote(num_cpus=1, num_gpus=gpus, max_retries=_RETRIES, max_calls=0)
        task, stored = remote(_run_on_node), ray.put(experiment)
        running = {task.remote(stored, trial): trial for trial in trials}
        while running:
            for finished in ray.wait(list(running), timeout=_HEARTBEAT_SECONDS)[0]:
                yield running.pop(finished), ray.get(finished)
            heartbeat()
    except ray.exceptions.RayError as error:
        cause = getattr(error, "cause", None)
        if isinstance(cause, LantmError):
            raise cause from None
        raise LantmError(
            f"The Ray cluster could not finish a fit ({str(error).strip().splitlines()[-1]}). "
            "Check that every node is up and has LANTM Explorer installed, then run the sweep "
            "again: the finished fits are kept."
        ) from error
    finally:
        ray.shutdown()  # Ray ends the tasks of a driver that leaves, or that is killed


def _connect(address: str) -> None:
    if not find_spec("ray"):
        raise LantmError(
            '--ray needs Ray. In the folder of LANTM Explorer, run: pip install ".[ray]"'
        )
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"  # or Ray may report on this machine
    import ray

    try:
        if address != "auto":  # Ray itself keeps trying a dead address for minutes
            url = urlsplit(address if "://" in address else f"//{address}")
            if not (url.hostname and url.port):
                raise ValueError("that is not a host and a port")
            socket.create_connection((url.hostname, url.port), _CONNECT_SECONDS).close()
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (OSError, ValueError, RuntimeError, ImportError) as error:
        raise LantmError(
            f"Can't join a Ray cluster at {address} ({error}). Give HOST:PORT as `ray start` "
            "printed it, on a machine of the cluster, or ray://HOST:PORT from outside it."
        ) from None


def _run_on_node(experiment: Experiment, trial: Trial) -> TrialResult:
    if (installed := version("lantm-explorer")) != experiment.version:
        raise LantmError(
            f"A Ray node has LANTM Explorer {installed}, and this machine {experiment.version}. "
            "Install the same version everywhere."
        )
    if experiment.fingerprint not in _runners:
        _runners.clear()
        # Ray's arrays are read-only views of its store, which torch and SciPy can't use.
        _runners[experiment.fingerprint] = TrialRunner(deepcopy(experiment))
    return _runners[experiment.fingerprint].run(trial)
