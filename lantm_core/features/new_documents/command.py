"""`lantm predict`."""

from pathlib import Path
from typing import Any

import click

from lantm_core.cli.console import progress_bar, warn
from lantm_core.cli.options import EXISTING, given, input_files, protect_inputs, settings_options
from lantm_core.core.settings import ImportSettings

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("predict")
@click.argument("project", type=EXISTING)
@input_files
@click.option("--out", type=_FILE, required=True, help="The CSV file to write.")
@click.option(
    "--suggestions", type=_FILE, help="Also write the papers to cite: a .csv or .ris file."
)
@click.option("--vectors", help="The word vectors that training used, if they were your own.")
@click.option("--meaning", help="The sentence encoder that training used, if it was your own.")
@settings_options(ImportSettings, without=("label", "extra_links"))
def command(
    project: Path,
    files: tuple[Path, ...],
    links: tuple[Path, ...],
    out: Path,
    suggestions: Path | None,
    **options: Any,
) -> None:
    """Give the new documents in FILES the topics and predictions of a trained PROJECT."""
    from lantm_core.features.new_documents import prediction
    from lantm_core.project.archive import opened
    from lantm_core.results.csv import write_csv
    from lantm_core.results.folder import replacing_file

    protect_inputs(out, suggestions)
    with progress_bar() as progress, opened(project) as trained:
        predicted = prediction.predict(
            trained.run, files, links, progress=progress, **given(options)
        )
        with replacing_file(out) as staging:
            write_csv(prediction.new_documents_table(trained, predicted), staging)
            if suggestions:
                with replacing_file(suggestions) as other:
                    if suggestions.suffix.lower() == ".ris":
                        other.write_bytes(prediction.papers_to_cite_ris(trained, predicted))
                    else:
                        write_csv(prediction.papers_to_cite(trained, predicted), other)
    for warning in predicted.warnings:
        warn(warning)
    click.echo(f"Wrote {len(predicted.documents):,} documents to {out}")
