"""What the comparison of groups publishes, and the user's choice of what to compare."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from lantm_core.charts.drawing import SHAPES, Chart, Several
from lantm_core.charts.intervals import Estimates, Intervals
from lantm_core.charts.matrix import Matrix
from lantm_core.charts.palette import topic_colour, topic_links
from lantm_core.charts.parts import Axis, Entry
from lantm_core.core.history import Decision
from lantm_core.core.prose import listed
from lantm_core.features.groups.columns import check_columns, own_name
from lantm_core.features.groups.shares import LEAST_DOCUMENTS, points
from lantm_core.features.groups.tables import (
    OTHERS,
    compared,
    differences_table,
    is_adjusted,
    shares_table,
    words_table,
)
from lantm_core.project.project import Project
from lantm_core.results.printed import PrintedTable, printed
from lantm_core.results.result import FIGURE, TOPICS, Feature, Need, Result, Section, Study

__all__ = ["FEATURE", "check_columns", "chosen_adjustment", "chosen_columns"]

_MOST_SIDE_BY_SIDE = 4  # groups whose intervals can share a row
_MOST_DRAWN, _MOST_TOLD, _MOST_PRINTED = 30, 5, 40


class Compare(Decision):
    kind = "compare"

    columns: tuple[str, ...] = ()
    adjust_for_year: bool = False

    @property
    def subject(self) -> str:
        return "columns"

    def sentence(self) -> str:
        adjusted = ", adjusted for year" if self.adjust_for_year else ""
        columns = listed(f"“{column}”" for column in self.columns)
        return f"Compared groups by {columns}{adjusted}" if columns else "Compared no groups"


def chosen_columns(project: Project) -> tuple[str, ...]:
    chosen = project.history.latest(Compare) or Compare()
    return tuple(column for column in chosen.columns if own_name(project.run.corpus, column))


def chosen_adjustment(project: Project) -> bool:
    return (project.history.latest(Compare) or Compare()).adjust_for_year


def _spoken(column: str) -> str:
    return column.replace("_", " ")


def _by_column(draw: Callable[[Study, pd.DataFrame], Chart]) -> Callable[..., Chart]:
    def chart(study: Study, table: pd.DataFrame) -> Chart:
        columns = table.groupby("column", sort=False)
        return Several({f"By {_spoken(name)}": draw(study, own) for name, own in columns})

    return chart


def _shares_chart(study: Study, table: pd.DataFrame) -> Chart:
    topics, groups = study.groups, [own for _, own in table.groupby("group", sort=False)]
    names = [f"{own['group'].iloc[0]} ({own['documents'].iloc[0]:,})" for own in groups]
    hover = [
        [
            f"{row.topic}. {row.name}\n{row.share:.1%} of {row.group} "
            f"({row.low:.1%} to {row.high:.1%})"
            for row in own.itertuples()
        ]
        for own in groups
    ]
    links = topic_links(topics)
    if len(groups) <= _MOST_SIDE_BY_SIDE:
        estimates = [
            Estimates(
                own["share"], own["low"], own["high"], name, topic_colour(at + 1), shape, told
            )
            for at, (own, name, shape, told) in enumerate(
                zip(groups, names, SHAPES, hover, strict=False)
            )
        ]
        axis = Axis("Share of the group's documents", percent=True, limits=(0, None))
        return Intervals(topics.labels, estimates, axis, topics=links)
    return Matrix(
        np.array([own["share"] for own in groups]),
        names,
        list(map(str, topics.numbers)),
        [topic_colour(number, topics) for number in topics.numbers],
        column_title=topics.noun.capitalize(),
        dot_title="Share of the group's documents",
        key=topics.labels,
        hover=hover,
        ids=np.tile(links, (len(groups), 1)) if links else None,
        column_topics=links,
    )


def _differences_chart(study: Study, table: pd.DataFrame) -> Chart:
    """All the topics of a pair of groups. Of more groups, the clearest differences."""
    topics, first = study.groups, table.iloc[0]
    is_pair = table["group"].nunique() == 1
    if not is_pair:
        count = int(np.clip(table["differs"].sum(), _MOST_TOLD, _MOST_DRAWN))
        table = table.sort_values(["differs", "p"], ascending=[False, True]).head(count)
    table = table.sort_values("difference", ascending=False, kind="stable")
    labels = table["topic"].astype(str) + ". " + table["name"]
    rows = list(labels if is_pair else table["group"] + ": " + labels)
    estimates = Estimates(
        100 * table["difference"],
        100 * table["low"],
        100 * table["high"],
        colours=[topic_colour(number, topics) for number in table["topic"]],
        shapes=["circle" if differs else "circle-open" for differs in table["differs"]],
        hover=[
            f"{name}\n{_points(row)}; corrected p = {row.p_holm:.2g}"
            for name, row in zip(rows, table.itertuples(), strict=True)
        ],
    )
    sides = f"{first['group']} less {first['against']}" if is_pair else "The group less all others"
    adjusted = ", adjusted for year" if first["adjusted_for_year"] else ""
    entries = [Entry("Differs after correction"), Entry("May be chance", shape="circle-open")]
    axis = Axis(f"{sides}, in percentage points{adjusted}")
    links = list(table["topic"]) if topic_links(topics) else []
    return Intervals(rows, [estimates], axis, 0, links, entries)


def _points(row: Any) -> str:
    values = (points(value, 1) for value in (row.difference, row.low, row.high))
    return "{} percentage points, 95% CI {} to {}".format(*values)


def _shares_caption(study: Study) -> str:
    noun, notes = study.groups.noun, []
    for column, groups in compared(study):
        if groups.others:
            shown, count = len(groups.names), len(groups.names) + groups.others
            notes.append(
                f"By {_spoken(column)}, these are the {shown} largest of {count:,} groups."
            )
        if groups.overlap:
            notes.append(f"By {_spoken(column)}, a document may count in several groups.")
    drawn = (
        f"Each {noun}'s mean share in each group, whose number of documents is in brackets. Up to "
        f"{_MOST_SIDE_BY_SIDE} groups are drawn with 95% intervals, and more as dots by area."
    )
    return " ".join([drawn, *notes])


def _differences_caption(study: Study) -> str:
    return (
        f"How much larger each {study.groups.noun}'s share is in a group than among the other "
        "documents, with 95% intervals. Filled dots remain significant after Holm's correction for "
        f"all {study.groups.noun}s and groups. Of more than two groups, the clearest are drawn."
    )


def _shares_findings(study: Study, table: pd.DataFrame) -> Iterator[str]:
    counted = "" if study.groups.has_topic.all() else f" with a {study.groups.noun}"
    for column, own in table.groupby("column", sort=False):
        groups = own.drop_duplicates("group")
        told = groups.nlargest(_MOST_TOLD, "documents").sort_index()
        sizes = listed(f"{row.group} ({row.documents:,})" for row in told.itertuples())
        which = "the largest groups" if len(told) < len(groups) else "the groups"
        yield (
            f"By {_spoken(column)}, {which} and their numbers of documents{counted} were {sizes}. "
            f"{FIGURE} gives each {study.groups.noun}'s share within each."
        )


def _differences_findings(study: Study, table: pd.DataFrame) -> Iterator[str]:
    noun = study.groups.noun
    for column, own in table.groupby("column", sort=False):
        adjusted = ", after adjusting for year," if own["adjusted_for_year"].any() else ""
        clear = own[own["differs"]]
        if clear.empty:
            yield (
                f"No {noun}'s share differed clearly by {_spoken(column)}{adjusted} once the many "
                f"comparisons were allowed for ({FIGURE}). That does not show that they are equal."
            )
            continue
        told = clear.loc[clear["difference"].abs().nlargest(_MOST_TOLD).index]
        lead = f"The {noun}s differed by {_spoken(column)}{adjusted.rstrip(',')} ({FIGURE})."
        against = own["against"].iloc[0]
        rest = "the other documents" if against == OTHERS else f"the “{against}” group"
        which = "the largest differences" if len(told) < len(clear) else "the clear differences"
        topics = (_of_topic(rows, told.index[0]) for _, rows in told.groupby("topic", sort=False))
        yield f"{lead} Compared with {rest}, {which} were as follows. {' '.join(topics)}"


def _of_topic(rows: pd.DataFrame, first: int) -> str:
    """Only the paragraph's `first` difference says what the figures are."""
    told = []
    for row in rows.itertuples():
        short = "{}; {} to {}".format(*(points(n, 1) for n in (row.difference, row.low, row.high)))
        size = "larger" if row.difference > 0 else "smaller"
        told.append(f"{size} for “{row.group}” ({_points(row) if row.Index == first else short})")
    return f"The share of “{rows['name'].iloc[0]}” was {listed(told)}."


