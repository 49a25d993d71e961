"""The Export page: choose what goes in, read it first, and download it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from html import escape

import streamlit as st

from lantm_core.charts.drawing import MILLIMETRE, WIDTHS
from lantm_core.charts.print.formats import FORMATS
from lantm_core.features.history.reproduction import obstacle, reproduction
from lantm_core.project.archive import file_name, packed
from lantm_core.project.project import Project
from lantm_core.publish.bibliography import as_bibtex, as_ris
from lantm_core.publish.bundle import bundle
from lantm_core.publish.features import FEATURES, chosen_study
from lantm_core.publish.manuscript import Exhibit, Heading, Manuscript, Prompt, plain
from lantm_core.publish.publication import Publication, font_warning
from lantm_core.publish.report import report_html
from lantm_core.publish.run_files import run_json
from lantm_core.publish.word import WORD_FILE, word_file
from lantm_core.results.computed import Computed
from lantm_core.results.csv import csv_bytes
from lantm_core.results.result import Section, Study
from lantm_core.ui.results import COLUMNS
from lantm_core.ui.state import kept
from lantm_core.ui.widgets import download, literal, notice

_TICK, _PIXELS_PER_POINT = "reported-", 1.45


def chosen_publication(project: Project) -> Publication:
    """As the user's choices stand on disk now."""
    chosen = project.memory.values
    ticked = {k.removeprefix(_TICK): v for k, v in chosen.items() if k.startswith(_TICK)}
    study = chosen_study(project, abstracts=chosen.get("export-abstracts", False))
    return Publication(study, ticked, chosen.get("figure-width", "double"))


def _download(
    label: str, make: Callable[[Publication], bytes], name: str, project: Project, **look: str
) -> None:
    download(label, lambda: make(chosen_publication(project)), name, **look)


def main_downloads(project: Project) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        _download("Manuscript", _word, WORD_FILE, project, type="primary")
        _download("Report", report_html, "report.html", project, help="It opens in any browser.")
        _download("Excel workbook", Publication.workbook, "tables.xlsx", project)
        _download("Everything, as a zip", bundle, "lantm-export.zip", project)
        st.checkbox(
            "Include abstracts",
            help="They are often licensed. This adds the typical documents' abstracts to the "
            "report, and the project file, which holds all of them, to the zip.",
            **kept(project, "export-abstracts"),
        )


def field_downloads(study: Study) -> None:
    """What can be written of a collection, whether or not it has topics."""
    publication = partial(Publication, study)
    about = "A draft of the methods and the results, with their figures."
    download("Manuscript", lambda: _word(publication()), WORD_FILE, help=about)
    download("Tables and figures", lambda: bundle(publication()), "field.zip")


def _word(publication: Publication) -> bytes:
    return word_file(publication.manuscript)


def manuscript_section(project: Project) -> None:
    publication = chosen_publication(project)
    usual = replace(publication, ticked={})
    ticks, text = st.columns([1, 2.6], gap="large")
    with ticks.container(gap="xsmall"):
        for section in Section:
            if own := [one for one in publication.results if one.result.section is section]:
                literal(section.value, "caption")
            for one in own:
                label = f"{one.title} ({'figure' if one.result.chart else 'table'})"
                st.checkbox(label, usual.is_reported(one), **kept(project, _TICK + one.name))
    with text, st.spinner("Writing the text"):
        st.html(f'<div class="lantm-manuscript">{_as_html(publication.manuscript)}</div>')


def _as_html(manuscript: Manuscript) -> str:
    parts = []
    for block in manuscript.blocks:
        match block:
            case Heading():
                parts.append(f"<h{block.level + 2}>{escape(block.text)}</h{block.level + 2}>")
            case Prompt():
                parts.append(f"<p><i>Yours to write. {escape(block.text)}</i></p>")
            case Exhibit():
                parts.append(f"<aside><b>{block.label}.</b> {escape(block.caption)}</aside>")
            case _:
                parts.append(f"<p>{escape(plain(block))}</p>")
    references = (f"<p><small>{escape(one)}</small></p>" for one in manuscript.references)
    return "".join([*parts, "<h3>References</h3>", *references])


def figures_section(project: Project) -> None:
    drawn = {one.title: one for one in chosen_publication(project).results if one.result.chart}
    controls, preview = st.columns([1, 3], gap="large")
    with controls:
        chosen = drawn[st.selectbox("Figure", list(drawn), **kept(project, "print-figure"))]
        column = st.radio(
            "Width",
            list(COLUMNS),
            format_func=lambda key: f"{COLUMNS[key]} ({WIDTHS[key] / MILLIMETRE:.0f} mm)",
            **kept(project, "figure-width"),
        )
        literal("SVG and PDF are vectors. Edit the text in the SVG. PNG is 300 dpi.", "caption")
    with preview:
        if warning := font_warning(project.topics):
            notice(warning, "warning")
        if not (pages := chosen.figures(column)):
            notice("At this width the other figures need no such figure beside them.")
        for page in pages:
            with st.container(horizontal=True):
                for kind in (*FORMATS, "csv"):
                    download(kind.upper(), partial(page.file, kind), f"{page.name}.{kind}")
            paper = st.container(key=f"print-preview-{page.name}")
            paper.image(page.file("svg").decode(), width=round(WIDTHS[column] * _PIXELS_PER_POINT))
            literal(page.caption, "caption")


def files_section(project: Project) -> None:
    publication = chosen_publication(project)
    with _card("Tables", "The workbook and the zip hold these and all the others."):
        for one in publication.results:
            if one.result.in_run:
                download(f"{one.name}.csv", partial(_csv, one), f"{one.name}.csv")
    with _card("References", "Those of the manuscript, for Zotero, EndNote or LaTeX."):
        _download("RIS", lambda one: as_ris([*one.manuscript.works]), "references.ris", project)
        _download("BibTeX", _bibtex, "references.bib", project)
    with _card("For other programs", "Networks open in Gephi, Cytoscape or VOSviewer."):
        for path, make in (one for each in FEATURES for one in each.files(publication.study)):
            download(name := path.rpartition("/")[2], make, name)
    with _card("Project", "To reopen or share this study, with its texts."):
        download("Project file", partial(packed, project), file_name(project))
        download("run.json", partial(run_json, project), "run.json")


def methods_section(project: Project) -> None:
    st.code(chosen_publication(project).methods, language=None, wrap_lines=True)
    _download("methods.txt", Publication.methods_file, "methods.txt", project)
    literal("To repeat the run", "heading")
    same = "With the same files and version, on the same machine, this writes the same tables."
    literal(obstacle(project) or same, "caption")
    st.code(reproduction(project), language="bash", wrap_lines=True)


def _card(title: str, text: str) -> st.delta_generator.DeltaGenerator:
    with st.container(border=True):
        with st.container(gap=None):
            literal(title, "heading")
            literal(text, "caption")
        return st.container(horizontal=True)


def _csv(result: Computed) -> bytes:
    return csv_bytes(result.table)


def _bibtex(publication: Publication) -> bytes:
    return as_bibtex([*publication.manuscript.works]).encode()
