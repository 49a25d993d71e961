"""How long The field takes to answer in a real browser, and how `lantm field` scales.

python -m benchmarks.field views DATA_FOLDER [--rounds 3] [--reading 10]
python -m benchmarks.field command [--documents 5000]
"""

import argparse
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Page

from benchmarks import commands, stopwatch
from benchmarks.tables import print_table
from lantm_core.features.topics.themes import grouping_edits, suggest_themes
from lantm_core.ingest.importing import import_corpus
from lantm_core.models.lantm.settings import LantmSettings
from lantm_core.project.workspace import Workspace
from lantm_core.training.fitting import train_run
from lantm_core.training.run import RunSettings
from tests.support.browser import Server, Visitor, chromium
from tests.support.field import made_up_papers, wos_export

# Real records with addresses and keywords, so that there are thousands of names to join.
_EXPORTS = (
    *("scopus-same-study.csv", "scopus-no-abstracts.ris", "scopus.bib", "wos-same-study.txt"),
    *("wos-institute.zip", "wos.xls", "dimensions.xlsx", "pubmed.medline", "openalex.json"),
    "wos-plain.txt",
)


def field_actions(page: Page) -> Iterator[str]:
    def choose(*names: str, under: str = "") -> Iterator[str]:
        for name in names:
            page.get_by_role("radio", name=name, exact=True).last.click()
            yield f"{under}: {name}" if under else name

    yield stopwatch.visit(page, "The field")
    yield from choose("Sources", "Authors", "By citations", "By documents")
    table = page.get_by_test_id("stDataFrame")
    table.hover(position={"x": 150, "y": 52})
    page.wait_for_timeout(1500)  # the grid can miss a click that comes with the pointer's arrival
    table.click(position={"x": 150, "y": 52})
    page.get_by_role("dialog").get_by_test_id("stDataFrame").wait_for()
    yield "Open an author's documents"
    page.keyboard.press("Escape")
    page.get_by_role("dialog").wait_for(state="detached")
    yield from choose("Over time", "Leaders", under="Authors")
    yield from choose("Institutions", "References", "Countries")
    yield from choose(
        "Corresponding author", "Map", "International", "Any author", under="Countries"
    )
    yield from choose("Keywords")
    yield from choose("Over time", "Leaders", under="Keywords")
    yield from choose("Networks")
    networks = "Institutions", "Countries", "Keywords", "References", "Authors"
    yield from choose(
        *networks, "Fractional", "Full counting", "By cluster", "By topic", under="Networks"
    )
    for key in ("ArrowLeft", "ArrowRight"):
        page.get_by_role("slider").press(key)
        yield "Networks: move the threshold"
    for part, name in (("Topic 2.", "One topic"), ("Theme 1.", "One theme"), ("The whole", "All")):
        page.get_by_role("combobox", name="Part").fill(part)
        page.get_by_role("option", name=part).first.click()
        yield f"Networks: {name.lower()}"
    yield from choose("Most cited", "Per year", "In the database", "Across topics")
    yield from choose("Against countries", "Against sources")
    yield from choose("Spellings", "Selection", "Years")


def measure(workspace: Path, rounds: int, reading: float) -> pd.DataFrame:
    seconds = defaultdict(list)
    with Server(workspace) as server, chromium() as web, Visitor(web, server.url) as visitor:
        visitor.context.add_init_script(stopwatch.STOPWATCH)
        page = visitor.open("topics")
        page.wait_for_timeout(1000 * reading)
        for _ in range(rounds + 1):
            visitor.visit("Topics")
            for name in field_actions(page):
                seconds[name].append(stopwatch.seconds_to_answer(page))
    rows = [(name, first, float(np.median(warm))) for name, (first, *warm) in seconds.items()]
    table = pd.DataFrame(rows, columns=["Action", "First time (s)", "Warm, median (s)"])
    summary = table.drop(columns="Action").agg(["median", "max"])
    return pd.concat([table, summary.assign(Action=["Median view", "Slowest view"])])


def views(data: Path, rounds: int, reading: float) -> pd.DataFrame:
    corpus = import_corpus([data / "exports" / name for name in _EXPORTS])
    run = train_run(corpus, RunSettings(model=LantmSettings(topics=25)))
    with tempfile.TemporaryDirectory() as folder:
        project = Workspace(Path(folder)).add(run, "Benchmark")
        project.add_edit(*grouping_edits(project.topics, suggest_themes(run, project.topics, 5)))
        print(f"{len(corpus):,} documents\n")
        return measure(Path(folder), rounds, reading)


def command(documents: int) -> pd.DataFrame:
    """Made-up records, whose names and cited works grow in number with the collection."""
    papers = list(made_up_papers(documents))
    crowded = papers[0] | {"authors": range(3000), "works": range(3000)}
    cases = {
        f"{documents:,} records": papers,
        "The same, one with 3,000 authors and references": [crowded, *papers[1:]],
        f"{10 * documents:,} records": made_up_papers(10 * documents),
    }
    rows = []
    for name, own in cases.items():
        with tempfile.TemporaryDirectory() as folder:
            (export := Path(folder) / "export.txt").write_text(wos_export(own), "utf-8")
            rows.append(
                {"Input": name} | commands.run("field", export, "--out", Path(folder) / "out")
            )
    return pd.DataFrame(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["views", "command"])
    parser.add_argument("data", type=Path, nargs="?", help="a folder that holds exports/")
    parser.add_argument("--documents", type=int, default=5000, help="for command: the smaller size")
    parser.add_argument("--rounds", type=int, default=3, help="how many, after the first")
    parser.add_argument("--reading", type=float, default=10, help="seconds on Topics, at first")
    options = parser.parse_args()
    if options.what == "command":
        print_table(command(options.documents), digits=2)
    elif options.data:
        print_table(views(options.data, options.rounds, options.reading), digits=2)
    else:
        parser.error("views needs the folder that holds exports/")


if __name__ == "__main__":
    main()
