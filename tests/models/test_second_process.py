import multiprocessing

import numpy as np
import pytest

from lantm_core import models
from lantm_core.core.errors import LantmError
from lantm_core.models.second_process import fitting_in_second_process


def test_a_second_process_fits_refuses_and_ends_as_this_one_would(run, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    dataset, settings, steps = run.dataset, run.settings.model.changed(device="cpu"), []
    with fitting_in_second_process(settings.model):
        with pytest.raises(LantmError, match="CUDA was asked for"):
            models.fit(dataset, settings.changed(device="cuda"))
        there = models.fit(dataset, settings, steps.append)
        (process,) = (one for one in multiprocessing.active_children() if one.name == "fit")
        process.kill()
        with pytest.raises(LantmError, match="ran out of memory"):
            models.fit(dataset, settings)
    here = models.fit(dataset, settings)
    np.testing.assert_array_equal(there.theta, here.theta)
    np.testing.assert_array_equal(there.phi, here.phi)
    assert tuple(step.loss for step in steps if step.loss is not None) == here.losses
