"""The rule, on scores that are made up to sit on either side of each of its tests."""

import numpy as np
import pytest

from lantm_core.data.settings.sweep import SweepSettings
from lantm_core.models.lantm.settings import LantmSettings
from lantm_core.tuning.recommendation import recommend
from lantm_core.tuning.scores import Sweep
from lantm_core.tuning.trials import Result, Trial

GOOD = {"npmi": 0.2, "diversity": 0.9, "auc": 0.9, "stability": 1.0}


def advice_for(cells):
    """cells: {(ξ, K): how its scores differ from GOOD}."""
    results, nothing = {}, np.empty((0, 0))
    for (xi, topics), scores in cells.items():
        trial = Trial(model="lantm", weight=xi, topics=topics, seed=0)
        results[trial] = Result(GOOD | scores, nothing, nothing, nothing, seconds=0)
    xi, topics = zip(*cells, strict=True)
    return recommend(Sweep(SweepSettings(xi=xi, topics=topics), LantmSettings(), results, 100, 100))


def test_xi_predicts_links_best_among_the_coherent_and_ignores_labels():
    advice = advice_for(
        {
            (0.1, 10): {"auc": 0.80, "macro_f1": 0.99},
            (0.5, 10): {"auc": 0.90, "macro_f1": 0.10, "npmi": 0.185},
            (0.9, 10): {"auc": 0.95, "macro_f1": 0.99, "npmi": 0.175},
        }
    )
    assert advice.setting == "K = 10, ξ = 0.5"


@pytest.mark.parametrize("fault", [{"stability": 0.45}, {"diversity": 0.65}, {"auc": 0.87}])
def test_a_k_that_fails_one_test_is_not_supported_however_coherent(fault):
    scores = {5: {}, 10: fault | {"npmi": 0.5}, 20: {}, 30: {"npmi": 0.3}, 40: {}, 50: fault}
    advice = advice_for({(0.5, topics): own for topics, own in scores.items()})
    assert (advice.topics, advice.supported, advice.caveats) == (30, (20, 40), ())
    assert advice.rule.startswith("K from 20 to 40 is supported")


def test_it_warns_of_the_grids_edge_and_of_instability():
    assert "largest K tried" in advice_for({(0.5, 5): {}, (0.5, 9): {"npmi": 0.3}}).text
    advice = advice_for({(0.5, k): {"stability": 0.1, "npmi": -0.01 * k} for k in (5, 9)})
    assert advice.topics == 5
    assert "At no K" in advice.text
    assert "stable" not in advice.rule
