"""The main job as a new user does it, and what only a browser shows: Back, focus and downloads."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from lantm_core.core.topics import Edit
from lantm_core.project.drafts import add_draft
from tests.support.browser import Server, Visitor, downloaded
from tests.support.explored import HOSTILE, add_mapped, with_hostile_text
from tests.support.planted import THEMES, write_planted

pytestmark = pytest.mark.browser

# How many of the map's pixels are in colour.
COLOURED_PIXELS = """() => {
  const drawn = document.querySelector(".document-map .points");
  if (!drawn?.width) return 0;
  const copy = new OffscreenCanvas(drawn.width, drawn.height).getContext("2d");
  copy.drawImage(drawn, 0, 0);
  const { data } = copy.getImageData(0, 0, drawn.width, drawn.height);
  let coloured = 0;
  for (let i = 0; i < data.length; i += 4) coloured += Math.abs(data[i] - data[i + 2]) > 60;
  return coloured;
}"""


def test_upload_train_explore_and_download(browser, tmp_path):
    with Server(tmp_path / "workspace") as server, Visitor(browser, server.url) as visitor:
        page = visitor.open()
        page.locator("input[type=file]").set_input_files(write_planted(tmp_path))
        expect(page.get_by_text("160").first).to_be_visible()
        visitor.settle()

        visitor.visit("Train")
        page.get_by_role("spinbutton", name="Number of topics (K)").fill("4")
        page.keyboard.press("Enter")
        visitor.settle()
        expect(page.get_by_text("Trains on the")).to_be_visible()
        page.get_by_role("button", name="Train").click()
        page.get_by_role("button", name="See the topics").click()
        for theme in THEMES[:4]:
            expect(page.get_by_text(f"{theme}a").first).to_be_visible()

        visitor.visit("Map")
        page.wait_for_function(f"({COLOURED_PIXELS})() > 1000")

        visitor.visit("Export")
        page.get_by_role("tab", name="Other files").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="topics.csv").first.click()
        assert download.value.suggested_filename == "topics.csv"
        topics = pd.read_csv(download.value.path())
    assert topics["topic"].tolist() == [1, 2, 3, 4]
    assert topics["share"].sum() == pytest.approx(1, abs=1e-5)
    themes = [{word[:-1] for word in words.split(", ")} for words in topics["words"]]
    assert sorted(map(tuple, themes)) == sorted((theme,) for theme in THEMES[:4])


def test_one_click_leads_from_nothing_to_the_samples_topics(app):
    page = app.open()
    page.get_by_role("button", name="Try the sample").click()
    expect(page.locator(".lantm-header h1")).to_have_text("Topics")
    words = " ".join(" ".join(words[:10]) for words in app.workspace.current().topics.words).lower()
    assert all(word in words for word in ("filter", "bessel", "sparse"))


def test_rename_and_merge_then_export(app, run):
    project, page = add_mapped(app.workspace, run), app.open("topics")
    page.locator("article[data-topic='3'] p").click()
    page.get_by_label("Name", exact=True).fill("=1+1")
    page.get_by_label("Name", exact=True).press("Enter")
    page.get_by_role("button", name="Undo renaming topic 3").wait_for()

    page.locator(".share-strip [data-topic='1']").click()
    page.locator(".share-strip [data-topic='1'][aria-current='true']").wait_for()
    app.settle()
    expect(page.get_by_label("Name", exact=True)).to_have_value(project.topics.names[0])
    page.get_by_role("button", name="Merge").click()
    page.get_by_label("Merge this topic with").click()
    page.get_by_role("option", name=project.topics.labels[1]).click()
    page.get_by_text("Merge this topic with").click()
    page.get_by_role("button", name="Merge topics").click()
    page.get_by_text("Merged from topics 1, 2.").wait_for()

    app.visit("Export")
    page.get_by_role("tab", name="Other files").click()
    table = pd.read_csv(downloaded(page.get_by_role("button", name="topics.csv").first))
    assert table["topic"].tolist() == [1, 3, 4]
    assert table["name"][1] == "'=1+1"
    assert table["share"].sum() == pytest.approx(1, abs=1e-4)


def test_hostile_text_stays_text_and_pyldavis_works_offline(app, run):
    project, name = add_mapped(app.workspace, with_hostile_text(run)), " ".join(HOSTILE[1:])
    project.add_edit(Edit(action="merge", topics=(1, 2)))
    project.add_edit(Edit(action="rename", topics=(4,), name=name))
    requests, title = [], " ".join(HOSTILE)
    app.page.on("request", lambda request: requests.append(request.url))

    def shows(selector, text):
        expect(page.locator(selector).filter(has_text=text).first).to_be_visible()
        app.settle()
        assert page.locator("img[src*='x.png'], .katex, b:text-is('bold')").count() == 0

    page = app.open("topics")
    shows("article h3", name)
    page.get_by_text("pyLDAvis", exact=True).click()
    frame = page.frame_locator("iframe")
    frame.locator("#ldavis-topic4").click()
    expect(frame.locator(".bubble-tool")).to_contain_text("for Topic 4")
    expect(frame.locator(".terms", has_text=f"{HOSTILE[1]}3")).to_be_visible()

    page.get_by_text("Tree", exact=True).click()
    shows(".annotation", HOSTILE[1])
    page.locator(".annotation", has_text="4. ").click()
    shows(".ytick", f"{HOSTILE[1]}3")
    shows(".ytick", f"{HOSTILE[2]}3")
    page.locator(".document-list a").first.click()
    shows("h1", title)
    shows(".tinted-text", title)
    page.get_by_role("button", name="Show on the map").click()
    shows(".names .chosen", title)
    shows(".st-key-map-panel h3", title)
    page.get_by_role("button", name="Focus on its links").click()
    shows(".lantm-notice", title)
    page.get_by_role("button", name="Whole map").click()
    shows(".names .topic", "4. </script>")
    page.get_by_label("Colour by").click()
    page.get_by_role("option", name="Column: journal").click()
    shows(".map-legend span", HOSTILE[-1])
    assert not [url for url in requests if "x.png" in url]


def test_back_returns_to_a_topic_and_a_paper_and_their_addresses_last(app, run):
    project = app.workspace.add(run, "Planted")
    page = app.open("topics")
    name, heading = page.get_by_role("textbox", name="Name", exact=True), page.locator("h1")
    page.locator("article h3").nth(1).click()
    expect(name).to_have_value(project.topics.names[1])
    app.settle()
    page.locator(".document-link").first.click()
    expect(page.locator(".document-heading")).to_be_visible()
    paper, title = page.url, heading.inner_text()

    page.go_back()
    expect(name).to_have_value(project.topics.names[1])
    page.go_back()
    expect(heading).to_have_text("Topics")
    app.workspace.add(run, "Newer")
    page.goto(paper)
    expect(heading).to_have_text(title)
    expect(page.locator(".lantm-project b")).to_have_text("Planted")

    page.get_by_role("link", name="Find a document").click()  # the page that is open already
    search = page.get_by_role("textbox", name="Search")
    search.fill(f"https://doi.org/{run.corpus.documents['doi'][5]}")
    search.press("Enter")
    expect(page.locator(".document-list li").first).to_contain_text(run.corpus.headings[5])
    app.settle()
    expect(search).to_be_focused()


def test_stop_words_need_no_enter_and_decimals_may_have_a_comma(app, run):
    draft = add_draft(app.workspace, run.corpus, "Planted")
    page = app.open("data")
    page.get_by_role("tab", name="Vocabulary").click()
    page.get_by_text("Frequency limits").click()
    app.settle()
    page.get_by_role("spinbutton", name="Largest share").press_sequentially("0,5")
    page.get_by_role("textbox", name="Extra stop words").fill("oceanf; planetf")
    page.get_by_role("button", name="Continue to Train").click()
    expect(page.locator("h1")).to_have_text("Train")
    assert draft.text_options == {"stop_words": ("oceanf", "planetf"), "max_share": 0.5}


def test_a_download_from_a_deleted_project_says_why_it_failed(app, run):
    project = app.workspace.add(run, "Planted")
    page = app.open("projects")
    app.workspace.delete(project.id)
    page.get_by_role("button", name="Download").click()
    expect(page.get_by_role("alert").first).to_contain_text("That project no longer exists")


def test_a_field_that_was_typed_just_before_a_download_is_in_the_file(app, run):
    add_mapped(app.workspace, run)
    page = app.open("map")
    search = page.get_by_role("searchbox")
    search.fill("ocean")
    search.press("Enter")
    button = page.locator(".st-key-map-list").get_by_role("button", name="CSV")
    expect(button).to_be_visible()
    app.settle()
    search.fill(run.corpus.documents["doi"][77])
    file = downloaded(button)
    assert pd.read_csv(file)["doi"].tolist() == [run.corpus.documents["doi"][77]]
