"""What all pages have in common, and the main ones, without a browser."""

from pathlib import Path

import pytest

from lantm_core.core.topics import Edit
from lantm_core.models.slda.settings import SldaSettings
from lantm_core.project.drafts import add_draft, current_draft
from lantm_core.training.fitting import train_run
from lantm_core.ui import jobs, navigation
from tests.support.explored import add_mapped, html, labelled, text_of, text_only

PAGES = sorted(path.stem for path in Path(__file__).parents[2].glob("pages/*.py"))


@pytest.mark.parametrize("name", [name for name in PAGES if name != "data"])
def test_a_page_with_nothing_to_show_says_what_to_do(open_page, name):
    app = open_page(name)
    assert "lantm-empty" in html(app)
    assert [link.proto.page for link in app.main.get("page_link")] == ["data"]


def test_the_menu_has_ten_pages_and_projects_can_be_reached_without_one(open_page):
    listed = [name for name, page in navigation.PAGES.items() if page.section and name != "outcome"]
    assert len(listed) == 10 and sorted(navigation.PAGES) == PAGES
    assert [link.proto.page for link in open_page("data").sidebar.get("page_link")] == ["projects"]


def test_with_documents_but_no_topics_a_page_leads_to_train(open_page, workspace, run):
    add_draft(workspace, run.corpus, "Planted")
    assert [link.proto.page for link in open_page("map").main.get("page_link")] == ["train"]


def test_train_sends_the_widgets_values_and_the_drafts_words(
    open_page, workspace, run, monkeypatch
):
    started = []
    monkeypatch.setattr(jobs, "start", started.append)
    add_draft(workspace, run.corpus, "Planted", {"stop_words": ["oceana"]})
    app = open_page("train")
    app.number_input[0].set_value(6)
    app.slider[0].set_value(0.0)
    labelled(app.button, "Train").click().run()
    ((task),) = started
    assert (task.settings.model.topics, task.settings.model.xi) == (6, 0)
    assert task.settings.text.stop_words == ("oceana",)


def test_an_uploaded_project_can_be_trained_again(open_page, workspace, project):
    open_page("train").button[0].click().run()
    assert len(current_draft(workspace).corpus) == len(project.run.corpus)


@pytest.mark.parametrize("model", ["lantm", "lda", "na-we-slda"])
def test_pages_work_for_any_model_without_links_years_or_titles(open_page, workspace, run, model):
    settings = run.settings
    if model != "lantm":
        settings = settings.changed(model=SldaSettings(model=model, topics=4, vectors="none"))
    project = add_mapped(workspace, train_run(text_only(run.corpus), settings))
    assert html(open_page("topics")).count("<article") == 4
    assert "Most typical documents" in html(
        open_page("topics", project=project.id, selected_topic=2)
    )
    assert "160 documents." in html(open_page("map"))
    assert "30 of 160 documents" in html(open_page("document"))
    assert "<mark" in html(open_page("document", project=project.id, selected_document=3))


def test_hide_show_and_undo(open_page, project):
    app = open_page("topics", project=project.id, selected_topic=2)
    assert html(labelled(app.button, "Hide").click().run()).count("<article") == 3
    assert html(labelled(app.button, "Show hidden topic 2").click().run()).count("<article") == 4
    labelled(app.button, "Undo showing topic 2").click().run()
    assert project.topics.numbers == (1, 3, 4)


def test_a_refused_edit_is_explained_and_not_stored(open_page, project):
    project.add_edit(Edit(action="hide", topics=(3, 4)))
    app = open_page("topics", project=project.id, selected_topic=1)
    labelled(app.button, "Hide").click().run()
    assert "fewer than two topics" in text_of(app)
    assert len(project.edits) == 1
