"""A worker, as the process that starts it sees it. This imports little, so that it starts soon."""

import json
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

Listener = Callable[["WorkerProcess", dict[str, Any] | None], None]


class WorkerProcess:
    """`listener` hears each of the worker's messages, and None once it has ended."""

    def __init__(self, lane: str, listener: Listener) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "lantm_core.jobs.worker", lane],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            # A group of its own keeps Ctrl-C from it, and its children can be found.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # on Windows
        )
        threading.Thread(target=self._listen, args=(listener,), daemon=True).start()

    @property
    def pid(self) -> int:
        return self._process.pid

    def send(self, **message: Any) -> None:
        with suppress(OSError):  # a dead worker is reported through the listener
            print(json.dumps(message), file=self._process.stdin, flush=True)

    def give_chores(self, function: str, folder: Path, after_seconds: float = 0) -> None:
        """`function`, as module:name, lists them for `folder`. Any job goes before them."""
        self.send(chores=function, folder=str(folder), after_seconds=after_seconds)

    def kill(self) -> None:
        """End the worker and whatever it started."""
        with suppress(OSError, psutil.Error):
            if hasattr(os, "killpg"):
                os.killpg(self.pid, signal.SIGKILL)
            else:
                worker = psutil.Process(self.pid)
                for process in (*worker.children(recursive=True), worker):
                    process.kill()

    def close(self) -> None:
        """Once this returns, it has let go of every file."""
        self.kill()
        self._process.wait()

    def _listen(self, listener: Listener) -> None:
        with suppress(OSError), self._process as process:
            for line in process.stdout or ():
                if line.endswith("\n"):  # a killed worker may leave half a line
                    listener(self, json.loads(line))
            self.kill()
        listener(self, None)
