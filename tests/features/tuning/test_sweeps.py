from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from lantm_core import models
from lantm_core.core.corpus import Corpus
from lantm_core.core.errors import CancelledError, LantmError
from lantm_core.core.progress import silent
from lantm_core.core.settings.sweep import SweepSettings
from lantm_core.features.tuning.experiment import (
    MOST_CLASSES,
    MOST_DOCUMENTS,
    Experiment,
    label_classes,
)
from lantm_core.features.tuning.recommendation import recommend
from lantm_core.features.tuning.running import Machines
from lantm_core.features.tuning.scores import complete_grid
from lantm_core.features.tuning.sweeps import (
    how_chosen,
    project_sweep,
    project_sweeps,
    run_sweep,
    sweep_store,
    swept_fits,
)
from lantm_core.features.tuning.tasks import SweepTask
from lantm_core.models.slda.settings import SldaSettings
from lantm_core.project.archive import opened, pack
from tests.support.manuscripts import methods_of
from tests.support.steering import adopt_cell

HERE = Machines(workers=1)


@pytest.fixture
def fitted(monkeypatch):
    """The dataset, settings and shared groundwork of each fit that completes."""
    calls, fit = [], models.fit

    def recording(dataset, settings, progress, shared=None):
        result = fit(dataset, settings, progress, shared)
        calls.append((dataset, settings, shared))
        return result

    monkeypatch.setattr(models, "fit", recording)
    return calls


def test_a_sweep_scores_every_fit_and_recommends_the_planted_k(swept):
    sweep = project_sweep(swept)
    scores = ["npmi", "c_v", "diversity", "auc", "ap", "micro_f1", "macro_f1", "stability"]
    scores.append("exclusivity")
    assert list(sweep.fits.columns) == ["xi", "topics", "seed", *scores]
    assert sweep.fits.shape[0] == 12
    assert sweep.fits.notna().all(axis=None)
    f1 = sweep.means.set_index(["xi", "topics"])["micro_f1"]
    assert f1[0.8, 4] > 0.95
    assert recommend(sweep).topics == 4


def test_cells_share_their_hidden_links_and_groundwork_and_see_no_labels(project, run, fitted):
    run_sweep(project, SweepSettings(xi=(0.2, 0.8), topics=(3,), seeds=2), HERE)

    hidden = Experiment.with_hidden_links(run.corpus, run.dataset, run.settings.model).hidden
    assert [(s.xi, s.seed) for _, s, _ in fitted] == [(0.2, 0), (0.8, 0), (0.2, 1), (0.8, 1)]
    for dataset, _, _ in fitted:
        assert dataset.graph[*hidden.T].sum() == 0
        assert dataset.graph.nnz == run.dataset.graph.nnz - 2 * len(hidden) > 0
        assert dataset.labels is None
    assert fitted[0][2] is fitted[1][2]


def test_a_cancelled_sweep_resumes_without_redoing_a_fit(project, swept, fitted):
    def cancel_after_one(step):
        if step.done:
            raise CancelledError

    grid = SweepSettings(xi=(0, 0.8), topics=(4,))
    with pytest.raises(CancelledError):
        run_sweep(project, grid, HERE, cancel_after_one)
    assert len(project_sweep(project).fits) == 1
    assert not project_sweep(project).is_finished

    run_sweep(project, grid, HERE)
    assert [settings.xi for _, settings, _ in fitted] == [0, 0.8]
    resumed = project_sweep(project).fits
    unbroken = project_sweep(swept).fits.query("topics == 4 and seed == 0")[resumed.columns]
    pd.testing.assert_frame_equal(resumed, unbroken.reset_index(drop=True))


def test_only_other_data_or_fixed_settings_change_the_fingerprint(run):
    def fingerprint(corpus=run.corpus, dataset=run.dataset, **settings):
        base = run.settings.model.changed(**settings)
        return Experiment.with_hidden_links(corpus, dataset, base).fingerprint

    relabelled = run.corpus.documents.assign(label=run.corpus.documents["journal"])
    assert fingerprint() == fingerprint(xi=0.1, topics=9, device="cpu")
    others = {
        fingerprint(seed=1),
        fingerprint(model="lantm-paper"),
        fingerprint(dataset=replace(run.dataset, counts=run.dataset.counts * 2)),
        fingerprint(dataset=replace(run.dataset, words=run.dataset.words[::-1])),
        fingerprint(corpus=replace(run.corpus, links=run.corpus.links[1:])),
        fingerprint(corpus=replace(run.corpus, documents=relabelled)),
    }
    assert len(others - {fingerprint()}) == 6


