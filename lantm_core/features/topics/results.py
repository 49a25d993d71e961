"""What is published of the topics themselves."""

from collections.abc import Iterator
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from lantm_core.charts.drawing import Chart
from lantm_core.charts.intervals import Estimates, Intervals
from lantm_core.charts.palette import topic_colour
from lantm_core.charts.parts import Axis, Entry
from lantm_core.charts.tree import Tree
from lantm_core.charts.word_panels import WordPanel, WordPanels
from lantm_core.features.field.counts import database_citations
from lantm_core.features.map.networks import doi_address
from lantm_core.features.topics import human_check, ldavis, profiles, sentences, tables
from lantm_core.features.topics.documents import typical_documents
from lantm_core.features.topics.themes import topic_tree
from lantm_core.features.tuning.stability import topic_stability
from lantm_core.project.project import Project
from lantm_core.results.printed import PrintedTable, printed
from lantm_core.results.result import TOPICS, Feature, Method, Need, Result, Section, Study
from lantm_core.results.templating import filled
from lantm_core.training.topics.relevance import DEFAULT_WEIGHT, relevant_words, word_marginal

_PRINTED_WORDS, _DRAWN_WORDS = 5, 7


def _summary(study: Study) -> pd.DataFrame:
    project = study.project
    if project.themes and study.topics is project.themes:
        return tables.themes_table(project, project.themes)
    return tables.topics_table(project)


def _printed_summary(study: Study, table: pd.DataFrame) -> PrintedTable:
    topics, heading = study.groups, study.groups.noun.capitalize()
    cited = database_citations(study.corpus).astype(float).groupby(topics.main_numbers).mean()
    cells = pd.DataFrame(
        {
            heading: topics.labels,
            "Terms": [", ".join(words[:_PRINTED_WORDS]) for words in topics.words],
            "Share": table["share"].map("{:.1%}".format),
            "Documents": table["documents"],
            "Mean citations": cited.reindex(topics.numbers).to_numpy(),
        }
    )
    notes = [f"Share is the mean over the documents. Each counts under its main {topics.noun}."]
    if (trends := profiles.trends_of(study)) is not None:
        cells["Trend"] = trends["trend"][list(topics.numbers)].to_numpy()
        notes.append("A trend is unclear if its slope cannot be told from zero.")
        if (cells["Trend"] == "conflicting").any():
            notes.append("It is conflicting if the mentions of the name went the other way.")
    if "found_in" in table:
        cells["Stability"] = [f"{row.found_in}/{row.runs}" for row in table.itertuples()]
        notes.append("Stability is the number of further runs that found the topic again.")
    if "flags" in table and table["flags"].any():
        cells["Flags"] = table["flags"]
        notes.append("Flags are the software's warnings.")
    widths = dict.fromkeys(cells, 0.0) | {heading: 3, "Terms": 4, "Flags": 1.3}
    return printed(cells, {name: widths[name] for name in cells}, " ".join(notes))


def _printed_subtopics(study: Study, table: pd.DataFrame) -> PrintedTable:
    cells = table.assign(
        Subtopic=table["subtopic"] + ". " + table["name"],
        Terms=[", ".join(words.split(", ")[:_PRINTED_WORDS]) for words in table["words"]],
    ).rename(columns={"documents": "Documents", "in_topic": "In the topic"})
    note = "The number in a subtopic's label is that of the topic with most of its documents."
    return printed(cells, {"Subtopic": 3, "Terms": 4, "Documents": 0, "In the topic": 0}, note)


def _shown_words(study: Study) -> pd.DataFrame:
    topics = study.groups
    best = relevant_words(topics.phi, word_marginal(study.project.run.fit), _DRAWN_WORDS)
    return pd.DataFrame(
        [
            (number, topics.names[k], topics.shares[k], at + 1, topics.words[k][at], weight)
            for k, number in enumerate(topics.numbers)
            for at, weight in enumerate(topics.phi[k, best[k]])
        ],
        columns=["topic", "name", "share", "rank", "word", "probability"],
    )


def _word_panels(study: Study, table: pd.DataFrame) -> Chart:

    topics, panels = study.groups, []
    for label, (number, own) in zip(topics.labels, table.groupby("topic"), strict=True):
        bars = list(own["word"]), list(own["probability"])
        share, colour = f"{own['share'].iloc[0]:.1%}", topic_colour(number, topics)
        panels.append(WordPanel(label, share, *bars, colour, number))
    return WordPanels(panels)


def _joins(study: Study) -> pd.DataFrame:
    groups, rows = [[number] for number in study.groups.numbers], []
    for first, second, distance, _ in topic_tree(study.groups):
        sides = groups[int(first)], groups[int(second)]
        groups.append(sorted(sides[0] + sides[1]))
        rows.append((*("; ".join(map(str, side)) for side in sides), 1 - distance))
    return pd.DataFrame(rows, columns=["topics", "joined_with", "similarity"])


def _tree(study: Study, table: pd.DataFrame) -> Chart:

    topics = study.groups
    leaves = [
        Entry(label, topic_colour(number, topics), topic=number)
        for number, label in zip(topics.numbers, topics.labels, strict=True)
    ]
    return Tree(topic_tree(topics), leaves, topics.shares, Axis("Similarity", percent=True))


