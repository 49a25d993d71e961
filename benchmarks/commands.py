"""Run `lantm` as a user would, in a fresh process, and measure it."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

Costs = dict[str, float]
_SECONDS_BETWEEN_LOOKS = 0.1


def run(*arguments: object, folder: Path | None = None, checkout: Path | None = None) -> Costs:
    """Seconds from start to exit, and the peak of resident memory summed over its processes.

    checkout: another version of the project, to run in place of this one.
    """
    command = [sys.executable, "-m", "lantm_core", *map(str, arguments)]
    environment = os.environ | ({"PYTHONPATH": str(checkout.resolve())} if checkout else {})
    with tempfile.TemporaryFile() as log:
        started, peak = time.perf_counter(), 0
        process = subprocess.Popen(
            command, cwd=folder or checkout, env=environment, stdout=log, stderr=log
        )
        while process.returncode is None:
            peak = max(peak, _resident_bytes(process.pid))
            with suppress(subprocess.TimeoutExpired):
                process.wait(_SECONDS_BETWEEN_LOOKS)
        if process.returncode:
            log.seek(0)
            sys.exit(log.read().decode())
    return {"command s": time.perf_counter() - started, "peak GB": peak / 2**30}


def train(*arguments: object, out: Path, checkout: Path | None = None) -> Costs:
    costs = run("train", *arguments, "--device=cpu", "--out", out, checkout=checkout)
    return {"fit s": json.loads((out / "run.json").read_bytes())["fit_seconds"]} | costs


def inputs(folder: Path) -> list[object]:
    return [folder / "documents.csv", "--links", folder / "links.csv"]


def _resident_bytes(pid: int) -> int:
    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        return sum(one.memory_info().rss for one in [parent, *parent.children(recursive=True)])
    return 0
