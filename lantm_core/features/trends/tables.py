"""The tables of change over time: topics and the mentions of their names, subtopics, and words."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lantm_core.core.cache import cached
from lantm_core.core.corpus import Corpus
from lantm_core.core.numerics.threads import in_threads
from lantm_core.core.settings.typed import entries
from lantm_core.core.topics import Topics
from lantm_core.features.field.counts import CITATION_MEASURES
from lantm_core.features.field.study import field_in
from lantm_core.features.groups.shares import Doubles, distinctive_words
from lantm_core.features.trends.over_time import (
    Yearly,
    counted_years,
    one_hot,
    share_by_year,
    topic_trends,
)
from lantm_core.results.result import Study
from lantm_core.text.finding import KEYWORD_FIELDS, mentions_name, uses_word
from lantm_core.training.run import Run
from lantm_core.training.topics.subtopics import view_subtopics

# A name that its own papers hardly use, such as "Methods cluster", can say nothing against them.
_LEAST_MENTIONS, _LEAST_NAMED = 10, 0.15
MOST_WORDS = 8


def years_of(study: Study) -> Doubles:
    return counted_years(study.groups, study.corpus.years)


def in_period(study: Study, first: int, last: int) -> Study:
    """The study with the years outside a period made unknown, so that trends leave them out."""
    return replace(study, corpus=_dated_within(study.corpus, first, last))


@cached
def _dated_within(corpus: Corpus, first: int, last: int) -> Corpus:
    years = corpus.documents["year"]
    within = years.where(years.between(first, last).fillna(False))
    return replace(corpus, documents=corpus.documents.assign(year=within))


@cached
def mentioning(run: Run, topics: Topics) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which documents mention each topic's name (D, T), and which names can be followed (T,)."""
    found = np.zeros(topics.theta.shape, bool)
    if topics.noun == "topic" and not run.vocabulary.settings.pretokenized:
        search = partial(mentions_name, run.corpus.documents, vocabulary=run.vocabulary)
        found = np.column_stack(list(in_threads(search, topics.names)))
    own = np.array([found[topics.main == column, column].sum() for column in range(len(topics))])
    return found, own >= np.maximum(_LEAST_MENTIONS, _LEAST_NAMED * topics.sizes)


def trend_table(study: Study) -> pd.DataFrame:
    """`topic_trends`, and the slope of the share of documents that mention the topic's name.

    A topic is a mixture of words, and may fade while its name spreads through the other topics.
    Where the two slopes have opposite signs, `trend` is "conflicting" in place of a verdict.
    """
    topics, years = study.groups, years_of(study)
    found, is_followed = mentioning(study.project.run, topics)
    mentions = Yearly.of(found, years).trends().drop(columns="trend").add_prefix("mentions_")
    mentions = mentions.assign(topic=topics.numbers)[is_followed]
    table = topic_trends(topics, years).merge(mentions, "left")
    is_opposed = (table["trend"] != "unclear") & (table["change"] * table["mentions_change"] < 0)
    return table.assign(
        trend=table["trend"].mask(is_opposed, "conflicting"),
        first_year=int(np.nanmin(years)),
        last_year=int(np.nanmax(years)),
    )


def shares_table(study: Study) -> pd.DataFrame:
    """`share_by_year`, each topic's trend, and the share of documents that mention its name."""
    topics, years = study.groups, years_of(study)
    found, is_followed = mentioning(study.project.run, topics)
    mentions = np.where(is_followed, Yearly.of(found, years).means, np.nan)
    table = share_by_year(topics, years).merge(trend_table(study)[["topic", "trend"]], "left")
    return table.assign(mentions=mentions.T.ravel())


