"""The figures for a paper: each with its caption and the table behind it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from lantm_core.analysis.topics.relevance import largest, relevant_words, word_marginal
from lantm_core.analysis.topics.tree import topic_tree
from lantm_core.analysis.trends.flow import citation_flow, has_flow
from lantm_core.analysis.trends.over_time import has_timeline, share_by_year, topic_trends
from lantm_core.data.settings.sweep import SYMBOLS
from lantm_core.data.topics import Topics
from lantm_core.export import captions
from lantm_core.export.csv import csv_bytes
from lantm_core.plots.print.citation_flow import draw_flow
from lantm_core.plots.print.dendrogram import draw_dendrogram
from lantm_core.plots.print.document_map import draw_map
from lantm_core.plots.print.fonts import missing_glyphs
from lantm_core.plots.print.page import FORMATS, WIDTHS, render
from lantm_core.plots.print.timelines import draw_timelines
from lantm_core.plots.print.topic_words import draw_topic_words
from lantm_core.plots.print.tuning import draw_tuning
from lantm_core.project.layouts import map_positions
from lantm_core.project.project import Project
from lantm_core.project.sweeps import project_sweep

FILE_TYPES = (*FORMATS, "csv")
_MOST_TOPICS = {"single": 25, "double": 50}  # more would not be legible on one page
_WORDS = {"single": 5, "double": 7}


@dataclass(frozen=True, eq=False)
class PrintFigure:
    name: str
    title: str
    caption: str
    table: pd.DataFrame
    draw: Callable[[], Figure]

    def file(self, file_type: str) -> bytes:
        return csv_bytes(self.table) if file_type == "csv" else render(self.draw, file_type)


def print_figures(project: Project, column: str = "double") -> list[PrintFigure]:
    """Those that the project has the data for. `column` is a key of `WIDTHS`."""
    corpus = project.run.corpus
    makers = {
        _topic_words: True,
        _map: True,
        _trends: has_timeline(corpus.years),
        _flow: has_flow(corpus),
        _dendrogram: True,
    }
    figures = [make(project, column) for make, is_possible in makers.items() if is_possible]
    return figures + _tuning(project, column)


def font_warning(topics: Topics) -> str | None:
    shown = [*topics.names, *(word for words in topics.words for word in words[:10])]
    if missing := missing_glyphs("".join(shown)):
        return (
            f"No font on this computer has the characters {missing[:12]}, so PDF and PNG figures "
            "show boxes for them. Use the SVG, or install a font such as Noto Sans CJK and delete "
            "matplotlib's font cache."
        )
    return None


def _shown(topics: Topics, column: str) -> tuple[dict[int, str], str]:
    """The labels of the topics that fit, and a sentence if that is not all of them."""
    kept = np.sort(largest(topics.shares, _MOST_TOPICS[column]))
    note = f" The {len(kept)} largest of {len(topics)} topics are shown."
    return {topics.numbers[k]: topics.labels[k] for k in kept}, note * (len(kept) < len(topics))


def _topic_words(project: Project, column: str) -> PrintFigure:
    run, topics = project.run, project.topics
    labels, note = _shown(topics, column)
    best = relevant_words(topics.phi, word_marginal(run.fit), _WORDS[column])
    table = pd.DataFrame(
        [
            (
                number,
                topics.names[k],
                topics.shares[k],
                rank,
                run.dataset.words[w],
                topics.phi[k, w],
            )
            for k, number in enumerate(topics.numbers)
            if number in labels
            for rank, w in enumerate(best[k], 1)
        ],
        columns=["topic", "name", "share", "rank", "word", "probability"],
    )
    draw = partial(draw_topic_words, table, WIDTHS[column])
    return PrintFigure("topics", "Topics and words", captions.TOPIC_WORDS + note, table, draw)


def _map(project: Project, column: str) -> PrintFigure:
    corpus, topics = project.run.corpus, project.topics
    x, y = map_positions(project).T
    table = corpus.documents[["id", "title"]].assign(
        x=x, y=y, main_topic=topics.main_numbers, cited_by=corpus.times_cited
    )
    draw = partial(draw_map, table, corpus.pairs, _shown(topics, column)[0], WIDTHS[column])
    return PrintFigure("map", "Map", captions.document_map(project), table, draw)


def _trends(project: Project, column: str) -> PrintFigure:
    topics, years = project.topics, project.run.corpus.years
    labels, note = _shown(topics, column)
    table = share_by_year(topics, years).merge(topic_trends(topics, years)[["topic", "trend"]])
    table = table[table["topic"].isin(labels)]
    draw = partial(draw_timelines, table, WIDTHS[column])
    return PrintFigure("trends", "Trends", captions.TRENDS + note, table, draw)


def _flow(project: Project, column: str) -> PrintFigure:
    labels, note = _shown(project.topics, column)
    table = citation_flow(project.topics, project.run.corpus)
    table = table[table["citing"].isin(labels) & table["cited"].isin(labels)]
    draw = partial(draw_flow, table, labels, WIDTHS[column])
    return PrintFigure("citation_flow", "Citation flow", captions.FLOW + note, table, draw)


def _dendrogram(project: Project, column: str) -> PrintFigure:
    topics = project.topics
    merges = topic_tree(topics)
    groups = [[number] for number in topics.numbers]
    rows = []
    for first, second, distance, _ in merges:
        sides = groups[int(first)], groups[int(second)]
        groups.append(sorted(sides[0] + sides[1]))
        rows.append((*("; ".join(map(str, side)) for side in sides), 1 - distance))
    table = pd.DataFrame(rows, columns=["topics", "joined_with", "similarity"])
    draw = partial(draw_dendrogram, topics, merges, WIDTHS[column])
    return PrintFigure("dendrogram", "Dendrogram", captions.DENDROGRAM, table, draw)


def _tuning(project: Project, column: str) -> list[PrintFigure]:
    sweep = project_sweep(project)
    if sweep is None:
        return []
    return [
        PrintFigure(
            f"tuning_{axis}",
            f"Tuning of {SYMBOLS[axis]}",
            captions.tuning(axis),
            sweep.cells,
            partial(draw_tuning, sweep, axis, WIDTHS[column]),
        )
        for axis in captions.varied_axes(sweep)
    ]