def _printed_words(study: Study, table: pd.DataFrame) -> PrintedTable:
    kept = table.nlargest(_MOST_PRINTED, "documents").sort_index()
    cells = {
        study.groups.noun.capitalize(): kept["topic"].astype(str) + ". " + kept["name"],
        "Group": kept["group"],
        "Documents": kept["documents"],
        "Words": kept["words"],
    }
    note = f"The {len(kept)} with most documents are shown." if len(kept) < len(table) else ""
    return printed(pd.DataFrame(cells), dict(zip(cells, (3, 2, 0, 5), strict=True)), note)


def _methods(study: Study) -> Iterator[str]:
    columns = [column for column, _ in compared(study)]
    yield (
        f"We compared groups of documents by {listed(map(_spoken, columns))}. A group's share of a "
        "topic is the mean over its documents, with a score interval (Wilson, 1927) scaled to the "
        "scatter between them."
    )
    yield (
        "Each group was tested against all other documents that had a value, with two-sided "
        "p-values from the variance and skewness that the difference has when groups are shuffled, "
        "corrected for all topics and groups of a column (Holm, 1979). The confidence intervals "
        "(CI) are not corrected."
    )
    if adjusted := [column for column in columns if is_adjusted(study, column)]:
        yield (
            f"Differences by {listed(map(_spoken, adjusted))} were adjusted for year of publication"
            " by a fixed effect for each year; the shares themselves were not."
        )
    if study.project.run.dataset.graph.nnz:
        yield "Variances were widened by the covariance between linked documents, where positive."


