"""The tables of a comparison, each with the rows of all the compared columns."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import scipy.sparse as sp

from lantm_core.features.field.study import field_in
from lantm_core.features.groups.columns import OF_YEARS, Groups, groups_of, own_name
from lantm_core.features.groups.shares import (
    ERROR_RATE,
    Doubles,
    distinctive_words,
    group_differences,
    group_shares,
    holm,
)
from lantm_core.results.result import Study

OTHERS = "all others"


def compared(study: Study) -> Iterator[tuple[str, Groups]]:
    """A column may have lost its groups since it was chosen, by a refit or a hidden topic."""
    for column in study.compare:
        if own_name(study.corpus, column):
            groups = groups_of(field_in(study), column, study.groups.has_topic)
            if len(groups.names) > 1:
                yield column, groups


def is_adjusted(study: Study, column: str) -> bool:
    """A column that is made of the years cannot be adjusted for them."""
    name, years = own_name(study.corpus, column), study.corpus.documents["year"]
    is_years = name == "year" or (name in OF_YEARS and name not in study.corpus.documents)
    return study.adjust_for_year and years.nunique() > 1 and not is_years


def shares_table(study: Study) -> pd.DataFrame:
    """column, group, topic, documents (of the group), share, low, high and name."""
    parts = []
    for column, groups in compared(study):
        theta, links = _documents(study, groups)
        share, low, high = group_shares(theta, groups.members, links)
        table = _cells(study, column, groups, share=share, low=low, high=high)
        parts.append(table.assign(name=table.pop("name")))
    return pd.concat(parts, ignore_index=True)


def differences_table(study: Study) -> pd.DataFrame:
    """Each group's share less that of those it is set `against`, with a 95% interval.

    p_holm is corrected for all the topics and groups of its column. A topic `differs` if that is
    below 5% and the interval excludes zero.
    """
    parts = []
    for column, groups in compared(study):
        count, strata = 1 if groups.is_pair else len(groups.names), None
        if adjusted := is_adjusted(study, column):
            strata = np.unique(study.corpus.years[groups.rows], return_inverse=True)[1]
        theta, links = _documents(study, groups)
        (value, low, high), p = group_differences(theta, groups.members[:, :count], links, strata)
        values = {"difference": value, "low": low, "high": high, "p": p, "p_holm": holm(p)}
        table = _cells(study, column, groups, **values)
        table.insert(5, "against", groups.names[1] if groups.is_pair else OTHERS)
        table.insert(6, "adjusted_for_year", adjusted)
        differs = (table["p_holm"] < ERROR_RATE) & (table["low"] * table["high"] > 0)
        parts.append(table.assign(differs=differs))
    return pd.concat(parts, ignore_index=True)


def words_table(study: Study) -> pd.DataFrame:
    """What a group's documents of a topic say more often than the topic's other documents."""
    topics, dataset, rows = study.groups, study.project.run.dataset, []
    for column, groups in compared(study):
        for place, (number, name) in enumerate(zip(topics.numbers, topics.names, strict=True)):
            own = topics.main[groups.rows] == place
            found = distinctive_words(dataset, groups.rows[own], groups.members[own])
            sizes = groups.members[own].sum(axis=0)
            rows += [
                (column, group, number, name, size, ", ".join(words))
                for group, size, words in zip(groups.names, sizes, found, strict=True)
                if words
            ]
    table = pd.DataFrame(rows, columns=["column", "group", "topic", "name", "documents", "words"])
    return table.astype({"topic": int, "name": str, "documents": int})  # there may be no rows


def _cells(study: Study, column: str, groups: Groups, **values: Doubles) -> pd.DataFrame:
    """A row for each group and topic. values: each (G, T), for the first G of the groups."""
    topics, count = study.groups, len(values["low"])
    about = {
        "column": column,
        "group": np.repeat(groups.names[:count], len(topics)),
        "topic": np.tile(topics.numbers, count),
        "name": np.tile(topics.names, count),
        "documents": groups.members.sum(axis=0)[:count].repeat(len(topics)),
    }
    return pd.DataFrame(about | {name: own.ravel() for name, own in values.items()})


def _documents(study: Study, groups: Groups) -> tuple[Doubles, sp.csr_matrix]:
    """The θ of those that are compared, and the links among them."""
    rows = groups.rows
    return study.groups.theta[rows].astype(float), study.project.run.dataset.graph[rows][:, rows]