def test_an_adopted_cell_has_all_links_keeps_the_sweep_and_travels(swept, workspace, tmp_path):
    adopted = adopt_cell(workspace, swept, 0.0, 8)
    assert workspace.current().id == adopted.id != swept.id
    assert (adopted.run.settings.model.xi, len(adopted.topics)) == (0, 8)
    assert (adopted.run.dataset.graph != swept.run.dataset.graph).nnz == 0

    pack(adopted, tmp_path / "project.lantm")
    with opened(tmp_path / "project.lantm") as copy:
        pd.testing.assert_frame_equal(project_sweep(copy).fits, project_sweep(swept).fits)
        assert "12 fits over K in {2, 4, 8} and ξ in {0, 0.8}, with 2 seeds" in how_chosen(copy)
        assert "(K = 8, ξ = 0) was chosen" in how_chosen(copy)
        assert "rule" not in how_chosen(copy)
    assert how_chosen(swept) is None


def test_the_account_of_a_recommended_cell_gives_the_rule(swept, workspace):
    advice = recommend(project_sweep(swept))
    assert advice.rule in how_chosen(adopt_cell(workspace, swept, advice.weight, advice.topics))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"xi": [1.5]}, "can't be 1.5"),
        ({"xi": ["nan"]}, "can't be 'nan'"),
        ({"topics": [1]}, "can't be 1"),
        ({"topics": [9999]}, "LANTM_MAX_TOPICS"),
        ({"seeds": 10**9}, "LANTM_MAX_SWEEP_FITS"),
        ({"eta": [0.1]}, "lantm has no η"),
    ],
)
def test_an_impossible_grid_is_refused(run, given, message):
    with pytest.raises(LantmError, match=message):
        complete_grid(given, run.settings.model, run.dataset)


def test_the_suggested_grid_holds_the_current_setting(run):
    grid = complete_grid({}, run.settings.model.changed(xi=0.33), run.dataset)
    assert 0.33 in grid.xi
    assert min(grid.topics) < 4 < max(grid.topics)
    assert grid.stability
    assert complete_grid({"seeds": 1}, run.settings.model, run.dataset).stability
    assert not complete_grid({"seeds": 1, "topics": [4]}, run.settings.model, run.dataset).stability
    assert complete_grid({}, SldaSettings(model="lda"), run.dataset).weights == (None,)


def test_f1_is_scored_on_a_bounded_sample_of_the_labelled_documents():
    labels = pd.Series(np.arange(20_000) % 50).astype(str).replace("0", "")
    classes = label_classes(Corpus(pd.DataFrame({"label": labels})))
    assert len(classes.rows) <= MOST_DOCUMENTS
    assert labels[classes.rows].nunique() == MOST_CLASSES
    assert (labels[classes.rows] != "").all()
    assert label_classes(Corpus(pd.DataFrame({"label": list("abcdefgh")}))) is None
    assert label_classes(Corpus(pd.DataFrame({"id": ["1"]}))) is None


def test_a_second_sweep_keeps_the_first_and_the_methods_name_both(workspace, swept):
    first = project_sweep(swept).grid
    run_sweep(swept, SweepSettings(xi=(0.5, 0.8), topics=(4,)), Machines(workers=1))
    assert [len(sweep.fits) for sweep in project_sweeps(swept)] == [12, 2]
    assert len(swept_fits(swept)) == 13
    assert "We compared 12 fits over K in {2, 4, 8}" in methods_of(swept)

    methods = methods_of(adopt_cell(workspace, swept, 0, 2, grid=first))
    assert "chosen from 12 fits over K in {2, 4, 8}" in methods
    assert methods.count("We also compared") == 1
    assert "We also compared 2 fits over K in {4} and ξ in {0.5, 0.8}" in methods


def test_a_project_adopted_during_a_sweep_gets_the_rest_of_it(workspace, swept):
    sweep = project_sweep(swept)
    sweep_store(swept).store.remove(sweep.trials[0].name)
    adopted = adopt_cell(workspace, swept, 0.8, 2)
    assert not project_sweep(adopted).is_finished
    SweepTask(project=swept.id, grid=sweep.grid).run(workspace, silent)
    assert project_sweep(adopted).is_finished
