"""The queue: which job runs next, on which warm worker."""

import threading
import time
from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from lantm_core.core.cache import cache_folder
from lantm_core.core.progress import Step
from lantm_core.jobs.job import Job, recorded_jobs
from lantm_core.jobs.process import WorkerProcess
from lantm_core.jobs.task import Task
from lantm_core.project.visitors import own_cache
from lantm_core.project.workspace import Workspace

_SECONDS_TO_STOP, _SECONDS_BEFORE_CHORES = 3, 1
_WORKER_DIED = (
    "The worker process was killed, which most often means that the machine ran out of memory. "
    "Earlier work is unharmed. Try again, with fewer documents or topics if it happens twice."
)


@dataclass(eq=False)
class _Entry:
    job: Job
    workspace: Workspace
    lane: str
    secrets: dict[str, str] = field(repr=False)
    worker: WorkerProcess | None = None


class Dispatcher:
    """Runs up to `workers` jobs at once, one more in the background lane, and two fetches.

    Workspaces take turns, so a long queue of one visitor's jobs doesn't hold up another's.
    If the server `is_shared`, a workspace never holds more than one worker of a lane, and has a
    disk cache of its own.
    """

    def __init__(self, workers: int = 2, is_shared: bool = False) -> None:
        self.device: str | None = None  # known once a worker has loaded torch
        self._room = {"compute": workers, "background": 1, "network": 2}
        self._is_shared = is_shared
        self._lock = threading.RLock()
        self._idle: dict[str, list[WorkerProcess]] = {lane: [] for lane in self._room}
        self._active: list[_Entry] = []
        self._history: dict[Path, list[Job]] = {}
        self._last_served: dict[Path, float] = {}
        self._offered: set[Path] = set()
        self._closed = False

    def warm_up(self) -> None:
        """Keep a worker ready, since loading torch takes longer than a small fit."""
        with self._lock:
            if not (self._closed or self._idle["compute"] or self._running("compute")):
                self._idle["compute"].append(self._spawn("compute"))

    def offer_chores(self, function: str, folder: Path) -> None:
        """Once, and only if a worker is idle. They wait until the page has been drawn."""
        with self._lock:
            if self._idle["compute"] and folder not in self._offered:
                self._offered.add(folder)
                self._idle["compute"][-1].give_chores(function, folder, _SECONDS_BEFORE_CHORES)

    def submit(self, workspace: Workspace, task: Task) -> Job:
        """Queue `task`, unless the very same one is under way."""
        job = Job(kind=task.kind(), title=task.title, task=task.model_dump(mode="json"))
        with self._lock:
            for other in self.jobs(workspace):
                if other.active and (other.kind, other.task) == (job.kind, job.task):
                    return other
            self._history[workspace.folder].append(job)
            self._active.append(_Entry(job, workspace, task.lane, task.secrets()))
            job.save(workspace)
            self._start_waiting(task.lane)
        return job

    def jobs(self, workspace: Workspace) -> list[Job]:
        """The workspace's own jobs, newest first."""
        with self._lock:
            if workspace.folder not in self._history:
                self._history[workspace.folder] = recorded_jobs(workspace)
            return self._history[workspace.folder][::-1]

    def position(self, job: Job) -> int:
        """1 for the next job to start; 0 if it is not waiting."""
        with self._lock:
            lines = ([entry.job.id for entry in self._waiting(lane)] for lane in self._room)
            return next((line.index(job.id) + 1 for line in lines if job.id in line), 0)

    def cancel(self, workspace: Workspace, job_id: str) -> None:
        with self._lock:
            for entry in list(self._active):
                if (entry.workspace.folder, entry.job.id) != (workspace.folder, job_id):
                    continue
                if entry.worker is None:
                    self._finish(entry, {"state": "cancelled"})
                    continue
                entry.job.live.cancelling = True
                entry.worker.send(cancel=True)
                deadline = threading.Timer(_SECONDS_TO_STOP, self._kill_if_active, (entry,))
                deadline.daemon = True
                deadline.start()

    def busy_folders(self) -> set[Path]:
        with self._lock:
            return {entry.workspace.folder for entry in self._active}

    def close(self) -> None:
        with self._lock:
            self._closed = True
            idle = [worker for workers in self._idle.values() for worker in workers]
            for worker in idle + [entry.worker for entry in self._active if entry.worker]:
                worker.kill()

    def _spawn(self, lane: str) -> WorkerProcess:
        return WorkerProcess(lane, partial(self._hear, lane))

    def _running(self, lane: str) -> list[_Entry]:
        return [entry for entry in self._active if entry.lane == lane and entry.worker]

    def _waiting(self, lane: str) -> list[_Entry]:
        """Everybody's first job, then everybody's second; the least recently served lead."""
        ahead = Counter(entry.workspace.folder for entry in self._running(lane))
        turns = {}
        for entry in self._active:
            if entry.lane == lane and entry.worker is None:
                folder = entry.workspace.folder
                turns[entry] = (ahead[folder], self._last_served.get(folder, 0.0))
                ahead[folder] += 1
        return sorted(turns, key=turns.__getitem__)

    def _start_waiting(self, lane: str) -> None:
        for entry in self._waiting(lane):
            running, folder = self._running(lane), entry.workspace.folder
            if len(running) >= self._room[lane]:
                return
            if self._is_shared and any(other.workspace.folder == folder for other in running):
                continue
            entry.worker = self._idle[lane].pop() if self._idle[lane] else self._spawn(lane)
            entry.job.state, self._last_served[folder] = "running", time.monotonic()
            task = entry.job.task | entry.secrets
            cache = own_cache(entry.workspace) if self._is_shared else cache_folder()
            entry.worker.send(
                workspace=str(folder), cache=str(cache), kind=entry.job.kind, task=task
            )

    def _hear(self, lane: str, worker: WorkerProcess, message: dict[str, Any] | None) -> None:
        with self._lock:
            entry = next((entry for entry in self._active if entry.worker is worker), None)
            if self._closed:
                return
            if message is None:
                self._bury(lane, worker, entry)
            elif "device" in message:
                self.device = message["device"]
            elif entry and "step" in message:
                entry.job.live.advance(Step(**message["step"]))
            elif entry:
                self._idle[lane].append(worker)
                self._finish(entry, message)

    def _bury(self, lane: str, worker: WorkerProcess, entry: _Entry | None) -> None:
        if worker in self._idle[lane]:
            self._idle[lane].remove(worker)
        if entry:
            self._finish(entry, {"state": "failed", "error": _WORKER_DIED})
            self.warm_up()

    def _finish(self, entry: _Entry, outcome: dict[str, Any]) -> None:
        job = entry.job
        if job.live.cancelling and outcome["state"] == "failed":  # killed, or its project is gone
            outcome = {"state": "cancelled"}
        job.error, job.project = outcome.get("error", ""), outcome.get("project")
        job.state = outcome["state"]
        job.save(entry.workspace)
        self._active.remove(entry)
        self._start_waiting(entry.lane)

    def _kill_if_active(self, entry: _Entry) -> None:
        with self._lock:
            if entry.job.active and entry.worker:
                entry.worker.kill()
