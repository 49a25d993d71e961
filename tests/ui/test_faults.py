"""The worker and the server are killed in the middle of a run."""

import pytest
from playwright.sync_api import expect

from lantm_core.project.drafts import add_draft
from tests.support.browser import Server, Visitor, wait_until
from tests.support.planted import planted_corpus
from tests.support.processes import is_gone

pytestmark = pytest.mark.browser


def start_training(visitor):
    visitor.page.get_by_role("button", name="Train").click()
    expect(visitor.page.get_by_role("button", name="Cancel")).to_be_visible()


def test_earlier_work_outlives_a_killed_worker_and_a_killed_server(browser, workspace, project):
    add_draft(workspace, planted_corpus(documents=400), "Interrupted")
    with Server(workspace.folder) as server, Visitor(browser, server.url) as visitor:
        page = visitor.open("train")
        (worker,) = server.children()
        worker.suspend()  # holds the run open for as long as the test needs
        start_training(visitor)
        visitor.visit("Projects")
        visitor.open("train")  # a page switch and a refresh, and the run is still there
        expect(page.get_by_role("button", name="Cancel")).to_be_visible()
        worker.kill()
        expect(page.get_by_role("alert").last).to_contain_text("worker process was killed")

        (worker,) = wait_until(server.children)
        worker.suspend()
        start_training(visitor)
        server.process.kill()
        server.process.wait()
        if not is_gone(worker):
            worker.resume()
        wait_until(lambda: is_gone(worker))

    with Server(workspace.folder) as server, Visitor(browser, server.url) as visitor:
        page = visitor.open("train")
        expect(page.get_by_role("alert")).to_contain_text("The app was stopped before")
        visitor.visit("Topics")
        expect(page.get_by_text(project.topics.names[0]).first).to_be_visible()
    assert [kept.id for kept in workspace.projects()] == [project.id]
