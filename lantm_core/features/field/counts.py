"""The tables that describe a collection, or one topic's part of it.

The definitions are bibliometrix's, so that the figures can be set beside other reviews'.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from lantm_core.core.cache import cached
from lantm_core.core.corpus import Corpus, FileReport
from lantm_core.core.numerics.matrices import Rows
from lantm_core.core.provenance import SearchRecord
from lantm_core.core.topics import Topics
from lantm_core.features.field.growth import annual_growth
from lantm_core.features.field.names import Incidence, Rules, incidence
from lantm_core.features.history.searches import search_key
from lantm_core.ingest.identities.members import column

CITATION_MEASURES = {
    "times_cited": "In the database",
    "citations_per_year": "Per year",
    "cited_in_collection": "In the collection",
}


@dataclass(frozen=True, eq=False)
class Field:
    """rows: the documents that are counted.
    searches: what the user typed about each file's search, by its `search_key`.
    """

    corpus: Corpus
    rows: Rows
    searches: Mapping[str, SearchRecord]
    imported: date
    rules: Rules

    @cached_property
    def files(self) -> tuple[FileReport, ...]:
        """Those that held documents, each with what is known of its search."""
        return tuple(
            file.model_copy(update={"search": self.searches.get(search_key(file), file.search)})
            for file in self.corpus.report.files
            if not file.holds_links
        )

    @cached_property
    def search_days(self) -> list[date | None]:
        """When each search was last run or exported; None where nothing says."""
        latest: dict[object, date | None] = {}
        for file in (file for file in self.files if not file.cited_works):
            search = file.search or SearchRecord()
            key = (search.database, search.query) if search.query else search_key(file)
            days = latest.get(key), iso_day(search.date or file.exported)
            latest[key] = max(filter(None, days), default=None)
        return list(latest.values()) or [None]

    @property
    def taken(self) -> date | None:
        """The day of the latest search or export, if the user or a file gives one."""
        return max(filter(None, self.search_days), default=None)

    @property
    def year(self) -> int:
        """The year up to which citations were counted."""
        return (self.taken or self.imported).year

    @property
    def is_end_guessed(self) -> bool:
        """Whether `first_unfinished_year` comes from the counts, for want of a date."""
        dated = [day.year for day in self.search_days if day]
        return first_unfinished_year(self) < min(dated, default=self.imported.year)

    @property
    def unfinished(self) -> str:
        """What to call the years from `first_unfinished_year` on."""
        return "Perhaps unfinished" if self.is_end_guessed else "Unfinished year"

    def of_topic(self, topics: Topics, number: int) -> Self:
        """A document counts whole, under its main topic."""
        return replace(self, rows=topics.rows(number))

    @property
    def collection(self) -> Self:
        """With every document, whichever part this is."""
        return replace(self, rows=np.arange(len(self.corpus)))

    def incidence(self, kind: str) -> Incidence:
        """Its rows are those of `rows`."""
        found = incidence(self.corpus, kind, self.rules)
        is_whole = len(self.rows) == len(self.corpus)
        return found if is_whole else Incidence(found.matrix[self.rows], found.names)

    def members(self, kind: str) -> pd.Series:
        """One name a row, indexed by document."""
        found = self.incidence(kind)
        return pd.Series(found.names[found.matrix.indices], self.rows.repeat(found.sizes))

    def rows_with(self, kind: str, *names: str) -> Rows:
        """The documents that have all of `names`."""
        found = self.incidence(kind)
        held = found.matrix @ found.names.isin(names).astype(np.int32)
        return self.rows[held == len(names)]

    def rows_of_year(self, year: int) -> Rows:
        return self.rows[self.years == year]

    @property
    def years(self) -> np.ndarray:
        return self.corpus.years[self.rows]

    @property
    def international(self) -> Rows:
        """The documents with addresses in more than one country."""
        return self.rows[self.incidence("country").sizes > 1]

    @cached_property
    def documents(self) -> pd.DataFrame:
        """Indexed by row, with the three measures of citation."""
        documents = _documents(self.corpus, self.year)
        return documents if len(self.rows) == len(documents) else documents.iloc[self.rows]

    @property
    def has_citations(self) -> bool:
        """Whether the collection has the database's counts."""
        return bool(database_citations(self.corpus).notna().any())


