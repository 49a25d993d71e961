import json
import re
from datetime import date
from io import BytesIO

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from lantm_core.cli import main
from lantm_core.core.errors import LantmError
from lantm_core.core.progress import silent
from lantm_core.core.settings.search import SearchSettings
from lantm_core.features.data.openalex_tasks import LookUpTask, SearchTask, TitlesTask
from lantm_core.features.data.tasks import ImportTask
from lantm_core.features.history.reproduction import commands
from lantm_core.features.history.selection import selection
from lantm_core.features.links.cited_works import added_files, missed_papers
from lantm_core.features.links.tasks import AddWorksTask
from lantm_core.ingest.importing import import_corpus
from lantm_core.jobs.dispatcher import Dispatcher
from lantm_core.project.archive import packed
from lantm_core.project.drafts import current_draft
from lantm_core.project.uploads import Uploads
from lantm_core.results.result import Study
from lantm_core.training.fitting import train_run
from lantm_core.training.run import split_options
from tests.support.browser import wait_until
from tests.support.manuscripts import methods_of
from tests.support.openalex import KEY, Reply, ris


@pytest.fixture
def started(workspace, monkeypatch):
    """The tasks that pages start. They run at once, and without a worker."""
    tasks = []

    def start(task):
        tasks.append(task)
        task.run(workspace, silent)

    monkeypatch.setattr("lantm_core.ui.jobs.start", start)
    return tasks


def control(controls, label):
    return next(one for one in controls if one.label == label)


def words(page):
    assert not page.exception
    return " ".join(
        html.proto.body for html in page.get("html") if "<style>" not in html.proto.body
    )


def upload(workspace, name, text):
    uploads = Uploads(workspace)
    uploads.add(name, text.encode())
    ImportTask(revision=uploads.request.revision).run(workspace, silent)


def trained(workspace, corpus):
    return workspace.add(train_run(corpus, split_options({"topics": 3})[1]), "Climate")


def test_past_the_limit_the_user_chooses(openalex, workspace, open_page, started):
    workspace.memory.update({"search-most": 100})
    page = open_page("data")
    control(page.text_input, "Words in the title or abstract").set_value("climate NOT x").run()
    assert not openalex.requests
    control(page.text_input, "OpenAlex key").set_value(KEY).run()
    page.button("search-button").click().run()
    assert "240 works match" in words(page)
    assert openalex.works[0]["title"] in words(page)
    assert "more than the limit of 100" in words(page)

    assert control(page.radio, "Take").value == "random"
    control(page.radio, "Take").set_value("cited").run()
    control(page.button, "Fetch 100 works").click().run()
    [file] = current_draft(workspace).corpus.report.files
    assert (file.name, file.records) == ("climate (OpenAlex).jsonl", 100)
    assert "matched 240 works, of which we took the 100 most cited" in words(page)
    project = trained(workspace, current_draft(workspace).corpus)
    assert f"OpenAlex on {date.today()} for “climate NOT x”" in methods_of(project)
    flow = selection(Study.of(project))
    assert f"searched on {date.today()} for “climate NOT x”" in flow["detail"][0]
    assert flow["records"].tolist()[:2] == [240, 140]
    assert {request.headers["Authorization"] for request in openalex.requests} == {f"Bearer {KEY}"}
    assert KEY not in words(page) + str(workspace.memory.values)
    assert control(open_page("data").text_input, "OpenAlex key").value == ""


@pytest.mark.parametrize(
    ("query", "fault", "message"),
    [
        ("xyzzy", None, "No work in OpenAlex matches xyzzy"),
        ('"coral', None, "quotation mark is not closed"),
        ("coral", Reply(body=b"<html>"), "reply could not be read"),
    ],
)
def test_a_count_that_fails_says_why(openalex, workspace, open_page, query, fault, message):
    workspace.memory.update({"search-query": query})
    openalex.faults = dict.fromkeys(range(2), fault)
    page = open_page("data")
    assert message in words(page.button("search-button").click().run())
    assert not [button for button in page.button if "Fetch" in button.label]


def test_a_ready_search_says_what_it_fetches_and_takes_one_click(
    openalex, workspace, open_page, started
):
    page = open_page("data")
    assert "a random sample of up to 2,000 articles" in words(page)
    assert not openalex.requests
    control(page.button, "Coral bleaching").click().run()
    [file] = current_draft(workspace).corpus.report.files
    assert (file.search.query, file.records) == ("coral AND bleaching", file.search.matched)
    assert control(page.button, "Continue to Train")


def test_the_ends_of_an_edge_list_are_chosen_beside_its_message(workspace, open_page, started):
    upload(workspace, "papers.csv", "id,text\na,first words\nb,second words\n")
    upload(workspace, "edges.csv", "nr,wer,wen\n1,a,b\n")
    page = open_page("data")
    for end, column in ("target", "column 3"), ("source", "column 2"):
        box = next(one for one in page.selectbox if one.key.startswith(f"edges.csv{end}"))
        box.set_value((column, column)).run()
    assert current_draft(workspace).corpus.citations.tolist() == [[0, 1]]
    assert not [box for box in page.selectbox if box.key.startswith("edges.csv")]


def test_the_same_file_under_two_names_is_said_once(workspace, open_page):
    for name in "a.csv", "a copy.csv":
        upload(workspace, name, "id,text\na,first words\n")
    assert words(open_page("data")).count("a copy.csv is the same file as a.csv") == 1
    assert current_draft(workspace).corpus.report.records_read == 1


