import zipfile
from dataclasses import replace
from io import BytesIO

import pandas as pd
import pytest

from lantm_core.core.provenance import SearchRecord
from lantm_core.core.settings import TextSettings
from lantm_core.features.field import sentences
from lantm_core.features.field.study import field_in
from lantm_core.features.history.searches import Searched
from lantm_core.features.topics.themes import grouping_edits
from lantm_core.project.archive import packed
from lantm_core.publish.bundle import bundle
from lantm_core.publish.publication import Publication
from lantm_core.publish.word import WORD_FILE
from lantm_core.results.csv import csv_bytes
from lantm_core.results.result import Study
from tests.support.field import with_details
from tests.support.manuscripts import methods_of

SEARCH = SearchRecord(database="Scopus", query='TITLE("tides")', date="2019-06-30")


@pytest.fixture
def detailed(workspace, run):
    project = workspace.add(with_details(run), "Planted")
    project.decide(Searched(files=("planted.csv",), search=SEARCH))
    project.add_edit(*grouping_edits(project.topics, {"Sea and sky": [1, 2], "Land": [3, 4]}))
    return project


def test_the_tables_have_their_fixed_names_and_add_up(detailed):
    tables = {
        name: pd.read_csv(BytesIO(csv_bytes(table)))
        for name, table in Publication(Study.of(detailed)).tables.items()
    }
    values = tables["field"].set_index("measure")["value"]
    expected = {"documents": 160, "journals": 4, "authors": 4, "mean_citations": 79.5}
    assert values[list(expected)].to_dict() == expected
    assert (values["first_year"], values["last_year"]) == (2000, 2019)
    leaders, cited = tables["leaders"], tables["most_cited"]
    assert list(leaders)[:5] == ["kind", "topic", "name", "documents", "citations"]
    assert list(cited)[:6] == ["topic", "rank", "id", "title", "times_cited", "cited_in_collection"]
    assert set(leaders["topic"]) == set(cited["topic"]) == {"all", "1", "2", "3", "4"}
    assert cited.iloc[0][["topic", "rank", "id", "times_cited"]].tolist() == ["all", 1, "d159", 159]
    whole, *divided = (
        table.query("kind != 'reference'")
        .groupby(["kind", "name"])[["documents", "citations"]]
        .sum()
        for table in (
            leaders.query("topic == 'all'"),
            leaders.query("topic != 'all'"),
            tables["leaders_by_theme"],
        )
    )
    assert all(whole.equals(table) for table in divided)
    assert tables["field_by_theme"]["documents"].sum() == 160


def test_a_caption_says_when_it_cuts_through_equals(project):
    """The journals have 54, 53 and 53 documents."""
    said = [sentences.against("journal", count, Study.of(project)) for count in (1, 2, 3)]
    assert ["not shown" in one for one in said] == [False, True, False]
    assert "tied in documents with one other" in said[1]


def test_the_methods_name_the_language(workspace, run):
    vocabulary = run.vocabulary.model_copy(update={"settings": TextSettings(), "language": "en"})
    project = workspace.add(replace(run, vocabulary=vocabulary), "x")
    assert "Titles and texts, read as English, were" in methods_of(project)


def test_a_negative_figure_stays_a_number():
    values = pd.Series([3, -1.5, None], dtype=object)
    assert csv_bytes(pd.DataFrame({"value": values})).split()[1:3] == [b"3", b"-1.5"]


def test_the_methods_tell_the_search_and_travel_in_the_project_file(detailed, workspace):
    copy = workspace.add_file(BytesIO(packed(detailed)), "x.lantm")
    assert field_in(Study.of(copy)).searches == {"planted.csv": SEARCH}
    paragraph = methods_of(copy)
    for fact in (
        'We searched Scopus on 2019-06-30 for “TITLE("tides")”.',
        "published from 2000 to 2019",
        "2019 was unfinished at the time of the search",
        "article (120) and review (40)",
        "counted in full for its source, each author",
        "“Sea and sky” (1 and 2)",
        "Bonferroni correction for 4 topics, or for 2 themes",
    ):
        assert fact in paragraph


def test_the_methods_say_how_coupling_links_were_made(workspace, run):
    links = run.corpus.links.copy()
    links.loc[:9, "kind"] = "coupling"
    project = workspace.add(replace(run, corpus=replace(run.corpus, links=links)), "x")
    assert "10 links by bibliographic coupling" in methods_of(project)
    assert "fewer than 5 citation links was joined to up to 5" in methods_of(project)


def test_the_field_can_be_exported_before_training(run, workspace):
    archive = zipfile.ZipFile(BytesIO(bundle(Publication(Study(run.corpus)))))
    wanted = {WORD_FILE, "tables.xlsx", "tables/leaders.csv", "figures/per_year.pdf"}
    assert wanted <= set(archive.namelist())
