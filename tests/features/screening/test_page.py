import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from lantm_core.core.progress import silent
from lantm_core.features.data.tasks import ImportTask
from lantm_core.features.outcome.marks import Marks
from lantm_core.features.screening.exchange import decisions_table
from lantm_core.features.screening.results import SCREENING
from lantm_core.features.screening.review import CITED
from lantm_core.features.screening.stored import changing_review, open_review
from lantm_core.features.screening.tasks import AddFoundTask, CitationSearchTask, suggested_works
from lantm_core.features.steering.changes import Exclude
from lantm_core.ingest.importing import import_corpus
from lantm_core.project.drafts import add_draft, current_draft
from lantm_core.project.uploads import Uploads
from lantm_core.publish.bibliography import as_bibtex
from lantm_core.results.computed import Computed
from lantm_core.results.references import works_cited_in
from lantm_core.results.result import Study
from lantm_core.ui import jobs
from tests.support.explored import labelled, text_of
from tests.support.manuscripts import methods_of, untraced_numbers
from tests.support.openalex import make_works
from tests.support.reviews import search_results

PAPERS, LINKS, BELONGS = search_results()


@pytest.fixture(scope="module")
def corpus():
    return import_corpus([PAPERS], [LINKS])


def read(draft, rows):
    with changing_review(draft) as review:
        for row in rows:
            review.add([review.decision(row, row % 10 == 0, "Inland")])


def test_one_button_trains_on_the_included_and_the_methods_say_how_they_were_found(
    workspace, corpus, open_page, monkeypatch
):
    monkeypatch.setattr(jobs, "start", lambda task: task.run(workspace, silent))
    draft = add_draft(workspace, corpus, "Sea")
    read(draft, sorted(range(200), key=lambda row: row % 10)[:190])
    page = open_page("screen")
    assert "You may stop" in text_of(page)
    page.button(key="screening-train").click().run()
    project = workspace.current()
    assert set(project.run.corpus.documents["id"]) == {id for id in BELONGS if BELONGS[id]}
    methods = methods_of(project)
    assert "We screened 190 records" in methods and "10 records unread" in methods
    cited = as_bibtex(works_cited_in(methods))
    assert "Callaghan" in cited and "Schoot" in cited
    result = Computed(SCREENING, Study.of(project))
    assert result.table["included"].value_counts(dropna=False).tolist() == [170, 20, 10]
    assert not untraced_numbers(result)

    with changing_review(draft) as review:  # a change of mind, and a paper that was unread
        review.add([review.decision(1, True), review.decision(199, True)])
    open_page("screen").button(key="screening-train").click().run()
    assert len(workspace.current().run.corpus) == 22
    assert "We screened 191 records" in methods_of(workspace.current())


def test_decisions_follow_their_papers_into_another_import(workspace, corpus):
    read(draft := add_draft(workspace, corpus, "Sea"), [0, 1])
    renumbered = import_corpus([PAPERS[::-1].drop(columns="id")])
    review = open_review(add_draft(workspace, renumbered, "Sea", follows=draft))
    assert (review.rows(True), review.rows(False)) == ([199], [198])


def test_papers_that_were_excluded_beforehand_are_never_offered(workspace, corpus):
    draft = add_draft(workspace, corpus, "Sea")
    draft.decide(Exclude(ids=("p3",), reason="Retracted"))
    review = open_review(draft)
    assert sorted(review.queue()) == review.unread.tolist() == [r for r in range(200) if r != 3]


def test_an_earlier_versions_labels_and_marks_become_decisions(workspace):
    labelled = import_corpus([PAPERS.assign(label=["yes", "no", "no"] + [""] * 197)])
    draft = add_draft(workspace, labelled, "Old")
    draft.decide(Marks(labels={"p10": "yes", "p11": "no"}))
    review = open_review(draft)
    assert (review.rows(True), review.rows(False), review.sample) == ([0, 10], [1, 2, 11], [])


def test_a_released_projects_marks_are_offered_beside_another_screening(
    workspace, corpus, open_page
):
    read(add_draft(workspace, corpus, "Sea"), [0])
    project = workspace.add_file(Path(__file__).parents[2] / "formats/v2/refit.lantm", "old")
    page = open_page("screen")
    assert "1 mark from an earlier version" in text_of(page)
    next(one for one in page.button if "open project" in one.label).click().run()
    review = open_review(current_draft(workspace))
    decided = review.corpus.documents["id"][list(review.by_row)]
    assert set(decided) == set(project.run.corpus.documents["id"])
    assert len(review.removed) == 2 and not len(review.unread)  # its refit excluded those
    assert "from an earlier version" not in text_of(page)


