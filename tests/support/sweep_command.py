"""`lantm sweep` as a process of its own, for the tests that kill things."""

import subprocess
import sys
from contextlib import contextmanager

import pandas as pd
import psutil

from tests.support.browser import wait_until


@contextmanager
def sweeping(arguments, out, **popen):
    """Yields the process once its first fit has finished."""
    command = [sys.executable, "-m", "lantm_core", *arguments, f"--out={out}"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **popen) as process:
        try:
            wait_until(lambda: process.poll() is not None or (out / "sweep.csv").exists(), 180)
            assert process.poll() is None, process.stderr.read()
            yield process
        finally:
            process.kill()


def scores(out):
    return pd.read_csv(out / "sweep.csv", encoding="utf-8-sig")


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
