"""`lantm refit` and `lantm edit`, and the flags that `lantm train` shares with them."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from lantm_core import models
from lantm_core.cli.console import progress_bar
from lantm_core.cli.options import (
    EXISTING,
    Command,
    given,
    out_folder,
    protect_inputs,
    settings_options,
)
from lantm_core.cli.results import loading_model, print_results, write_results
from lantm_core.core.settings import ImportSettings, TextSettings
from lantm_core.features.steering.changes import CHANGES, Flag

_FILES = (
    Flag("synonyms", ("FILE|PAIR",), "A VOSviewer thesaurus, or 'colour = color'."),
    Flag("add", ("FILE",), "Further records, such as an updated search."),
)
_EDITS = (
    Flag("merge", ("N,N",), "Merge these topics."),
    Flag("name", ("N", "NAME"), "Name a topic."),
    Flag("note", ("N", "NOTE"), "Give a topic a note."),
    Flag("theme", ("N,N", "NAME"), "Put these topics in a theme."),
    Flag("hidden", ("N,N",), "Hide just these topics. '' shows all."),
)
_GIVEN_ONCE = ("years", "hidden")


def _options(flags: Sequence[Flag]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for name, values, help in reversed(flags):
            kind: dict[str, Any] = {"is_flag": True}
            if values:
                kind = {"nargs": len(values), "metavar": " ".join(values)}
                kind |= {"multiple": name not in _GIVEN_ONCE}
                kind |= {"type": EXISTING} if values == ("FILE",) else {}
            command = click.option(f"--{name}", help=help, **kind)(command)
        return command

    return decorate


# What both `train` and `refit` can be asked.
steering_options = _options(
    [*(f for kind in CHANGES if kind.in_train for f in kind.flags), *_FILES]
)


@click.command("refit")
@click.argument("project", type=EXISTING)
@out_folder
@_options([flag for kind in CHANGES if not kind.in_train for flag in kind.flags])
@steering_options
@_options(_EDITS)
@click.option("--anew", is_flag=True, help="Fit from scratch, as adopting a tuned setting does.")
@click.option("--model", type=click.Choice(list(models.MODELS)), help="Another model.")
@click.option("--topics", type=int, help="K, before topics are dropped, split or added.")
@click.option("--stability", is_flag=True, help="Count how often ten other fits find each topic.")
@settings_options(
    *models.settings_classes(),
    TextSettings,
    ImportSettings,
    without=("model", "topics", "synonyms"),
    inherited=True,
)
def command(project: Path, out: Path, stability: bool, **options: Any) -> None:
    """Fit again from the topics of PROJECT, a .lantm file or its folder, which stays as it is.

    Its settings hold unless a flag changes them, and lists of words are added to. Changes that
    wait in it are made too. Merging, naming and hiding come before the fit.
    """
    chosen = given(options)
    with progress_bar() as progress:
        with loading_model(chosen.get("model", models.DEFAULT.name), [project], stability):
            from lantm_core.api import load
            from lantm_core.results.folder import RUN

            protect_inputs(out, folder_of=RUN)
            model = load(project).refit(progress=progress, **chosen)
        write_results(model, out, stability, progress)
    print_results(model, out)


@click.command("edit")
@click.argument("project", type=EXISTING)
@out_folder
@_options(_EDITS)
def edit(project: Path, out: Path, **options: Any) -> None:
    """Merge, name or hide the topics of PROJECT, which stays as it is. Nothing is fitted."""
    from lantm_core.api import load
    from lantm_core.results.folder import RUN

    protect_inputs(out, folder_of=RUN)
    with progress_bar() as progress:
        model = load(project)
        model.edit(**given(options))
        write_results(model, out, False, progress)
    print_results(model, out)
