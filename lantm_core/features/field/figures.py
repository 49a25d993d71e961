"""The field's charts, each from its result's table, and its networks as files for other tools."""

import json
from collections.abc import Sequence
from io import BytesIO

import numpy as np
import pandas as pd

from lantm_core.charts.bars import Bars, Ranking, YearBars, YearDots
from lantm_core.charts.drawing import Chart
from lantm_core.charts.matrix import Matrix
from lantm_core.charts.network import RAMP, Network
from lantm_core.charts.palette import topic_colour
from lantm_core.charts.parts import Axis, Entry
from lantm_core.charts.world import World
from lantm_core.core.topics import NO_TOPIC
from lantm_core.core.xml_text import one_line
from lantm_core.features.field import counts, sentences, tables
from lantm_core.features.field.growth import THIN_YEAR
from lantm_core.features.field.names import KINDS
from lantm_core.features.field.networks import drawn_links
from lantm_core.features.field.study import field_in, network_choice
from lantm_core.results.result import Study

BARS, _RISING = 15, 20
_GEPHI_SCALE = 1000  # its own layouts are about this large


def per_year(study: Study, table: pd.DataFrame) -> Chart:
    return YearBars(table, field_in(study).unfinished)


def leaders(kind: str, study: Study, table: pd.DataFrame) -> Chart:
    def ranking(title: str, by: str, text: str) -> Ranking:
        best = counts.leading(table, BARS, by)
        texts = [text.format(**row) for row in best.to_dict("records")]
        return Ranking(title, best["name"].tolist(), best[by].tolist(), texts)

    title = "Citing documents" if kind == "reference" else "Documents"
    rankings = [ranking(title, "documents", "{documents:,}")]
    if table["citations"].gt(0).any():  # one much cited paper can carry all its authors
        rankings.append(
            ranking("Citations (documents)", "citations", "{citations:,} ({documents:,})")
        )
    everyone, measures = counts.leaders(field_in(study), kind), ("documents", "citations")
    remark = sentences.joined(
        "(a) By documents and (b) by citations." if len(rankings) == 2 else "",
        *(sentences.ties(everyone, BARS, by) for by in measures[: len(rankings)]),
    )
    return Bars(rankings, remark=remark)


def international(study: Study, table: pd.DataFrame) -> Chart:
    best = table.head(BARS)
    texts = [f"{one.documents:,} ({one.international_share:.1%})" for one in best.itertuples()]
    names, documents, shared = (
        best[one].tolist() for one in ("name", "documents", "international")
    )
    ranking = Ranking("Documents (international share)", names, documents, texts, shared)
    return Bars([ranking], ("With other countries", "This country alone"))


def world(study: Study, table: pd.DataFrame) -> Chart:
    return World(table["name"].tolist(), table["documents"].tolist())


def authors_over_time(study: Study, table: pd.DataFrame) -> Chart:
    rows, names = table["name"].factorize()
    hover = [f"{one.name}, {one.year}\nDocuments: {one.documents:,}" for one in table.itertuples()]
    cells = table.assign(row=rows, value=table["documents"], hover=hover)
    return YearDots(names.tolist(), cells, Axis("Documents", integer=True))


def rising(study: Study, table: pd.DataFrame) -> YearDots:
    shown = table.head(_RISING).sort_values(["peak_year", "burst_first_year"], kind="stable")
    held, totals = tables.keywords_by_year(study)
    held = held.loc[shown["name"], totals >= min(THIN_YEAR, totals.max())]
    rows, columns = np.nonzero(held.to_numpy())
    cells = pd.DataFrame({"row": rows, "name": held.index[rows], "year": held.columns[columns]})
    cells["documents"], cells["of"] = held.to_numpy()[rows, columns], totals[cells["year"]].array
    cells["value"] = cells["documents"] / cells["of"]
    cells["hover"] = [
        f"{one.name}, {one.year}\n{one.documents:,} of {one.of:,} documents ({one.value:.1%})"
        for one in cells.itertuples()
    ]
    spans = shown[["burst_first_year", "burst_last_year"]].to_numpy(float, na_value=np.nan)
    values = Axis("Share of the year's documents", percent=True)
    return YearDots(shown["name"].tolist(), cells, values, spans, "Burst")


