"""A result is declared once. Its page, the report, workbook, manuscript and zip all read that."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from enum import Enum
from typing import Any

import pandas as pd

from lantm_core.charts.drawing import Chart
from lantm_core.core.corpus import Corpus
from lantm_core.core.topics import Topics
from lantm_core.project.drafts import Draft
from lantm_core.project.project import Project
from lantm_core.results.printed import PrintedTable


@dataclass(frozen=True)
class Study:
    """What results are computed from.

    owner: where the user's decisions are kept. `lantm field` has none.
    topics: the project's topics, or its themes. None before training.
    compare: the columns whose groups are compared, perhaps `adjust_for_year`.
    abstracts: whether the documents' texts, which are often licensed, may be quoted.
    """

    corpus: Corpus
    owner: Project | Draft | None = None
    topics: Topics | None = None
    compare: tuple[str, ...] = ()
    adjust_for_year: bool = False
    abstracts: bool = False

    @classmethod
    def of(cls, project: Project, **choices: Any) -> "Study":
        return cls(project.run.corpus, project, project.topics, **choices)

    @property
    def is_trained(self) -> bool:
        return isinstance(self.owner, Project)

    @property
    def project(self) -> Project:
        """For results that need `TOPICS`, as is `groups`."""
        assert isinstance(self.owner, Project)
        return self.owner

    @property
    def groups(self) -> Topics:
        """The topics, or the themes."""
        assert self.topics is not None
        return self.topics

    @property
    def date(self) -> date:
        return self.project.manifest.created.date() if self.is_trained else date.today()


@dataclass(frozen=True)
class Need:
    """remedy: the line that a page shows when the need is not met."""

    is_met: Callable[[Study], object]
    remedy: str


TOPICS = Need(lambda study: study.is_trained, "This needs topics. Train a model first.")


class Section(Enum):
    """The parts of a review's Results, in order."""

    SELECTION = "Selection of documents"
    GROWTH = "Growth of the field"
    PEOPLE = "Authors, institutions and countries"
    SOURCES = "Sources and keywords"
    TOPICS = "Topics"
    CHANGE = "Change over time"
    CONNECTIONS = "How the topics connect"
    GROUPS = "Differences between groups"
    OUTCOME = "Prediction of the outcome"
    CHECKS = "Checks of the model"


class Method(Enum):
    """The parts of the Methods, in order."""

    SEARCH = "Search and selection"
    NETWORK = "Citation network"
    TEXT = "Text preparation"
    MODEL = "Topic model"
    ANALYSIS = "Analysis"
    SOFTWARE = "Software"


Sentences = Callable[[Study], Iterable[str]]


def nothing(*_: object) -> tuple[()]:
    return ()


@dataclass(frozen=True, eq=False)
class Result:
    """One table, and all that is drawn from it and said of it.

    name: of its CSV file and its sheet. figure: of its figure's files, if that differs.
    title: "{topic}" in it becomes "topic" or "theme", and "{Topic}" likewise.
    section: where the manuscript and report have it. Without one it is only a table.
    chart: made from the table. Import the kind of chart inside this function, so that
        `lantm train` loads no plotting library.
    printed: the table as a paper prints it.
    findings: paragraphs for the Results, with no number that the table lacks. Each may hold
        FIGURE and TABLE, which become "Figure 3" and "Table 2", and `cite(row)` marks.
    methods, limitations: sentences. A sentence that several results give stands once.
    by_theme: the name under which it is given again for the themes, if there are any.
    is_main: whether the manuscript has it unless the user chooses otherwise.
    in_run: whether `lantm train` writes its table.
    in_workbook: False if its table only repeats some rows of another result's.
    """

    name: str
    title: str
    table: Callable[[Study], pd.DataFrame]
    needs: Sequence[Need] = ()
    section: Section | None = None
    chart: Callable[[Study, pd.DataFrame], Chart] | None = None
    printed: Callable[[Study, pd.DataFrame], PrintedTable] | None = None
    caption: Callable[[Study], str] = lambda _: ""
    findings: Callable[[Study, pd.DataFrame], Iterable[str]] = nothing
    methods: Sentences = nothing
    method: Method = Method.ANALYSIS
    limitations: Sentences = nothing
    figure: str = ""
    by_theme: str = ""
    is_main: bool = False
    in_run: bool = False
    in_workbook: bool = True

    def unmet(self, study: Study) -> Need | None:
        """The first need that the study does not meet. Later needs may count on earlier ones."""
        return next((need for need in self.needs if not need.is_met(study)), None)


@dataclass(frozen=True)
class Feature:
    """What a feature's results.py declares, as FEATURE.

    methods: sentences that belong to no one result, by their part of the Methods.
    files: how to make its further files for the zip, by their path in it.
    report: further parts of the HTML report, each a heading and its HTML.
    """

    results: Sequence[Result]
    methods: Sequence[tuple[Method, Sentences]] = ()
    files: Callable[[Study], Iterable[tuple[str, Callable[[], bytes]]]] = nothing
    report: Callable[[Study], Iterable[tuple[str, str]]] = nothing


# Private-use characters, which the readers take out of users' text.
FIGURE, TABLE = "\ue000figure\ue001", "\ue000table\ue001"


def cite(row: int) -> str:
    """Becomes "Peng et al., 2011", and puts that document among the references."""
    return f"\ue000{row}\ue001"
