"""Fit in a second process, which loads torch while this one reads the files and counts words.

Each takes seconds and needs the interpreter throughout, so a thread would gain nothing. This
module imports little, so that the loading starts at once.
"""

import multiprocessing
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from importlib import import_module
from multiprocessing.connection import Connection
from typing import TYPE_CHECKING

from lantm_core import models
from lantm_core.core.errors import LantmError
from lantm_core.core.process import collect_garbage_rarely
from lantm_core.core.progress import Progress, Step
from lantm_core.core.settings import ModelSettings

if TYPE_CHECKING:
    from lantm_core.core.dataset import Dataset
    from lantm_core.core.fit import TopicFit


@contextmanager
def fitting_in_second_process(name: str) -> Iterator[None]:
    """Meanwhile `models.fit` runs there. name: of the model to load."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    code = models.named(name).code
    process = context.Process(target=_serve, name="fit", args=(theirs, code), daemon=True)
    with theirs:
        process.start()
    models.fit_elsewhere = partial(_ask, ours)
    try:
        yield
    finally:
        models.fit_elsewhere = None
        process.kill()
        ours.close()


def _ask(
    pipe: Connection, code: str, dataset: "Dataset", settings: ModelSettings, progress: Progress
) -> "TopicFit":
    try:
        pipe.send((code, replace(dataset), settings))  # a copy, without what it has cached
        while isinstance(answer := pipe.recv(), Step):
            progress(answer)
    except (EOFError, ConnectionError):
        raise LantmError(
            "The process that fits the model has ended. Unless it gave a reason above, the "
            "machine ran out of memory: use fewer documents, words or topics."
        ) from None
    if isinstance(answer, str):
        raise LantmError(answer)
    fitted: TopicFit = answer
    return fitted


def _serve(pipe: Connection, first: str) -> None:
    """Answers with steps, and then a fit or a refusal. It ends when the pipe closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_garbage_rarely()
    import_module(first)
    with suppress(EOFError, ConnectionError):
        while True:
            code, dataset, settings = pipe.recv()
            try:
                pipe.send(models.fit_with(code, dataset, settings, pipe.send))
            except LantmError as error:
                pipe.send(str(error))
