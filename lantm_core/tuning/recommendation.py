"""Choose a cell of a sweep by a rule that fits in a sentence.

Labels play no part, unless the model is the supervised one and they are what it is for.
"""

from dataclasses import dataclass

import pandas as pd

from lantm_core.data.settings.sweep import SYMBOLS
from lantm_core.tuning.scores import Sweep

LEAST_STABILITY = 0.5
DIVERSITY_TOLERANCE = 0.25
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
    """supported: the least and the greatest K that the rule accepts.
    rule: one sentence. caveats: what should temper trust in it, if anything.
    """

    weight: float | None
    topics: int
    supported: tuple[int, int]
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
    """First the best weight at each K, then the most coherent K of those that pass the tests."""
    if sweep.fits.empty:
        return None
    goal, name = _goal(sweep), sweep.grid.weight_name
    best = {k: _best_weight(cells, goal) for k, cells in sweep.means.groupby("topics")}
    by_topics = pd.DataFrame(best).T
    passing, tests = _test_topics(by_topics, goal)
    topics = int(passing["npmi"].idxmax())
    low, high = _run_around(topics, by_topics.index, passing.index)
    weight = float(by_topics.loc[topics, name]) if name else None

    clauses = [_topics_rule(topics, low, high, tests)] if len(by_topics) > 1 else []
    if name and sweep.means[name].nunique() > 1:
        clauses.append(_weight_rule(SYMBOLS[name], goal))
    rule = "; ".join(clauses) + "." if clauses else "It is the only setting that was tried."
    setting = describe_cell(sweep, weight, topics)
    return Recommendation(weight, topics, (low, high), setting, rule, _caveats(by_topics, topics))


def _goal(sweep: Sweep) -> str | None:
    wanted = ("macro_f1", "r2") if sweep.grid.eta else ("auc",)
    return next((name for name in wanted if name in sweep.metrics), None)


def _near_best(cells: pd.DataFrame, metric: str, share: float) -> pd.DataFrame:
    best = cells[metric].max()
    return cells[cells[metric] >= best - share * abs(best)]


def _best_weight(cells: pd.DataFrame, goal: str | None) -> pd.Series:
    coherent = _near_best(cells, "npmi", COHERENCE_TOLERANCE)
    return coherent.sort_values(goal or "npmi", ascending=False, kind="stable").iloc[0]


def _stable(cells: pd.DataFrame) -> pd.DataFrame:
    return cells[cells["stability"] >= LEAST_STABILITY] if "stability" in cells else cells[:0]


def _test_topics(cells: pd.DataFrame, goal: str | None) -> tuple[pd.DataFrame, list[str]]:
    """The rows that pass each test in turn, and the tests in words. Some row always passes.

    Too many topics are unstable or repeat each other; too few predict badly.
    """
    tests = []
    if not _stable(cells).empty:
        cells = _stable(cells)
        tests.append(f"at least {LEAST_STABILITY:.0%} of topics stable")
    cells = _near_best(cells, "diversity", DIVERSITY_TOLERANCE)
    tests.append(f"diversity within {DIVERSITY_TOLERANCE:.0%} of the best")
    if goal:
        cells = cells[~(cells[goal] < cells[goal].max() - GOAL_TOLERANCE)]
        subject, score = _GOALS[goal]
        tests.append(f"{score} on {subject} within {GOAL_TOLERANCE} of the best")
    return cells, tests


def _run_around(chosen: int, tried: pd.Index, passing: pd.Index) -> tuple[int, int]:
    """The ends of the unbroken run of passing values that holds the chosen one."""
    failures_so_far = pd.Series(~tried.isin(passing), tried).cumsum()
    run = passing[failures_so_far[passing] == failures_so_far[chosen]]
    return int(run.min()), int(run.max())


def _topics_rule(topics: int, low: int, high: int, tests: list[str]) -> str:
    if low == high:
        return f"K = {topics} is the most coherent K that is supported ({', '.join(tests)})"
    return (
        f"K from {low} to {high} is supported ({', '.join(tests)}), "
        f"and {topics} is the most coherent of those"
    )


def _weight_rule(symbol: str, goal: str | None) -> str:
    if goal is None:
        return f"{symbol} is the most coherent value, as there are no citations to test it on"
    return (
        f"{symbol} is the value that predicts {_GOALS[goal][0]} best while coherence stays within "
        f"{COHERENCE_TOLERANCE:.0%} of its best"
    )


def _caveats(by_topics: pd.DataFrame, chosen: int) -> tuple[str, ...]:
    tried = by_topics.index
    if "stability" in by_topics and _stable(by_topics).empty:
        return (
            f"At no K are {LEAST_STABILITY:.0%} of the topics stable, so treat them with caution: "
            "try fewer topics or more documents.",
        )
    if len(tried) > 1 and chosen in (tried[0], tried[-1]):
        end, beyond = ("smallest", "smaller") if chosen == tried[0] else ("largest", "larger")
        return (f"That is the {end} K tried, so a {beyond} one may do better.",)
    return ()
