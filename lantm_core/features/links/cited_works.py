"""Cited works outside a corpus: what OpenAlex told of them, and which topics miss them."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lantm_core.core.corpus import Corpus
from lantm_core.core.topics import Topics
from lantm_core.project.project import Project
from lantm_core.results.ris import paper_record, ris

_TITLES, _ADDED = "outside_titles", "added_files"
_FILLED = ["doi", "title", "authors", "year"]
PER_TOPIC = 25
_FEWEST_CITATIONS = 2  # for a work to go ahead of the older ones


def has_fetched_titles(project: Project) -> bool:
    return project.extras.has(_TITLES)


def fetched_titles(project: Project) -> pd.DataFrame:
    """doi, title, authors and year by row of `outside_works`. All missing, if none was found."""
    if not has_fetched_titles(project):
        return project.run.corpus.outside_works.iloc[:0][_FILLED]
    return project.extras.read_table(_TITLES).set_index("work")


def save_titles(project: Project, titles: pd.DataFrame) -> None:
    with project.private.lock():
        titles = pd.concat([fetched_titles(project), titles])
        project.extras.write_table(
            _TITLES, titles[~titles.index.duplicated()].reset_index(names="work")
        )


def with_titles(project: Project) -> Corpus:
    """The project's corpus, with the gaps in its outside works filled."""
    corpus, titles = project.run.corpus, fetched_titles(project)
    if titles.empty:
        return corpus
    works = corpus.outside_works.copy()
    for name, fetched in titles.reindex(works.index)[_FILLED].items():
        is_gap = works[name].isna() if name == "year" else works[name].eq("")
        works[name] = works[name].mask(is_gap & fetched.notna(), fetched)
    return replace(corpus, outside_works=works)


def missed_corpus(project: Project) -> Corpus:
    """`with_titles`, but for citations of works whose fetched DOI shows them to be documents."""
    corpus = with_titles(project)
    if corpus is project.run.corpus:
        return corpus
    dois, cites = corpus.outside_works["doi"], corpus.outside_citations
    inside = dois.index[dois.ne("") & dois.isin(corpus.documents["doi"])]
    return replace(corpus, outside_citations=cites[~cites["work"].isin(inside)])


def added_files(project: Project) -> dict[str, str]:
    """The files of cited works that were added to this collection, by name."""
    if not project.extras.has(_ADDED):
        return {}
    return dict(project.extras.read_table(_ADDED)[["name", "text"]].to_numpy())


def save_added_files(project: Project, files: dict[str, str]) -> None:
    project.extras.write_table(_ADDED, pd.DataFrame(files.items(), columns=["name", "text"]))


class Ranking(NamedTuple):
    """particular: rank by how particular a work is to the topic, not by its citations alone.
    years: the first and last year of the works to list. None lists undated works too.
    period_first: put first the works that the search could have found, by their year.
    """

    particular: bool = True
    years: tuple[int, int] | None = None
    period_first: bool = True


_USUAL = Ranking()


def missed_works(
    corpus: Corpus, topics: Topics, per_topic: int = PER_TOPIC, ranking: Ranking = _USUAL
) -> pd.DataFrame:
    """topic, rank, work (a row of `outside_works`), citations, all_citations and in_period.

    `citations` come from the documents whose main topic it is. Between equals, the work goes first
    whose citing documents hold more of the topic.
    """
    documents, works = corpus.outside_citations[["document", "work"]].to_numpy(np.int64).T
    all_citations, counted = np.bincount(works), topics.has_topic[documents]
    documents, works = documents[counted], works[counted]
    cites = pd.DataFrame(
        {
            "topic": topics.main_numbers[documents],
            "work": works,
            "weight": topics.theta.max(axis=1)[documents],
        }
    )
    found = cites.groupby(["topic", "work"])["weight"].agg(citations="size", weight="sum")
    found = found.reset_index()
    found["all_citations"], found["score"] = all_citations[found["work"]], found["citations"]
    if ranking.particular:
        citers = np.bincount(topics.main_numbers[np.unique(documents)])
        found["score"] = _particularity(found, citers[found["topic"]] / max(citers.sum(), 1))
    years = corpus.outside_works["year"].to_numpy(float, na_value=np.nan)[found["work"]]
    first, last = collection_period(corpus) or (np.nan, np.nan)
    found["in_period"] = (first <= years) & (years <= last)
    is_ahead = found["in_period"] & (found["citations"] >= _FEWEST_CITATIONS)
    found["ahead"] = is_ahead if ranking.period_first else False
    if ranking.years:
        found = found[(ranking.years[0] <= years) & (years <= ranking.years[1])]
    order = {"topic": True, "ahead": False, "score": False, "weight": False}
    found = found[found["score"] > 0].sort_values(list(order), ascending=list(order.values()))
    found = found.groupby("topic").head(per_topic).drop(columns=["ahead", "weight", "score"])
    found.insert(1, "rank", found.groupby("topic").cumcount() + 1)
    return found.reset_index(drop=True)


def collection_period(corpus: Corpus) -> tuple[int, int] | None:
    """The years that the search covered. A few early strays, such as classics, don't count."""
    years = corpus.years[np.isfinite(corpus.years)]
    if not len(years):
        return None
    return int(np.quantile(years, 0.005, method="higher")), int(years.max())


def _particularity(found: pd.DataFrame, due: NDArray[np.float64]) -> pd.Series:
    """citations · own, where `own` is the topic's share of all of the work's citations.

    `due` is its share of the citing documents. A work that all topics cite alike scores 0: `own`
    must be twice `due`, or for a very large topic halfway from there to 1.
    """
    own = found["citations"] / found["all_citations"]
    return found["citations"] * own * (own >= np.minimum(2 * due, (1 + due) / 2))


def citing_documents(corpus: Corpus, works: pd.Series) -> list[NDArray[np.int64]]:
    """For each work, the rows of the documents that cite it, in order."""
    cites = corpus.outside_citations
    cites = cites[cites["work"].isin(works)].sort_values("document")
    documents, places = cites["document"].to_numpy(), cites.groupby("work").indices
    return [documents[places[work]] for work in works]


def missed_papers(
    project: Project, topic: int | None = None, ranking: Ranking = _USUAL
) -> pd.DataFrame:
    """The outside works that one topic, or each, misses. `cited_by` has every citing id."""
    corpus, topics = missed_corpus(project), project.topics
    found = missed_works(corpus, topics, ranking=ranking)
    if topic is not None:
        found = found[found["topic"] == topic].reset_index(drop=True)
    works = corpus.outside_works.iloc[found["work"]].reset_index(drop=True)
    ids = corpus.documents["id"].to_numpy()
    found.insert(1, "name", [topics.names[topics.column(number)] for number in found["topic"]])
    return (
        found.drop(columns=["work", "in_period"])
        .join(works[["title", "authors", "year", "doi", "reference"]])
        .assign(cited_by=["; ".join(ids[rows]) for rows in citing_documents(corpus, found["work"])])
        .join(works.reindex(columns=["journal", "volume", "page"], fill_value=""))
        .assign(in_period=found["in_period"])
    )


def missed_ris(papers: pd.DataFrame) -> bytes:
    """One record for each work of `missed_papers`, with the topics that miss it as keywords."""
    records = []
    for _, rows in papers.groupby(["reference", "doi", "title"], sort=False):
        work = rows.to_dict("records")[0]
        topics = [f"Topic {row.topic}. {row.name}" for row in rows.itertuples()]
        notes = [f"Cited by: {work['cited_by']}", f"Cited as: {work['reference']}"]
        records.append(paper_record(work) | {"keywords": topics, "notes": notes})
    return ris(records)