def growth_table(study: Study) -> pd.DataFrame:
    """growth: the slope of a share, relative to its mean, so 0.1 is a tenth more each year.

    The citations are means over the documents whose main topic it is.
    """
    topics = study.groups
    trends = trend_table(study).set_index("topic").loc[list(topics.numbers)]
    level = np.maximum(topics.mean_shares(~np.isnan(years_of(study))), 1e-12)
    cited = field_in(study).documents[list(CITATION_MEASURES)].astype(float)
    table = trends[["name"]].assign(
        share=topics.shares,
        documents=topics.sizes,
        growth=trends["change"] / level,
        low=trends["low"] / level,
        high=trends["high"] / level,
        trend=trends["trend"],
    )
    return table.join(cited.groupby(topics.main_numbers).mean().add_prefix("mean_")).reset_index()


def word_change_table(study: Study) -> pd.DataFrame:
    """The words that a topic's earlier documents use more than its later ones, and the reverse.

    Each topic is cut at the year that comes nearest to halving its own documents.
    """
    topics, years, rows = study.groups, years_of(study), []
    for column, (number, name) in enumerate(zip(topics.numbers, topics.names, strict=True)):
        own = np.flatnonzero((topics.main == column) & ~np.isnan(years))
        known, sizes = np.unique(years[own].astype(int), return_counts=True)
        if len(known) < 2:
            continue
        cut = np.abs(sizes.cumsum()[:-1] - len(own) / 2).argmin()
        is_early = years[own] <= known[cut]
        words = distinctive_words(study.project.run.dataset, own, np.c_[is_early, ~is_early])
        ends = known[[0, cut, cut + 1, -1]]
        rows.append(
            (number, name, *ends, is_early.sum(), (~is_early).sum(), *map(", ".join, words))
        )
    ends_named = ["early_from", "early_to", "late_from", "late_to"]
    halves = ["early_documents", "late_documents", "early_words", "late_words"]
    return pd.DataFrame(rows, columns=["topic", "name", *ends_named, *halves])


def subtopic_trends(study: Study) -> pd.DataFrame:
    """The trend of the share of documents in each subtopic, corrected for all of them."""
    named, yearly = _subtopics(study)
    table = named.assign(documents=yearly.sums.sum(axis=0).astype(int))
    table = table.join(yearly.trends(len(named)))
    return table.sort_values("change", ascending=False, kind="stable", ignore_index=True)


def subtopic_shares(study: Study) -> pd.DataFrame:
    named, yearly = _subtopics(study)
    table = yearly.table().assign(subtopic_documents=yearly.sums.T.ravel().astype(int))
    return named.iloc[table.pop("column")].reset_index(drop=True).join(table)


def _subtopics(study: Study) -> tuple[pd.DataFrame, Yearly]:
    found = view_subtopics(study.project.run, study.groups)
    named = pd.DataFrame({"subtopic": found.ids, "topic": found.topics, "name": found.names})
    return named, Yearly.of(one_hot(found.main, len(found)), years_of(study))


def typed_words(text: str) -> list[str]:
    """What the user typed, cut at commas and semicolons, without repeats."""
    words = (" ".join(entry.split()) for entry in entries(text))
    return list({one.casefold(): one for one in words if any(map(str.isalnum, one))}.values())


def with_keywords(run: Run) -> NDArray[np.bool_]:
    """(D,)"""
    return run.corpus.documents.filter(KEYWORD_FIELDS).ne("").any(axis=1).to_numpy()


def words_by_year(
    run: Run, words: Sequence[str], years: Doubles, keywords_only: bool = False
) -> pd.DataFrame:
    """word, year, documents (that use it), of_documents, share, its 95% interval, and thin.

    With `keywords_only`, the share is of the documents that have keywords, and some must be dated.
    """
    years = np.where(with_keywords(run), years, np.nan) if keywords_only else years
    yearly = Yearly.of(np.column_stack([using(run, word, keywords_only) for word in words]), years)
    table = yearly.table().rename(columns={"documents": "of_documents"})
    table.insert(0, "word", np.take(words, table.pop("column")))
    table.insert(2, "documents", yearly.sums.T.ravel().astype(int))
    return table


@cached
def using(run: Run, word: str, keywords_only: bool = False) -> NDArray[np.bool_]:
    if keywords_only:
        return uses_word(run.corpus.documents, word, run.vocabulary, KEYWORD_FIELDS)
    return uses_word(run.corpus.documents, word, run.vocabulary)
