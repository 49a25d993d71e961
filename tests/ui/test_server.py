"""A lab's server: behind nginx as the manual says, with ten people at once, and killed in a run."""

import re
import socket
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
import streamlit as st
from playwright.sync_api import expect

from lantm_core.core.cache import DiskCache, caching_in
from lantm_core.project import visitors
from lantm_core.project.drafts import add_draft
from lantm_core.ui.server import KEY_COOKIE, is_loopback, is_unexpected_proxy
from tests.support.browser import Server, Visitor, is_listening, wait_until
from tests.support.planted import planted_corpus, write_planted
from tests.support.processes import is_gone

MANUAL = Path(__file__).parents[2] / "docs/deployment.md"
SIGNED_IN = {
    "ignore_https_errors": True,
    "http_credentials": {"username": "ada", "password": "secret"},
}


@contextmanager
def nginx(program, folder, upstream):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    certificate = (
        "req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -keyout lantm.key -out lantm.pem"
    )
    subprocess.run([program("openssl"), *certificate.split()], cwd=folder, check=True)
    (folder / "lantm.htpasswd").write_text("ada:{PLAIN}secret\n")
    site = re.search(r"```nginx\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[1]
    site = re.sub("/etc/(ssl|nginx)", str(folder), site).replace("http://127.0.0.1:8501", upstream)
    site = site.replace("listen 443", f"listen 127.0.0.1:{port}")
    assert re.findall(r"listen (\S+)", site) == [f"127.0.0.1:{port}"]
    assert re.findall(r"proxy_pass (\S+);", site) == [upstream]
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    paths = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {}"
        f"http {{ access_log off; {paths} {site} }}"
    )
    arguments = ["-p", folder, "-c", folder / "nginx.conf", "-e", "stderr"]
    with subprocess.Popen([program("nginx"), *arguments]) as process:
        try:
            wait_until(lambda: process.poll() is not None or is_listening(port))
            assert process.poll() is None, "nginx did not start"
            yield f"https://127.0.0.1:{port}/lantm"
        finally:
            process.kill()


@pytest.mark.browser
def test_uploads_addresses_and_private_downloads(program, browser, run, tmp_path):
    program("nginx")
    with (
        Server(tmp_path / "workspace", "--shared", "--base-path=/lantm") as server,
        nginx(program, tmp_path, server.url) as url,
        Visitor(browser, url, **SIGNED_IN) as owner,
        Visitor(browser, url, **SIGNED_IN) as other,
    ):
        page = owner.open("data")
        page.locator("input[type=file]").set_input_files(write_planted(tmp_path))
        expect(page.get_by_test_id("stMetricValue").first).to_have_text("160")
        (cookie,) = (c for c in owner.context.cookies() if c["name"] == KEY_COOKIE)
        assert (cookie["secure"], cookie["path"]) == (True, "/lantm")

        project = visitors.visitor_workspace(server.workspace, cookie["value"]).add(run, "Planted")
        owner.open(f"topics?project={project.id}&topic=2")
        link = page.locator(".document-link").first.evaluate("link => link.href")
        assert link.startswith(f"{url}/document?project={project.id}&document=")

        owner.visit("Projects")
        with page.expect_download() as download:
            page.get_by_role("button", name="Download").click()
        assert download.value.suggested_filename == "Planted-K4.lantm"
        assert download.value.path().read_bytes().startswith(b"PK")

        other.page.goto(link)
        expect(other.page.get_by_text("is somebody else's")).to_be_visible()
        assert other.context.request.get(download.value.url).status == 403
        assert owner.context.request.get(download.value.url).ok


@pytest.mark.browser
def test_a_server_for_one_person_refuses_the_proxys_visitors(program, browser, tmp_path):
    program("nginx")
    with (
        Server(tmp_path / "workspace", "--base-path=/lantm") as server,
        nginx(program, tmp_path, server.url) as url,
        Visitor(browser, url, **SIGNED_IN) as visitor,
    ):
        refusal = visitor.page.goto(f"{url}/data")
        assert refusal.status == 403
        assert "--shared" in refusal.text()
        assert visitor.context.request.get(f"{server.url}/lantm/data").ok


