"""The main tables of a project, as the user's edits leave them."""

import numpy as np
import pandas as pd

from lantm_core.core.corpus import Corpus
from lantm_core.core.fit import Floats
from lantm_core.core.numerics.matrices import Rows
from lantm_core.core.themes import Themes
from lantm_core.core.topics import Topics
from lantm_core.features.topics.documents import typical_documents
from lantm_core.features.topics.flags import topic_flags
from lantm_core.features.tuning.stability import topic_stability
from lantm_core.project.project import Project
from lantm_core.results.ris import paper_records, ris
from lantm_core.training.topics.coherence import most_probable
from lantm_core.training.topics.diagnostics import has_evidence
from lantm_core.training.topics.relevance import relevant_words, word_marginal
from lantm_core.training.topics.subtopics import view_subtopics

_WORDS_PER_TOPIC = 50
_SUMMARY_WORDS = 10
_FIELDS = ["id", "title", "authors", "year", "journal", "volume", "page", "doi"]
_TITLES = ["typical_title_1", "typical_title_2", "typical_title_3"]


def titles(corpus: Corpus) -> pd.Series:
    """Unlike `Corpus.headings`, these never quote a text, which may not be the user's to share."""
    title = corpus.documents["title"]
    return title.where(title != "", corpus.documents["id"])


def topics_table(project: Project) -> pd.DataFrame:
    """With `theme` and `note` if any topic has one, and `found_in` and `runs` once measured."""
    topics, themes, stability = project.topics, project.themes, topic_stability(project)
    table = _summary(project, topics)
    flags = topic_flags(project.run, topics).values()
    table["flags"] = ["; ".join(dict.fromkeys(flag.kind for flag in own)) for own in flags]
    if (lineage := project.run.record.lineage).parent_topics:
        parents = [lineage.origins[number - 1].parent for number in topics.numbers]
        table["parent_topic"] = pd.array(parents, "Int64")  # a merged one has its first member's
    if themes:
        table["theme"] = np.array(themes.names)[themes.of_topics]
    if any(topics.notes):
        table["note"] = topics.notes
    if stability is None:
        return table
    return table.assign(found_in=stability["found"], runs=stability["runs"])


def themes_table(project: Project, themes: Themes) -> pd.DataFrame:
    """As `topics_table`, with the numbers of each theme's `topics`."""
    own = ["; ".join(map(str, themes.topic_numbers(number))) for number in themes.numbers]
    return _summary(project, themes).assign(topics=own)


def _summary(project: Project, topics: Topics) -> pd.DataFrame:
    """`documents` counts those with it as main topic. The typical titles are among them."""
    run = project.run
    table = pd.DataFrame(
        {
            topics.noun: topics.numbers,
            "name": topics.names,
            "share": topics.shares,
            "coherence": topics.coherence.round(4),
            "words": [", ".join(words[:_SUMMARY_WORDS]) for words in topics.words],
            "documents": topics.sizes,
        }
    )
    named, typical = titles(run.corpus), typical_documents(run, topics)
    best = [dict(zip(_TITLES, named.iloc[rows], strict=False)) for rows in typical]
    return table.join(pd.DataFrame(best, columns=_TITLES, dtype="str").fillna(""))


def topic_words_table(project: Project) -> pd.DataFrame:
    """`rank` is by probability, and `display_rank` by relevance, as the pages list the words."""
    topics = project.topics
    best = most_probable(topics.phi, _WORDS_PER_TOPIC)
    shown = relevant_words(topics.phi, word_marginal(project.run.fit), topics.phi.shape[1])
    return pd.DataFrame(
        {
            "topic": np.repeat(topics.numbers, best.shape[1]),
            "rank": np.tile(np.arange(1, best.shape[1] + 1), len(topics)),
            "word": project.run.dataset.words[best.ravel()],
            "probability": np.take_along_axis(topics.phi, best, axis=1).ravel(),
            "display_rank": np.take_along_axis(shown.argsort(axis=1), best, axis=1).ravel() + 1,
        }
    )


def topic_columns(topics: Topics, theta: Floats) -> pd.DataFrame:
    """main_topic, then a column for each visible topic. theta: (N, T)."""
    table = pd.DataFrame(theta, columns=[f"topic_{number}" for number in topics.numbers])
    table.insert(0, "main_topic", np.array(topics.numbers)[theta.argmax(axis=1)])
    return table


def document_columns(project: Project, rows: Rows | slice = slice(None)) -> pd.DataFrame:
    """`topic_columns` of the project's own documents, indexed from 0.

    A document of a hidden topic has no main topic, and one with no evidence has no shares either.
    """
    run, topics = project.run, project.topics
    table = topic_columns(topics, topics.theta[rows])
    if topics.has_topic[rows].all():
        return table
    table["main_topic"] = table["main_topic"].astype("Int64").where(topics.has_topic[rows])
    table.iloc[~has_evidence(run.dataset, run.fit)[rows], 1:] = np.nan
    return table


def document_topics_table(project: Project) -> pd.DataFrame:
    corpus = project.run.corpus
    table = corpus.documents[["id", "title"]].join(document_columns(project))
    subtopics = view_subtopics(project.run, project.topics)
    return corpus.in_input_order(table.assign(subtopic=subtopics.main_ids))


def subtopics_table(project: Project) -> pd.DataFrame:
    """`in_topic` counts those of its `documents` whose main topic is the one it is filed under."""
    subtopics = view_subtopics(project.run, project.topics)
    return pd.DataFrame(
        {
            "subtopic": pd.array(subtopics.ids, "str"),
            "topic": np.array(subtopics.topics, int),
            "name": pd.array(subtopics.names, "str"),
            "documents": subtopics.sizes,
            "words": pd.array([", ".join(words) for words in subtopics.words], "str"),
            "in_topic": subtopics.in_topic,
        }
    )


def topic_documents_table(project: Project, number: int, rows: Rows) -> pd.DataFrame:
    """The documents at `rows`, in that order, with their share of topic `number`."""
    corpus, topics = project.run.corpus, project.topics
    documents = corpus.documents.iloc[rows]
    return documents.filter([*_FIELDS, "author_keywords", "times_cited"]).assign(
        cited_in_collection=corpus.cited_in_collection[rows],
        topic=number,
        name=topics.names[topics.column(number)],
        share=topics.theta[rows, topics.column(number)],
        text=documents["text"],
    )


def documents_ris(documents: pd.DataFrame) -> bytes:
    """One record for each row of `topic_documents_table`, with its topic as a note."""
    notes = (f"Topic {one.topic}. {one.name} ({one.share:.0%})" for one in documents.itertuples())
    records = zip(paper_records(documents), notes, strict=True)
    return ris(record | {"notes": [note]} for record, note in records)
