"""Choose a cell of a sweep by a rule that fits in a few short sentences.

Labels play no part, unless the model is the supervised one and they are what it is for.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from lantm_core.core.prose import listed
from lantm_core.core.settings.sweep import SYMBOLS
from lantm_core.features.tuning.scores import Sweep
from lantm_core.features.tuning.stability import UNSTABLE

# On real texts exclusivity falls slowly as K grows, even while all topics are sound, and so does
# stability. The best score alone would always choose the smallest K.
QUALITY_TOLERANCE, WITH_STABILITY = 0.15, 0.25
COHERENCE_TOLERANCE = 0.1
GOAL_TOLERANCE = 0.02
# The held-out score that a model is meant to raise: what it predicts, and the score's name.
_GOALS = {
    "auc": ("hidden citations", "AUC"),
    "macro_f1": ("held-out labels", "macro-F1"),
    "r2": ("held-out outcomes", "R²"),
}


@dataclass(frozen=True)
class Recommendation:
    """rule: in sentences. caveats: what should temper trust in it, if anything."""

    weight: float | None
    topics: int
    setting: str
    rule: str
    caveats: tuple[str, ...]

    @property
    def text(self) -> str:
        return " ".join([f"Recommended: {self.setting}.", self.rule, *self.caveats])


def describe_cell(sweep: Sweep, weight: float | None, topics: int) -> str:
    name = sweep.grid.weight_name
    return f"K = {topics}" + (f", {SYMBOLS[name]} = {weight:g}" if name else "")


def recommend(sweep: Sweep) -> Recommendation | None:
    """First the best weight at each K, then the largest K that is nearly as good as the best."""
    if sweep.fits.empty:
        return None
    name, goals = sweep.grid.weight_name, ("macro_f1", "r2") if sweep.grid.eta else ("auc",)
    goal = next((metric for metric in goals if metric in sweep.metrics), None)
    best = {k: _best_weight(cells, goal) for k, cells in sweep.means.groupby("topics")}
    by_topics = pd.DataFrame(best).T
    quality, criteria = _quality(by_topics)
    is_eligible = pd.Series(True, by_topics.index)
    if goal and sweep.grid.eta:
        is_eligible = ~(by_topics[goal] < by_topics[goal].max() - GOAL_TOLERANCE)
    quality = quality[is_eligible]
    is_stable = by_topics.reindex(quality.index).get("stability", 0 * quality) >= UNSTABLE
    quality = quality[is_stable] if is_stable.any() else quality
    tolerance = WITH_STABILITY if "stability" in criteria else QUALITY_TOLERANCE
    topics = int(quality[quality >= (1 - tolerance) * quality.max()].index.max())
    weight = float(by_topics.loc[topics, name]) if name else None

    sentences = []
    if goal and not is_eligible.all():
        subject, score = _GOALS[goal]
        sentences.append(f"Each K needs {score} on {subject} within {GOAL_TOLERANCE} of the best.")
    if is_stable.any() and not is_stable.all():
        sentences.append("A K is passed over if under half of its topics are stable.")
    if len(by_topics) > 1:
        sentences.append(
            f"K is judged by {listed(criteria)} together. K = {topics} is the largest that scores "
            f"within {tolerance:.0%} of the best."
        )
    if name and sweep.means[name].nunique() > 1:
        sentences.append(_weight_rule(SYMBOLS[name], goal))
    rule = " ".join(sentences) or "It is the only setting that was tried."
    setting = describe_cell(sweep, weight, topics)
    caveats = tuple(_caveats(sweep, by_topics.loc[topics]))
    return Recommendation(weight, topics, setting, rule, caveats)


def _best_weight(cells: pd.DataFrame, goal: str | None) -> pd.Series:
    best = cells["npmi"].max()
    coherent = cells[cells["npmi"] >= best - COHERENCE_TOLERANCE * abs(best)]
    return coherent.sort_values(goal or "npmi", ascending=False, kind="stable").iloc[0]


def _quality(cells: pd.DataFrame) -> tuple[pd.Series, list[str]]:
    """(1 + NPMI) · exclusivity · stability, and the names of the factors that were measured.

    Too many topics share their words, and too few or too many are unstable. Coherence counts for
    least, because small topics of near-identical papers raise it. Older sweeps lack exclusivity.
    """
    measured = cells.dropna(axis="columns")  # at every K, as they may not be while a sweep runs
    distinct = "exclusivity" if "exclusivity" in measured else "diversity"
    quality = (1 + cells["npmi"]) * cells[distinct]
    criteria = ["coherence", f"distinctness ({distinct})"]
    if "stability" in measured:
        return quality * cells["stability"].clip(lower=0.05), [*criteria, "stability"]
    return quality, criteria


def _weight_rule(symbol: str, goal: str | None) -> str:
    if goal is None:
        return f"{symbol} is the most coherent value, as there are no citations to test it on."
    return (
        f"{symbol} predicts {_GOALS[goal][0]} best, among the values with coherence within "
        f"{COHERENCE_TOLERANCE:.0%} of the highest."
    )


def _caveats(sweep: Sweep, cell: pd.Series) -> Iterator[str]:
    if "stability" not in cell and sweep.means["topics"].nunique() > 1:
        yield "Stability was not measured, and without it the rule leans towards many topics."
    elif cell.get("stability", 1) < UNSTABLE:
        yield (
            f"Only {cell['stability']:.0%} of its topics are stable, so treat them with caution: "
            "try fewer topics or more documents."
        )
    if cell.get("xi") == 0 and "auc" in cell:  # or the check of the links would seem to disagree
        rivals = sweep.means[sweep.means["topics"] == cell["topics"]]
        best = rivals.sort_values("auc", ascending=False, kind="stable").iloc[0]
        if best["auc"] > cell["auc"] + GOAL_TOLERANCE:
            yield (
                f"ξ = 0 leaves the links unused. ξ = {best['xi']:g} finds hidden citations better "
                f"(AUC {best['auc']:.2f} against {cell['auc']:.2f}). Its topics are less coherent "
                f"(NPMI {best['npmi']:.2f} against {cell['npmi']:.2f}), so read both before you "
                "choose."
            )
    yield from edges(sweep.fits, cell)


def edges(fits: pd.DataFrame, cell: Mapping[str, Any] | pd.Series) -> Iterator[str]:
    """Where a setting lies at an end of those in `fits`, and there are values beyond that end."""
    for axis in (name for name in reversed(SYMBOLS) if name in fits):
        tried, value, symbol = fits[axis], cell[axis], SYMBOLS[axis]
        least, most = (2, math.inf) if axis == "topics" else (0, 1)
        if tried.nunique() > 1 and value in (tried.min(), tried.max()) and least < value < most:
            end, beyond = ("smallest", "smaller") if value == tried.min() else ("largest", "larger")
            yield (
                f"{symbol} = {value:g} lies at the edge of the grid, as the {end} {symbol} tried. "
                f"A {beyond} one may do as well or better."
            )
