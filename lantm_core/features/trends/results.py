"""What is published of change over time, and of the citations between topics."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lantm_core.charts.drawing import Chart
from lantm_core.core.prose import listed, some
from lantm_core.features.field.study import field_in
from lantm_core.features.groups.shares import points
from lantm_core.features.trends import charts, tables
from lantm_core.features.trends.charts import points_a_year
from lantm_core.features.trends.flow import flow_table, is_shaped_by_links
from lantm_core.features.trends.over_time import drawn_years, has_timeline, share_by_year
from lantm_core.features.trends.tables import mentioning, trend_table, words_by_year, years_of
from lantm_core.results.printed import PrintedTable, printed
from lantm_core.results.result import FIGURE, TABLE, TOPICS, Feature, Need, Result, Section, Study
from lantm_core.training.topics.subtopics import view_subtopics

_MOST_TOLD, _MOST_SUBTOPICS = 3, 30
_MARKS = (
    "▲ and ▼ mark a share whose linear trend differs from zero, after a Bonferroni correction, and "
    "◊ one where the mentions of the name go the other way."
)

_TIMELINE = (
    TOPICS,
    Need(
        lambda study: study.corpus.documents["year"].notna().any(),
        "Change over time needs dates, and these documents have no years. Add a column named "
        "year, or choose it on the Data page, and train again.",
    ),
    Need(
        lambda study: has_timeline(years_of(study)),
        "Change over time needs dates, and these documents have too few different years.",
    ),
)
_SUBTOPICS = Need(
    lambda study: len(view_subtopics(study.project.run, study.groups)),
    "This collection is too small to have subtopics.",
)
_ADD_CITATIONS = (
    "Add exports that include references, or a links file in which the source cites the target."
)
_CITATIONS = (
    TOPICS,
    Need(
        lambda study: study.groups.has_topic[study.corpus.citations].all(axis=1).any(),
        f"These documents have no citations between them. {_ADD_CITATIONS}",
    ),
    Need(
        lambda study: study.corpus.report.directed, f"The links have no direction. {_ADD_CITATIONS}"
    ),
)


def trend_sentence(row: Any) -> str:
    """What a topic's paragraph says of its row of `trend_table`."""
    slope, went = points_a_year(row.change, row.low, row.high), "rose" if row.change > 0 else "fell"
    if row.trend == "unclear":
        return f"Its share showed no clear linear trend ({slope})."
    if row.trend == "conflicting":
        return f"Its share {went} ({slope}), but {_mentions_did_not(row)}."
    return f"Its share {went} ({slope})."


def _mentions_did_not(row: Any) -> str:
    slope = points_a_year(row.mentions_change, row.mentions_low, row.mentions_high)
    is_clear = row.mentions_low * row.mentions_high > 0
    went = "did not" if not is_clear else "rose" if row.mentions_change > 0 else "fell"
    return f"the share of documents that mention its name {went} ({slope})"


def _told(rows: pd.DataFrame) -> str:
    """Each with its interval. The first says what the figures are."""
    first, *others = rows.itertuples()
    told = [f"“{first.name}” ({points_a_year(first.change, first.low, first.high)})"]
    for row in others:
        told.append(f"“{row.name}” ({points(row.change)}; {points(row.low)} to {points(row.high)})")
    return listed(told)


def _fastest(table: pd.DataFrame, trend: str) -> pd.DataFrame:
    return table[table["trend"] == trend].sort_values("change", key=lambda own: -own.abs())


def _trend_findings(study: Study, table: pd.DataFrame) -> Iterator[str]:
    noun, first = study.groups.noun, table.iloc[0]
    period = f"from {first['first_year']} to {first['last_year']}"
    kinds = dict(list(table.groupby("trend")))
    if kinds.keys() == {"unclear"}:
        yield f"No {noun}'s share showed a clear linear trend {period} ({FIGURE})."
        return
    sentences = [f"{FIGURE} shows how each {noun}'s share changed {period}."]
    for trend, went in (("rising", "rose"), ("fading", "fell")):
        if len(rows := _fastest(table, trend)) > _MOST_TOLD + 1:
            others = listed(f"“{name}”" for name in rows["name"][_MOST_TOLD:])
            sentences.append(f"The share {went} fastest for {_told(rows[:_MOST_TOLD])}.")
            sentences.append(f"It also {went} for {others}.")
        elif len(rows):
            sentences.append(f"The share {went} for {_told(rows)}.")
    for row in table[table["trend"] == "conflicting"].itertuples():
        sentences.append(
            f"For “{row.name}” the evidence conflicts: {trend_sentence(row).replace('Its', 'its')}"
        )
    if "unclear" in kinds:
        others = noun if len(kinds["unclear"]) == 1 else f"{noun}s"
        sentences.append(f"The other {others} showed no clear linear trend.")
    yield " ".join(sentences)


