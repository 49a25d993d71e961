"""All that a study publishes. Each file is written from this, so no two of them can disagree."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from lantm_core.charts.print.fonts import missing_glyphs
from lantm_core.core.topics import Topics
from lantm_core.features.history.reproduction import reproduction
from lantm_core.publish.features import FEATURES, all_results
from lantm_core.publish.manuscript import Manuscript, draft_manuscript
from lantm_core.publish.methods import methods_text
from lantm_core.results.computed import Computed
from lantm_core.results.print_figure import PrintFigure
from lantm_core.results.result import Study
from lantm_core.results.workbook import workbook


@dataclass(frozen=True, eq=False)
class Publication:
    """ticked: by name, the user's choice of whether the manuscript has a result.
    column: the width of the separate figures, as a key of `WIDTHS`.
    """

    study: Study
    ticked: Mapping[str, bool] = field(default_factory=dict)
    column: str = "double"

    @cached_property
    def results(self) -> list[Computed]:
        return all_results(self.study)

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Those of `lantm train` come first. None holds an abstract."""
        ordered = sorted(self.results, key=lambda one: one.is_by_theme or not one.result.in_run)
        return {one.name: one.table for one in ordered if one.result.in_workbook}

    @cached_property
    def own_sections(self) -> dict[str, str]:
        """The HTML that features add to the report, by its heading."""
        return dict(part for feature in FEATURES for part in feature.report(self.study))

    def figures(self) -> Iterator[PrintFigure]:
        for one in self.results:
            yield from one.figures(self.column)

    @cached_property
    def methods(self) -> str:
        """Of every result, whether or not the manuscript has it."""
        return methods_text(self.study)

    def workbook(self) -> bytes:
        return workbook(self.tables, self.methods, self.study.date)

    def methods_file(self) -> bytes:
        return f"{self.methods}\n\n{reproduction(self.study.project)}\n".encode()

    def is_reported(self, one: Computed) -> bool:
        # A twin for the themes would double the manuscript. Their own table is enough.
        is_usual = one.result.is_main and (one.result.in_run or not one.is_by_theme)
        return bool(one.result.section) and self.ticked.get(one.name, is_usual)

    @cached_property
    def manuscript(self) -> Manuscript:
        return draft_manuscript(self.study, self.results, self.is_reported)


def font_warning(topics: Topics) -> str | None:
    shown = [*topics.names, *(word for words in topics.words for word in words[:10])]
    if missing := missing_glyphs("".join(shown)):
        return (
            f"No font on this computer has the characters {missing[:12]}, so PDF and PNG figures "
            "show boxes for them. Use the SVG, or install a font such as Noto Sans CJK and delete "
            "matplotlib's font cache."
        )
    return None
