"""`lantm report` and the library's `.report`: the file's name says what is written."""

from collections.abc import Sequence
from pathlib import Path

from lantm_core.core.errors import LantmError
from lantm_core.core.progress import Progress, Step, silent
from lantm_core.features.map.positions import make_umap
from lantm_core.project.atomic import replacing_file
from lantm_core.project.project import Project
from lantm_core.publish.bundle import bundle
from lantm_core.publish.features import chosen_study
from lantm_core.publish.publication import Publication, font_warning
from lantm_core.publish.report import report_html
from lantm_core.publish.word import word_file

_WRITERS = {
    ".html": report_html,
    ".htm": report_html,
    ".docx": lambda publication: word_file(publication.manuscript),
    ".zip": bundle,
}


def write_report(
    project: Project,
    out: Path,
    *,
    compare: str | Sequence[str] = (),
    adjust_for_year: bool = False,
    abstracts: bool = False,
    figure_width: str = "double",
    umap: bool = False,
    progress: Progress = silent,
) -> list[str]:
    """Returns any warnings."""
    if out.suffix.lower() not in _WRITERS:
        raise LantmError(f"{out.name} is not a name for a report. End it in .docx, .html or .zip.")
    columns = [compare] if isinstance(compare, str) else compare
    study = chosen_study(project, columns, adjust_for_year, abstracts)
    with replacing_file(out) as path:
        if umap:
            progress(Step("Placing the documents"))
            make_umap(project)
        progress(Step("Writing the report"))
        path.write_bytes(_WRITERS[out.suffix.lower()](Publication(study, column=figure_width)))
    return list(filter(None, [font_warning(project.topics)]))
