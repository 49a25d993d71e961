import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import rispy
from click.testing import CliRunner

from lantm_core.cli import main
from lantm_core.core.errors import LantmError
from lantm_core.core.settings import ImportSettings
from lantm_core.core.topics import Edit
from lantm_core.features.new_documents.prediction import (
    new_documents_table,
    papers_to_cite,
    papers_to_cite_ris,
    predict,
    recognise,
)
from lantm_core.features.new_documents.tasks import PredictionTask, latest_predicted
from lantm_core.features.outcome.results import predictions_table, topic_outcomes_table
from lantm_core.models.slda import embedding
from lantm_core.project.archive import pack
from lantm_core.training.outcomes import parts
from tests.support.reviews import BAD, GOOD, UNSEEN_BLAME, UNSEEN_PRAISE, write_glove

NEW = pd.DataFrame(
    {
        "id": ["007", "b", "c"],
        "text": ["oceana oceanb oceanc oceand", "planeta planetb planetc", "zzz qqq"],
    }
)
UNSEEN = pd.DataFrame(
    {"text": [f"oceana oceanb{f' {w}' * 4}" for w in (UNSEEN_PRAISE, UNSEEN_BLAME)]}
)


def chance_of_good(predicted):
    predictions = predicted.inference.predictions
    return predictions.values[:, predictions.classes.index(GOOD)]


def test_new_documents_get_topics_and_papers_and_the_run_does_not_move(run):
    before = run.fit.theta.copy()
    predicted = predict(run, [NEW])
    assert list(predicted.inference.theta[:2].argmax(axis=1)) == list(before[:2].argmax(axis=1))
    cited = predicted.suggestions.groupby("source")["target"].agg(lambda rows: set(rows % 4))
    assert cited.to_dict() == {0: {0}, 1: {1}}
    assert "ids c" in predicted.warnings[-1]
    assert np.array_equal(run.fit.theta, before)


def test_links_place_a_document_without_known_words(run):
    links = pd.DataFrame({"source": "c", "target": ["d2", "d6", "d10"]})
    predicted = predict(run, [NEW], [links])
    assert predicted.inference.theta[2].argmax() == run.fit.theta[2].argmax()
    assert predicted.documents["links"].tolist() == [0, 0, 3]


def test_a_text_on_another_subject_gets_no_topics_and_no_papers(project):
    text = "stained glass windows of gothic cathedrals were coloured with metallic salts oceana"
    predicted = predict(project.run, [pd.DataFrame({"text": [text, NEW["text"][0]]})])
    table = new_documents_table(project, predicted)
    assert predicted.documents["known_words"].tolist() == [1, 4]
    assert table.filter(like="topic").isna().all(axis=1).tolist() == [True, False]
    assert table["warning"].tolist() == ["too little in common", ""]
    assert set(predicted.suggestions["source"]) == {1}


def test_a_new_document_of_a_hidden_topic_is_given_no_other(project):
    project.add_edit(Edit(action="hide", topics=(project.topics.main_numbers[0],)))
    table = new_documents_table(project, predict(project.run, [NEW[:2]]))
    assert table["main_topic"].isna().tolist() == [True, False]


def test_the_papers_to_cite_can_be_found_again(project):
    predicted = predict(project.run, [NEW[:1]])
    cited = project.run.corpus.documents.iloc[predicted.suggestions["target"]]
    fields = ["authors", "year", "journal", "doi"]
    assert (
        papers_to_cite(project, predicted)[fields].values.tolist() == cited[fields].values.tolist()
    )
    records = rispy.loads(papers_to_cite_ris(project, predicted).decode())
    assert [record["doi"] for record in records] == cited["doi"].tolist()
    assert records[0]["notes"] == ["Suggested for: 007"]


def test_the_table_follows_edits_and_flags_a_document_without_known_words(project):
    project.add_edit(Edit(action="merge", topics=(1, 2)))
    table = new_documents_table(project, predict(project.run, [NEW]))
    assert list(table)[:5] == ["id", "main_topic", "topic_1", "topic_3", "topic_4"]
    assert table.filter(like="topic_").sum(axis=1).tolist() == pytest.approx([1, 1, 0])
    assert table["warning"].tolist() == ["", "", "no known word"]


def test_the_columns_chosen_for_training_serve_again_but_need_not(run):
    report = run.corpus.report.model_copy(
        update={"settings": ImportSettings(text_column="remark", id_column="key", label="stars")}
    )
    chosen = replace(run, corpus=replace(run.corpus, report=report))
    named = pd.DataFrame({"text": ["zzz"], "remark": ["oceana oceanb"]})
    assert predict(chosen, [named]).documents["known_words"].tolist() == [2]
    assert predict(chosen, [NEW]).documents["known_words"].tolist() == [4, 3, 0]


def test_a_training_text_is_predicted_as_it_was_whatever_comes_with_it(stars_run):
    texts = stars_run.corpus.documents[["text"]][:20]
    together = predict(stars_run, [texts]).inference
    documents = parts.Documents.of(stars_run.dataset, stars_run.predictor.reading)
    in_training = parts.predict(stars_run.ranking.ranker, documents, np.arange(20))
    assert together.predictions.values == pytest.approx(in_training, abs=1.5)
    alone = predict(stars_run, [texts[:1]]).inference
    assert alone.predictions.values[0] == pytest.approx(together.predictions.values[0])
    assert alone.theta[0] == pytest.approx(together.theta[0])


def test_unseen_words_count_through_their_vectors(review_run, glove):
    praised, blamed = chance_of_good(predict(review_run, [UNSEEN], vectors=str(glove)))
    assert praised > 0.7 > 0.3 > blamed


