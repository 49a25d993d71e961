"""Each topic's paragraph: its size, subtopics, trend, journals and most cited papers."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from lantm_core.core.prose import listed, some
from lantm_core.features.field.counts import database_citations
from lantm_core.features.field.study import field_in
from lantm_core.features.topics.documents import name_mentions
from lantm_core.features.topics.sentences import subtopic_methods
from lantm_core.features.trends.results import TRENDS, trend_methods, trend_sentence
from lantm_core.features.trends.tables import trend_table
from lantm_core.results.result import Study, cite
from lantm_core.training.topics.names import MIXED, adds_to, is_mixed
from lantm_core.training.topics.relevance import largest
from lantm_core.training.topics.subtopics import view_subtopics

_SUBTOPICS, _JOURNALS, _PAPERS, _WORDS = 5, 3, 3, 5
_CITED = 3  # times, for a paper to be worth naming
_SEPARATOR = "; "
_COUNTED = re.compile(r"(.+?) \(([\d,]+)\)(?:; |$)")


def trends_of(study: Study) -> pd.DataFrame | None:
    """Indexed by topic. None if the years don't allow any."""
    if TRENDS.unmet(study):
        return None
    return trend_table(study).set_index("topic").filter(regex="^(trend|change|low|high|mentions_)")


def profiles_table(study: Study) -> pd.DataFrame:
    """A list is in one cell, each entry with its count: "Malaria Journal (45); Lancet (9)".

    A subtopic's count is of this topic's documents, so that the counts can't exceed the topic's.
    """
    run, topics = study.project.run, study.groups
    subtopics, journals = view_subtopics(run, topics), field_in(study).members("journal")
    cited, ids = _citations(study)[0], study.corpus.documents["id"]
    rows = []
    for column, number in enumerate(topics.numbers):
        own, filed = topics.rows(number), subtopics.of_topic(number)
        told = [at for at in filed if adds_to(subtopics.names[at], topics.names[column])]
        told.sort(key=lambda at: -subtopics.in_topic[at])
        parts = pd.Series(subtopics.in_topic[told], [subtopics.names[at] for at in told])
        leading = journals[topics.main[journals.index] == column].value_counts().sort_index()
        leading = leading.sort_values(ascending=False, kind="stable")
        # Journals that tie for the last place are all left out, and so is one with a lone paper.
        leading = leading[leading > max([1, *leading.iloc[_JOURNALS:]])]
        best = own[largest(cited[own], min(_PAPERS, int((cited[own] >= _CITED).sum())))]
        rows.append(
            {
                "topic": number,
                "name": topics.names[column],
                "documents": len(own),
                "share": topics.shares[column],
                "words": ", ".join(topics.words[column][:_WORDS]),
                "subtopics": len(filed),
                "largest_subtopics": _cell(parts.head(_SUBTOPICS)),
                "journals": _cell(leading),
                "most_cited": _cell(pd.Series(cited[best], ids.iloc[best])),
                "note": topics.notes[column],
            }
        )
    table = pd.DataFrame(rows).assign(mention_name=name_mentions(run, topics))
    return table if (trends := trends_of(study)) is None else table.join(trends, on="topic")


def _citations(study: Study) -> tuple[np.ndarray, bool]:
    """(D,) the database's counts, or else the collection's own; and whether they are the first."""
    counts = database_citations(study.corpus)
    if counts.notna().any():
        return counts.fillna(0).to_numpy(int), True
    within = study.corpus.cited_in_collection
    return (within if study.corpus.report.directed else np.zeros_like(within)), False


def _cell(counts: pd.Series) -> str:
    return _SEPARATOR.join(f"{name} ({count:,})" for name, count in counts.items())


def paragraphs(study: Study, table: pd.DataFrame) -> Iterator[str]:
    for row in table.itertuples():
        sentences = [
            _size(row),
            _subtopics(row),
            trend_sentence(row) if "trend" in table else "",
            _journals(row),
            _most_cited(study, row),
            row.note and row.note + ("" if row.note.endswith(tuple(".!?…。”")) else "."),
        ]
        yield " ".join(filter(None, sentences))


def methods(study: Study) -> Iterator[str]:
    yield from subtopic_methods(study)
    if not TRENDS.unmet(study):
        yield from trend_methods(study)


def _size(row: Any) -> str:
    size = f"was the main topic of {some(row.documents, 'document')} and held {row.share:.1%}"
    if is_mixed(row.name):
        name = row.name.removesuffix(f" ({MIXED})")
        called = "" if is_mixed(name) else f", “{name}”,"
        terms = listed(row.words.split(", "))
        return (
            f"Topic {row.topic}{called} {size} of the collection. It was mixed: no name "
            f"fitted most of its documents. Its leading terms were {terms}."
        )
    return f"Topic {row.topic}, “{row.name}”, {size} of the collection."


def _subtopics(row: Any) -> str:
    """One subtopic alone is mostly the topic over again."""
    found = [(f"“{name}”", count) for name, count in _COUNTED.findall(row.largest_subtopics)]
    if row.subtopics < 2 or not found:
        return ""
    verb = "were" if len(found) == row.subtopics else "included"
    return f"Its subtopics {verb} {_with_counts(found, 'of its documents')}."


def _journals(row: Any) -> str:
    if not (found := _COUNTED.findall(row.journals)):
        return ""
    return (
        f"Its leading {'sources were' if len(found) > 1 else 'source was'} {_with_counts(found)}."
    )


def _most_cited(study: Study, row: Any) -> str:
    if not (found := _COUNTED.findall(row.most_cited)):
        return ""
    rows = pd.Index(study.corpus.documents["id"]).get_indexer([name for name, _ in found])
    counts = listed(count for _, count in found)
    papers = "papers were" if len(found) > 1 else "paper was"
    where = "" if _citations(study)[1] else " within the collection"
    return f"Its most cited {papers} cited {counts} times{where} ({'; '.join(map(cite, rows))})."


def _with_counts(entries: list[tuple[str, str]], unit: str = "documents") -> str:
    """The first count says what they all are."""
    return listed(
        f"{name} ({count})" if place else f"{name} ({count} {unit})"
        for place, (name, count) in enumerate(entries)
    )