def iso_day(text: str) -> date | None:
    try:
        return date.fromisoformat(text)
    except ValueError:
        return None


@cached
def database_citations(corpus: Corpus) -> pd.Series:
    """Int64: how often the database says that each document was cited."""
    cells = column(corpus, "times_cited")
    return cells.where(cells.str.fullmatch(r"[0-9]{1,15}")).astype("Int64")


@cached
def _citations(corpus: Corpus) -> np.ndarray:
    return np.asarray(database_citations(corpus).to_numpy(float, na_value=np.nan))


@cached
def _documents(corpus: Corpus, year: int) -> pd.DataFrame:
    table = corpus.documents[["id", "title", "authors", "year", "journal", "doi"]]
    cited, age = database_citations(corpus), (year - table["year"] + 1).clip(lower=1)
    return table.assign(
        times_cited=cited,
        citations_per_year=cited / age,
        cited_in_collection=corpus.cited_in_collection,
    )


def main_figures(field: Field) -> dict[str, Any]:
    """None where the collection lacks what a figure needs."""
    years, cited = per_year(field), field.documents["times_cited"].dropna()
    finished = years[~years["unfinished"]]
    growth = annual_growth(finished["year"].to_numpy(), finished["documents"].to_numpy())
    plurals = {"journal": "journals", "author": "authors", "institution": "institutions"}
    counts = {
        plural: np.count_nonzero(field.incidence(kind).counts) or None
        for kind, plural in (plurals | {"country": "countries"}).items()
    }
    international = 100 * len(field.international) / max(len(field.rows), 1)
    return {
        "documents": len(field.rows),
        "first_year": int(years["year"].min()) if len(years) else None,
        "last_year": int(years["year"].max()) if len(years) else None,
        **counts,
        "citations": int(cited.sum()) if len(cited) else None,
        "mean_citations": float(cited.mean()) if len(cited) else None,
        "annual_growth_percent": growth and growth.percent,
        "annual_growth_low": growth and growth.low,
        "annual_growth_high": growth and growth.high,
        "growth_first_year": growth and growth.first_year,
        "growth_last_year": growth and growth.last_year,
        "annual_growth_percent_finished_years": growth and growth.compound,
        "international_percent": international if counts["countries"] else None,
    }


def per_year(field: Field) -> pd.DataFrame:
    """year, documents, citations (of that year's documents) and unfinished; no year is skipped."""
    is_dated = ~np.isnan(field.years)
    years = field.years[is_dated].astype(int)
    first = years.min() if len(years) else 0
    cited = np.nan_to_num(_citations(field.corpus)[field.rows[is_dated]])
    table = pd.DataFrame({"documents": np.bincount(years - first)})
    table.insert(0, "year", first + table.index)
    citations = np.bincount(years - first, cited) if field.has_citations else np.nan
    table["citations"] = pd.Series(citations, table.index).astype("Int64")
    return table.assign(unfinished=table["year"] >= first_unfinished_year(field))


def first_unfinished_year(field: Field) -> int:
    """The year of the earliest search, since every later year lacks that search's records.

    Where nothing says when a search was made, a last year with fewer documents than the one
    before it is taken for unfinished too.
    """
    ends = [(day or field.imported).year for day in field.search_days]
    years = field.corpus.years[~np.isnan(field.corpus.years)]
    if None in field.search_days and len(years):
        last = int(years.max())
        if (years == last).sum() < (years == last - 1).sum():
            ends.append(last)
    return min(ends)


