import json
from io import BytesIO

import docx
import pytest
from playwright.sync_api import expect

from lantm_core.publish.view import chosen_publication
from tests.support.manuscripts import methods_of


def test_the_page_shows_the_methods_and_the_figures_that_can_be_drawn(project, open_page):
    project.memory.update({"export-tab": "Methods and command"})
    assert open_page("export").code[0].value == methods_of(project)
    project.memory.update({"export-tab": "Figures for print"})
    offered = open_page("export").selectbox(key=f"print-figure-{project.id}").options
    assert offered == [one.title for one in chosen_publication(project).results if one.figures()]


@pytest.mark.browser
def test_downloads_follow_the_ticks(app, run):
    app.workspace.add(run, "Planted")
    page = app.open("export")

    def download(label):
        with page.expect_download() as started:
            page.get_by_role("button", name=label).click()
        return started.value.suggested_filename, started.value.path().read_bytes()

    page.get_by_test_id("stCheckbox").get_by_text("Tree of the topics").click()
    paragraphs = docx.Document(BytesIO(download("Manuscript")[1])).paragraphs
    assert any("joined by average linkage" in one.text for one in paragraphs)
    page.get_by_role("tab", name="Other files").click()
    assert json.loads(download("run.json")[1])["counts"]["topics"] == 4
    page.get_by_role("tab", name="Figures for print").click()
    page.get_by_role("combobox", name="Figure").click()
    page.get_by_role("option", name="Tree of the topics").click()
    app.settle()
    expect(page.locator(".st-key-print-preview-dendrogram img")).to_be_visible()
    name, content = download("PDF")
    assert (name, content[:4]) == ("dendrogram.pdf", b"%PDF")
