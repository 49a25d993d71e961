"""Everything that can be exported, in one zip that opens on an index."""

import zipfile
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from io import BytesIO

from lantm_core.charts.print.formats import FORMATS
from lantm_core.core.numerics.threads import thread_count
from lantm_core.project.archive import packed
from lantm_core.publish.bibliography import as_bibtex, as_ris
from lantm_core.publish.features import FEATURES
from lantm_core.publish.publication import Publication
from lantm_core.publish.report import report_html
from lantm_core.publish.run_files import run_json
from lantm_core.publish.word import WORD_FILE, word_file
from lantm_core.results.csv import csv_bytes
from lantm_core.results.references import works_cited_in
from lantm_core.results.templating import filled

INDEX = "00_START_HERE.html"
_COMPRESSED = (".png", ".pdf", ".docx", ".xlsx", ".lantm")
_CONTENTS = {
    WORD_FILE: "The draft of your paper: methods, results, figures, tables and references.",
    "report.html": "The same text and every other result, with figures to explore.",
    "tables.xlsx": "Every table, a sheet each. The folder tables has them as CSV.",
    "references.ris": "The references, for Zotero or EndNote.",
    "references.bib": "The same, for LaTeX.",
    "methods.txt": "The methods of every result here, and the command that repeats the run.",
    "run.json": "The settings, versions and counts.",
    "project.lantm": "The project itself, with its abstracts.",
}


def bundle(publication: Publication) -> bytes:
    """Converting figures and packing leave the interpreter free, so they have the other cores."""
    buffer, threads = BytesIO(), max(thread_count() - 1, 1)
    with (
        zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        ThreadPoolExecutor(threads) as workers,
        ThreadPoolExecutor(1) as packer,
    ):

        def pack(name: str, content: bytes) -> None:
            method = zipfile.ZIP_STORED if name.endswith(_COMPRESSED) else None
            archive.writestr(name, content, method)

        files = {
            name: packer.submit(pack, name, made) for name, made in _files(publication, workers)
        }
        for packing in files.values():
            packing.result()
        first = {name: about for name, about in _CONTENTS.items() if name in files}
        pack(INDEX, _index(publication, first, list(files)))
        places = {name: place for place, name in enumerate(dict.fromkeys([INDEX, *first, *files]))}
        archive.filelist.sort(key=lambda entry: places[entry.filename])
    return buffer.getvalue()


def _files(publication: Publication, workers: Executor) -> Iterator[tuple[str, bytes]]:
    study = publication.study
    _ = publication.own_sections  # first, while a worker may still be finding the names
    figures = {one: workers.submit(one.file, "png") for one in publication.figures()}
    yield "report.html", report_html(publication)
    for name, table in publication.tables.items():
        yield f"tables/{name}.csv", csv_bytes(table)
    yield "tables.xlsx", publication.workbook()
    works = list(
        dict.fromkeys([*publication.manuscript.works, *works_cited_in(publication.methods)])
    )
    yield "references.bib", as_bibtex(works).encode()
    yield "references.ris", as_ris(works)
    for feature in FEATURES:
        yield from ((name, make()) for name, make in feature.files(study))
    if study.is_trained:
        yield "methods.txt", publication.methods_file()
        yield "run.json", run_json(study.project)
        if study.abstracts:  # it holds every text
            yield "project.lantm", packed(study.project)
    for figure, drawn in figures.items():
        yield f"figures/{figure.name}.csv", figure.file("csv")
        drawn.result()  # the PNG is made from the others
        yield from ((f"figures/{figure.name}.{kind}", figure.file(kind)) for kind in FORMATS)
    yield "figures/captions.txt", "".join(f"{f.name}: {f.caption}\n" for f in figures).encode()
    yield WORD_FILE, word_file(publication.manuscript)


def _index(publication: Publication, first: dict[str, str], names: list[str]) -> bytes:
    exhibits = [one for one in publication.manuscript.exhibits if one.kind == "Figure"]
    labels = {one.result: f"{one.label}. " for one in exhibits}
    results = sorted(publication.results, key=lambda one: [*labels, one].index(one))
    figures = [
        (page.name, labels.get(one, "") + page.title)
        for one in results
        for page in one.figures(publication.column)
    ]
    others = [name for name in names if "/" in name and not name.startswith(("figures", "tables"))]
    title = publication.manuscript.title
    return filled("index.html", name=title, first=first, figures=figures, others=others)
