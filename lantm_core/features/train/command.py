"""`lantm train`."""

from pathlib import Path
from typing import Any

import click

from lantm_core.cli.console import progress_bar
from lantm_core.cli.options import (
    given,
    input_files,
    model_option,
    out_folder,
    protect_inputs,
    settings_options,
)
from lantm_core.cli.results import loading_model, print_results, write_results
from lantm_core.core.settings import ImportSettings, TextSettings
from lantm_core.features.steering.command import steering_options
from lantm_core.models import DEFAULT, settings_classes


@click.command("train")
@input_files
@out_folder
@model_option
@click.option("--topics", type=int, help="Number of topics (K). By default it suits the corpus.")
@click.option(
    "--stability", is_flag=True, help="Refit ten times, and count how often each topic is found."
)
@steering_options
@settings_options(
    *settings_classes(), TextSettings, ImportSettings, without=("model", "topics", "synonyms")
)
def command(
    files: tuple[Path, ...], links: tuple[Path, ...], out: Path, stability: bool, **options: Any
) -> None:
    """Train a topic model on FILES: tables, database exports, folders or zips."""
    chosen = given(options)
    with progress_bar() as progress:
        with loading_model(chosen.get("model", DEFAULT.name), [*files, *links], stability):
            from lantm_core.api import train
            from lantm_core.results.folder import RUN

            protect_inputs(out, folder_of=RUN)
            model = train(files, links, progress=progress, **chosen)
        write_results(model, out, stability, progress)
    print_results(model, out)
