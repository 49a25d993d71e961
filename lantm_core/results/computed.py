"""A declared result, computed for one study."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import pandas as pd

from lantm_core.charts.drawing import WIDTHS, Chart
from lantm_core.results.printed import PrintedTable
from lantm_core.results.result import Result, Study

if TYPE_CHECKING:
    from lantm_core.results.print_figure import PrintFigure


@dataclass(frozen=True, eq=False)
class Computed:
    """Each part is computed when it is first asked for, and all of them from the one table."""

    result: Result
    study: Study
    _pages: dict[str, list["PrintFigure"]] = field(default_factory=dict, init=False, repr=False)

    @property
    def is_by_theme(self) -> bool:
        return self.study.topics is not None and self.study.topics.noun == "theme"

    @property
    def name(self) -> str:
        return (self.is_by_theme and self.result.by_theme) or self.result.name

    @property
    def title(self) -> str:
        noun = "theme" if self.is_by_theme else "topic"
        title = self.result.title.format(topic=noun, Topic=noun.capitalize())
        return f"{title}, by theme" if self.is_by_theme and title == self.result.title else title

    @property
    def table(self) -> pd.DataFrame:
        if not self.is_by_theme:
            return self._table
        # The themes' own table lists each one's `topics`.
        names = {name: name.replace("topic", "theme") for name in self._table if name != "topics"}
        return self._table.rename(columns=names)

    @cached_property
    def caption(self) -> str:
        return self.result.caption(self.study)

    @cached_property
    def chart(self) -> Chart | None:
        return self.result.chart(self.study, self._table) if self.result.chart else None

    @cached_property
    def printed(self) -> PrintedTable | None:
        return self.result.printed(self.study, self._table) if self.result.printed else None

    @cached_property
    def findings(self) -> list[str]:
        return [text for text in self.result.findings(self.study, self._table) if text]

    def figure_caption(self, column: str = "double") -> str:
        note = self.chart.note(WIDTHS[column]) if self.chart else ""
        return f"{self.caption} {note.strip()}".strip()

    def figures(self, column: str = "double") -> list["PrintFigure"]:
        """Its pages for print: topics, topics_2 and so on. `column` is a key of `WIDTHS`."""
        if column not in self._pages:
            self._pages[column] = self._paged(column)
        return self._pages[column]

    def _paged(self, column: str) -> list["PrintFigure"]:
        from lantm_core.results.print_figure import PrintFigure, paged

        if self.chart is None:
            return []
        name, width = self.result.figure or self.result.name, WIDTHS[column]
        name = f"themes_{name}" if self.is_by_theme else name
        caption, pages = self.figure_caption(column), self.chart.in_print(width)
        return paged([PrintFigure(name, self.title, caption, self.table, one) for one in pages])

    @cached_property
    def _table(self) -> pd.DataFrame:
        return self.result.table(self.study)


def computed(results: Iterable[Result], study: Study) -> Iterator[Computed]:
    """Those that the study has the data for, each followed by its twin for the themes."""
    themes = study.project.themes if study.is_trained else None
    for result in results:
        if not result.unmet(study):
            yield Computed(result, study)
        if themes and result.by_theme and not result.unmet(twin := replace(study, topics=themes)):
            yield Computed(result, twin)
