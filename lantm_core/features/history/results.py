"""What the history of a study publishes: its searches, its selection, and the record itself."""

from collections.abc import Iterator

import pandas as pd

from lantm_core.charts.drawing import Chart
from lantm_core.core.prose import listed, some
from lantm_core.features.history.methods import chain_methods, selection_methods
from lantm_core.features.history.searches import searches
from lantm_core.features.history.selection import (
    FOUND,
    LATER,
    FlowDiagram,
    has_selection,
    made_history,
    selection,
    total,
)
from lantm_core.features.steering.changes import Screened
from lantm_core.results.printed import PrintedTable, printed
from lantm_core.results.result import FIGURE, TOPICS, Feature, Method, Need, Result, Section, Study

_SEARCH_COLUMNS = ["database", "query", "date", "limits"]


def _flow_diagram(study: Study, table: pd.DataFrame) -> Chart:
    return FlowDiagram(table, is_screened=bool(made_history(study).latest(Screened)))


def _selected(study: Study, table: pd.DataFrame) -> Iterator[str]:
    """The counts by reason are in the methods and the diagram, so they are not told again."""
    found, included = table["records"][table["stage"].isin(FOUND)], total(table, "included")
    if included == found.sum():
        yield f"All {included:,} records were included in the analysis ({FIGURE})."
        return
    fates = {
        "not_retrieved": ("was not downloaded", "were not downloaded"),
        "duplicates": ("was a duplicate", "were duplicates"),
    }
    parts = [
        f"{count:,} {one if count == 1 else many}"
        for stage, (one, many) in fates.items()
        if (count := total(table, stage))
    ]
    if total(table, "automation", "removed", "excluded", *LATER):
        parts.append(f"{included:,} remained after the exclusions and were analysed")
    else:
        parts.append(f"{included:,} were included in the analysis")
    identified = some(found.item(), "record") if len(found) == 1 else "records"
    yield f"Of the {identified} that were identified, {listed(parts)} ({FIGURE})."


def _limitations(study: Study) -> Iterator[str]:
    table, found = selection(study), searches(study.corpus, study.owner)
    databases = {search.record.database for search in found}
    if len(databases) == 1 and "" not in databases:
        yield f"We searched only {databases.pop()}, so work that it does not index is missing."
    by_model = table[table["stage"].isin(["automation", "later_automation"])]
    if by_model["detail"].str.contains("n the topic “").any():
        yield "Documents were excluded by their main topic, so some may have been relevant."


def _searches(study: Study) -> pd.DataFrame:
    rows = [
        {"file": file.name, "format": file.format, "records": file.records}
        | search.record.model_dump(include=set(_SEARCH_COLUMNS))
        for search in searches(study.corpus, study.owner)
        for file in search.files
    ]
    table = pd.DataFrame(rows, columns=["file", "format", "records", *_SEARCH_COLUMNS])
    return table.astype(dict.fromkeys(_SEARCH_COLUMNS, "str"))


def _printed_searches(study: Study, table: pd.DataFrame) -> PrintedTable:
    """A row for each search, and not for each file."""
    table = table.assign(database=table["database"].where(table["database"] != "", table["file"]))
    joined = table.groupby(_SEARCH_COLUMNS, sort=False, as_index=False)["records"].sum()
    widths = {"Database": 2.5, "Query": 5, "Date": 2.3, "Limits": 3, "Records": 0}
    return printed(joined.replace("", None).rename(columns=str.capitalize), widths)


def _history(study: Study) -> pd.DataFrame:
    rows = [
        (entry.at.strftime("%Y-%m-%d %H:%M") if entry.at else "not recorded", entry.sentence)
        for entry in study.project.history.entries
    ]
    return pd.DataFrame(rows, columns=["time_utc", "step"])


def _versions(study: Study) -> Iterator[str]:
    """The last fit's own version is told with the software."""
    if study.is_trained:
        history = study.project.history
        *earlier, last = (history.fits[index].version for index in history.chain)
        if others := sorted(set(earlier) - {last}):
            versions = listed(
                f"version {one}" if one else "an unrecorded version" for one in others
            )
            yield f"Earlier fits of the chain were made with {versions}."


SELECTION = Result(
    "selection",
    "PRISMA flow diagram",
    selection,
    [
        Need(
            has_selection, "No record was merged or excluded. To draw the diagram, name a database."
        )
    ],
    section=Section.SELECTION,
    chart=_flow_diagram,
    figure="prisma",
    caption=lambda _: (
        "The selection of documents, as a flow diagram after PRISMA 2020 (Page et al., 2021). The "
        "analysis used bibliographic records, so there are no stages for full texts."
    ),
    findings=_selected,
    limitations=_limitations,
    is_main=True,
)
FEATURE = Feature(
    [
        SELECTION,
        Result("searches", "Searches", _searches, (), Section.SELECTION, printed=_printed_searches),
        Result("history", "History of the study", _history, [TOPICS]),
    ],
    methods=[
        (Method.SEARCH, selection_methods),
        (Method.MODEL, chain_methods),
        (Method.SOFTWARE, _versions),
    ],
)
