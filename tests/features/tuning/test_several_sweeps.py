from lantm_core.core.progress import silent
from lantm_core.core.settings.sweep import SweepSettings
from lantm_core.features.tuning.running import Machines
from lantm_core.features.tuning.sweeps import (
    project_sweep,
    project_sweeps,
    run_sweep,
    sweep_store,
    swept_fits,
)
from lantm_core.features.tuning.tasks import SweepTask
from lantm_core.publish.methods import methods_paragraph
from tests.support.steering import adopt_cell


def test_a_second_sweep_keeps_the_first_and_the_methods_name_both(workspace, swept):
    first = project_sweep(swept).grid
    run_sweep(swept, SweepSettings(xi=(0.5, 0.8), topics=(4,)), Machines(workers=1))
    assert [len(sweep.fits) for sweep in project_sweeps(swept)] == [12, 2]
    assert len(swept_fits(swept)) == 13
    assert "We compared 12 fits over K in {2, 4, 8}" in methods_paragraph(swept)

    methods = methods_paragraph(adopt_cell(workspace, swept, 0, 2, grid=first))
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