def _trend_caption(study: Study) -> str:
    noun = study.groups.noun
    return (
        f"How fast each {noun}'s share changes. The lines are 95% intervals that hold for all "
        f"{noun}s at once: where one crosses zero, the change may be chance.{left_out(study)}"
    )


def left_out(study: Study) -> str:
    count = np.isnan(study.corpus.years).sum()
    return f" Left out, as undated or from other years: {count:,}." if count else ""


def trend_methods(study: Study) -> Iterator[str]:
    project = study.project
    tested = (some(len(one), one.noun) for one in (project.topics, project.themes) if one)
    yield (
        "We call a topic rising or fading if the least-squares slope of its share in each document "
        "against the year differs from zero, by a two-sided t-test at 5% with a Bonferroni "
        f"correction for {', or for '.join(tested)}. Its confidence interval (CI) has the same "
        "correction. The slope's variance is the larger of the usual and the HC3 estimate "
        "(MacKinnon and White, 1985), plus any further scatter between years, with "
        "Satterthwaite's degrees of freedom."
    )
    if mentioning(project.run, project.topics)[1].any():
        yield (
            "We also fitted the share of documents whose title, text or author keywords mention a "
            "topic's name, and give no verdict where the two slopes have opposite signs."
        )


def _trend_limitations(study: Study) -> Iterator[str]:
    yield (
        "Trends are straight lines through shares that sum to one, so a topic can fade while its "
        "number of documents grows, and one that rose and then fell may show no trend."
    )
    if (undated := np.isnan(study.corpus.years).mean()) >= 0.05:
        yield f"The trends leave out the {undated:.0%} of documents that had no year."


def _thin_years(study: Study) -> str:
    table = share_by_year(study.groups, study.corpus.years)
    shown, years = drawn_years(table), table.drop_duplicates("year")
    if not (off := years.loc[~years["year"].isin(shown.index), "documents"].sum()):
        return ""
    return (
        f" The years outside {shown.index[0]} to {shown.index[-1]}, with "
        f"{some(off, 'document')} in all, have too few to draw."
    )


def _shares_caption(study: Study) -> str:
    return (
        f"Each {study.groups.noun}'s mean share by year, on a scale of its own, which the widest "
        f"bands may exceed. {_MARKS}{_thin_years(study)}{left_out(study)}"
    )


def _growth_caption(study: Study) -> str:
    noun = study.groups.noun
    source = "in the database" if field_in(study).has_citations else "from within the collection"
    return (
        f"Each {noun}'s size, on a logarithmic scale, against its growth: the slope of its share "
        "over the years, divided by its mean share. A circle's area is the mean number of "
        f"citations, {source}, of the documents with that main {noun}; older ones have had longer "
        f"to be cited. {_MARKS}"
    )


def _printed_words(study: Study, table: pd.DataFrame) -> PrintedTable:
    def years(half: str) -> list[str]:
        ends = table[[f"{half}_from", f"{half}_to"]].astype(str).to_numpy()
        return ["–".join(dict.fromkeys(own)) for own in ends]

    cells = {
        study.groups.noun.capitalize(): [f"{row.topic}. {row.name}" for row in table.itertuples()],
        "Earlier years": years("early"),
        "Earlier words": table["early_words"],
        "Later years": years("late"),
        "Later words": table["late_words"],
    }
    return printed(pd.DataFrame(cells), dict(zip(cells, (3, 1.3, 4, 1.3, 4), strict=True)))


def _word_findings(study: Study, table: pd.DataFrame) -> Iterator[str]:
    changed = table[(table["early_words"] != "") & (table["late_words"] != "")]
    if len(changed):
        row = changed.iloc[0]
        early, late = (
            listed(f"“{word}”" for word in row[key].split(", ")[:3])
            for key in ("early_words", "late_words")
        )
        yield (
            f"The words within a {study.groups.noun} changed too ({TABLE}). In “{row['name']}”, "
            f"documents up to {row['early_to']} more often used {early}, and later ones {late}."
        )