def test_exports_on_the_data_page_bring_the_decisions_of_each_file(workspace, open_page):
    uploads = Uploads(workspace)
    for part, rows in {"irrelevant": [0, 1], "select": [2]}.items():
        uploads.add(f"review_7_{part}_csv_2024.csv", PAPERS.iloc[rows].to_csv(index=False).encode())
    uploads.add("new.csv", PAPERS[3:5].to_csv(index=False).encode())
    uploads.add("as.ris", b"TY  - JOUR\nTI  - Reefs\nN1  - ASReview_relevant\nER  - \n")
    ImportTask(revision=uploads.request.revision).run(workspace, silent)
    (draft := current_draft(workspace)).memory.update({"screen-tab": "Set up"})
    next(one for one in open_page("screen").button if "came with" in one.label).click().run()
    decided = decisions_table(open_review(draft)).dropna(subset="included")
    assert dict(zip(decided["title"].str[:7], decided["included"], strict=True)) == {
        "Study 0": 0,
        "Study 1": 0,
        "Study 2": 1,
        "Reefs": 1,
    }


def test_known_papers_and_a_file_of_decisions_are_taken_once(workspace, corpus, open_page):
    draft = add_draft(workspace, corpus, "Sea")
    draft.memory.update({"screen-tab": "Set up", "screen-search": "10.5555/paper.190"})
    page = open_page("screen")
    page.file_uploader[0].upload("d.csv", b"title,included\nStudy 1 of things,0\n").run()
    for label in ["Include", "Include", "Take these decisions", "Take these decisions"]:
        labelled(page.button, label).click().run()
    review = open_review(draft)
    assert (review.rows(True), review.rows(False), len(review.log.steps)) == ([190], [1], 2)


def test_works_from_citation_searching_are_read_first(workspace, openalex, write):
    works = make_works()
    file = write("works.jsonl", "\n".join(map(json.dumps, works[:60])))
    draft = add_draft(workspace, import_corpus([file]), "Climate")
    read(draft, [0, 1, 30])
    CitationSearchTask(draft=draft.id).run(workspace, silent)
    suggested = suggested_works(draft, open_review(draft)).set_index("reference")
    included = {works[0]["id"], works[30]["id"]}
    citing = {w["id"] for w in works[60:] if included & set(w["referenced_works"])}
    assert citing and set(suggested.query("cites > 0").index) == citing
    classics = suggested.query("cited_by == 2")
    assert set(classics["title"]) == {works[240]["title"], works[243]["title"]}

    AddFoundTask(draft=draft.id, works=list(classics["doi"].items())).run(workspace, silent)
    draft = current_draft(workspace)
    review = open_review(draft)
    assert set(review.queue()[:2]) == set(review.outstanding) == {60, 61}
    assert review.sample == [0, 1, 30] and review.decision(60, True).source == CITED
    assert not set(suggested_works(draft, review)["reference"]) & set(classics.index)


@pytest.mark.browser
def test_no_key_is_lost_to_speed_a_second_tab_or_a_lost_connection(app, corpus):
    draft = add_draft(app.workspace, corpus, "Sea")
    page = app.open("screen")
    (paper := page.locator("article[data-id]")).wait_for()
    first = paper.get_attribute("data-id")
    page.keyboard.type("ieeusrToo <b>dry")
    page.keyboard.press("Enter")
    expect(page.locator(".screening-counts b")).to_have_text(["1", "2", "197"])

    other = app.context.new_page()
    is_down = False

    def connect(socket):
        server = socket.connect_to_server()
        socket.on_message(lambda message: None if is_down else server.send(message))

    other.route_web_socket("**/stream", connect)
    other.goto(page.url)
    other.locator("article[data-id]").wait_for()
    shown = other.locator("article").get_attribute("data-id")
    with changing_review(draft) as review:  # as a third tab would
        review.add([review.decision(review.index.by_id[shown], None)])
    other.evaluate("dispatchEvent(new Event('focus'))")
    expect(other.locator("article")).not_to_have_attribute("data-id", shown)
    is_down = True
    other.keyboard.type("i1")
    other.close()
    page.reload()
    expect(page.locator(".screening-counts b")).to_have_text(["2", "3", "195"])
    verdicts = list(open_review(draft).by_row.values())
    assert [one.included for one in verdicts] == [True, False, None, False, None, True, False]
    assert (
        verdicts[0].paper.id == first and verdicts[3].reason == verdicts[6].reason == "Too <b>dry"
    )
