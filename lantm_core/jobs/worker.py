"""The worker process: `python -m lantm_core.jobs.worker LANE`.

It reads one JSON message a line from standard input, and answers in the same way on standard
output. When its input closes the server is gone, and it ends with all that it started.
"""

import gc
import json
import os
import pkgutil
import queue
import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, TextIO

import psutil

from lantm_core import models
from lantm_core.core.cache import caching_in
from lantm_core.core.errors import CancelledError, LantmError
from lantm_core.core.process import collect_garbage_rarely
from lantm_core.core.progress import Step
from lantm_core.project.atomic import describe_os_error
from lantm_core.project.workspace import Workspace

_SECONDS_BETWEEN_REPORTS = 0.1


class _Worker:
    def __init__(self, requests: TextIO, replies: TextIO) -> None:
        self._requests, self._replies = requests, replies
        self._inbox: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
        self._cancelled = threading.Event()
        self._last_report = (0.0, "")
        self._chores: deque[Callable[[], object]] = deque()  # work ahead of need
        self._rest = 0.0  # seconds to wait for a job, before the next chore

    def serve(self, lane: str) -> None:
        threading.Thread(target=self._listen, daemon=True).start()
        if lane == "compute":
            self._chores += [self._load_torch, _warm_up_training]
        elif hasattr(os, "nice"):
            os.nice(10)
        while True:
            message = self._next_message()
            if "chores" in message:
                self._chores.append(partial(self._add_chores, message["chores"], message["folder"]))
                self._rest = message["after_seconds"]
            else:
                self._send(**self._run(message))
                _free_the_gpu()

    def _next_message(self) -> dict[str, Any]:
        """Until one comes, do the chores."""
        while self._chores:
            with suppress(queue.Empty):
                return self._inbox.get(timeout=self._rest)
            self._rest = 0
            with suppress(Exception):  # a job or page that needs it will say why it failed
                self._chores.popleft()()
        return self._inbox.get()

    def _add_chores(self, function: str, folder: str) -> None:
        self._chores += pkgutil.resolve_name(function)(Path(folder))

    def _load_torch(self) -> None:
        self._send(device=models.warm_up())

    def _listen(self) -> None:
        for message in map(json.loads, self._requests):
            if message.get("cancel"):
                self._cancelled.set()
            else:
                self._cancelled.clear()
                self._inbox.put(message)
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                child.kill()
        os._exit(0)

    def _run(self, request: dict[str, Any]) -> dict[str, Any]:
        workspace = Workspace(Path(request["workspace"]))
        try:
            task = pkgutil.resolve_name(request["kind"]).model_validate(request["task"])
            with caching_in(Path(request["cache"])):
                task.run(workspace, self._report)
        except CancelledError:
            return {"state": "cancelled"}
        except Exception as error:
            return {"state": "failed", "error": _explain(error)}
        return {"state": "done", "project": workspace.last_added}

    def _report(self, step: Step) -> None:
        if self._cancelled.is_set():
            raise CancelledError
        now, (then, stage) = time.monotonic(), self._last_report
        if step.loss is not None or step.stage != stage or now - then > _SECONDS_BETWEEN_REPORTS:
            self._last_report = (now, step.stage)
            self._send(step=asdict(step))

    def _send(self, **message: Any) -> None:
        print(json.dumps(message, default=float), file=self._replies, flush=True)


def _warm_up_training() -> None:
    from lantm_core.training.warming import warm_up

    warm_up()


def _free_the_gpu() -> None:
    """Torch keeps the memory that it has used, which other workers and programs need."""
    torch = sys.modules.get("torch")
    if torch and torch.cuda.is_initialized():
        gc.collect()
        torch.cuda.empty_cache()


def _explain(error: Exception) -> str:
    if isinstance(error, LantmError):
        return str(error)
    if isinstance(error, MemoryError):
        return "This machine ran out of memory. Use fewer documents, words or topics."
    if isinstance(error, ImportError | OSError) and _arose_loading_torch(error):
        return (
            f"PyTorch could not be loaded ({error}). On Windows, install Microsoft's Visual C++ "
            "Redistributable. With a CUDA build, update the graphics driver. Otherwise install "
            "LANTM Explorer again. Then restart the app."
        )
    if isinstance(error, OSError) and error.errno:
        return f"A file could not be read or saved: {describe_os_error(error)}"
    traceback.print_exception(error)
    return (
        f"Something went wrong inside LANTM Explorer ({type(error).__name__}). Earlier work is "
        "unharmed. The terminal that started the app has the details for a bug report."
    )


def _arose_loading_torch(error: Exception) -> bool:
    frames = traceback.walk_tb(error.__traceback__)
    modules = (frame.f_globals.get("__name__") for frame, _ in frames)
    return "torch" not in sys.modules and "torch" in (getattr(error, "name", None), *modules)


if __name__ == "__main__":
    collect_garbage_rarely()
    # The pipes get descriptors of their own, out of reach of libraries and child processes.
    pipes = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    _Worker(*pipes).serve(lane=sys.argv[1])
