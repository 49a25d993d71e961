"""A sweep's scores, its fits side by side, and the comparison with other models, as charts."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lantm_core.charts.drawing import (
    BLUE,
    GREY,
    LINE,
    SHAPES,
    Chart,
    Drawing,
    Medium,
    Several,
    stacked,
)
from lantm_core.charts.intervals import Estimates, Intervals
from lantm_core.charts.lines import Line, Lines, Panel
from lantm_core.charts.palette import topic_colour
from lantm_core.charts.parts import Axis, title
from lantm_core.core.fit import Floats
from lantm_core.core.settings.sweep import SYMBOLS
from lantm_core.core.topics import NO_TOPIC, Topics
from lantm_core.features.map.layout import quick_layout, topic_anchors
from lantm_core.features.tuning.scores import METRICS, Sweep
from lantm_core.features.tuning.trials import Trial, shown_rows
from lantm_core.training.run import Run
from lantm_core.training.topics.similarity import cosines

_LEAST_SPAN = 0.04  # a narrower scale would make noise look like a trend
_ORDERED = np.array([(107, 87, 201), (0, 114, 178), (0, 158, 115), (230, 159, 0), (213, 94, 0)])
_COMPARED = ("auc", "npmi", "diversity", "macro_f1")
_CELL, _LEFT = 20, 30
_BAR = 4
_LEAST_FLOW = 0.1  # of the topic that it leaves or enters
_ALONG = np.linspace(0, 1, 16)
_EASED = _ALONG**2 * (3 - 2 * _ALONG)


def sweep_lines(cells: pd.DataFrame, along: str) -> Lines:
    """A panel for each metric of `Sweep.cells`. The axis that is not `along` gives the lines."""
    other = next((axis for axis in SYMBOLS if axis in cells and axis != along), None)
    cells = cells.assign(line=cells[other] if other else 0).sort_values(along)
    values, panels = sorted(set(cells["line"])), []
    for metric in (name for name in METRICS if name in set(cells["metric"])):
        lines = []
        for value, own in cells[cells["metric"] == metric].groupby("line"):
            place = values.index(value)
            name = f"{SYMBOLS[other]} = {value:g}" if other else ""
            colour, shape = _colour(place, len(values)), SHAPES[place % len(SHAPES)]
            line = Line(own[along], own["mean"], name, colour, own["low"], own["high"], shape=shape)
            lines.append(line)
        panels.append(Panel(lines, METRICS[metric].title, y=Axis(least_span=_LEAST_SPAN)))
    return Lines(panels, Axis(SYMBOLS[along], integer=along == "topics"), Axis())


def _colour(place: int, count: int) -> str:
    at = place / (count - 1) * (len(_ORDERED) - 1) if count > 1 else 1
    parts = (np.interp(at, range(len(_ORDERED)), channel) for channel in _ORDERED.T)
    return "#" + "".join(f"{round(part):02x}" for part in parts)


@dataclass(frozen=True, eq=False)
class HeatMap(Chart):
    """One score over the whole grid. A cell that has not finished is blank."""

    sweep: Sweep
    metric: str

    def pages(self, medium: Medium) -> list[Drawing]:
        grid, axis = self.sweep.grid, self.sweep.axes[0]
        means = self.sweep.means.set_index([axis, "topics"])[self.metric].dropna()
        sign = 1 if METRICS[self.metric].higher_is_better else -1
        middle, span = (means.min() + means.max()) / 2, max(np.ptp(means.to_numpy()), _LEAST_SPAN)
        across = (medium.width - _LEFT) / len(grid.weights)
        page = Drawing(_CELL * len(grid.topics) + 10)
        for row, topics in enumerate(grid.topics):
            page.text(_LEFT - 3, _CELL * (row + 0.5), f"K = {topics}", "right")
        for column, weight in enumerate(grid.weights):
            page.text(_LEFT + across * (column + 0.5), page.height - 5, f"{weight:g}", "center")
        for (weight, topics), mean in means.items():
            x, y = _LEFT + across * grid.weights.index(weight), _CELL * grid.topics.index(topics)
            depth = round(0.27 + 0.44 * sign * (mean - middle) / span, 2)
            page.box(x, y, x + across - 1, y + _CELL - 1, BLUE, depth)
            page.text(
                x + across / 2, y + _CELL / 2, f"{mean:.{3 if across > 20 else 2}f}", "center"
            )
        return [stacked([page, title(medium, SYMBOLS[axis], _LEFT, centred=True)])]


def comparison_chart(scores: pd.DataFrame) -> Several:
    """From `Comparison.scores`, in which the model with links comes first."""
    charts = {}
    for metric in _COMPARED:
        if len(own := scores[scores["metric"] == metric]):
            rows = [f"{row.model}: {row.mean:.3f}" for row in own.itertuples()]
            colours = [BLUE, *[GREY] * (len(own) - 1)]
            estimates = Estimates(own["mean"], own["low"], own["high"], colours=colours)
            charts[METRICS[metric].title] = Intervals(
                rows, [estimates], Axis(least_span=_LEAST_SPAN)
            )
    return Several(charts)


@dataclass(frozen=True, eq=False)
class Splits(Chart):
    """How documents flow between topics as K grows, as an alluvial plot.

    topics: level (its K), topic (a column of θ), words, documents, and kin: the number of the
        current model's topic that most of them belong to. Each level runs from top to bottom.
    flows: source and target (rows of `topics`), and the documents whose main topics they are,
        sorted by source, then target.
    """

    topics: pd.DataFrame
    flows: pd.DataFrame
    current: Topics

    def pages(self, medium: Medium) -> list[Drawing]:
        """A bar's height is its documents. It is named by as many whole words as fit beside it."""
        levels = self.topics.groupby("level")
        across, height = medium.width / levels.ngroups, max(210, 14 * levels.size().max())
        scale = (height - (LINE + 1) * levels.size().max()) / levels["documents"].sum().max()
        size = scale * self.topics["documents"]
        gap = (height - scale * levels["documents"].transform("sum")) / levels["kin"].transform(
            "size"
        )
        top = 12 + (size + gap).groupby(self.topics["level"]).cumsum() - size - gap / 2
        bars = self.topics.assign(x=across * levels.ngroup(), top=top, size=size)
        page = Drawing(height + 14)
        self._ribbons(page, bars, scale, across)
        for level, x in bars.groupby("level")["x"].first().items():
            page.text(x, 5, f"K = {level}", bold=True)
        for bar in bars.itertuples():
            colour, middle = topic_colour(bar.kin, self.current), bar.top + bar.size / 2
            page.box(bar.x, bar.top, bar.x + _BAR, bar.top + max(bar.size, 0.5), colour)
            hover = f"{', '.join(bar.words)}\n{bar.documents:,} documents"
            page.dots(bar.x + _BAR / 2, middle, 0, colour, hover=[hover])
            names = [", ".join(bar.words[:count]) for count in range(len(bar.words), 0, -1)]
            room = across - _BAR - 4
            fitting = (name for name in names if medium.measure(name, False) <= room)
            page.text(bar.x + _BAR + 2, middle, next(fitting, ""))
        return [page]

    def _ribbons(self, page: Drawing, bars: pd.DataFrame, scale: float, across: float) -> None:
        source, target = (bars.loc[self.flows[end]].reset_index() for end in ("source", "target"))
        size = scale * self.flows["documents"]
        starts = source["top"] + size.groupby(self.flows["source"]).cumsum() - size
        ends = target["top"] + size.groupby(self.flows["target"]).cumsum() - size
        for row in np.flatnonzero(size >= _LEAST_FLOW * np.minimum(source["size"], target["size"])):
            x = source["x"][row] + _BAR + (across - _BAR) * _ALONG
            upper = starts[row] + (ends[row] - starts[row]) * _EASED
            outline = np.r_[x, x[::-1]], np.r_[upper, upper[::-1] + size[row]]
            page.area(*outline, topic_colour(target["kin"][row], self.current), 0.3)