def _subtopic_chart(study: Study, table: pd.DataFrame) -> Chart:
    order = table.assign(clear=table["trend"] != "unclear", size=table["change"].abs())
    kept = order.sort_values(["clear", "size"], ascending=False).head(_MOST_SUBTOPICS)
    return charts.trend_intervals(study, table.loc[kept.index.sort_values()])


def _subtopic_findings(study: Study, table: pd.DataFrame) -> Iterator[str]:
    told = [
        f"{went} fastest for {_told(own[:_MOST_TOLD])}"
        for trend, went in (("rising", "rose"), ("fading", "fell"))
        if len(own := _fastest(table, trend))
    ]
    if told:
        yield f"Among the subtopics ({FIGURE}), the share of documents {'. It '.join(told)}."
    else:
        yield f"No subtopic's share of the documents showed a clear linear trend ({FIGURE})."


def _flow_caption(study: Study) -> str:
    noun, first = study.groups.noun, flow_table(study.project.run, study.groups).iloc[0]
    by_text = ""
    if "text_within_share" in first:
        by_text = f", against {first['text_within_share']:.0%} for {noun}s from the text alone"
    return (
        f"Citations between {noun}s, by each document's main {noun}. A dot's area is the share of "
        "the row's citations that go to the column. Their number is in brackets. Of all citations, "
        f"{first['within_share']:.0%} stay within a {noun}{by_text}."
    )


def _flow_findings(study: Study, table: pd.DataFrame) -> Iterator[str]:
    topics, first = study.groups, table.iloc[0]
    sentences = [
        f"Of the {first['all_citations']:,.0f} citations between documents with a {topics.noun}, "
        f"{first['within_share']:.0%} stayed within one {topics.noun} ({FIGURE})."
    ]
    if "text_within_share" in table:
        sentences.append(
            f"This is partly by construction, since the citations helped to form the "
            f"{topics.noun}s. When we found the same number of {topics.noun}s from the text alone, "
            f"{first['text_within_share']:.0%} of citations stayed within one."
        )
    names = dict(zip(topics.numbers, topics.names, strict=True))
    between = table[table["citing"] != table["cited"]].head(_MOST_TOLD)
    flows = [
        f"from “{names[row.citing]}” to “{names[row.cited]}” ({some(row.citations, 'citation')})"
        for row in between[between["citations"] > 1].itertuples()
    ]
    if flows:
        sentences.append(f"Between {topics.noun}s, most citations ran {listed(flows)}.")
    yield " ".join(sentences)


def _flow_methods(study: Study) -> Iterator[str]:
    yield "Citation flow counts citations between main topics, without any links that we added."
    if is_shaped_by_links(study.project.run):
        yield (
            "For comparison, we found as many topics in the text alone, by non-negative matrix "
            "factorisation of TF-IDF vectors, and counted the citations that stay within those."
        )


def _flow_limitations(study: Study) -> Iterator[str]:
    if is_shaped_by_links(study.project.run):
        yield (
            "The model used the links to form the topics, so the share of citations that stay "
            "within a topic is partly circular."
        )


def followed_words(words: Sequence[str], keywords_only: bool, as_counts: bool) -> Result:
    """What the user types on the page. It is in no export."""
    place = "author keywords" if keywords_only else "title, text or keywords"
    notes = [
        f"A document counts once if the word is in its {place}, in any form or as its acronym."
    ]
    if keywords_only:
        notes.append("Documents without keywords are left out.")
    if not as_counts and len(words) <= charts.MOST_BANDS:
        notes.append("Bands are 95% intervals.")
    return Result(
        "words_by_year",
        "Documents that use each word",
        lambda study: words_by_year(study.project.run, words, study.corpus.years, keywords_only),
        _TIMELINE,
        chart=lambda _, table: charts.word_lines(table, as_counts),
        caption=lambda study: " ".join(notes) + left_out(study),
    )


