"""The slider's frames, the alluvial plot and the page."""

from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from lantm_core.features.tuning.charts import HeatMap, aligned_frames, sweep_lines, topic_splits
from lantm_core.features.tuning.sweeps import project_sweep, sweep_store
from tests.support.browser import wait_until

MARKUP = "<img src=x.png>$x$"


def renumbered(result, order):
    leading = np.argsort(order)[result.leading].astype(np.uint16)
    return replace(result, words=result.words[order], leading=leading)


def test_topics_keep_the_current_models_numbers_and_documents_their_places(swept, run):
    sweep, rng = project_sweep(swept), np.random.default_rng(0)
    results = {t: renumbered(r, rng.permutation(t.topics)) for t, r in sweep.results.items()}
    text_only, linked = aligned_frames(replace(sweep, results=results), 4, run.fit.theta)

    for frame in (text_only, linked):
        assert (frame.theta.argmax(axis=1) == swept.topics.main).mean() > 0.95
        themes = [word[:-1] for word in run.dataset.words[frame.words[:, 0]]]
        assert themes == [words[0][:-1] for words in swept.topics.words]
    moves = np.linalg.norm(text_only.positions - linked.positions, axis=1)
    assert np.median(moves) < 0.2 * np.ptp(linked.positions)


def test_every_document_flows_through_every_level(swept, run):
    splits = topic_splits(project_sweep(swept), 0.8, run, swept.topics)
    topics, flows = splits.topics, splits.flows
    assert topics.groupby("level")["documents"].sum().to_dict() == {2: 160, 4: 160, 8: 160}
    for end in ("source", "target"):
        through = flows.groupby(end)["documents"].sum()
        assert through.tolist() == topics.loc[through.index, "documents"].tolist()
    assert sorted(topics.query("level == 4")["kin"]) == [1, 2, 3, 4]


def test_the_alluvial_plots_words_stay_text(swept, run):
    splits = topic_splits(project_sweep(swept), 0.8, run, swept.topics)
    splits.topics["words"] = [(MARKUP,)] * len(splits.topics)
    traces = splits.on_screen().data
    texts = [text for trace in traces for text in (*(trace.text or ()), *(trace.hovertext or ()))]
    assert not [text for text in texts if "<img" in text or "$x$" in text]
    assert sum(text.startswith("&lt;img") for text in texts) == len(splits.topics)


def test_plots_show_what_has_finished(swept):
    whole = project_sweep(swept)
    sweep = replace(whole, results=dict(list(whole.results.items())[:3]))
    texts = [text for trace in HeatMap(sweep, "npmi").on_screen().data for text in trace.text or ()]
    assert sum(len(text.partition(".")[2]) == 3 for text in texts) == 3
    assert [len(line.x) for line in sweep_lines(sweep.cells, "xi").panels[0].lines] == [2, 1]

    line = sweep_lines(whole.cells, "topics").panels[0].lines[0]
    npmi = whole.fits.query("xi == 0").groupby("topics")["npmi"]
    np.testing.assert_allclose([line.low, line.y, line.high], [npmi.min(), npmi.mean(), npmi.max()])


@pytest.mark.parametrize("tab", ["How topics split", "Stability", "Did the links help?"])
def test_each_tab_draws_something_or_offers_to(swept, open_page, tab):
    page = open_page("tune", tab=tab)
    assert len(page.get("plotly_chart")) + len(page.button) == 1


def test_without_links_there_is_nothing_to_compare(workspace, run, open_page):
    workspace.add(replace(run, corpus=replace(run.corpus, links=run.corpus.links[:0])), "Unlinked")
    page = open_page("tune", tab="Did the links help?")
    assert not page.button
    assert any("have no links" in html.proto.body for html in page.get("html"))


def test_a_mistyped_grid_cannot_be_run(project, open_page):
    page = open_page("tune")
    assert [button.label for button in page.button] == ["Run the sweep"]
    page.text_input[0].set_value("0.1, 7").run()
    assert not page.button
    assert any("(ξ) can&#x27;t be &#x27;7&#x27;" in html.proto.body for html in page.get("html"))


@pytest.mark.browser
def test_sweep_refresh_slide_and_adopt(app, run):
    documents = run.corpus.documents.assign(title=MARKUP)
    corpus = replace(run.corpus, documents=documents)
    project = app.workspace.add(replace(run, corpus=corpus), "Planted")
    page = app.open("tune")
    for label, value in [("links (ξ)", "0, 0.3, 0.6, 0.9"), ("topics (K)", "4, 8")]:
        page.get_by_role("textbox", name=label).fill(value)
        page.keyboard.press("Enter")
        app.settle()
    page.get_by_role("spinbutton").fill("1")
    page.keyboard.press("Enter")
    expect(page.get_by_text("16 fits: about")).to_be_visible()
    page.get_by_role("button", name="Run the sweep").click()

    wait_until(lambda: sweep_store(project).store.names())
    assert len(sweep_store(project).store.names()) < 16
    page.reload()
    expect(page.get_by_text("Recommended: K = 4")).to_be_visible()
    assert len(project_sweep(project).fits) == 8

    page.get_by_role("tab", name="ξ slider").click()
    page.get_by_role("radio", name="8", exact=True).click()
    expect(page.locator(".topics li")).to_have_count(8)
    slider, drawing = page.get_by_role("slider"), page.locator(".map canvas")
    expect(drawing).to_have_attribute("data-weight", "0.9")
    expect(page.locator(".movers li").first).to_contain_text(MARKUP)
    before = drawing.evaluate("canvas => canvas.toDataURL()"), page.locator(".topics").inner_text()
    slider.fill("1")
    expect(drawing).to_have_attribute("data-weight", "0.3")
    assert drawing.evaluate("canvas => canvas.toDataURL()") != before[0]
    assert page.locator(".topics").inner_text() != before[1]

    page.get_by_role("button", name="Use ξ = 0.3").click()
    expect(page.locator(".lantm-project")).to_contain_text("K = 8 · ξ = 0.3")
    model = app.workspace.current().record.settings.model
    assert (model.xi, model.topics) == (0.3, 8)
    expect(page.get_by_role("button", name="Current setting")).to_be_disabled()
