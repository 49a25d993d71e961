"""What a refit publishes: what it left out, and what became of each topic."""

import pandas as pd

from lantm_core.core.history import ParentTopic
from lantm_core.project.project import Project
from lantm_core.results.result import TOPICS, Feature, Need, Result

STEADY_WORDS = 7  # of ten: a topic with fewer has moved
_WHOLE_NUMBERS = ["topic", "parent_topic", "documents", "parent_documents", "words_kept"]
_COLUMNS = [
    *("topic", "name", "change", "parent_topic", "parent_name", "share", "parent_share"),
    *("documents", "parent_documents", "words_kept", "words_gained", "words_lost"),
]


def topic_changes_table(project: Project) -> pd.DataFrame:
    """A row for each visible topic, then one for each of the parent's that has no heir.

    change: kept, moved, split, added or new; then excluded or gone.
    """
    topics, lineage = project.topics, project.run.record.lineage
    old, rows = {topic.number: topic for topic in lineage.parent_topics}, []
    for column, number in enumerate(topics.numbers):
        origin, words = lineage.origins[number - 1], topics.words[column]
        row = {"topic": number, "name": topics.names[column], "change": origin.fate}
        row |= {"share": topics.shares[column], "documents": topics.sizes[column]}
        row |= {"words_gained": words}
        if before := old.get(origin.parent or 0):
            kept = len(set(words) & set(before.words))
            has_moved = origin.fate == "kept" and kept < min(STEADY_WORDS, len(before.words))
            row |= _parent_cells(before) | {
                "change": "moved" if has_moved else origin.fate,
                "words_kept": kept,
                "words_gained": [word for word in words if word not in before.words],
                "words_lost": [word for word in before.words if word not in words],
            }
        rows.append(row)
    heirs = {origin.parent for origin in lineage.origins}
    rows += [
        _parent_cells(before) | {"change": "excluded" if before.is_excluded else "gone"}
        for before in lineage.parent_topics
        if before.number not in heirs
    ]
    table = pd.DataFrame(rows, columns=_COLUMNS).astype(dict.fromkeys(_WHOLE_NUMBERS, "Int64"))
    for name in ("words_gained", "words_lost"):
        table[name] = table[name].map(", ".join, na_action="ignore")
    texts = ["name", "parent_name", "words_gained", "words_lost"]
    return table.astype(dict.fromkeys(texts, "str")).fillna(dict.fromkeys(texts, ""))


def _parent_cells(before: ParentTopic) -> dict[str, object]:
    return {
        "parent_topic": before.number,
        "parent_name": before.name,
        "parent_share": before.share,
        "parent_documents": before.documents,
        "words_lost": before.words,
    }


def excluded_table(project: Project) -> pd.DataFrame:
    """Every document that was excluded along the whole chain. No untitled text is quoted."""
    rows = [(id, one.reason) for one in project.run.corpus.report.exclusions for id in one.ids]
    table = pd.DataFrame(rows, columns=["id", "reason"], dtype="str")
    titles = project.full_corpus.documents.set_index("id")["title"]
    table.insert(1, "title", table["id"].map(titles).fillna("").astype("str"))
    return table


_EXCLUSIONS = Need(
    lambda study: len(study.project.history.chain) > 1 or study.corpus.report.exclusions,
    "No document has been excluded.",
)
_PARENT = Need(lambda study: study.project.run.record.lineage.parent_topics, "This is a first fit.")
FEATURE = Feature(
    [
        Result(
            "excluded",
            "Excluded documents",
            lambda study: excluded_table(study.project),
            [TOPICS, _EXCLUSIONS],
            in_run=True,
        ),
        Result(
            "topic_changes",
            "What moved",
            lambda study: topic_changes_table(study.project),
            [TOPICS, _PARENT],
            in_run=True,
        ),
    ]
)
