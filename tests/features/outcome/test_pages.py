from html import escape
from io import BytesIO
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect
from streamlit.testing.v1 import AppTest

from lantm_core.features.outcome import results, view
from lantm_core.features.outcome.marks import Marks
from lantm_core.features.outcome.results import FEATURE, predictions_table, scores_table
from lantm_core.project.archive import opened
from lantm_core.project.drafts import add_draft
from lantm_core.results.computed import Computed
from lantm_core.results.result import Study
from lantm_core.training.outcomes.scores import influence_of
from tests.support.browser import downloaded
from tests.support.explored import text_of
from tests.support.manuscripts import untraced_numbers
from tests.support.reviews import BAD, GOOD, review_corpus


def scores_on(app):
    return app.dataframe[0].value.to_csv()


def test_other_models_are_told_how_to_get_an_outcome(project, open_page):
    assert "not trained to predict" in text_of(open_page("outcome"))


def test_a_number_is_shown_beside_its_baselines(workspace, stars_run, open_page):
    workspace.add(stars_run, "Stars")
    app = open_page("outcome")
    for words in ("RMSE", "R²", "Ridge regression on TF-IDF", "Always the mean"):
        assert words in scores_on(app)
    assert app.dataframe[1].value["Prediction"].is_monotonic_decreasing


def test_unlabelled_rows_are_ranked_and_explained_with_class_names_as_text(
    workspace, review_run, open_page
):
    project = workspace.add(review_run, "Reviews")
    table = open_page("outcome").dataframe[1].value
    assert len(table) == 60
    assert table["Probability"].is_monotonic_decreasing
    assert table["Prediction"].iat[0] == min(GOOD, BAD, key=list(review_run.dataset.labels).count)
    row = int(review_run.predictions.values[:, 1].argmax())
    page = text_of(open_page("document", project=project.id, selected_document=row))
    assert "Predicted: =good &lt;b&gt;" in page
    assert GOOD not in page


def test_each_score_is_that_of_the_model_beside_it(workspace, review_run, open_page):
    project = workspace.add(review_run, "Reviews")
    tested, predicted = (
        results.tested_table(project),
        predictions_table(project).query("used_for == 'test'"),
    )
    own, regression, *_ = scores_table(project).to_dict("records")
    assert own["model"] == "NA-WE-SLDA" and own["documents"] == len(tested) == len(predicted)
    for scores, table in ((own, tested), (regression, predicted)):
        assert scores["accuracy"] == pytest.approx(table["label"].eq(table["prediction"]).mean())
    page = open_page("outcome")
    assert f"{own['cross_entropy']:.3f}" in scores_on(page)
    assert escape(influence_of(review_run.ranking)) in text_of(page)
    for result in FEATURE.results:
        assert not untraced_numbers(Computed(result, Study.of(project)))


def test_an_earlier_versions_marks_stay_in_the_predictions(workspace, review_run):
    project, id = workspace.add(review_run, "Reviews"), review_run.corpus.documents["id"][250]
    project.decide(Marks(labels={id: GOOD}))
    marked = predictions_table(project).query("used_for == 'marked'")
    assert marked[["id", "label"]].to_numpy().tolist() == [[id, GOOD]]


def test_the_download_is_in_the_order_on_screen(workspace, stars_run, open_page, monkeypatch):
    files = []
    monkeypatch.setattr(view, "download", lambda label, make, name: files.append(make()))
    workspace.add(stars_run, "Stars")
    app = open_page("outcome")
    shown = app.selectbox[1].set_value("Lowest first").run().dataframe[1].value["Prediction"]
    assert shown.is_monotonic_increasing
    assert pd.read_csv(BytesIO(files[-2]))["prediction"].tolist() == pytest.approx(shown.tolist())


def test_a_project_of_format_1_shows_its_stored_scores(workspace, open_page):
    stored = Path(__file__).parents[2] / "formats/v1/na-we-slda.lantm"
    with opened(stored) as old:
        workspace.add(old.run, "Old")
        accuracy = old.run.record.metrics["tfidf_accuracy"]
    scores = scores_on(open_page("outcome"))
    assert f"{accuracy:.3f}" in scores
    assert "predictions.csv" not in scores


@pytest.mark.parametrize("shared", [False, True])
def test_only_a_private_server_opens_other_vectors(shared, monkeypatch, workspace):
    def page(draft):
        import streamlit as st

        from lantm_core.features.outcome.view import supervised_options
        from lantm_core.models import MODELS
        from lantm_core.models.slda.settings import SldaSettings
        from lantm_core.ui.forms import may_open_vectors

        supervised_options(MODELS["na-we-slda"], draft)
        st.session_state["opens"] = may_open_vectors(SldaSettings(vectors="/data/vectors.txt"))

    monkeypatch.setattr(view, "is_shared", lambda: shared)
    monkeypatch.setattr("lantm_core.ui.forms.is_shared", lambda: shared)
    draft = add_draft(workspace, review_corpus(documents=30), "Reviews")
    app = AppTest.from_function(page, args=(draft,), default_timeout=60).run()
    assert not app.session_state["opens"]
    assert len(app.selectbox[0].options) == (4 if shared else 5)
    assert len(app.checkbox) == (0 if shared else 1)


@pytest.mark.browser
def test_a_pasted_text_and_an_upload_get_topics_papers_and_a_prediction(app, review_run, tmp_path):
    app.workspace.add(review_run, "Reviews")
    page = app.open("topics")
    page.get_by_text("New documents", exact=True).click()
    page.get_by_label("Title and abstract").fill(
        "oceana oceanb oceanc awful dreadful horrid dismal"
    )
    page.get_by_role("button", name="Find its topics").click()
    expect(page.get_by_text(f"Predicted: {BAD}")).to_be_visible()
    expect(page.locator(".document-list li")).to_have_count(10)

    (tmp_path / "more.csv").write_text("id,text\na,planeta superb lovely splendid\nb,zzz\n")
    page.get_by_role("tab", name="Upload files").click()
    page.locator("input[type=file]").set_input_files(tmp_path / "more.csv")
    expect(page.get_by_text("more.csv")).to_be_visible()
    app.settle()
    page.get_by_role("button", name="Find their topics").click()
    expect(page.get_by_text("2 new documents")).to_be_visible()
    file = downloaded(page.get_by_test_id("stDownloadButton").get_by_text("Topics", exact=True))
    table = pd.read_csv(file, keep_default_na=False)
    assert table["prediction"][0] == f"'{GOOD}"
    assert table["warning"].tolist() == ["", "no known word"]
