"""What screening publishes."""

from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from lantm_core.charts.drawing import Chart
from lantm_core.core.prose import listed, some
from lantm_core.features.screening.review import CITED, KNOWN, RANKED, Review
from lantm_core.features.screening.stored import Stopped, percent, recorded, restored_log
from lantm_core.features.steering.changes import Screened
from lantm_core.results.result import FIGURE, Feature, Method, Need, Result, Section, Study


def _screening(study: Study) -> tuple[Screened, Stopped] | None:
    """As the project's topics were fitted with it."""
    if not study.is_trained:
        return None
    screened, stopped = recorded(study.project.history)
    return (screened, stopped) if screened and stopped else None


def _review(study: Study) -> Review:
    found = _screening(study)
    assert found is not None
    screened, stopped = found
    corpus, named = study.project.full_corpus, {*stopped.order, *screened.unread}
    removed = frozenset(np.flatnonzero(~corpus.documents["id"].isin(named)).tolist())
    review = Review(corpus, removed=removed)
    review.log = restored_log(review.index, screened, stopped)
    return review


def _table(study: Study) -> pd.DataFrame:
    from lantm_core.features.screening.exchange import decisions_table

    table = decisions_table(_review(study)).drop(columns="abstract")
    return table.assign(included_so_far=table["included"].cumsum())


def progress_chart(included: list[bool], total: int, height: float = 150) -> Chart:
    """included: in the order of reading, of `total` papers."""
    from lantm_core.charts.lines import Line, Lines, Panel
    from lantm_core.charts.parts import Axis

    read = np.r_[0, np.flatnonzero(included) + 1, len(included)]
    found = np.r_[np.arange(len(read) - 1), len(read) - 2]
    return Lines(
        [Panel([Line(read, found, steps=True, shape="")])],
        Axis("Papers read", integer=True, limits=(0, total)),
        Axis("Papers included", integer=True, limits=(0, None)),
        shaded=[(len(included), total)] if len(included) < total else [],
        shaded_name="Unread",
        height=height,
    )


def _findings(study: Study, table: pd.DataFrame) -> Iterator[str]:
    ranked = table[table["decided_by"].eq(RANKED) & table["included"].eq(1)]
    if len(ranked):
        yield (
            f"Of the {table['reading_order'].max():,} records that were screened, the last "
            f"included one that the ranking offered was number {ranked['reading_order'].max():,} "
            f"({FIGURE})."
        )


def _methods(study: Study) -> Iterator[str]:
    if not (found := _screening(study)):
        return
    screened, stopped = found
    sources = Counter(stopped.sources.values())
    ranked, known = len(stopped.order) - sources.total(), sources.pop(KNOWN, 0)
    del sources[CITED]  # the selection counts those
    if sources:
        taken = listed(f"{count:,} from {source}" for source, count in sources.items())
        yield f"We took over earlier screening decisions: {taken}."
    if known:
        yield f"We decided on {some(known, 'record')} that we chose ourselves."
    if ranked:
        citations = ", references and citing records" if stopped.uses_citations else ""
        start = ", and from a description of the review" if stopped.description else ""
        yield (
            f"We screened {some(ranked, 'record')} by title and abstract in the order of an "
            "active-learning ranking: a linear support vector machine on each record's words"
            f"{citations}, which learned from the decisions as they were made{start}. Its penalty "
            "and class weights were those of ASReview 2 (van de Schoot et al., 2021)."
        )
    if not screened.unread:
        return
    test = "the hypergeometric test of Callaghan and Müller-Hansen (2020)"
    target = f"a recall below {percent(stopped.recall)}"
    p_value = "p < 0.001" if stopped.p_value < 0.001 else f"p = {_floor(stopped.p_value):.3f}"
    left = f"this left {some(len(screened.unread), 'record')} unread"
    if stopped.is_passed:
        yield (
            f"We stopped once {test} rejected {target} at {percent(stopped.confidence)} "
            f"confidence ({p_value}); {left}."
        )
    elif stopped.p_value < 1 - stopped.confidence:
        yield (
            f"We stopped with {some(stopped.outstanding, 'skipped or added record')} undecided, so "
            f"{test} does not apply; {left}."
        )
    else:
        yield f"We stopped before {test} could reject {target} ({p_value}); {left}."


def _floor(p_value: float) -> float:
    """So that 0.0498 is not printed as 0.050, which would not have passed."""
    return int(p_value * 1000) / 1000


def _limitations(study: Study) -> Iterator[str]:
    if (found := _screening(study)) and found[0].unread:
        if found[1].is_passed:
            yield "Screening stopped by a statistical rule, so eligible records may remain unread."
        else:
            yield (
                "Screening ended before the stopping rule was met, so an unknown share of the "
                "eligible records is unread."
            )


def _files(study: Study) -> Iterator[tuple[str, Callable[[], bytes]]]:
    def as_ris() -> bytes:
        from lantm_core.features.screening.exchange import decisions_ris

        return decisions_ris(_review(study), abstracts=study.abstracts)

    if _screening(study):
        yield "references/screening.ris", as_ris


SCREENING = Result(
    "screening",
    "Progress of screening",
    _table,
    [Need(_screening, "Screen the papers on the Screen page, and train on the included ones.")],
    Section.SELECTION,
    chart=lambda _, table: progress_chart(table["included"].dropna().eq(1).tolist(), len(table)),
    caption=lambda _: "Included records against records screened, in the order of the decisions.",
    findings=_findings,
    limitations=_limitations,
    is_main=True,
)
FEATURE = Feature([SCREENING], methods=[(Method.SEARCH, _methods)], files=_files)
