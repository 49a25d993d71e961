"""What every reader returns."""

from dataclasses import dataclass, field

import pandas as pd

from lantm_core.readers.databases import REFERENCE_MANAGER

# Readers that know where each reference ends put this after it, so that nobody has to guess.
REFERENCE_END = "␞"


@dataclass(eq=False)
class Table:
    """The content of one file, or of one sheet: a row for each record or link.

    cells: all text, "" where empty, under the file's own column names.
    database: the key in `databases.DATABASES` of the service that exported it, if any.
    roles: for each role (title, text, source…), the column that plays it.
    fallbacks: for some roles, the columns to try in turn where a row has no value.
    node_names: for a graph file, other names for each node, by which it may match a document.
    nodes_only: the nodes of a graph file, which are documents only if no other file has any.
    """

    format: str
    cells: pd.DataFrame
    name: str = ""
    sha256: str = ""
    database: str | None = None
    roles: dict[str, str] = field(default_factory=dict)
    fallbacks: dict[str, list[str]] = field(default_factory=dict)
    holds_links: bool = False
    has_header: bool = True
    directed: bool = True
    node_names: pd.DataFrame | None = None
    nodes_only: bool = False
    advice: list[str] = field(default_factory=list)

    @property
    def description(self) -> str:
        """The format as users know it: Scopus CSV, RIS, Parquet."""
        service = "" if self.database in (None, REFERENCE_MANAGER) else self.database
        return f"{service} {self.format}".strip()

    def column(self, role: str) -> pd.Series:
        if role not in self.roles:
            return pd.Series("", index=self.cells.index, dtype="str")
        cells = self.cells[self.roles[role]]
        for name in self.fallbacks.get(role, []):
            cells = cells.mask(cells.eq(""), self.cells[name])
        return cells


def text_frame(rows: list[dict[str, str]]) -> pd.DataFrame:
    return pd.DataFrame(rows, dtype="str").fillna("")
