from dataclasses import replace
from datetime import date

import pytest
from playwright.sync_api import expect

from lantm_core.core.corpus import FileReport
from lantm_core.core.provenance import LookUpRecord
from lantm_core.features.field.study import network_choice
from lantm_core.project.drafts import add_draft
from lantm_core.publish.publication import Publication
from lantm_core.results.result import Study
from tests.support.explored import text_only
from tests.support.field import with_details
from tests.support.manuscripts import methods_of

VIEWS = ("Years", "Sources", "Authors", "Institutions", "Countries", "Keywords", "References")
VIEWS += ("Most cited", "Networks", "Spellings", "Across topics")


def show(page, view, control="View"):
    next(one for one in page.segmented_control if one.label == control).set_value(view).run()
    assert not page.exception
    return " ".join(element.proto.body for element in page.main.get("html"))


def test_the_page_counts_before_training_and_then_for_one_topic(open_page, workspace, run):
    run = with_details(run)
    add_draft(workspace, run.corpus, "Planted")
    page = open_page("field")
    assert "Documents **160**" in [button.label for button in page.button]
    show(page, "Countries")
    assert page.dataframe[0].value.iloc[0].tolist()[:4] == [1, "United Kingdom", 64, 5056]
    assert "Train a model" in show(page, "Across topics")

    size = (workspace.add(run, "Planted").topics.main_numbers == 2).sum()
    page = open_page("field")
    page.selectbox[0].set_value("topic-2").run()
    assert f"Documents **{size}**" in [button.label for button in page.button]
    for view in VIEWS:
        assert "lantm-empty" not in show(page, view)
    for view, control, part in (
        ("Authors", "Authors", "years"),
        ("Countries", "Countries", "abroad"),
        ("Keywords", "Keyword view", "rising"),
    ):
        show(page, view)
        assert "lantm-empty" not in show(page, part, control)
    show(page, "Sources")
    assert page.dataframe[0].value["documents"].sum() == size


def test_each_view_says_what_a_bare_collection_lacks(open_page, workspace, run):
    cited = run.corpus.outside_citations.iloc[:0]
    add_draft(workspace, replace(text_only(run.corpus), outside_citations=cited), "Bare")
    page = open_page("field")
    for view in VIEWS[:-1]:
        assert "add a column named" in show(page, view)


def test_a_look_up_after_training_is_counted(open_page, workspace, run):
    workspace.add(run, "Planted")
    report = run.corpus.report.model_copy(update={"look_up": LookUpRecord(date="2026-01-01")})
    add_draft(workspace, replace(with_details(run).corpus, report=report), "Planted")
    assert "Citations per document **79.5**" in [one.label for one in open_page("field").button]


def test_the_network_that_the_page_shows_is_the_one_that_is_exported(open_page, workspace, run):
    project = workspace.add(with_details(run), "Planted")
    page = open_page("field")
    show(page, "Networks")
    show(page, "fractional", "Counting")
    assert len(page.dataframe[0].value) == 4
    page.slider[0].set_value(53).run()
    page.selectbox[0].set_value("topic-2").run()
    page.selectbox[0].set_value("").run()
    assert network_choice(Study.of(project), "author").colour == "topic"
    assert "fractional counting" in methods_of(project)
    assert "included the authors with at least 53 documents" in methods_of(project)


def test_names_are_joined_before_training_and_the_join_is_undone(open_page, workspace, run):
    def click(label):
        next(one for one in page.button if one.label == label).click().run()
        return page.dataframe[0].value.set_index("name")["documents"].to_dict()

    add_draft(workspace, with_details(run).corpus, "Planted")
    page = open_page("field")
    show(page, "Spellings")
    page.multiselect[0].set_value(["Lee AB", "Roy C"]).run()
    assert click("Join") == {"Lee AB": 160, "Chen B": 107, "Müller K": 53}
    assert page.multiselect[0].value == []
    page = open_page("field")
    assert click("Undo")["Roy C"] == 53
    page.multiselect[0].set_value(["Roy C"]).run()
    page.text_input[1].set_value("Roy CD")  # sent with the click
    assert click("Join")["Roy CD"] == 53


def test_a_search_is_typed_once_for_all_its_files_and_reaches_the_methods(
    open_page, workspace, run
):
    files = [FileReport(name=f"{n}.csv", format="Scopus CSV", sha256=n, records=80) for n in "ab"]
    corpus = replace(run.corpus, report=run.corpus.report.model_copy(update={"files": files}))
    draft = add_draft(workspace, corpus, "Planted")
    page = open_page("field")
    show(page, "Selection")
    page.text_area[0].set_value("tides").run()
    page.date_input[0].set_value(date(2019, 6, 30)).run()
    assert open_page("field").date_input[0].value == date(2019, 6, 30)
    paragraph = Publication(Study(corpus, draft)).methods
    assert paragraph.startswith("We searched Scopus on 2019-06-30 for “tides”.")
    assert paragraph.count("We searched") == 1


@pytest.mark.browser
def test_a_click_on_a_count_opens_its_documents(app, run):
    app.workspace.add(with_details(run), "Planted")
    page, dialog = app.open("field"), app.page.get_by_role("dialog")
    for _ in range(2):  # the same bar again, once its dialog is closed
        page.locator(".scatterlayer .point").first.click(force=True)
        expect(dialog).to_contain_text("Published in 2000")
        expect(dialog).to_contain_text("8 documents")
        page.keyboard.press("Escape")
        expect(dialog).to_have_count(0)
        app.settle()
    page.get_by_role("radio", name="Countries").click()
    expect(page.get_by_role("heading", name="Leading countries")).to_be_visible()
    app.settle()
    page.get_by_test_id("stDataFrame").click(position={"x": 100, "y": 52}, delay=80)
    expect(dialog).to_contain_text("United Kingdom")
    expect(dialog).to_contain_text("64 documents")
    page.keyboard.press("Escape")
    expect(dialog).to_have_count(0)
    app.settle()
    page.get_by_role("radio", name="Networks").click()
    expect(page.get_by_role("heading", name="Collaboration between authors")).to_be_visible()
    app.settle()
    page.locator(".scatterlayer .trace:has(.point)").first.locator(".point").first.click(force=True)
    expect(dialog).to_contain_text("Chen B with Lee AB")
    expect(dialog).to_contain_text("54 documents")
