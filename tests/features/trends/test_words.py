from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from lantm_core.core.corpus import Corpus
from lantm_core.core.settings import TextSettings
from lantm_core.features.trends.tables import typed_words, using, words_by_year
from lantm_core.text import count_words

PAPERS = [
    (2020, "Machine learning (ML) for colour", "Our study of C++.", "Ethics; Industry 4.0"),
    (2020, "ML in HTML", "Color studies with data. Science follows TGF-beta.", ""),
    (2021, "Machine-learning", "On bioethics, TGF-β and C.", "data science"),
    (2021, "Colourful machines", "The ethics of 機械学習の研究.", "Learning"),
]


@pytest.fixture(scope="module")
def papers(run):
    corpus = Corpus(pd.DataFrame(PAPERS, columns=["year", "title", "text", "author_keywords"]))
    vocabulary, _ = count_words(corpus.texts * 2, TextSettings(language="en"))
    return replace(run, corpus=corpus, vocabulary=vocabulary)


@pytest.mark.parametrize(
    ("word", "rows"),
    [
        ("machine learning", [0, 2]),  # two letters stand for too many things, unless typed
        ("ml", [0, 1, 2]),
        ("machine learning (ML)", [0, 1, 2]),
        ("COLOR", [0, 1]),
        ("study", [0, 1]),
        ("ethics", [0, 3]),
        ("data science", [2]),
        ("Industry 4.0", [0]),
        ("C++", [0]),
        ("機械学習", [3]),
        ("TGF-β", [1, 2]),
        ("a.*(", []),
    ],
)
def test_a_word_is_found_whole_in_any_form_and_as_its_acronym(papers, word, rows):
    assert np.flatnonzero(using(papers, word)).tolist() == rows


def test_shares_are_of_the_years_documents_or_of_those_with_keywords(papers):
    columns, years = ["year", "documents", "of_documents", "share"], papers.corpus.years
    anywhere = words_by_year(papers, ["ethics"], years)
    assert anywhere[columns].to_numpy().tolist() == [[2020, 1, 2, 0.5], [2021, 1, 2, 0.5]]
    keywords = words_by_year(papers, ["ethics"], years, keywords_only=True)
    assert keywords[columns].to_numpy().tolist() == [[2020, 1, 1, 1], [2021, 0, 2, 0]]


def test_typed_words_are_cut_at_commas_and_semicolons():
    assert typed_words(" a  b;c,, C ,?") == ["a b", "C"]
