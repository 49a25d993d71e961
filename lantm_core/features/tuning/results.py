"""What is published of sweeps, stability and the comparison with other models."""

from collections.abc import Iterator

import pandas as pd

from lantm_core.core.prose import listed, some
from lantm_core.core.settings.sweep import SYMBOLS
from lantm_core.features.steering.refitting import project_guide
from lantm_core.features.tuning.charts import comparison_chart, sweep_lines
from lantm_core.features.tuning.recommendation import edges
from lantm_core.features.tuning.scores import SEEDS, Comparison, Sweep, contenders
from lantm_core.features.tuning.stability import (
    SAMPLE_SHARE,
    STABLE,
    TOPIC_WORDS,
    UNSTABLE,
    topic_stability,
)
from lantm_core.features.tuning.sweeps import (
    how_chosen,
    project_comparison,
    project_sweep,
    swept_fits,
    tuning_account,
)
from lantm_core.features.tuning.trials import Trial
from lantm_core.results.result import FIGURE, TOPICS, Feature, Method, Need, Result, Section, Study

_SWEPT = Need(lambda study: project_sweep(study.project), "Run a sweep on the Tune page.")
_COMPARED = Need(
    lambda study: project_comparison(study.project), "Compare the models on the Tune page."
)
_MEASURED = Need(
    lambda study: topic_stability(study.project) is not None, "Check stability on the Tune page."
)


def _sweep(study: Study) -> Sweep:
    sweep = project_sweep(study.project)
    assert sweep is not None
    return sweep


def _comparison(study: Study) -> Comparison:
    comparison = project_comparison(study.project)
    assert comparison is not None
    return comparison


def against(axis: str, chosen: Sweep | None = None) -> Result:
    """The scores against one axis of the `chosen` sweep, or of the latest if that axis varies."""

    def varies(study: Study) -> bool:
        fits = _sweep(study).fits
        return bool(chosen) or (axis in fits and fits[axis].nunique() > 1)

    return Result(
        f"tuning_{axis}",
        f"Scores against {SYMBOLS[axis]}",
        lambda study: (chosen or _sweep(study)).cells,
        [TOPICS, _SWEPT, Need(varies, "The sweep has one value of it.")],
        Section.CHECKS,
        lambda _, cells: sweep_lines(cells, axis),
        caption=lambda study: _sweep_caption(chosen or _sweep(study)),
        findings=_sweep_findings if axis == "topics" else lambda *_: (),
        in_workbook=False,
    )


def _sweep_caption(sweep: Sweep) -> str:
    notes = ["Lines are means over seeds, and bands their range."] if sweep.grid.seeds > 1 else []
    if sweep.hidden_links:
        notes.append(f"The same {sweep.hidden_links:,} citations were hidden from every fit.")
    else:
        notes.append("There were too few citations to hide any, so links are not scored.")
    notes.append("Coherence is measured in the corpus itself, unlike most published figures.")
    return " ".join(notes)


def _sweep_findings(study: Study, cells: pd.DataFrame) -> Iterator[str]:
    """Across K, at the weight that was tried nearest to the model's own."""
    name, at = _sweep(study).grid.weight_name, ""
    if name:
        own = Trial.of(study.project.run.settings.model).weight or 0
        weight = cells[name].iloc[(cells[name] - own).abs().argmin()]
        cells, at = cells[cells[name] == weight], f"At {SYMBOLS[name]} = {weight:g}, from"
    means = cells.pivot_table("mean", "topics", "metric").iloc[[0, -1]].dropna(axis="columns")
    names = {"npmi": "coherence (NPMI)", "exclusivity": "exclusivity", "stability": "stability"}
    went = [
        "{} from {:.2f} to {:.2f}".format(said, *means[metric]).replace("-", "−")
        for metric, said in names.items()
        if metric in means
    ]
    if went and means.index.is_unique:
        went[0] = went[0].replace(" from", " went from")
        yield f"{at or 'From'} K = {means.index[0]} to {means.index[1]}, {listed(went)} ({FIGURE})."


