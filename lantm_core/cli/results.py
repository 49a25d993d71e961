"""How `train` and `refit` begin, and how they end: the files, the warnings and a short result."""

import sys
import warnings
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

import click

from lantm_core.cli.console import warn
from lantm_core.core.numerics.threads import thread_count
from lantm_core.core.progress import Progress, Step
from lantm_core.models.second_process import fitting_in_second_process

if TYPE_CHECKING:
    from lantm_core.api import TopicModel

_MOST_BYTES_TO_HAND_OVER = 50_000_000  # of input. Two copies of more would cost too much memory


def loading_model(
    name: str, inputs: Sequence[Path], stability: bool
) -> AbstractContextManager[None]:
    """Load the model on another core, unless this process has torch or will need it too."""
    paths = (path for one in inputs for path in (one.rglob("*") if one.is_dir() else [one]))
    is_large = (
        sum(path.stat().st_size for path in paths if path.is_file()) > _MOST_BYTES_TO_HAND_OVER
    )
    if is_large or stability or thread_count() == 1 or "torch" in sys.modules:
        return nullcontext()
    return fitting_in_second_process(name)


def write_results(model: "TopicModel", out: Path, stability: bool, progress: Progress) -> None:
    if stability:
        model.measure_stability(progress=progress)
    progress(Step("Writing the files"))
    with warnings.catch_warnings(record=True, category=UserWarning, action="always") as caught:
        model.save(out)
    for warning in caught:
        warn(str(warning.message))


def print_results(model: "TopicModel", out: Path) -> None:
    from lantm_core.training.outcomes.scores import headline_metrics

    for warning in model.warnings:
        warn(warning)
    for topic in model.topics.itertuples():
        click.echo(f"{topic.topic:>3} {topic.share:6.1%}  {topic.words}")
    scores = headline_metrics(model.metrics)
    click.echo(", ".join(f"{name} {value:.3f}" for name, value in scores.items()))
    if excluded := len(model.excluded):
        click.echo(f"Excluded in all: {excluded:,}. See excluded.csv.")
    click.echo(f"Wrote the tables and project.lantm to {out}")
