from collections import Counter

import pytest
from scipy.stats import binomtest
from sklearn.metrics import cohen_kappa_score

from lantm_core.core.topics import Edit
from lantm_core.features.topics import human_check
from lantm_core.features.topics.human_check import agreement_table, answer, next_question, rated
from lantm_core.features.topics.results import CHECK
from lantm_core.results.computed import Computed
from lantm_core.results.result import Study
from tests.charts.legibility import legible_text
from tests.support.manuscripts import methods_of, untraced_numbers


@pytest.fixture(autouse=True)
def short_check(monkeypatch):
    monkeypatch.setattr(human_check, "DOCUMENTS", 20)


def rate(project, rater, wrong_every, count=20):
    """The model's topic, but for every few documents another one or none."""
    for place in range(count):
        _, asked = next_question(project, rater)
        others = [None, *(number for number in asked.offered if number != asked.expected)]
        chosen = asked.expected if place % wrong_every else others[place % 4]
        answer(project, rater, asked.choosing(chosen))
    return rated(project, rater).answers


def test_the_sample_is_in_proportion_and_its_order_gives_nothing_away(project):
    answers = rate(project, 1, 5)
    assert Counter(one.expected for one in answers) == dict.fromkeys([1, 2, 3, 4], 5)
    assert {one.offered.index(one.expected) for one in answers} == {0, 1, 2, 3}


def test_agreement_and_kappa_are_those_of_other_programs(project):
    first, second = rate(project, 1, 5), rate(project, 2, 3)
    assert [(a.id, a.offered) for a in first] == [(b.id, b.offered) for b in second]
    table = agreement_table(project).set_index(["rater", "topic"])
    interval = binomtest(16, 20).proportion_ci(method="wilson")
    own = table.loc[("1", "all"), ["agreed", "none", "low", "high"]].tolist()
    assert own == pytest.approx([16, 1, *interval], abs=1e-3)
    assert table["agreed"]["1"].drop("all").sum() == 16
    places = ([(None, *a.offered).index(a.chosen) for a in one] for one in (first, second))
    assert table.loc[("both", "all"), "kappa"] == pytest.approx(cohen_kappa_score(*places))
    result = Computed(CHECK, Study.of(project))
    assert not untraced_numbers(result)
    assert "Rater2" in legible_text(result.figures("single")[0].draw)
    assert "Cohen, 1960" in methods_of(project)


def test_only_a_finished_check_is_reported(project):
    rate(project, 1, 5, count=19)
    assert CHECK.unmet(Study.of(project))
    assert "rater" not in methods_of(project)
    rate(project, 1, 5, count=1)
    rate(project, 2, 5, count=3)
    assert "One rater" in methods_of(project)
    assert set(agreement_table(project)["rater"]) == {"1"}


def test_a_second_click_and_later_edits_change_no_count(project):
    answers = rate(project, 1, 2)
    before = agreement_table(project).iloc[0]
    answer(project, 1, answers[-1])
    project.add_edit(Edit(action="merge", topics=(1, 2)), Edit(action="hide", topics=(3,)))
    after = agreement_table(project)
    assert after.iloc[0].equals(before)
    assert after[["topic", "documents"]].to_numpy().tolist() == [["all", 20], ["1", 10], ["4", 5]]