def _sweep_limitations(study: Study) -> Iterator[str]:
    """Of all the sweeps together, since a second one may have gone past the first one's edge."""
    if how_chosen(study.project):
        yield from edges(swept_fits(study.project), dict(study.project.run.settings.model))


def _stability_table(study: Study) -> pd.DataFrame:
    """stable_topics, on every row: how many were found in at least `stable_from` of the runs."""
    table = topic_stability(study.project)
    assert table is not None
    share = table["found"] / table["runs"]
    table.insert(1, "name", study.project.topics.names)
    return table.assign(
        stable_from=STABLE,
        stable_topics=(share >= STABLE).sum(),
        unstable=share < UNSTABLE,
    )


def _stability_findings(study: Study, table: pd.DataFrame) -> Iterator[str]:
    yield (
        f"In {some(table['runs'].iloc[0], 'further fit')}, {table['stable_topics'].iloc[0]} of the "
        f"{len(table)} topics were found again at least {STABLE:.0%} of the time."
    )


def _stability_methods(study: Study) -> Iterator[str]:
    yield (
        f"To test stability, we made {some(_stability_table(study)['runs'].iloc[0], 'further fit')}"
        f" with other seeds, each on a random {SAMPLE_SHARE:.0%} of the documents. A topic was "
        f"found again if it shared at least half of its {TOPIC_WORDS} most relevant words, beyond "
        "those expected by chance, with a topic of that fit."
    )
    guide = project_guide(study.project)
    if guide.seeds:
        yield "These fits were seeded with the topics that we had added."
    if guide.splits:
        yield "Where one of these fits found a topic that we had split, it was split again."


def _stability_limitations(study: Study) -> Iterator[str]:
    table = _stability_table(study)
    if names := [f"“{name}”" for name in table["name"][table["unstable"]]]:
        was, it = ("were", "they depend") if len(names) > 1 else ("was", "it depends")
        yield (
            f"{listed(names)} {was} found again in fewer than half of the further fits, so {it} on "
            "the seed or on particular documents."
        )


def _comparison_methods(study: Study) -> Iterator[str]:
    linked, *others = contenders(study.project.run.settings.model)
    hidden = _comparison(study).hidden_links
    scored = f", with the same {some(hidden, 'citation')} hidden from each" if hidden else ""
    yield f"We compared {linked} with {listed(others)}, over {SEEDS} seeds{scored}."


def _comparison_findings(study: Study, scores: pd.DataFrame) -> Iterator[str]:
    comparison, auc = _comparison(study), scores[scores["metric"] == "auc"]
    if comparison.helped is not None:
        each = listed(f"{row.mean:.3f} for {row.model}" for row in auc.itertuples())
        how = "better than" if comparison.helped else "no better, allowing for chance, than"
        yield (
            f"With the links, hidden citations were found {how} from the text alone: the AUC was "
            f"{each} ({FIGURE})."
        )


COMPARISON = Result(
    "comparison",
    "Scores with and without the links",
    lambda study: _comparison(study).scores,
    [TOPICS, _COMPARED],
    Section.CHECKS,
    lambda _, scores: comparison_chart(scores),
    caption=lambda _: "Dots are means over seeds, and lines their range. Higher is better.",
    findings=_comparison_findings,
    methods=_comparison_methods,
    method=Method.MODEL,
    is_main=True,
)
STABILITY = Result(
    "stability",
    "Stability of the topics",
    _stability_table,
    [TOPICS, _MEASURED],
    Section.CHECKS,
    findings=_stability_findings,
    methods=_stability_methods,
    method=Method.MODEL,
    limitations=_stability_limitations,
    is_main=True,
)
SWEEP = Result(
    "sweep",
    "The sweep",
    lambda study: swept_fits(study.project),
    [TOPICS, _SWEPT],
    limitations=_sweep_limitations,
)
FEATURE = Feature(
    [SWEEP, *map(against, SYMBOLS), STABILITY, COMPARISON],
    [(Method.MODEL, lambda study: [tuning_account(study.project)] if study.is_trained else ())],
)
