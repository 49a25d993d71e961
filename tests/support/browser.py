"""A real server and a real browser, for tests and benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.parse import urlsplit

import psutil
from playwright.sync_api import expect, sync_playwright
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

TIMEOUT_MS = 180_000  # only a failing test waits this long, however busy the machine is
_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu-compositing",  # which an emulated GPU does very slowly
    "--disable-quic",
    "--disable-sync",
    "--enable-unsafe-swiftshader",  # WebGL without a GPU
    # Chromium's own requests, such as autofill's, pass no page's route. They find no host.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
# Sliders and tables hold a change back on a short timer, before they tell the server.
_WATCH = """(() => {
    const timers = (window.shortTimers = new Set()), {setTimeout, clearTimeout} = window;
    window.setTimeout = (action, delay = 0, ...rest) => {
        const id = setTimeout(() => (timers.delete(id), action(...rest)), delay);
        if (delay <= 300) timers.add(id);
        return id;
    };
    window.clearTimeout = (id) => (timers.delete(id), clearTimeout(id));
    const {send} = WebSocket.prototype;
    WebSocket.prototype.send = function (data) { send.call((window.socket = this), data); };
})()"""
# The server answers a heartbeat once it has run all that came before it.
_HEARTBEAT = [
    list(BackMsg(app_heartbeat=True).SerializeToString()),
    list(ForwardMsg(heartbeat_ack=True).SerializeToString()),
]
_IS_SETTLED = """async ([heartbeat, answer]) => {
    const frame = () => new Promise(requestAnimationFrame);
    await frame();
    const due = [...shortTimers];
    do await frame(); while (due.some((id) => shortTimers.has(id)));
    if (window.socket?.readyState !== WebSocket.OPEN) return false;
    const isAnswered = await new Promise((resolve) => {
        socket.addEventListener("message", ({data}) => {
            if (`${new Uint8Array(data.slice(-answer.length))}` === `${answer}`) resolve(true);
        });
        socket.send(new Uint8Array(heartbeat));
        setTimeout(resolve, 10000, false);  // a run that begins can discard the answer
    });
    await frame();
    return isAnswered && !!document.querySelector('[data-test-script-state="notRunning"]')
        && !document.querySelector('[data-testid="stSkeleton"], [data-stale="true"]');
}"""


def chromium_path():
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    expect.set_options(timeout=TIMEOUT_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=_QUIET)
        yield browser
        browser.close()


class Server:
    """`lantm app` on a free loopback port."""

    def __init__(self, workspace, *flags, command=(sys.executable, "-m", "lantm_core"), **popen):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.workspace, self.url = workspace, f"http://127.0.0.1:{port}"
        self.process = subprocess.Popen(
            [*command, "app", "--no-browser", f"--port={port}", f"--workspace={workspace}", *flags],
            stdout=subprocess.DEVNULL,
            **popen,
        )
        wait_until(lambda: self.process.poll() is not None or is_listening(port))
        assert self.process.poll() is None, "the server did not start"

    def children(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait()


class Visitor:
    """A browser profile of its own. Requests that would leave loopback are blocked and listed."""

    def __init__(self, browser, url, **context_options):
        options = {"viewport": {"width": 1360, "height": 900}} | context_options
        self.url, self.outside_requests = url, []
        self.context = browser.new_context(**options)
        self.context.set_default_timeout(TIMEOUT_MS)
        self.context.route(_is_outside, self._block)
        self.context.add_init_script(_WATCH)
        self.page = self.context.new_page()

    def open(self, name=""):
        self.page.goto(f"{self.url}/{name}")
        self.page.locator(".lantm-header, .st-key-topic-title").first.wait_for()
        self.settle()
        return self.page

    def visit(self, title):
        """Switch pages by the sidebar, as a user does."""
        self.page.get_by_test_id("stSidebar").locator("a").get_by_text(title, exact=True).click()
        self.settle()

    def settle(self):
        """Wait until the server has run the page with every change, and all of it is drawn."""
        wait_until(lambda: self.page.evaluate(_IS_SETTLED, _HEARTBEAT))
        assert self.page.get_by_test_id("stException").count() == 0, "the page crashed"

    def _block(self, route):
        self.outside_requests.append(route.request.url)
        route.abort()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.context.close()
        assert not self.outside_requests


def downloaded(button):
    """Press it, and return the file's path."""
    with button.page.expect_download() as download:
        button.click()
    return download.value.path()


def wait_until(condition, seconds=TIMEOUT_MS / 1000):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return result


def _is_outside(url):
    parts = urlsplit(url)
    return parts.scheme in ("http", "https", "ws", "wss") and parts.hostname != "127.0.0.1"


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