def topic_splits(sweep: Sweep, weight: float | None, run: Run, current: Topics) -> Splits | None:
    """None until two values of K have finished at this weight."""
    fits = {k: fit for k in sweep.grid.topics if (fit := sweep.first_seed(weight, k))}
    if len(fits) < 2:
        return None
    documents = pd.DataFrame({k: fit.leading[:, 0] for k, fit in fits.items()})
    kin = pd.Series(current.main_numbers[shown_rows(len(run.corpus))])
    documents, kin = documents[kin != NO_TOPIC], kin[kin != NO_TOPIC]
    levels, heights, nodes, count = [], kin.astype(float), [], 0
    for k, fit in fits.items():
        level = _level(documents[k], heights, kin, run.dataset.words[fit.words[:, :8]])
        heights = documents[k].map(dict(zip(level["topic"], level.index, strict=True)))
        levels.append(level.assign(level=k))
        nodes.append(count + heights)
        count += len(level)
    moves = pd.concat(pd.DataFrame({"source": a, "target": b}) for a, b in pairwise(nodes))
    flows = moves.groupby(["source", "target"]).size().reset_index(name="documents")
    return Splits(pd.concat(levels, ignore_index=True), flows, current)


def _level(
    main: pd.Series, heights: pd.Series, kin: pd.Series, words: NDArray[np.object_]
) -> pd.DataFrame:
    """Each topic goes beside the one that most of its documents came from, so few flows cross."""
    groups = pd.DataFrame({"height": heights, "kin": kin}).groupby(main.rename("topic"))
    level = groups.agg(
        documents=("kin", "size"),
        kin=("kin", lambda numbers: numbers.mode().iloc[0]),
        parent=("height", lambda heights: heights.mode().iloc[0]),
        centre=("height", "mean"),
    )
    level = level.sort_values(["parent", "centre"]).reset_index()
    level["words"] = [tuple(words[topic]) for topic in level["topic"]]
    return level.drop(columns=["parent", "centre"])


