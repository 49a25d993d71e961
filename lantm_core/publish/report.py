"""One HTML file that shows the manuscript's text and every other result, with no network."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from plotly.offline import get_plotlyjs
from pydantic_core import to_json

from lantm_core.features.history.reproduction import reproduction
from lantm_core.publish.manuscript import LIMITATIONS, Exhibit, Heading, Manuscript, plain
from lantm_core.publish.publication import Publication
from lantm_core.results.computed import Computed
from lantm_core.results.result import Study
from lantm_core.results.templating import filled

_Part = dict[str, Any]  # one of heading, text, html, table or plot; perhaps a caption


def report_html(publication: Publication) -> bytes:
    study, manuscript = publication.study, publication.manuscript
    written = _sections(manuscript)
    own = {title: [{"html": html}] for title, html in publication.own_sections.items()}
    sections = {
        **dict(list(own.items())[:1]),
        "Results": written["Results"],
        "More results": list(_further(publication)),
        **own,
        "Methods": written["Methods"],
        LIMITATIONS: written["Discussion"],
    }
    return filled(
        "report.html",
        name=manuscript.title,
        facts=_facts(study),
        sections={title: parts for title, parts in sections.items() if parts},
        references=manuscript.references,
        command=reproduction(study.project) if study.is_trained else "",
        plotly=get_plotlyjs(),
    )


def _facts(study: Study) -> dict[str, str]:
    corpus = study.corpus
    facts = {"documents": f"{len(corpus):,}", "links": f"{len(corpus.links):,}"}
    if study.topics:
        facts["topics"] = f"{len(study.topics):,}"
    if len(years := np.unique(corpus.years[~np.isnan(corpus.years)])) > 1:
        facts["years"] = f"{years[0]:.0f}–{years[-1]:.0f}"
    return facts


def _sections(manuscript: Manuscript) -> dict[str, list[_Part]]:
    """The manuscript's blocks under its main headings, without what the author is to write."""
    sections: dict[str, list[_Part]] = {}
    for block in manuscript.blocks:
        if isinstance(block, Heading) and block.level == 1:
            parts = sections[title := block.text] = []
        elif isinstance(block, Heading) and title != "Discussion":
            parts.append({"heading": block.text})
        elif isinstance(block, Exhibit):
            shown = {"table": block.table} if block.table else _figure(block.result)
            parts.append(shown | {"caption": f"{block.label}. {block.caption}"})
        elif isinstance(block, str):
            parts.append({"text": plain(block)})
    return sections


def _further(publication: Publication) -> Iterator[_Part]:
    for one in publication.results:
        if one.result.section and not publication.is_reported(one):
            caption = f"{one.title}. {one.caption}"
            parts = [_figure(one) | {"caption": caption}] if one.chart else []
            if one.printed and len(one.printed.cells):
                parts.append({"table": one.printed, "caption": ""})
            if parts:
                yield {"heading": one.title}
                yield from parts


def _figure(result: Computed) -> _Part:
    assert result.chart
    figure = to_json(result.chart.for_plotly(), inf_nan_mode="null", fallback=_from_numpy)
    return {"plot": figure.decode().replace("<", "\\u003c")}  # no text may close the script


def _from_numpy(value: np.ndarray | np.generic) -> Any:
    return value.tolist()
