"""The document network with its topic shares, for Gephi, Cytoscape and VOSviewer."""

from collections.abc import Callable, Iterator
from html import escape
from typing import Any
from urllib.parse import quote

import numpy as np
import pandas as pd
import scipy.sparse as sp
from pydantic_core import to_json

from lantm_core.charts.palette import topic_colour, topic_colours
from lantm_core.core.topics import NO_TOPIC
from lantm_core.core.xml_text import one_line
from lantm_core.features.map.positions import map_positions
from lantm_core.features.topics.tables import document_columns, titles
from lantm_core.project.project import Project
from lantm_core.results.cells import as_strings

_GEXF_TYPES = {"i": "integer", "f": "double"}
_GRAPHML_TYPES = {"i": "long", "f": "double"}
_RADIUS = 1000  # Gephi's own layouts are about this large


def doi_address(doi: str) -> str:
    return f"https://doi.org/{quote(doi)}"


def gexf(project: Project) -> bytes:
    """GEXF 1.3. networkx's writer adds today's date, and an attribute that the schema lacks."""
    table, topics = _nodes(project), project.topics
    values = table.drop(columns=["label", "x", "y"])
    declared = (
        f'<attribute id="{name}" title="{name}" type="{_GEXF_TYPES.get(dtype.kind, "string")}"/>'
        for name, dtype in values.dtypes.items()
    )
    nodes = (
        f'<node id="n{row}" label="{escape(label)}"><attvalues>{attributes}</attvalues>'
        f'<viz:color r="{red}" g="{green}" b="{blue}"/><viz:position x="{x}" y="{y}" z="0"/>'
        f'<viz:size value="{4 + cited**0.5:.1f}"/></node>'
        for (row, label, x, y, cited), attributes, (red, green, blue) in zip(
            table[["label", "x", "y", "cited_by"]].itertuples(),
            _elements(values, '<attvalue for="{}" value="', '"/>'),
            (bytes.fromhex(topic_colour(n, topics)[1:]) for n in topics.main_numbers),
            strict=True,
        )
    )
    edges = (
        f'<edge id="e{number}" source="n{source}" target="n{target}">'
        f'<attvalues><attvalue for="link_kind" value="{kind}"/></attvalues></edge>'
        for number, (source, target, kind) in enumerate(_edges(project))
    )
    return _xml(
        '<gexf xmlns="http://gexf.net/1.3" xmlns:viz="http://gexf.net/1.3/viz" version="1.3">',
        "<meta><creator>LANTM Explorer</creator></meta>",
        f'<graph defaultedgetype="{_direction(project)}">',
        *('<attributes class="node">', *declared, "</attributes>"),
        '<attributes class="edge"><attribute id="link_kind" title="link_kind" type="string"/>',
        *("</attributes>", "<nodes>", *nodes, "</nodes>", "<edges>", *edges, "</edges>"),
        "</graph></gexf>",
    )


def graphml(project: Project) -> bytes:
    """networkx's writer makes an object of every value, which takes ten times as long."""
    table = _nodes(project)
    keys = (
        f'<key id="{name}" for="node" attr.name="{name}" '
        f'attr.type="{_GRAPHML_TYPES.get(dtype.kind, "string")}"/>'
        for name, dtype in table.dtypes.items()
    )
    nodes = (
        f'<node id="n{row}">{data}</node>'
        for row, data in enumerate(_elements(table, '<data key="{}">', "</data>"))
    )
    edges = (
        f'<edge source="n{source}" target="n{target}"><data key="link_kind">{kind}</data></edge>'
        for source, target, kind in _edges(project)
    )
    return _xml(
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
        *keys,
        '<key id="link_kind" for="edge" attr.name="link_kind" attr.type="string"/>',
        *(f'<graph edgedefault="{_direction(project)}">', *nodes, *edges, "</graph></graphml>"),
    )


