import numpy as np
import pytest

from lantm_core.features.topics import documents
from lantm_core.features.topics.documents import topic_mentions
from tests.support.planted import THEMES


def theme_of(topics, number):
    return topics.words[topics.column(number)][0][:-1]


def test_typical_and_most_cited_documents_are_of_the_topics_theme(project):
    run, topics = project.run, project.topics
    for number in topics.numbers:
        typical = documents.topic_documents(run, topics, number)[:5]
        cited = documents.most_cited_documents(run.corpus, topics, number, 5)
        assert {THEMES[row % 4] for row in (*typical, *cited)} == {theme_of(topics, number)}
        own = np.sort(run.corpus.cited_in_collection[topics.main_numbers == number])
        assert run.corpus.cited_in_collection[cited].tolist() == own[:-6:-1].tolist()


def test_similar_documents_share_the_theme_and_exclude_the_document(run):
    rows, similarity = documents.similar_documents(run, 41, 8)
    assert set(rows % 4) == {1}
    assert 41 not in rows
    assert (np.diff(similarity) <= 0).all()


def test_search_takes_patterns_literally(run):
    assert documents.search_documents(run.corpus, "10.1000/D159").tolist() == [159]
    assert len(documents.search_documents(run.corpus, "ocean.* (")) == 0


def test_citations_keep_their_direction(run):
    cites, citing = documents.cited_and_citing(run.corpus, 40)
    assert cites.max() < 40 < citing.min()


@pytest.mark.parametrize("row", [0, 1])
def test_words_are_tinted_by_their_own_theme(project, row):
    text = project.run.corpus.documents["text"][row]
    mentions = topic_mentions(project.run, project.topics, row, text)
    assert len(mentions) > 25
    right = [text[start : end - 1] == theme_of(project.topics, n) for start, end, n in mentions]
    assert np.mean(right) > 0.95
    assert topic_mentions(project.run, project.topics, row, "") == []