@dataclass(frozen=True, eq=False)
class Frame:
    """One fit over the `shown_rows`. Topic k + 1 is the same theme in every frame.

    theta: (rows, K). words: (K, n) indices. positions: (rows, 2).
    """

    weight: float
    theta: Floats
    words: NDArray[np.int32]
    positions: Floats


def aligned_frames(sweep: Sweep, topics: int, current_theta: Floats) -> list[Frame]:
    """The finished fits at one K, lined up so that topics keep their numbers and places.

    The fit nearest to the current model takes that model's numbers if their K is the same. The
    others follow outwards, each matched to its neighbour, which it resembles most.
    """
    from scipy.optimize import linear_sum_assignment

    fits = {w: fit for w in sweep.grid.xi or sweep.grid.eta if (fit := sweep.first_seed(w, topics))}
    weights, current = list(fits), Trial.of(sweep.base).weight or 0
    start = int(np.abs(np.array(weights) - current).argmin())
    reference = fits[weights[start]].theta()
    if current_theta.shape[1] == topics:
        reference = current_theta[shown_rows(len(current_theta))]
    anchors, frames = topic_anchors(reference), {}
    for outwards in (weights[start:], weights[start::-1]):
        previous = reference
        for weight in outwards:
            theta = fits[weight].theta()
            shared = cosines(np.hstack([previous, theta]).T)[:topics, topics:]  # of their documents
            order = linear_sum_assignment(shared, maximize=True)[1]
            previous = theta[:, order]
            positions = quick_layout(previous, anchors)
            frames[weight] = Frame(weight, previous, fits[weight].words[order], positions)
    return [frames[weight] for weight in weights]