def vosviewer(project: Project) -> bytes:
    """A cluster is a main topic, and the overlay can show any topic's share."""
    topics = project.topics
    labels = dict(zip(topics.numbers, topics.labels, strict=True))
    colours = topic_colours(topics)
    rest = len(project.run.fit.phi) + 1  # either every item has a cluster, or none has
    if not topics.has_topic.all():
        labels[rest], colours[rest] = "No topic", topic_colour(NO_TOPIC)
    scores = {"year": "Year"} | {f"topic_{n}": f"Topic {n}" for n in topics.numbers}
    items = [
        {
            "id": row + 1,
            "label": node["label"],
            "x": node["x"] / _RADIUS,
            "y": node["y"] / _RADIUS,
            "cluster": node.get("main_topic", rest),
            "weights": {"Citations": node["cited_by"]},
            "scores": {title: node[name] for name, title in scores.items() if name in node},
        }
        | ({"url": doi_address(node["doi"])} if "doi" in node else {})
        for row, node in enumerate(_records(_nodes(project)))
    ]
    pairs = np.column_stack(sp.triu(project.run.dataset.graph).nonzero()) + 1  # it has no arrows
    network = {
        "items": items,
        "links": [{"source_id": a, "target_id": b, "strength": 1} for a, b in pairs.tolist()],
        "clusters": [{"cluster": number, "label": label} for number, label in labels.items()],
    }
    config = {
        "color_schemes": {
            "cluster_colors": [{"cluster": n, "color": colour} for n, colour in colours.items()]
        },
        "terminology": {
            "item": "Document",
            "items": "Documents",
            "cluster": "Topic",
            "clusters": "Topics",
        },
    }
    return to_json({"network": network, "config": config})


NETWORKS: dict[str, Callable[[Project], bytes]] = {
    "network.gexf": gexf,
    "network.graphml": graphml,
    "vosviewer.json": vosviewer,
}


def _nodes(project: Project) -> pd.DataFrame:
    """The user's ids are an attribute, since GraphML allows few characters in a node's own id."""
    corpus, topics = project.run.corpus, project.topics
    documents = corpus.documents
    positions = map_positions(project).astype(float)
    x, y = (positions * _RADIUS / max(np.nanmax(np.abs(positions)), 1e-9)).round(2).T
    unplaced = np.isnan(x)  # these programs need a place for each, so they get a row underneath
    x[unplaced] = np.linspace(-_RADIUS, _RADIUS, unplaced.sum()).round(2)
    y[unplaced] = -1.1 * _RADIUS
    text = pd.DataFrame(
        {
            "label": titles(corpus),
            "document_id": documents["id"],
            **documents[["authors", "journal", "doi"]],
            "topic_name": topics.by_document(topics.names, ""),
        }
    )
    table = text.map(one_line).assign(
        year=documents["year"], cited_by=corpus.cited_in_collection, x=x, y=y
    )
    table["label"] = table["label"].replace("", "?")
    shares = document_columns(project)
    return table.join(shares.astype(dict.fromkeys(shares.columns[1:], float)).round(5))


def _records(nodes: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """Each node as plain Python values, without those that are missing."""
    columns = (cells.astype(object).where(cells.notna(), "").tolist() for _, cells in nodes.items())
    names = list(nodes)
    for row in zip(*columns, strict=True):
        yield {name: value for name, value in zip(names, row, strict=True) if value != ""}


def _elements(table: pd.DataFrame, opening: str, closing: str) -> Iterator[str]:
    """For each row, an XML element for each value that it has. `opening` takes a column's name."""
    columns = []
    for name, cells in table.items():
        texts, start = as_strings(cells).fill_null("").to_pylist(), opening.format(name)
        escaped = texts if cells.dtype.kind in "if" else map(escape, texts)
        columns.append([text and start + text + closing for text in escaped])
    return map("".join, zip(*columns, strict=True))


def _edges(project: Project) -> Iterator[tuple[int, int, str]]:
    """Source, target and escaped kind."""
    links = project.run.corpus.links
    kinds = {kind: escape(one_line(kind)) for kind in links["kind"].unique()}
    return zip(links["source"], links["target"], links["kind"].map(kinds), strict=True)


def _direction(project: Project) -> str:
    return "directed" if project.run.corpus.report.directed else "undirected"


def _xml(*lines: str) -> bytes:
    return "\n".join(['<?xml version="1.0" encoding="UTF-8"?>', *lines, ""]).encode()
