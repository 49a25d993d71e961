"""From "Try the sample" to topics on screen, on a warm server: python -m benchmarks.first_click."""

import tempfile
import time

import pandas as pd

from benchmarks.tables import print_table
from tests.support.browser import Server, Visitor, chromium

VISITORS = 3


def main() -> None:
    """Each visitor has a new workspace. The first is the first to train on this server."""
    rows = []
    with tempfile.TemporaryDirectory() as folder, Server(folder, "--shared") as server:
        time.sleep(20)  # the worker loads torch while a user reads the page
        with chromium() as browser:
            for number in range(1, VISITORS + 1):
                with Visitor(browser, server.url) as visitor:
                    page = visitor.open()
                    started = time.perf_counter()
                    page.get_by_role("button", name="Try the sample").click()
                    page.locator("article[data-topic]").first.wait_for()
                    rows.append({"Visitor": number, "Seconds": time.perf_counter() - started})
    print_table(pd.DataFrame(rows), 1)


if __name__ == "__main__":
    main()
