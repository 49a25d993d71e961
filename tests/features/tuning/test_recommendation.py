"""The rule, on scores that are made up to sit on either side of each of its tests."""

import numpy as np
import pytest

from benchmarks.choosing_k import Generated, swept
from lantm_core.core.settings.sweep import SweepSettings
from lantm_core.features.tuning.recommendation import recommend
from lantm_core.features.tuning.scores import Sweep
from lantm_core.features.tuning.trials import Trial, TrialResult
from lantm_core.models.lantm.settings import LantmSettings

GOOD = {"npmi": 0.2, "exclusivity": 0.9, "auc": 0.9, "stability": 1.0}


def advice_for(cells):
    """cells: {(ξ, K): how its scores differ from GOOD}."""
    results, nothing = {}, np.empty((0, 0))
    for (xi, topics), scores in cells.items():
        trial = Trial(model="lantm", weight=xi, topics=topics, seed=0)
        results[trial] = TrialResult(GOOD | scores, nothing, nothing, nothing, seconds=0)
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


@pytest.mark.parametrize(("auc", "caveats"), [(0.79, 1), (0.70, 0)])
def test_leaving_the_links_unused_comes_with_what_they_would_gain(auc, caveats):
    advice = advice_for({(0, 8): {"auc": 0.69, "npmi": 0.31}, (0.4, 8): {"auc": auc, "npmi": 0.24}})
    assert (advice.weight, len(advice.caveats)) == (0, caveats)
    assert all(
        n in text for text in advice.caveats for n in ("0.4", "0.79", "0.69", "0.24", "0.31")
    )


@pytest.mark.parametrize("fault", [{"stability": 0.7}, {"exclusivity": 0.65}, {"npmi": -0.1}])
def test_the_largest_k_that_is_nearly_as_good_as_the_best_is_chosen(fault):
    scores = {5: {"npmi": 0.25}, 10: fault, 20: {}, 40: {}, 50: fault}
    advice = advice_for({(0.5, topics): own for topics, own in scores.items()})
    assert (advice.topics, advice.caveats) == (40, ())
    assert "K = 40 is the largest that scores within 25%" in advice.rule


def test_the_slow_decline_of_real_collections_does_not_choose_the_smallest_k():
    measured = {10: (0.87, 0.8), 15: (0.79, 0.67), 25: (0.72, 0.76), 50: (0.59, 0.74)}
    cells = {(0.5, k): {"exclusivity": e, "stability": s} for k, (e, s) in measured.items()}
    assert advice_for(cells).topics == 25


def test_coherence_that_rises_with_k_does_not_win():
    scores = {k: {"npmi": 0.2 + k / 200, "exclusivity": 1 - k / 70} for k in (8, 15, 30)}
    assert advice_for({(0.5, topics): own for topics, own in scores.items()}).topics == 15


def test_no_sentence_is_long():
    advice = advice_for({(xi, topics): {} for xi in (0.1, 0.5) for topics in (5, 9)})
    assert max(len(sentence.split()) for sentence in advice.text.split(". ")) <= 20


def test_it_warns_of_the_grids_edge_and_of_instability():
    assert "largest K tried" in advice_for({(0.5, 5): {}, (0.5, 9): {"npmi": 0.3}}).text
    advice = advice_for({(0.5, k): {"stability": 0.0, "exclusivity": 2 / k} for k in (5, 9)})
    assert advice.topics == 5
    assert "Only 0% of its topics are stable" in advice.text
    assert "smallest K tried" in advice.text


@pytest.mark.parametrize(("best", "is_edge"), [(0, False), (0.3, False), (0.6, True)])
def test_it_says_when_xi_is_at_an_edge_that_can_be_passed(best, is_edge):
    advice = advice_for({(xi, 5): {"auc": 0.9 - abs(xi - best) / 9} for xi in (0, 0.3, 0.6)})
    assert (advice.weight, "largest ξ tried" in advice.text) == (best, is_edge)


def test_a_k_whose_topics_are_mostly_unstable_is_passed_over():
    cells = {(0.5, k): {"stability": stable} for k, stable in {5: 0.55, 9: 0.5, 20: 0.45}.items()}
    assert advice_for(cells).topics == 9


@pytest.mark.parametrize("planted", [4, 8, 16])
def test_the_planted_number_of_topics_is_recommended(planted):
    corpus = Generated(documents=320, shared=True, unevenness=2).make(planted, seed=1)
    assert recommend(swept(*corpus, (4, 8, 16), stability=False)).topics == planted
