"""Settings for a process that is wholly ours: the command, or a worker."""

import atexit
import gc
import os

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def collect_garbage_rarely() -> None:
    """Torch loads a million lasting objects. Searching them for garbage would cost seconds."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


def use_one_blas_thread() -> None:
    """Here, if NumPy has yet to load, and in every process that this one starts.

    We spread large work over threads ourselves, and torch has its own. Beside any other busy
    thread, OpenBLAS's make a small product or eigenproblem up to twenty times as slow.
    """
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
