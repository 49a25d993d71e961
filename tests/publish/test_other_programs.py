"""Our files, opened by programs that share no code with their writers."""

import subprocess
from io import BytesIO
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from lantm_core.features.links.cited_works import missed_papers, missed_ris
from lantm_core.features.map.networks import gexf
from lantm_core.features.topics.tables import documents_ris, topic_documents_table
from lantm_core.publish.publication import Publication
from lantm_core.results.result import Study
from tests.support.hostile import HOSTILE_NAMES, HOSTILE_TITLE

OFFICE, TABLE, TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "table", "text")
)


def cell_values(row):
    """A float where LibreOffice holds a number, and a string where it holds text."""
    for cell in row:
        if kind := cell.get(f"{OFFICE}value-type"):
            text = "".join(cell.find(f"{TEXT}p").itertext())
            value = float(cell.get(f"{OFFICE}value")) if kind == "float" else text
            yield from [value] * int(cell.get(f"{TABLE}number-columns-repeated", 1))


def test_libreoffice_reads_numbers_as_numbers_and_text_as_text(program, hostile, write, tmp_path):
    path, profile = (
        write("tables.xlsx", Publication(Study.of(hostile)).workbook()),
        (tmp_path / "profile").as_uri(),
    )
    arguments = [f"-env:UserInstallation={profile}", "--headless", "--convert-to", "fods", path]
    subprocess.run([program("soffice"), *arguments], cwd=tmp_path, check=True, timeout=120)
    book = ElementTree.parse(path.with_suffix(".fods"))
    formulas = {cell.get(f"{TABLE}formula") for cell in book.iter(f"{TABLE}table-cell")}
    assert formulas <= {None, "of:=TRUE()", "of:=FALSE()"}  # its way of holding a truth value

    def sheet(name):
        table = book.find(f".//{TABLE}table[@{TABLE}name='{name}']")
        header, *rows = filter(
            None, (list(cell_values(row)) for row in table.iter(f"{TABLE}table-row"))
        )
        return pd.DataFrame(dict(zip(header, row, strict=False)) for row in rows)

    topics, documents = sheet("topics"), sheet("document_topics")
    assert topics["name"].tolist() == list(HOSTILE_NAMES)
    assert topics["share"].tolist() == pytest.approx(hostile.topics.shares)
    assert set(documents["title"]) == {HOSTILE_TITLE}
    assert "{=1+1}" in set(documents["id"])
    assert set(map(type, documents["id"])) == {str}
    assert documents.filter(regex=r"^topic_\d").sum(axis=1).tolist() == pytest.approx([1] * 60)


def test_networkx_reads_the_gexf_with_its_links_and_typed_shares(project):
    graph, corpus = nx.read_gexf(BytesIO(gexf(project))), project.run.corpus
    assert (len(graph), graph.number_of_edges()) == (len(corpus), len(corpus.links))
    shares = sorted(share for _, share in graph.nodes(data="topic_1"))
    assert shares == pytest.approx(sorted(project.topics.theta[:, 0]), abs=1e-4)


def read_by_bibutils(program, ris):
    mods = subprocess.run([program("ris2xml")], input=ris, capture_output=True, check=True)
    return ElementTree.fromstring(mods.stdout).findall("{*}mods")


def title(record):
    return " ".join("".join(record.find("{*}titleInfo").itertext()).split())


def test_bibutils_reads_a_topics_documents(program, project):
    table = topic_documents_table(project, 1, np.arange(2)).assign(
        title=["Über Netze\nER  - ", "Second"],
        authors="Müller, A.; Li, B.",
        doi="10.1000/x",
        year=2001,
    )
    first, second = read_by_bibutils(program, documents_ris(table))
    assert title(first).startswith("Über Netze ER")
    assert title(second) == "Second"
    assert [n.text for n in first.findall("{*}name/{*}namePart[@type='family']")] == [
        "Müller",
        "Li",
    ]
    assert first.findtext(".//{*}dateIssued") == "2001"
    assert first.findtext(".//{*}identifier[@type='doi']") == "10.1000/x"


def test_bibutils_reads_the_missed_papers(program, project):
    papers = missed_papers(project)
    records = read_by_bibutils(program, missed_ris(papers))
    assert len(records) == papers["reference"].nunique() > 0
    assert all(map(title, records))
