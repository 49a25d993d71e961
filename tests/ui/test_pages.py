"""What all pages have in common, and the Train page, without a browser."""

from pathlib import Path

import pytest

from lantm_core.project.drafts import add_draft, current_draft
from lantm_core.ui import jobs, navigation

PAGES = sorted(path.stem for path in Path(__file__).parents[2].glob("pages/*.py"))


def shown(app):
    return " ".join(element.proto.body for element in app.main.get("html"))


@pytest.mark.parametrize("name", [name for name in PAGES if name != "data"])
def test_a_page_with_nothing_to_show_says_what_to_do(open_page, name):
    app = open_page(name)
    assert "lantm-empty" in shown(app)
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
    next(button for button in app.button if button.label == "Train").click().run()
    ((task),) = started
    assert (task.settings.model.topics, task.settings.model.xi) == (6, 0)
    assert task.settings.text.stop_words == ("oceana",)


def test_an_uploaded_project_can_be_trained_again(open_page, workspace, project):
    open_page("train").button[0].click().run()
    assert len(current_draft(workspace).corpus) == len(project.run.corpus)
