"""From pressing Train, or Refit, to topics on screen, beside another version of the app.

    python -m benchmarks.first_click EXPORT [--beside OTHER_CHECKOUT] [--rounds N]

Each round starts a new server, uploads EXPORT, trains, excludes the last topic and refits.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import psutil
from playwright.sync_api import Browser, Page

from benchmarks.tables import print_table
from tests.support.browser import Server, Visitor, chromium, wait_until

Row = dict[str, object]


def cpu_seconds(server: Server) -> pd.Series:
    def total(processes: list[psutil.Process]) -> float:
        return sum(sum(process.cpu_times()[:2]) for process in processes)

    return pd.Series(
        {
            "Server CPU": total([psutil.Process(server.process.pid)]),
            "Worker CPU": total(server.children()),
        }
    )


def wait_for_quiet(server: Server) -> None:
    """A user reads the page before pressing, and meanwhile the server finishes what it loads."""

    def is_quiet() -> bool:
        before = cpu_seconds(server).sum()
        time.sleep(1)
        return bool(cpu_seconds(server).sum() - before < 0.03)

    wait_until(is_quiet)


@contextmanager
def timed(rows: list[Row], step: str, server: Server, page: Page) -> Iterator[None]:
    wait_for_quiet(server)
    started, spent = time.perf_counter(), cpu_seconds(server)
    yield
    page.locator("article[data-topic]").first.wait_for()
    seconds = time.perf_counter() - started
    rows.append({"Pressing": step, "Seconds": seconds, **(cpu_seconds(server) - spent)})


def one_round(browser: Browser, checkout: Path, export: Path) -> list[Row]:
    rows: list[Row] = []
    code = {"cwd": checkout, "env": os.environ | {"PYTHONPATH": str(checkout)}}
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder, **code) as server,
        Visitor(browser, server.url) as visitor,
    ):
        page, menu = visitor.open("data"), visitor.page.get_by_test_id("stSidebarNav")
        page.locator("input[type=file]").set_input_files(export)
        page.get_by_test_id("stMetricValue").first.wait_for()
        visitor.visit("Train")
        with timed(rows, "Train", server, page):
            page.get_by_role("button", name="Train").click()
            page.get_by_role("button", name="See the topics").dispatch_event("click")

        page.locator("article[data-topic] h3").last.click()
        page.get_by_role("button", name="Exclude").first.click()
        page.get_by_role("button", name="Exclude the topic").click()
        waiting = page.get_by_test_id("stSidebar").get_by_role("link", name="1 change waits")
        waiting.click()
        refit = page.get_by_role("button", name="Refit").filter(has_text="refresh").last
        refit.wait_for()
        with timed(rows, "Refit", server, page):
            refit.click()
            waiting.wait_for(state="detached")
            menu.get_by_text("Topics", exact=True).dispatch_event("click")
    return rows


def measure(export: Path, beside: Path | None, rounds: int) -> pd.DataFrame:
    """Medians, by the button and the version."""
    versions = {"This": Path(__file__).parents[1], "Other": beside}
    with chromium() as browser:
        rows = [
            row | {"Version": name}
            for _ in range(rounds)
            for name, checkout in versions.items()
            if checkout
            for row in one_round(browser, checkout.resolve(), export)
        ]
    return pd.DataFrame(rows).groupby(["Pressing", "Version"], sort=False).median()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("export", type=Path)
    parser.add_argument("--beside", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    print_table(measure(**vars(parser.parse_args())).reset_index(), 2)
