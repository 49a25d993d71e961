import re
from dataclasses import replace

import pandas as pd
import pytest
from playwright.sync_api import expect

from lantm_core.core.corpus import Corpus
from lantm_core.core.topics import Edit
from lantm_core.features.links.cited_works import missed_papers
from tests.support.browser import downloaded
from tests.support.explored import (
    HOSTILE,
    add_mapped,
    text_of,
    text_only,
    with_hostile_text,
)

EVERY = " ".join(HOSTILE)


def listed_documents(page):
    pairs = re.sub("<details>.*?</details>", "", text_of(page))
    return [int(row) for row in re.findall(r'data-document="(\d+)"', pairs)]


def test_pages_say_what_a_bare_corpus_lacks(workspace, run, open_page):
    documents = text_only(run.corpus).documents.drop(columns="label")
    project = workspace.add(replace(run, corpus=Corpus(documents)), "Bare")
    page = open_page("links")
    assert "no citations or links" in text_of(page) and "might cite" not in text_of(page)
    project.memory.update({"links-tab": "Papers you missed"})
    assert "name no work outside" in text_of(page.run())


def test_an_empty_list_of_missed_papers_offers_no_file(workspace, run, open_page):
    works = run.corpus.outside_works.assign(year=pd.array([1990, 1995, 1995, 1995], "Int64"))
    project = workspace.add(replace(run, corpus=replace(run.corpus, outside_works=works)), "Dated")
    page = open_page("links")
    assert len(page.get("download_button")) == 2
    without = set(project.topics.numbers) - set(
        missed_papers(project).loc[lambda table: table["year"] == 1990]["topic"]
    )
    project.memory.update({"missed-years": (1990, 1990), "missed-topic": min(without)})
    assert not page.run().get("download_button")


def test_the_list_of_links_follows_its_controls(project, open_page):
    project.memory.update({"links-tab": "Predicted links"})
    page, topics = open_page("links"), project.topics
    blended = listed_documents(page)
    assert len(blended) == 100
    assert (
        listed_documents(
            page.selectbox(key=f"link-method-{project.id}").select("Topics only").run()
        )
        != blended
    )
    page.selectbox(key=f"link-method-{project.id}").select_index(0)
    page.selectbox(key=f"links-topic-{project.id}").select(topics.labels[1])
    numbers = topics.main_numbers[listed_documents(page.toggle[0].set_value(True).run())]
    assert len(numbers) and ((numbers.reshape(-1, 2) == 2).sum(axis=1) == 1).all()
    assert "No predicted link matches" in text_of(page.text_input[0].input("zebra").run())


@pytest.mark.browser
def test_hostile_text_stays_text_and_one_click_opens_the_detail(app, run):
    run = with_hostile_text(run)
    works = run.corpus.outside_works.assign(title=EVERY, authors=EVERY, doi=EVERY)
    corpus = replace(run.corpus, outside_works=works)
    project = add_mapped(app.workspace, replace(run, corpus=corpus))
    project.add_edit(Edit(action="rename", topics=(2,), name="<b>$x$</b>"))
    page, main = app.open("links"), app.page.get_by_test_id("stMain")

    expect(main.locator(".missed-works b").first).to_have_text(EVERY)
    expect(main.locator("img")).to_have_count(0)
    file = downloaded(page.get_by_role("button", name="RIS"))
    assert file.read_text().count(f"TI  - {EVERY}") == 4

    page.get_by_role("tab", name="Predicted links").click()
    expect(main.locator(".link-pairs a").first).to_contain_text(EVERY)
    expect(main.locator("img, .link-pairs b")).to_have_count(0)
    main.locator(".link-pairs a").first.click()
    page.wait_for_url("**/document?*")
    expect(main.locator(".link-pairs")).to_contain_text("This document")


@pytest.mark.browser
def test_the_check_runs_from_the_page_and_is_kept(app, run):
    add_mapped(app.workspace, run)
    page = app.open("links")
    page.get_by_role("tab", name="Predicted links").click()
    page.get_by_role("button", name="Test on my documents").click()
    expect(page.get_by_text("among the ten suggested in")).to_be_visible()
    expect(app.open("links").get_by_text("among the ten suggested in")).to_be_visible()
