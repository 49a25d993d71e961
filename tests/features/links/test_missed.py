from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import rispy

from lantm_core.core.corpus import Corpus
from lantm_core.core.topics import Edit
from lantm_core.features.links.cited_works import Ranking, missed_papers, missed_ris, missed_works
from lantm_core.results.csv import csv_bytes

MOST_CITED = Ranking(particular=False)
TITLE = "=1+1\nER  - \nTY  - BOOK"


@pytest.fixture
def citers(project):
    """The first documents of topics 1 and 2."""
    return [np.flatnonzero(project.topics.main_numbers == number)[:3] for number in (1, 2)]


@pytest.fixture
def citing(workspace, run, citers):
    works = pd.DataFrame(
        {
            "reference": ["Author A., 1990, J X", "Author B., Trees", "Never cited"],
            "doi": ["", "10.1000/b", ""],
            "title": ["", TITLE, ""],
            "authors": ["", "Author B.; Author C.", ""],
            "year": pd.array([None, 1999, None], dtype="Int64"),
        }
    )
    first, second = citers
    cites = pd.DataFrame({"document": [first[0], *first, second[0]], "work": [0, 1, 1, 1, 1]})
    corpus = replace(run.corpus, outside_works=works, outside_citations=cites)
    return workspace.add(replace(run, corpus=corpus), "Citing")


def test_each_topic_lists_its_most_cited_outside_works(citing, citers):
    table = missed_papers(citing, ranking=MOST_CITED)
    counts = table[["topic", "rank", "doi", "citations", "all_citations"]].to_numpy().tolist()
    assert counts == [[1, 1, "10.1000/b", 3, 4], [1, 2, "", 1, 1], [2, 1, "10.1000/b", 1, 4]]
    rows = sorted([*citers[0], citers[1][0]])
    assert table["cited_by"][0] == "; ".join(f"d{row}" for row in rows)
    assert missed_papers(citing, 2, MOST_CITED)["citations"].tolist() == [1]
    assert b"'=1+1" in csv_bytes(table)


def test_a_classic_that_every_topic_cites_is_listed_under_none(project):
    corpus, topics = project.run.corpus, project.topics
    cites = pd.DataFrame({"document": np.arange(len(corpus)), "work": 4})
    corpus = replace(
        corpus,
        outside_works=corpus.outside_works.iloc[[0, 1, 2, 3, 3]].reset_index(drop=True),
        outside_citations=pd.concat([corpus.outside_citations, cites]),
    )
    assert sorted(missed_works(corpus, topics)["work"]) == [0, 1, 2, 3]
    assert missed_works(corpus, topics, 1, MOST_CITED)["work"].tolist() == [4] * 4


def test_a_period_leaves_out_other_years_and_undated_works(citing):
    assert set(missed_papers(citing, ranking=Ranking(False, (1999, 2005)))["year"]) == {1999}
    assert missed_papers(citing, ranking=Ranking(False, (2000, 2005))).empty


def test_works_of_the_collections_own_years_come_before_older_ones(project):
    corpus, own = project.run.corpus, project.topics.rows(1)
    works = corpus.outside_works.iloc[:3].assign(year=pd.array([1980, 2010, 2011], "Int64"))
    cites = pd.DataFrame({"document": own[:8], "work": [0] * 5 + [1] * 2 + [2]})
    corpus = replace(corpus, outside_works=works, outside_citations=cites)
    for period_first, order in [(True, [1, 0, 2]), (False, [0, 1, 2])]:
        ranking = Ranking(particular=False, period_first=period_first)
        assert missed_works(corpus, project.topics, ranking=ranking)["work"].tolist() == order


def test_a_hidden_topics_citations_count_for_no_other_topic(citing):
    citing.add_edit(Edit(action="hide", topics=(2,)))
    table = missed_papers(citing, ranking=MOST_CITED)
    assert table[["topic", "citations", "all_citations"]].to_numpy().tolist() == [
        [1, 3, 4],
        [1, 1, 1],
    ]


def test_merged_topics_pool_their_citations(citing):
    citing.add_edit(Edit(action="merge", topics=(1, 2)))
    assert missed_papers(citing)["citations"].tolist() == [4, 1]


def test_ris_has_each_work_once_whatever_its_title_holds(citing):
    text = missed_ris(missed_papers(citing, ranking=MOST_CITED)).decode()
    assert text.startswith("TY  - JOUR\r\n")
    titled, untitled = rispy.loads(text)
    assert titled["title"] == "=1+1 ER - TY - BOOK"
    assert (titled["authors"], titled["year"]) == (["Author, B.", "Author, C."], "1999")
    assert titled["doi"] == "10.1000/b"
    assert titled["keywords"] == [f"Topic {label}" for label in citing.topics.labels[:2]]
    assert untitled["title"] == "Author A., 1990, J X"
    assert not {"doi", "year", "authors"} & untitled.keys()


def test_no_outside_works_give_empty_files(workspace, run):
    corpus = Corpus(run.corpus.documents, run.corpus.links)
    table = missed_papers(workspace.add(replace(run, corpus=corpus), "Inside"))
    assert table.empty and "doi" in table
    assert missed_ris(table) == b""