def against(kind: str, study: Study, table: pd.DataFrame) -> Chart:
    """A click on a dot gives its row of `table`."""
    topics, (rows, names) = study.groups, table["name"].factorize()
    table, rows, names = table[rows < BARS], rows[rows < BARS], names[:BARS]
    places = rows, table["topic"].map(topics.column).to_numpy()
    shares, ids, hover = (np.zeros((len(names), len(topics)), of) for of in (float, int, object))
    shares[places], ids[places] = table["share"], table.index
    hover[places] = [
        f"{topics.labels[column]}\n{one.documents:,} of {one.total:,} documents"
        for column, one in zip(places[1], table.itertuples(), strict=True)
    ]
    totals = table.groupby(rows)["total"].first()
    return Matrix(
        shares,
        [f"{name} ({total:,})" for name, total in zip(names, totals, strict=True)],
        list(map(str, topics.numbers)),
        [topic_colour(number, topics) for number in topics.numbers],
        KINDS[kind].heading,
        f"Main {topics.noun}",
        "Share of the row's documents",
        topics.labels,
        hover.tolist(),
        ids,
        column_topics=topics.numbers if topics.noun == "topic" else (),
    )


def network(name: str, study: Study, nodes: pd.DataFrame) -> Network:
    links, labels = drawn_links(tables.links(name, study)), nodes["label"].array
    ends = zip(labels[links["first"]], labels[links["second"]], links["documents"], strict=True)
    links["hover"] = [f"{first} with {second}\nDocuments: {n:,}" for first, second, n in ends]
    hover = [f"{one.name}\nDocuments: {one.documents:,}" for one in nodes.itertuples()]
    colouring = network_choice(study, name).colour
    colours, entries, ramp = _colours(colouring, study, nodes)
    marks = nodes[colouring].astype("str").fillna("") if colouring in nodes else ""
    return Network(
        nodes.assign(size=nodes["documents"], colour=colours, mark=marks, hover=hover),
        links.assign(weight=links["strength"]),
        "Citing documents" if name == "reference" else "Documents",
        entries,
        ramp,
    )


def _colours(
    colouring: str, study: Study, nodes: pd.DataFrame
) -> tuple[Sequence[str], list[Entry], tuple[str, str, str] | None]:
    """Each node's colour, and the key or the ramp that explains them."""
    if colouring == "year" and (years := nodes["mean_year"]).notna().any():
        low, high = np.floor(years.min()), np.floor(years.max()) + 1
        steps = (len(RAMP) * (years - low) / (high - low)).fillna(len(RAMP)).astype(int)
        ramp = "Mean year", f"{low:.0f}", f"{high:.0f}"
        return steps.map([*RAMP, topic_colour(NO_TOPIC)].__getitem__).tolist(), [], ramp
    if colouring == "topic":
        topics, numbers = study.groups, nodes["topic"].fillna(NO_TOPIC)
        names = dict(zip(topics.numbers, topics.labels, strict=True))
        names[NO_TOPIC] = f"No {topics.noun}"
    else:
        topics, numbers = None, nodes["cluster"]
        names = {number: f"Cluster {number}" for number in sorted(numbers)}
    used = {number: topic_colour(number, topics) for number in names if number in set(numbers)}
    entries = [Entry(names[number], colour) for number, colour in used.items()]
    return numbers.map(used).tolist(), entries, None


def vosviewer_file(name: str, study: Study, nodes: pd.DataFrame) -> bytes:
    """Its JSON format, with every link. VOSviewer normalises their strengths itself."""
    items = [
        {
            "id": row + 1,
            "label": one_line(node.label),
            "x": node.x,
            "y": node.y,
            "cluster": node.cluster,
            "weights": {"Documents": node.documents},
            "scores": {"Avg. pub. year": node.mean_year} if pd.notna(node.mean_year) else {},
        }
        for row, node in enumerate(nodes.itertuples())
    ]
    links = [
        {"source_id": link.first + 1, "target_id": link.second + 1, "strength": link.strength}
        for link in tables.links(name, study).itertuples()
    ]
    return json.dumps({"network": {"items": items, "links": links}}, allow_nan=False).encode()


def gephi_file(name: str, study: Study, nodes: pd.DataFrame) -> bytes:
    """GEXF, with every link, and the colours of the figure."""
    import networkx as nx

    graph, colours = nx.Graph(), _colours(network_choice(study, name).colour, study, nodes)[0]
    for row, (node, colour) in enumerate(zip(nodes.to_dict("records"), colours, strict=True)):
        viz = {
            "position": {axis: _GEPHI_SCALE * node.pop(axis) for axis in "xy"} | {"z": 0},
            "color": dict(zip("rgb", bytes.fromhex(colour[1:]), strict=True)) | {"a": 1},
            "size": 60 * (node["documents"] / float(nodes["documents"].max())) ** 0.5,
        }
        known = {key: value for key, value in node.items() if pd.notna(value)}
        texts = {key: one_line(value) for key, value in known.items() if isinstance(value, str)}
        graph.add_node(row, **known | texts, viz=viz)
    for link in tables.links(name, study).to_dict("records"):
        graph.add_edge(link.pop("first"), link.pop("second"), weight=link.pop("strength"), **link)
    nx.write_gexf(graph, file := BytesIO())
    return file.getvalue()