@pytest.mark.parametrize(
    ("headers", "is_proxied"),
    [
        ({"host": "localhost:9000", "origin": "http://localhost:9000"}, False),  # an SSH tunnel
        ({"host": "[::1]:8501"}, False),
        ({"host": "127.0.0.1:8501", "x-forwarded-for": "192.0.2.1"}, True),
        ({"host": "lantm.example.org"}, True),
        ({"host": "127.0.0.1:8501", "origin": "https://lantm.example.org"}, True),
    ],
)
def test_a_proxy_is_noticed_unless_the_owner_expects_one(monkeypatch, headers, is_proxied):
    monkeypatch.setattr(st, "get_option", {"server.address": "127.0.0.1"}.get)
    assert is_unexpected_proxy(headers) == is_proxied
    for name, value in {"LANTM_SHARED": "1", "LANTM_ONE_WORKSPACE": "lantm.example.org"}.items():
        with monkeypatch.context() as told:
            told.setenv(name, value)
            assert not is_unexpected_proxy(headers)


@pytest.mark.parametrize("address", ["127.0.0.1", "localhost", "::1"])
def test_loopback_is_one_persons_app(address):
    assert is_loopback(address)


@pytest.mark.parametrize("address", ["0.0.0.0", "::", "", None, "lab.example"])
def test_any_other_address_is_shared(address):
    assert not is_loopback(address)


def test_deleting_a_visitors_project_empties_their_cache(open_page, workspace, run, monkeypatch):
    monkeypatch.setenv("LANTM_SHARED", "1")
    monkeypatch.setattr("lantm_core.ui.session.workspace", lambda: workspace)
    project = workspace.add(run, "Planted")
    with caching_in(visitors.own_cache(workspace)):
        DiskCache.named("words").put({"ocean": b"vector"})
    assert list(workspace.folder.rglob("*.sqlite"))
    open_page("projects").button(key=f"confirm-{project.id}").click().run()
    assert not list(workspace.folder.rglob("*.sqlite"))


def key_of(visitor):
    (cookie,) = (c for c in visitor.context.cookies() if c["name"] == KEY_COOKIE)
    assert cookie["httpOnly"]
    return cookie["value"]


@pytest.mark.browser
def test_ten_visitors_queue_in_turn_and_see_only_their_own_work(browser, tmp_path):
    with Server(tmp_path, "--shared", "--workers=1") as server, ExitStack() as stack:
        light = {"viewport": {"width": 1000, "height": 760}, "reduced_motion": "reduce"}
        people = [stack.enter_context(Visitor(browser, server.url, **light)) for _ in range(10)]
        workspaces = []
        for number, person in enumerate(people):
            person.context.request.get(server.url, headers={"Accept": "text/html"})
            workspaces.append(visitors.visitor_workspace(tmp_path, key_of(person)))
            add_draft(workspaces[-1], planted_corpus(seed=number), f"Study {number}")
        assert len({workspace.folder for workspace in workspaces}) == 10

        for person in people[:9]:
            person.open("train")
        (worker,) = server.children()
        worker.suspend()  # so that the queue stands still while it is looked at
        try:
            for place, person in enumerate(people):
                if place == 9:  # a latecomer sees none of the nine runs under way
                    person.open("train")
                expect(person.page.get_by_role("button", name="Cancel")).to_have_count(0)
                person.page.get_by_role("button", name="Train").click()
                status = f"number {place} in the queue" if place else "Starting"
                expect(person.page.get_by_text(status)).to_be_visible()
            people[1].page.get_by_role("button", name="Cancel").click()
            expect(people[9].page.get_by_text("number 8 in the queue")).to_be_visible()
        finally:
            worker.resume()

        wait_until(workspaces[9].projects, seconds=180)
        for number, person in enumerate(people):
            person.visit("Projects")
            own = [] if number == 1 else [f"Study {number}"]
            expect(person.page.locator(".lantm-heading")).to_have_text(own)


def start_training(visitor):
    visitor.page.get_by_role("button", name="Train").click()
    expect(visitor.page.get_by_role("button", name="Cancel")).to_be_visible()


@pytest.mark.browser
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
