"""A figure for a paper, with its caption and the table behind it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import pandas as pd

from lantm_core.charts.print.formats import as_pdf, as_png
from lantm_core.results.csv import csv_bytes


@dataclass(frozen=True, eq=False)
class PrintFigure:
    name: str
    title: str
    caption: str
    table: pd.DataFrame
    draw: Callable[[], str]
    _files: dict[str, bytes] = field(default_factory=dict, init=False, repr=False)

    def file(self, file_type: str) -> bytes:
        """One of `FORMATS`, or csv."""
        if file_type not in self._files:
            self._files[file_type] = {
                "svg": lambda: self.draw().encode(),
                "pdf": lambda: as_pdf(self.file("svg").decode()),
                "png": lambda: as_png(self.file("pdf")),
                "csv": lambda: csv_bytes(self.table),
            }[file_type]()
        return self._files[file_type]


def paged(figures: Sequence[PrintFigure]) -> list[PrintFigure]:
    """The pages of one figure: topics, topics_2 and so on."""
    if len(figures) == 1:
        return list(figures)
    return [
        replace(
            figure,
            name=f"{figure.name}_{page}" if page > 1 else figure.name,
            title=f"{figure.title}, page {page}",
            caption=f"{figure.caption} Page {page} of {len(figures)}.",
        )
        for page, figure in enumerate(figures, 1)
    ]