def _limitations(study: Study) -> Iterator[str]:
    yield (
        "The comparisons of groups take the fitted topics as given, and describe associations, "
        "not causes."
    )
    for column, groups in compared(study):
        if (missing := 1 - len(groups.rows) / study.groups.has_topic.sum()) >= 0.05:
            yield (
                f"The comparison by {_spoken(column)} leaves out the {missing:.0%} of documents "
                "that had no value for it."
            )


_CHOSEN = Need(
    lambda study: next(compared(study), None), "Choose a column that has two groups or more."
)
SHARES = Result(
    "groups",
    "Share of each {topic} in each group",
    shares_table,
    [TOPICS, _CHOSEN],
    Section.GROUPS,
    _by_column(_shares_chart),
    caption=_shares_caption,
    findings=_shares_findings,
    methods=_methods,
    limitations=_limitations,
    by_theme="theme_groups",
    is_main=True,
)
DIFFERENCES = Result(
    "group_differences",
    "Differences between the groups",
    differences_table,
    [TOPICS, _CHOSEN],
    Section.GROUPS,
    _by_column(_differences_chart),
    caption=_differences_caption,
    findings=_differences_findings,
    methods=_methods,
    by_theme="theme_group_differences",
    is_main=True,
)
WORDS = Result(
    "group_words",
    "Words that each group uses within a {topic}",
    words_table,
    [TOPICS, _CHOSEN],
    Section.GROUPS,
    printed=_printed_words,
    caption=lambda study: (
        f"Among the documents of one main {study.groups.noun}, the words that a group uses more "
        f"often than the rest. Each side needs {LEAST_DOCUMENTS} documents. The lists describe, "
        "and are not corrected for the many words."
    ),
    methods=lambda _: [
        "A group's words within a topic were ranked by the log-likelihood ratio (Dunning, 1993) "
        "of the documents that use them, and kept at p < 0.001."
    ],
    by_theme="theme_group_words",
)
FEATURE = Feature([SHARES, DIFFERENCES, WORDS])
