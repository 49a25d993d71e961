import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from lantm_core.core.settings.vectors import ENGLISH_VECTORS, MULTILINGUAL_VECTORS
from lantm_core.features.new_documents.prediction import predict
from lantm_core.features.tuning.stability import resample
from lantm_core.project.project import Project
from lantm_core.training.encoder_advice import for_languages, language_warnings
from lantm_core.training.fitting import train_run
from lantm_core.training.run import split_options
from tests.support.encoder import write_encoder
from tests.support.manuscripts import methods_of
from tests.support.planted import planted_corpus

NEW = [pd.DataFrame({"text": ["seaa seab seac", "motora motorb motorc"]})]


def test_a_project_keeps_its_vectors_and_its_methods_name_the_encoder(
    encoded_run, workspace, project, encoder
):
    stored = Project(workspace.add(encoded_run, "Planted").folder)
    assert np.array_equal(stored.run.dataset.sentence_vectors, encoded_run.dataset.sentence_vectors)
    assert "by the encoder tiny-encoder" in methods_of(stored)
    assert encoder not in methods_of(stored)
    assert "sentence" not in methods_of(project)


def test_a_refit_needs_neither_the_encoder_nor_the_cache(encoded_run, encoder, tmp_path):
    copy = shutil.copytree(encoder, tmp_path / "copy")
    settings = encoded_run.settings
    settings = settings.changed(model=settings.model.changed(meaning=str(copy)))
    parent = train_run(planted_corpus(documents=40), settings)
    larger = train_run(planted_corpus(), settings, known=parent)
    assert larger.dataset.sentence_vectors == pytest.approx(
        encoded_run.dataset.sentence_vectors, abs=5e-3
    )
    shutil.rmtree(copy)
    smaller = train_run(parent.corpus, settings, known=larger)
    assert np.array_equal(smaller.dataset.sentence_vectors, parent.dataset.sentence_vectors)


def test_a_resample_keeps_each_vector_with_its_document(encoded_run):
    whole, sample = encoded_run.dataset, resample(encoded_run.dataset, 0)
    rows = (sample.tfidf @ whole.tfidf.T).toarray().argmax(axis=1)
    assert np.array_equal(sample.sentence_vectors, whole.sentence_vectors[rows])


def test_a_projects_own_encoder_is_opened_only_on_request(encoded_run, encoder, tmp_path):
    def remarks(**options):
        return [w for w in predict(encoded_run, NEW, **options).warnings if "words alone" in w]

    assert "unless you ask for it (--meaning)" in remarks()[0]
    assert "is not the sentence encoder" in remarks(meaning=write_encoder(tmp_path, width=12))[0]
    assert remarks(meaning=encoder) == remarks(meaning="none") == []


def test_the_methods_say_how_the_vectors_were_used(encoded_run):
    def told(corpus=encoded_run.corpus, **changes):
        settings = encoded_run.settings.model.changed(**changes)
        return " ".join(encoded_run.model.methods(settings, corpus))

    unlinked = replace(encoded_run.corpus, links=encoded_run.corpus.links[:0])
    assert "without links was joined to its 10 nearest in meaning" in told()
    assert "its 10 nearest in meaning" in told(unlinked) and "similar texts" not in told(unlinked)
    assert "joined" not in told(xi=0) and "prior" in told(xi=0)


def test_new_documents_in_other_words_find_their_topics(encoded_run, encoder):
    predicted = predict(encoded_run, NEW, meaning=encoder)
    ocean, engine = encoded_run.fit.theta[[0, 3]].argmax(axis=1)
    assert predicted.inference.theta.argmax(axis=1).tolist() == [ocean, engine]


def test_topics_that_go_by_language_are_warned_of(encoded_run):
    def warnings(german, encoder=MULTILINGUAL_VECTORS):
        texts = np.where(german, "das ist der Garten und die See", "this is the garden and the sea")
        documents = encoded_run.corpus.documents.assign(title="", text=texts)
        corpus = replace(encoded_run.corpus, documents=documents)
        settings = encoded_run.settings.model.changed(meaning=encoder)
        return language_warnings(corpus, encoded_run.vocabulary, encoded_run.fit, settings)

    rows = np.arange(160)  # the topic is row % 4
    assert warnings(rows < 40) == []
    assert "go by language" in warnings((rows % 4 == 0) | (rows < 24))[0]
    assert "knows only English" in warnings(rows < 40, ENGLISH_VECTORS)[0]


def test_two_languages_get_the_multilingual_encoder_unless_the_user_chose():
    def chosen(texts, **options):
        corpus = planted_corpus(documents=len(texts))
        corpus = replace(corpus, documents=corpus.documents.assign(title="", text=texts))
        return for_languages(split_options(options)[1], corpus).model.meaning

    english = ["this is the garden and the sea"] * 30
    french = ["les effets de la marche sur le sommeil dans une cohorte"] * 10
    assert (
        chosen(english + french)
        == chosen(english + ["景気は良くなっている"] * 10)
        == MULTILINGUAL_VECTORS
    )
    assert (
        chosen(english + french, meaning="none") == chosen(english + french, model="lda") == "none"
    )
    assert chosen(english) == chosen(french + ["Marche et sommeil"] * 30) == "none"