def _agreement_chart(study: Study, table: pd.DataFrame) -> Chart:

    table = table[table["rater"] != "both"]
    names = table.drop_duplicates("topic").set_index("topic")["name"]
    estimates = []
    for place, (rater, own) in enumerate(table.groupby("rater"), 1):
        own = own.set_index("topic").reindex(names.index)
        hover = [f"{row.agreed:.0f} of {row.documents:.0f}" for row in own.itertuples()]
        name, look = f"Rater {rater}", (topic_colour(place), ("circle", "square")[place - 1])
        estimates.append(Estimates(own["agreement"], own["low"], own["high"], name, *look, hover))
    rows = [name if topic == "all" else f"{topic}. {name}" for topic, name in names.items()]
    axis = Axis("Documents for which the model's topic was chosen", percent=True, limits=(0, 1.02))
    return Intervals(rows, estimates, axis, mark=float(np.mean(table["chance"].iloc[:1])))


def _report_parts(study: Study) -> Iterator[tuple[str, str]]:
    """The parts of the HTML report that only the topics have."""
    if not study.is_trained:
        return
    cards = list(_cards(study.project, study.abstracts))
    yield "Topics at a glance", filled("topic_cards.html", topics=cards).decode()
    if ldavis.is_installed():
        page = escape(ldavis.ldavis_html(study.groups, study.project.run.dataset))
        html = (
            '<p class="caption">Click a topic for its words. The slider trades frequent words '
            'for distinctive ones.</p><iframe title="pyLDAvis" sandbox="allow-scripts" '
            f'height="{ldavis.HEIGHT}" srcdoc="{page}"></iframe>'
        )
        yield "pyLDAvis", html


def _cards(project: Project, abstracts: bool) -> Iterator[dict[str, Any]]:
    run, topics, stability = project.run, project.topics, topic_stability(project)
    documents = run.corpus.documents[["year", "doi", "text"]].assign(
        title=tables.titles(run.corpus)
    )
    documents = documents if abstracts else documents.assign(text="")
    for column, number in enumerate(topics.numbers):
        typical = documents.iloc[typical_documents(run, topics)[column]]
        yield {
            "number": number,
            "name": topics.names[column],
            "colour": topic_colour(number, topics),
            "share": topics.shares[column],
            "bar": topics.shares[column] / topics.shares.max(),
            "coherence": topics.coherence[column],
            "stability": None if stability is None else stability.iloc[column].to_dict(),
            "words": topics.words[column],
            "documents": [
                one | {"doi": one["doi"] and doi_address(one["doi"])}
                for one in typical.to_dict("records")
            ],
        }


TOPICS_TABLE = Result(
    "topics",
    "The {topic}s",
    _summary,
    [TOPICS],
    Section.TOPICS,
    printed=_printed_summary,
    findings=sentences.overview,
    methods=sentences.topics_methods,
    method=Method.MODEL,
    limitations=sentences.limitations,
    by_theme="themes",
    is_main=True,
    in_run=True,
)
PROFILES = Result(
    "topic_profiles",
    "A paragraph on each topic",
    profiles.profiles_table,
    [TOPICS],
    Section.TOPICS,
    findings=profiles.paragraphs,
    methods=profiles.methods,
    is_main=True,
)
SUBTOPICS = Result(
    "subtopics",
    "The subtopics",
    lambda study: tables.subtopics_table(study.project),
    [TOPICS],
    Section.TOPICS,
    printed=_printed_subtopics,
    methods=sentences.subtopic_methods,
    in_run=True,
)
WORDS = Result(
    "topic_words",
    "Words",
    lambda study: tables.topic_words_table(study.project),
    [TOPICS],
    methods=sentences.preparation,
    method=Method.TEXT,
    in_run=True,
)
DOCUMENTS = Result(
    "document_topics",
    "The documents' topics",
    lambda study: tables.document_topics_table(study.project),
    [TOPICS],
    methods=sentences.counting_methods,
    in_run=True,
)
SHOWN_WORDS = Result(
    "shown_words",
    "{Topic}s and words",
    _shown_words,
    [TOPICS],
    Section.TOPICS,
    _word_panels,
    caption=lambda study: (
        f"Each {study.groups.noun}'s share of the collection, and its most relevant words "
        f"(λ = {DEFAULT_WEIGHT}). Bars are the words' probabilities, scaled within each panel."
    ),
    figure="topics",
    by_theme="theme_words",
    in_workbook=False,
)
TREE = Result(
    "dendrogram",
    "Tree of the topics",
    _joins,
    [TOPICS],
    Section.CONNECTIONS,
    _tree,
    caption=lambda _: (
        "The topics, joined by average linkage on the overlap of their words and documents, "
        "centred so that 0% is about the average pair. Larger dots are larger topics."
    ),
    in_workbook=False,
)
CHECK = Result(
    "human_check",
    "Readers' agreement with the model",
    lambda study: human_check.agreement_table(study.project),
    [
        TOPICS,
        Need(
            lambda study: human_check.finished(study.project),
            "The agreement shows when a rater has finished the sample, under Check on Topics.",
        ),
    ],
    Section.CHECKS,
    _agreement_chart,
    caption=lambda _: (
        "Bars are 95% intervals, which are wide where a topic has few documents in the sample. "
        "The upright line is a random choice."
    ),
    findings=sentences.check_findings,
    methods=sentences.check_methods,
    is_main=True,
)
FEATURE = Feature(
    [TOPICS_TABLE, PROFILES, SUBTOPICS, WORDS, DOCUMENTS, SHOWN_WORDS, TREE, CHECK],
    report=_report_parts,
)