def leaders(field: Field, kind: str, count: int | None = None) -> pd.DataFrame:
    """name, documents, citations, h_index and two ranks; most documents first.

    A document counts whole, with all its citations, for each of its names. Ties share a rank.
    A reference's documents are those that cite it, and their citations are not its own.
    count: only those that are among so many first by documents or by citations.
    """
    found = field.incidence(kind)
    present, cited = np.flatnonzero(found.counts), _citations(field.corpus)[field.rows]
    citations, h_index = _impact(found, cited + (np.nan if kind == "reference" else 0))[:, present]
    documents = found.counts[present]
    order = np.lexsort((-citations, -documents))
    if count:
        by_citations = order[np.argsort(-citations[order], kind="stable")[:count]]
        order = order[np.isin(order, [order[:count], by_citations])]
    numbers = {"citations": citations[order], "h_index": h_index[order]}
    for name, values in {"documents": documents, "citations": citations}.items():
        ranks = np.searchsorted(np.sort(-values), -values[order]) + 1
        numbers[f"rank_by_{name}"] = np.where(np.isnan(values[order]), np.nan, ranks)
    columns = {"name": found.names[present[order]], "documents": documents[order]}
    columns |= {name: pd.array(values, "Int64") for name, values in numbers.items()}
    if kind == "country":
        shared = (found.matrix.T @ (found.sizes > 1).astype(int))[present[order]]
        columns |= {"international": shared, "international_share": shared / documents[order]}
    return pd.DataFrame(columns)


def _impact(found: Incidence, cited: np.ndarray) -> np.ndarray:
    """(2, names): the citations and the h-index. NaN for a name with no count at all."""
    names, cited = found.matrix.indices, cited.repeat(found.sizes)
    names, cited = names[~np.isnan(cited)], cited[~np.isnan(cited)]
    order = np.lexsort((-cited, names))
    names, cited, size = names[order], cited[order], len(found.names)
    ranks = np.arange(len(names)) - np.searchsorted(names, names) + 1
    totals = [np.bincount(names, values, size) for values in (cited, cited >= ranks)]
    return np.where(np.bincount(names, minlength=size) > 0, totals, np.nan)


def leading(table: pd.DataFrame, count: int, by: str = "documents") -> pd.DataFrame:
    """The first `count` of `leaders` by one of its measures."""
    return table.dropna(subset=by).sort_values(by, ascending=False, kind="stable").head(count)


def by_year(field: Field, kind: str, names: pd.Series) -> pd.DataFrame:
    """name, year and documents, for the years in which each of `names` has any."""
    found = field.incidence(kind)
    rows, places = found.matrix[:, found.names.get_indexer(names)].nonzero()
    cells = pd.DataFrame({"place": places, "year": field.years[rows]}).dropna().astype(int)
    table = cells.value_counts(sort=False).sort_index().reset_index(name="documents")
    table.insert(0, "name", names.array[table.pop("place")])
    return table


def citation_measures(field: Field) -> list[str]:
    """Those that can rank the documents, the database's own count first."""
    documents = _documents(field.corpus, field.year)
    return [measure for measure in CITATION_MEASURES if documents[measure].gt(0).any()]


def most_cited(field: Field, by: str, count: int) -> pd.DataFrame:
    """`by` is one of `CITATION_MEASURES`. The uncited are left out."""
    ranked = _ranked(field.corpus, field.year, by)
    best = ranked.iloc[np.flatnonzero(np.isin(ranked.index, field.rows))[:count]]
    return best.assign(rank=np.arange(1, len(best) + 1))


@cached
def _ranked(corpus: Corpus, year: int, by: str) -> pd.DataFrame:
    documents = _documents(corpus, year)
    order = list(dict.fromkeys([by, "times_cited", "cited_in_collection"]))
    return documents[documents[by].fillna(0) > 0].sort_values(order, ascending=False, kind="stable")


def topics_against(field: Field, topics: Topics, kind: str, count: int) -> pd.DataFrame:
    """name, its total, topic, documents and their share of that total, for the leading names."""
    totals = leaders(field, kind, count).head(count)[["name", "documents"]]
    names = field.members(kind)
    names = names[topics.has_topic[names.index]]
    pairs = pd.DataFrame({"name": names.array, "topic": topics.main_numbers[names.index]})
    cells = pairs.groupby(["name", "topic"]).size().reset_index(name="documents")
    table = totals.rename(columns={"documents": "total"}).merge(cells)
    return table.assign(share=table["documents"] / table["total"])
