"""Documents and the links between them, as they were imported."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from pydantic import BaseModel

from lantm_core.core.provenance import CitedWorksRecord, LookUpRecord, SearchRecord
from lantm_core.core.settings import ImportSettings


class FileReport(BaseModel):
    """What one input file held."""

    name: str
    format: str
    holds_links: bool = False
    sha256: str = ""
    exported: str = ""  # the ISO date on which the database wrote the file, if it says
    records: int = 0
    merged: int = 0
    without_abstract: int = 0
    references: int = 0
    references_resolved: int = 0
    advice: list[str] = []
    search: SearchRecord | None = None
    cited_works: CitedWorksRecord | None = None


class Exclusion(BaseModel):
    """Documents that were imported and then left out, all for one reason."""

    reason: str  # short, and complete in itself: "Retracted", "Published before 2010"
    ids: tuple[str, ...]
    titles: tuple[str, ...]


class ReferenceCounts(BaseModel):
    """Unlike the files' counts, these hold a document's references once, however often it came.

    listed: the entries of each document's longest list. resolved: the documents that they name.
    """

    listed: int = 0
    resolved: int = 0


class ImportReport(BaseModel):
    """What the import did, so that nothing is dropped or added silently.

    documents = records_read − duplicates_merged − the documents of all `exclusions`.
    """

    settings: ImportSettings = ImportSettings()
    files: list[FileReport] = []
    records_read: int = 0
    duplicates_merged: int = 0
    references: ReferenceCounts | None = None  # older projects lack it
    exclusions: list[Exclusion] = []
    unmatched_links: int = 0
    unmatched_examples: list[str] = []
    directed: bool = True
    look_up: LookUpRecord | None = None
    warnings: list[str] = []


def _empty(**dtypes: str) -> pd.DataFrame:
    return pd.DataFrame({name: pd.Series(dtype=dtype) for name, dtype in dtypes.items()})


@dataclass(frozen=True, eq=False)
class Corpus:
    """A document is known everywhere by its row in `documents`.

    documents: id, title, text, doi, authors, journal (text, "" if missing) and year (Int64),
        then `label` if there is one and the user's other columns, all as text.
    links: source and target (rows; the source cites the target), kind (citation, coupling or
        similarity) and matched_by. No loops and no repeats.
    outside_works: reference, doi, title, authors, year, and but for older projects journal, volume
        and page: works that are cited but not included.
    outside_citations: document (a row of `documents`) cites work (a row of `outside_works`).
    duplicates: one row for each record that was merged into a document.
    input_order: id: the documents as they came, if the rows have been sorted since.
    """

    documents: pd.DataFrame
    links: pd.DataFrame = field(
        default_factory=lambda: _empty(source="int64", target="int64", kind="str", matched_by="str")
    )
    outside_works: pd.DataFrame = field(
        default_factory=lambda: _empty(
            reference="str", doi="str", title="str", authors="str", year="Int64"
        )
    )
    outside_citations: pd.DataFrame = field(
        default_factory=lambda: _empty(document="int64", work="int64")
    )
    duplicates: pd.DataFrame = field(default_factory=pd.DataFrame)
    report: ImportReport = field(default_factory=ImportReport)
    input_order: pd.DataFrame = field(default_factory=lambda: _empty(id="str"))

    def __len__(self) -> int:
        return len(self.documents)

    def rows_by_id(self) -> np.ndarray:
        """Shorter ids come first, which leaves 1, 2, … 10 as they are."""
        ids = self.documents["id"]
        keys = pd.DataFrame({"length": ids.str.len(), "id": ids})
        return keys.sort_values(["length", "id"]).index.to_numpy()

    def sorted_by_id(self) -> "Corpus":
        """The rows in which a corpus is trained, so that the order of its files is no matter."""
        order = self.rows_by_id()
        if (order == np.arange(len(self))).all():
            return self
        rows = np.argsort(order)
        links = self.links.assign(source=rows[self.pairs[:, 0]], target=rows[self.pairs[:, 1]])
        cites = self.outside_citations.assign(document=rows[self.outside_citations["document"]])
        return replace(
            self,
            documents=self.documents.iloc[order].reset_index(drop=True),
            links=links.sort_values(["source", "target"], ignore_index=True),
            outside_citations=cites.sort_values(["document", "work"], ignore_index=True),
            input_order=self.in_input_order(self.documents[["id"]]),
        )

    def in_input_order(self, table: pd.DataFrame, rows: ArrayLike | None = None) -> pd.DataFrame:
        """A table with a row for each document, or for each of `rows`, as the documents came."""
        if self.input_order.empty:
            return table
        places = pd.Index(self.input_order["id"]).get_indexer(self.documents["id"])
        places[places < 0] = len(self.input_order)  # added since
        places = places if rows is None else places[np.asarray(rows)]
        return table.iloc[np.argsort(places, kind="stable")].reset_index(drop=True)

    @property
    def texts(self) -> list[str]:
        """What the models read: each title, then its text."""
        return list(self.documents["title"] + "\n" + self.documents["text"])

    @cached_property
    def headings(self) -> pd.Series:
        """What to call each document: its title, else its opening words, else its id."""
        title, opening = self.documents["title"], self.documents["text"].str[:80]
        return title.where(title != "", opening.where(opening != "", self.documents["id"]))

    @cached_property
    def years(self) -> NDArray[np.float64]:
        """(D,), NaN where unknown."""
        return self.documents["year"].to_numpy(dtype=float, na_value=np.nan)

    @cached_property
    def pairs(self) -> NDArray[np.int64]:
        """(links, 2): the source and target of links of every kind."""
        return self.links[["source", "target"]].to_numpy(dtype=np.int64)

    @cached_property
    def citations(self) -> NDArray[np.int64]:
        """(citations, 2): the links that came with the data, without those that we added."""
        return self.pairs[(self.links["kind"] == "citation").to_numpy()]

    @cached_property
    def cited_in_collection(self) -> NDArray[np.int64]:
        """(D,): citations received from within the corpus; either end counts if undirected."""
        cited = self.citations[:, 1] if self.report.directed else self.citations.ravel()
        return np.bincount(cited, minlength=len(self))