def test_switched_off_no_page_offers_it(openalex, workspace, open_page, monkeypatch):
    upload(workspace, "zotero.ris", ris(openalex.works[:5]))
    assert {"Search", "Look up"} <= {button.label for button in open_page("data").button}
    monkeypatch.setenv("LANTM_NO_OPENALEX", "")  # so that the flag's value is taken back too
    monkeypatch.setattr("streamlit.web.cli.main", lambda *arguments, **options: None)
    assert CliRunner().invoke(main, ["app", "--no-openalex"]).exit_code == 0
    assert not {"Search", "Look up"} & {button.label for button in open_page("data").button}
    with pytest.raises(LantmError, match="switched off"):
        LookUpTask(draft=current_draft(workspace).id).run(workspace, silent)
    assert not openalex.requests


def test_a_look_up_is_a_file_that_the_methods_name(openalex, workspace, open_page, started):
    upload(workspace, "zotero.ris", ris(openalex.works[:60]))
    page = open_page("data").button("look-up").click().run()
    assert "this added 60 reference lists" in words(page)
    assert "look-up" not in [button.key for button in page.button]

    upload(workspace, "more.ris", ris(openalex.works[60:90]))
    page.run().button("look-up").click().run()
    assert Uploads(workspace).request.names == ["zotero.ris", "more.ris", "OpenAlex look-up.jsonl"]
    project = trained(workspace, current_draft(workspace).corpus)
    assert "we looked up 90 documents in OpenAlex" in methods_of(project)
    assert commands(project)[0][2:5] == Uploads(workspace).request.names


def test_a_bare_list_of_dois_leads_to_look_up_and_then_on(openalex, workspace, open_page, started):
    upload(workspace, "dois.txt", "\n".join(work["doi"] for work in openalex.works[:30]))
    page = open_page("data")
    assert "holds only identifiers" in words(page)
    assert "kept for their links" not in words(page)
    assert "Continue to Train" not in [button.label for button in page.button]
    assert control(page.button("look-up").click().run().button, "Continue to Train")


def test_missed_papers_get_titles_and_join_the_collection(
    openalex, workspace, open_page, started, write
):
    works = write("works.json", json.dumps(openalex.works[:60]))
    parent = trained(workspace, import_corpus([works]))
    page = open_page("links")
    control(page.button, "Fetch titles").click().run()
    classics = {work["title"] for work in openalex.works[240:]}
    assert set(missed_papers(parent)["title"]) == classics
    assert all(title in words(page) for title in classics)
    assert "Fetch titles" not in [button.label for button in page.button]

    control(page.multiselect, "Works to add").set_value([0, 1]).run()
    control(page.button, "Add and refit").click().run()
    assert [type(task) for task in started] == [TitlesTask, AddWorksTask]
    child = workspace.current()
    assert (len(parent.run.corpus), len(child.run.corpus)) == (60, 62)
    assert child.run.settings == parent.run.settings
    assert len(classics & set(missed_papers(child)["title"])) == 4
    assert re.search("Citation searching[^.]* 2 records", methods_of(child))

    [(name, text)] = added_files(child).items()
    assert commands(child)[1][2:5] == ["fit-1", "--add", name]
    first, out = write("fit-1.lantm", ""), works.with_name("again")
    first.write_bytes(packed(parent))
    command = ["refit", str(first), "--add", str(write(name, text)), "--out", str(out)]
    assert CliRunner().invoke(main, command).exit_code == 0
    again = workspace.add_file(BytesIO((out / "project.lantm").read_bytes()), "again.lantm")
    assert len(child.run.corpus.citations) == 162 + 40
    assert again.run.fit.theta == pytest.approx(child.run.fit.theta)


def test_a_title_may_show_that_a_missed_paper_is_there_already(openalex, workspace, write):
    own = write("own.csv", "title,doi\nAn old classic,10.5555/work.240\n")
    project = trained(
        workspace, import_corpus([write("w.json", json.dumps(openalex.works[:60])), own])
    )
    TitlesTask(project=project.id, works=range(6)).run(workspace, silent)
    assert missed_papers(project)["doi"].nunique() == 5
    with pytest.raises(LantmError, match="has them already"):
        row = (
            project.run.corpus.outside_works["reference"].tolist().index(openalex.works[240]["id"])
        )
        AddWorksTask(project=project.id, works=[row]).run(workspace, silent)


def test_after_a_restart_a_fetch_goes_on_and_no_file_has_the_key(openalex, workspace):
    def stored():
        return b"".join(path.read_bytes() for path in workspace.folder.rglob("*") if path.is_file())

    task = SearchTask(search=SearchSettings(query="climate"), key=KEY)
    openalex.faults[2] = Reply(429, headers={"Retry-After": 100})
    server = Dispatcher()
    try:
        job = server.submit(workspace, task)
        wait_until(lambda: "Waiting" in job.live.step.stage or not job.active)
    finally:
        server.close()
    assert (job.live.step.done, Uploads(workspace).request.names) == (200, [])
    assert KEY.encode() not in stored() + repr([job, task]).encode()

    task.run(workspace, silent)
    assert len(current_draft(workspace).corpus) == 240
    assert [request.query["page"] for request in openalex.requests] == ["1", "2", "3", "3"]
    assert openalex.requests[0].headers["Authorization"] == f"Bearer {KEY}"


@pytest.mark.browser
def test_from_typed_words_to_documents_with_a_cancel_on_the_way(openalex, app):
    openalex.faults[3] = Reply(429, headers={"Retry-After": 100})
    page = app.open("data")
    box = page.get_by_role("textbox", name="Words in the title or abstract")
    box.fill("climate")
    box.press("Enter")
    page.get_by_role("button", name="Fetch 240 works").click()
    expect(page.get_by_text("OpenAlex is busy")).to_be_visible()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("button", name="Go on fetching")).to_be_visible()

    app.open("data").get_by_role("button", name="Go on fetching").click()
    expect(page.get_by_test_id("stMetricValue").first).to_have_text("240")
    assert len(openalex.requests) == 5
