"""`lantm report`."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from lantm_core.cli.console import progress_bar, warn
from lantm_core.cli.options import EXISTING, protect_inputs
from lantm_core.core.numerics.threads import thread_count
from lantm_core.jobs.process import WorkerProcess

if TYPE_CHECKING:
    from lantm_core.project.project import Project


@click.command("report")
@click.argument("project", type=EXISTING)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    help="FILE.docx for the manuscript, FILE.html for the report, or FILE.zip for everything.",
)
@click.option(
    "--compare", multiple=True, metavar="COLUMN", help="Compare the topics between its groups."
)
@click.option("--adjust-for-year", is_flag=True, help="Compare the groups within years.")
@click.option("--abstracts", is_flag=True, help="Include abstracts, which are often licensed.")
@click.option(
    "--figure-width",
    type=click.Choice(["single", "double"]),
    default="double",
    show_default=True,
    help="The width of the figures in a zip: one journal column (89 mm) or two (183 mm).",
)
@click.option(
    "--umap",
    is_flag=True,
    help="Lay the map out by UMAP, if the project lacks that layout. Its first use takes minutes.",
)
def command(project: Path, out: Path, **options: Any) -> None:
    """Write up PROJECT: a .lantm file, or the folder that holds it."""
    with progress_bar() as progress, _opened_with_helper(project) as source:
        from lantm_core.publish.writing import write_report

        protect_inputs(out)
        warnings = write_report(source, out, progress=progress, **options)
    for warning in warnings:
        warn(warning)
    click.echo(f"Wrote {out}")


@contextmanager
def _opened_with_helper(path: Path) -> Iterator["Project"]:
    """While this process has its libraries to load, another tells the names of The field apart."""
    has_time = thread_count() > 1 and "pandas" not in sys.modules
    helper = WorkerProcess("background", lambda *_: None) if has_time else None
    from lantm_core.project.archive import opened

    with opened(path) as project, closing(helper) if helper else nullcontext():
        if helper:
            helper.give_chores("lantm_core.features.field.ahead:of_project", project.folder)
        yield project