def test_a_path_inside_a_project_is_never_read(review_run, monkeypatch):
    monkeypatch.setattr(embedding, "word_vectors", None)
    predicted = predict(review_run, [UNSEEN])
    assert np.ptp(chance_of_good(predicted)) == 0
    assert "2 words that training never saw were not used" in predicted.warnings[0]


def test_missing_or_different_vectors_are_left_out_with_a_warning(review_run, tmp_path):
    other = write_glove(tmp_path / "other.txt")
    other.write_text(other.read_text().replace(" 0 ", " 1 "))
    for path, cause in [(other, "not the vectors"), (tmp_path / "gone.txt", "no file")]:
        predicted = predict(review_run, [UNSEEN], vectors=str(path))
        assert cause in predicted.warnings[0]
        assert np.ptp(chance_of_good(predicted)) == 0


@pytest.mark.parametrize("name", ["word_counts", "background", "layer_b", "vector_map", "roles"])
def test_damaged_weights_get_a_message(review_run, name):
    weights = review_run.fit.weights | {name: np.zeros((2, 2), np.float32)}
    with pytest.raises(LantmError, match="damaged"):
        predict(replace(review_run, fit=replace(review_run.fit, weights=weights)), [NEW])


def test_the_tables_of_a_supervised_project(workspace, review_run):
    project = workspace.add(review_run, "Reviews")
    table = predictions_table(project)
    chances = [f"p_{BAD}", f"p_{GOOD}"]
    assert list(table) == ["id", "title", "label", "used_for", "prediction", *chances, "held_out"]
    tested = table[table["used_for"] == "test"]
    assert (tested["label"] == tested["prediction"]).mean() == review_run.record.metrics["accuracy"]
    held = table[table["held_out"]]
    assert (held["label"] == held["prediction"]).mean() == review_run.record.metrics["cv_accuracy"]
    assert list(topic_outcomes_table(project)) == ["topic", "name", f"push_{BAD}", f"push_{GOOD}"]


def test_a_saved_project_predicts_in_a_new_process(workspace, review_run, glove, tmp_path):
    pack(workspace.add(review_run, "Reviews"), tmp_path / "p.lantm")
    UNSEEN.to_csv(tmp_path / "new.csv", index=False)
    flags = ["--out=out.csv", "--suggestions=cite.csv", f"--vectors={glove}"]
    command = [sys.executable, "-m", "lantm_core", "predict", "p.lantm", "new.csv", *flags]
    subprocess.run(command, cwd=tmp_path, check=True, env=os.environ | {"PYTHONHASHSEED": "7"})
    table = pd.read_csv(tmp_path / "out.csv")
    assert table["prediction"].tolist() == [f"'{GOOD}", BAD]
    expected = chance_of_good(predict(review_run, [UNSEEN], vectors=str(glove)))
    assert table[f"p_{GOOD}"].to_numpy() == pytest.approx(expected)
    assert len(pd.read_csv(tmp_path / "cite.csv")) == 20


def test_bad_input_exits_with_2_and_loses_nothing(project, tmp_path):
    saved, empty, out = tmp_path / "p.lantm", tmp_path / "empty.csv", tmp_path / "out.csv"
    pack(project, saved)
    empty.touch()
    NEW.to_csv(out, index=False)
    before = out.read_bytes()
    for given, named in [
        ((saved, empty), "empty.csv"),
        ((empty, out), "one of the inputs"),
        ((empty, empty), "damaged"),
    ]:
        result = CliRunner().invoke(main, ["predict", *map(str, given), f"--out={out}"])
        assert (result.exit_code, out.read_bytes()) == (2, before)
        assert named in result.stderr


def test_a_pasted_paper_is_recognised_and_keeps_its_own_suggestions(project, run):
    texts = run.corpus.documents["text"]
    like_it = " ".join(reversed(texts[7].split()))
    new = pd.DataFrame({"text": [f"A title.\n{texts[7]} © 2020", like_it, "zzz"]})
    predicted = predict(run, [new])
    assert predicted.documents["same_as"].tolist() == [7, -1, -1]
    own = run.suggestions.query("source == 7")["target"].tolist()
    assert predicted.suggestions.query("source == 0")["target"].tolist() == own

    table = new_documents_table(project, predicted)
    assert table["same_as"].tolist() == [run.corpus.documents["id"][7], "", ""]
    assert table["warning"].tolist() == ["already in the collection", "", "no known word"]
    assert table["main_topic"].isna().tolist() == [False, False, True]


def test_a_doi_decides_and_a_title_must_be_long_and_whole(load):
    long = "A survey of topic models for citation networks"
    known = load({"known.csv": f"id,title,text,doi\n1,{long},a,10.1000/a\n2,Editorial,b,\n"})
    rows = [
        "Another title,c,https://doi.org/10.1000/A",
        f"{long.upper()}.,d,",
        f"{long},e,10.1000/b",
        f"{long} in physics,f,",
        "Editorial,g,",
    ]
    new = load({"new.csv": "\n".join(["title,text,doi", *rows])})
    none_alike = pd.DataFrame({"source": [], "target": []})
    assert recognise(new, known, none_alike).tolist() == [0, 0, -1, -1, -1]


def test_each_project_has_its_own_new_documents(workspace, run):
    projects = {text: workspace.add(run, "Planted") for text in ("oceana", "planeta")}
    for text, project in projects.items():
        PredictionTask(project=project.id, text=text).run(workspace, lambda step: None)
    for text, project in projects.items():
        assert latest_predicted(project).documents["heading"].tolist() == [text]
