"""Sentence vectors in the app, and what the shell says of a doubtful or an outdated project."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from huggingface_hub import constants

from lantm_core.core.errors import LantmError
from lantm_core.core.progress import silent
from lantm_core.core.settings.vectors import ENGLISH_VECTORS
from lantm_core.features.documents.search import query_vector
from lantm_core.features.documents.tasks import QueryTask
from lantm_core.features.steering.plan import pending_plan
from lantm_core.project.archive import packed
from lantm_core.project.drafts import add_draft, current_draft
from lantm_core.training.topics.diagnostics import OPENING
from lantm_core.ui import jobs
from tests.support.explored import add_mapped, labelled, text_of
from tests.support.planted import planted_corpus

QUERY = "seaa seab"  # no document holds these words, and every fourth is about the ocean
FORMAT_1 = Path(__file__).parents[2] / "formats/v1/workspace.zip"


@pytest.fixture
def no_models(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))


def test_the_switch_is_off_then_suggested_and_says_what_it_costs(
    workspace, open_page, no_models, monkeypatch
):
    monkeypatch.setattr(jobs, "start", (started := []).append)
    add_draft(workspace, planted_corpus(documents=60, length=60), "Abstracts")
    assert "Suggested" not in text_of(open_page("train"))
    add_draft(workspace, planted_corpus(documents=60, length=6), "Titles")
    page = open_page("train")
    assert "Suggested, because many texts are short." in text_of(page)
    labelled(page.button, "Train").click().run()
    labelled(page.toggle, "Use what the words mean").set_value(True).run()
    assert re.search(r"Downloads all-MiniLM-L6-v2.*92 MB.*about \d+ s", text_of(page))
    labelled(page.button, "Train").click().run()
    assert [task.settings.model.meaning for task in started] == ["none", ENGLISH_VECTORS]


def test_a_search_ranks_by_meaning_and_its_result_can_be_excluded(
    workspace, encoded_run, open_page, monkeypatch
):
    monkeypatch.setattr(jobs, "start", lambda task: task.run(workspace, silent))
    project = add_mapped(workspace, encoded_run, "Planted")
    page = open_page("document")
    assert "No document has" in text_of(labelled(page.text_input, "Search").input(QUERY).run())
    labelled(page.toggle, "By meaning").set_value(True).run()
    assert query_vector(project, QUERY) is None  # a project's own encoder waits for consent
    page.checkbox[0].check().run()
    page.slider[0].set_value(40).run()
    listed = [int(row) for row in re.findall(r'data-document="(\d+)"', text_of(page))]
    assert sorted(listed) == list(range(0, 160, 4))
    labelled(page.button, "Exclude 40 documents").click().run()
    assert pending_plan(project).stays.tolist() == [row % 4 > 0 for row in range(160)]
    assert QUERY.encode() not in packed(project)

    page = labelled(open_page("map").toggle, "By meaning").set_value(True).run()
    labelled(page.text_input, "Search").input(QUERY).run()
    labelled(page.slider, "How many of the closest").set_value(40).run()
    titles = project.run.corpus.headings.iloc[listed].tolist()
    assert page.dataframe[0].value["Document"].tolist() == titles


def test_a_search_asks_before_it_downloads(workspace, encoded_run, open_page, no_models):
    settings = encoded_run.settings
    settings = settings.changed(model=settings.model.changed(meaning=ENGLISH_VECTORS))
    record = encoded_run.record.model_copy(update={"settings": settings})
    project = workspace.add(replace(encoded_run, record=record), "From elsewhere")
    project.memory.update({"document-by-meaning": True, "document-query": QUERY})
    page = open_page("document")
    assert "92 MB" in text_of(page) and labelled(page.button, "Download it and search")
    with pytest.raises(LantmError, match=r"Check the network.*search by words needs no model"):
        QueryTask(project=project.id, query=QUERY, encoder=ENGLISH_VECTORS).run(workspace, silent)


def test_a_project_without_vectors_has_no_such_search(project, open_page):
    assert not any(toggle.label == "By meaning" for toggle in open_page("document").toggle)


def test_an_old_project_is_called_flat_until_that_has_been_read(open_page, workspace):
    shutil.unpack_archive(FORMAT_1, workspace.folder)
    page = open_page("topics")
    assert "flatter than" in text_of(page)
    page.button(key="cautions-read").click().run()
    assert "flatter than" not in text_of(page)
    assert "flatter than" not in text_of(open_page("trends"))


def test_an_old_project_is_trained_again_with_its_own_settings(open_page, workspace):
    shutil.unpack_archive(FORMAT_1, workspace.folder)
    open_page("topics").button(key="cautions-train").click().run()
    assert current_draft(workspace).name == workspace.current().name != "Planted"
    page = open_page("train")
    assert 0.2 in [slider.value for slider in page.slider]
    assert "flatter than" not in text_of(page)


def test_only_a_doubtful_fit_is_doubted(open_page, workspace, run):
    workspace.add(run, "Good")
    assert "cautions-read" not in [button.key for button in open_page("topics").button]
    record = run.record.model_copy(update={"warnings": [f"{OPENING} They are all alike."]})
    workspace.add(replace(run, record=record), "Bad")
    assert "They are all alike" in text_of(open_page("topics"))
