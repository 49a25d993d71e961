"""Stability and the comparison must be able to say no."""

from dataclasses import replace

import numpy as np
import pytest

from lantm_core.core.progress import silent
from lantm_core.core.topics import Edit
from lantm_core.features.steering.refitting import refit_project, save
from lantm_core.features.tuning.results import COMPARISON, STABILITY
from lantm_core.features.tuning.running import Machines
from lantm_core.features.tuning.stability import found_again, resample, topic_stability
from lantm_core.features.tuning.sweeps import measure_stability, project_comparison, run_comparison
from lantm_core.results.computed import Computed
from lantm_core.results.result import Study
from lantm_core.training.fitting import train_run
from tests.charts.legibility import legible_text
from tests.support.manuscripts import untraced_numbers
from tests.support.planted import planted_corpus

HERE = Machines(workers=1)


def project_of(corpus, workspace, run):
    return workspace.add(train_run(corpus, run.settings), "Corpus")


def test_planted_topics_are_found_in_every_run_whatever_the_edits(project):
    assert topic_stability(project) is None
    measure_stability(project, HERE)
    assert topic_stability(project).to_numpy().tolist() == [[k, 10, 10] for k in (1, 2, 3, 4)]
    project.add_edit(Edit(action="merge", topics=(2, 4)))
    project.add_edit(Edit(action="hide", topics=(1,)))
    assert topic_stability(project).to_numpy().tolist() == [[2, 10, 10], [3, 10, 10]]


def test_topics_of_shuffled_text_are_unstable(workspace, run):
    corpus = planted_corpus()
    words = np.random.default_rng(0).permutation(" ".join(corpus.documents["text"]).split())
    texts = [" ".join(part) for part in np.array_split(words, len(corpus))]
    shuffled = replace(corpus, documents=corpus.documents.assign(title="", text=texts))
    project = project_of(shuffled, workspace, run)
    measure_stability(project, HERE)
    assert topic_stability(project)["found"].mean() < 4
    assert project.topics.names[0] in next(STABILITY.limitations(Study.of(project)))
    assert not untraced_numbers(Computed(STABILITY, Study.of(project)))


def test_one_topic_cannot_vouch_for_two_duplicates():
    first, second = np.arange(20), np.arange(20, 40)
    assert found_again(np.array([first, first]), np.array([second, first]), 1000).sum() == 1


def test_a_sample_keeps_documents_with_their_links(run):
    named = replace(run.dataset, labels=np.arange(len(run.dataset)))
    sample = resample(named, seed=1)
    rows = sample.labels
    assert len(set(rows)) == 107
    assert set(rows) != set(resample(named, seed=2).labels)
    assert (sample.graph.toarray() == named.graph.toarray()[np.ix_(rows, rows)]).all()
    assert (sample.counts != named.counts[rows]).nnz == 0


@pytest.mark.parametrize("links", ["telling", "random"])
def test_the_comparison_says_whether_links_helped(workspace, run, links):
    corpus = planted_corpus(documents=300, length=2)  # too short to tell the theme reliably
    if links == "random":
        anybody = np.random.default_rng(0).permutation(len(corpus))
        ends = {end: anybody[corpus.links[end]] for end in ("source", "target")}
        corpus = replace(corpus, links=corpus.links.assign(**ends))
        corpus = replace(corpus, documents=planted_corpus(documents=300).documents)
    project = project_of(corpus, workspace, run)
    assert project_comparison(project) is None

    run_comparison(project, HERE)
    comparison = project_comparison(project)
    assert set(comparison.scores["model"]) == {"LANTM at ξ = 0.8", "LANTM at ξ = 0", "NMF", "LDA"}
    expected = "Yes, the links helped" if links == "telling" else "No, the links did not help"
    assert comparison.verdict.startswith(expected)
    shown = Computed(COMPARISON, Study.of(project))
    assert ("no better" in shown.findings[0]) == (links == "random")
    assert not untraced_numbers(shown)
    assert "NMF" in legible_text(shown.figures("single")[0].draw)


def test_the_checks_of_a_steered_project_repeat_its_split(workspace, project):
    fitted = refit_project(project, {"split": [1]}, silent)
    split = save(workspace, fitted, "Split", project, silent)
    measure_stability(split, HERE)
    run_comparison(split, HERE)
    assert len(topic_stability(split)) == 5 and project_comparison(split)
    assert "split again" in " ".join(STABILITY.methods(Study.of(split)))