def subtopics_of(number: int) -> Result:
    """One topic's part of `SUBTOPIC_SHARES`, drawn."""

    def table(study: Study) -> pd.DataFrame:
        trends = tables.subtopic_trends(study)[["subtopic", "trend"]]
        shares = tables.subtopic_shares(study)
        return shares[shares["topic"] == number].merge(trends, "left")

    has_any = Need(
        lambda study: view_subtopics(study.project.run, study.groups).of_topic(number),
        "No subtopic is filed under this topic.",
    )
    return Result(
        f"subtopics_by_year_{number}",
        "Its subtopics by year",
        table,
        [*_TIMELINE, has_any],
        chart=charts.timelines,
        caption=lambda study: (
            "The share of each year's documents in each subtopic, on a scale of its own. ▲ and ▼ "
            f"mark a clear linear trend.{_thin_years(study)}"
        ),
    )


TRENDS = Result(
    "trends",
    "Rising and fading {topic}s",
    trend_table,
    _TIMELINE,
    Section.CHANGE,
    charts.trend_intervals,
    caption=_trend_caption,
    findings=_trend_findings,
    methods=trend_methods,
    limitations=_trend_limitations,
    figure="trend_slopes",
    by_theme="theme_trends",
    is_main=True,
)
SHARES = Result(
    "share_by_year",
    "Share of each {topic} by year",
    tables.shares_table,
    _TIMELINE,
    Section.CHANGE,
    charts.timelines,
    caption=_shares_caption,
    methods=trend_methods,
    figure="trends",
    by_theme="theme_share_by_year",
    is_main=True,
)
COUNTS = Result(
    "trend_counts",
    "Documents of each {topic} by year",
    tables.shares_table,
    _TIMELINE,
    Section.CHANGE,
    charts.counts,
    caption=lambda study: (
        f"The documents of each year, by main {study.groups.noun}, on one scale. n counts all the "
        f"dated ones.{_thin_years(study)}"
    ),
    by_theme="theme_trend_counts",
    in_workbook=False,
)
GROWTH = Result(
    "topic_growth",
    "Size and growth of each {topic}",
    tables.growth_table,
    _TIMELINE,
    Section.CHANGE,
    charts.size_and_growth,
    caption=_growth_caption,
    methods=trend_methods,
    figure="size_growth",
    by_theme="theme_growth",
)
WORD_CHANGE = Result(
    "word_change",
    "Earlier and later words of each {topic}",
    tables.word_change_table,
    _TIMELINE,
    Section.CHANGE,
    printed=_printed_words,
    caption=lambda study: (
        f"Each {study.groups.noun}'s documents are halved by year. These are the words that one "
        "half uses more often than the other, not corrected for the many words."
    ),
    findings=_word_findings,
    methods=lambda _: [
        "A topic's earlier and later words were ranked by the log-likelihood ratio (Dunning, 1993)"
        " of the documents that use them, and kept at p < 0.001."
    ],
    by_theme="theme_word_change",
)
SUBTOPIC_TRENDS = Result(
    "subtopic_trends",
    "Rising and fading subtopics",
    tables.subtopic_trends,
    [*_TIMELINE, _SUBTOPICS],
    Section.CHANGE,
    _subtopic_chart,
    caption=lambda study: (
        "How fast each subtopic's share of the documents changes, with 95% intervals that hold for "
        f"all subtopics at once. At most the {_MOST_SUBTOPICS} clearest are drawn.{left_out(study)}"
    ),
    findings=_subtopic_findings,
    methods=lambda study: [
        *trend_methods(study),
        "Subtopics were tested in the same way, on each document's membership, with a correction "
        "for all of them.",
    ],
)
SUBTOPIC_SHARES = Result(
    "subtopics_by_year", "Subtopics by year", tables.subtopic_shares, [*_TIMELINE, _SUBTOPICS]
)
FLOW = Result(
    "citation_flow",
    "Citation flow between {topic}s",
    lambda study: flow_table(study.project.run, study.groups),
    _CITATIONS,
    Section.CONNECTIONS,
    charts.flow,
    caption=_flow_caption,
    findings=_flow_findings,
    methods=_flow_methods,
    limitations=_flow_limitations,
    by_theme="theme_citation_flow",
    is_main=True,
)
FEATURE = Feature(
    [TRENDS, SHARES, COUNTS, GROWTH, WORD_CHANGE, SUBTOPIC_TRENDS, SUBTOPIC_SHARES, FLOW]
)
