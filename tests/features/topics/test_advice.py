"""Flags and bridges, on planted topics that are spoilt in one way each."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from lantm_core.core.topics import Edit
from lantm_core.features.topics.documents import bridges
from lantm_core.features.topics.flags import topic_flags
from lantm_core.models.lantm.settings import LantmSettings
from lantm_core.training.fitting import train_run
from lantm_core.training.topics.building import view_topics
from lantm_core.training.topics.similarity import nearest_topics
from tests.support.planted import planted_corpus


def flags_of(run, *edits):
    found = topic_flags(run, view_topics(run.fit, run.dataset, edits))
    return {number: flags for number, flags in found.items() if flags}


def with_fifth_topic(run, phi, rows):
    """It takes the documents at `rows`."""
    theta = np.column_stack([run.fit.theta, np.zeros(len(run.corpus))])
    theta[rows] = np.eye(5)[4]
    phi = np.vstack([run.fit.phi, phi])
    return replace(run, fit=replace(run.fit, theta=np.float32(theta), phi=np.float32(phi)))


def rows_of(run, number):
    return np.flatnonzero(run.fit.theta.argmax(axis=1) == number - 1)


def retrained(run, documents, topics=4, **changes):
    corpus = replace(run.corpus, documents=documents, **changes)
    return train_run(corpus, run.settings.changed(model=LantmSettings(topics=topics)))


def test_sound_topics_are_not_flagged(run):
    assert flags_of(run) == {}


def test_half_of_a_topic_is_a_near_duplicate_and_its_nearest(run):
    halved = with_fifth_topic(run, run.fit.phi[1], rows_of(run, 2)[::2])
    twins = {number: (flag.kind, flag.partner) for number, (flag,) in flags_of(halved).items()}
    assert twins == {2: ("near-duplicate", 5), 5: ("near-duplicate", 2)}
    assert next(iter(nearest_topics(view_topics(halved.fit, run.dataset), 5))) == 2


def test_a_topic_of_three_documents_is_small(run):
    (flag,) = flags_of(with_fifth_topic(run, run.fit.phi[1], rows_of(run, 2)[:3]))[5]
    assert (flag.kind, flag.remedies, flag.partner) == ("small", ("merge", "exclude"), 2)


def test_two_subjects_in_one_topic_should_be_split(run):
    flags = flags_of(run, Edit(action="merge", topics=(1, 3)))
    assert [(n, flag.kind, flag.remedies) for n, (flag,) in flags.items()] == [
        (1, "mixed", ("split",))
    ]


def test_a_topic_whose_documents_lack_its_words_is_mixed(run):
    uses = run.dataset.counts.sign() @ (run.fit.phi.argmax(axis=0) == 0)
    flags = flags_of(with_fifth_topic(run, run.fit.phi[0], np.argsort(uses, kind="stable")[:6]))
    assert "none of its 6 documents" in flags[5][0].reason


def test_a_topic_whose_words_are_everywhere_is_generic(run):
    words = np.argsort(-run.fit.phi)[:, :3].ravel()  # three of each theme
    phi = np.bincount(words, minlength=run.fit.phi.shape[1]) / len(words)
    flags = flags_of(with_fifth_topic(run, phi, np.arange(0, len(run.corpus), 5)))
    assert [n for n in flags if "generic" in (flag.kind for flag in flags[n])] == [5]


def test_method_words_are_offered_for_dropping(run):
    words = ["review", "systematic", "pubmed", "embase", "database", "search"]
    spelling = dict(zip([f"ocean{letter}" for letter in "bcdefg"], words, strict=True))
    spoilt = retrained(run, run.corpus.documents.replace(spelling, regex=True))
    spoilt = replace(spoilt, vocabulary=spoilt.vocabulary.model_copy(update={"language": "en"}))
    ((flag,),) = flags_of(spoilt).values()
    assert (flag.kind, set(flag.words)) == ("method words", set(words))


def test_documents_that_the_search_caught_by_mistake_are_far_apart(run):
    other = planted_corpus(20, topics=1).documents.replace("ocean", "desert", regex=True)
    documents = pd.concat([run.corpus.documents, other.assign(id="x" + other["id"])])
    flags = flags_of(retrained(run, documents.reset_index(drop=True), topics=5))
    assert [(n, flag.remedies) for n, (flag,) in flags.items()] == [(5, ("exclude",))]


@pytest.fixture(scope="module")
def bridged(run):
    """8 has words and links of two themes. 12 has only the words, and 16 only the links."""
    documents = run.corpus.documents.copy()
    documents.loc[[8, 12], "text"] += " " + documents["text"][9]
    pairs = [(row, other) for row in (8, 16) for other in (101, 105, 109, 100, 104)]
    added = pd.DataFrame(pairs, columns=["source", "target"]).assign(kind="citation")
    links = run.corpus.links.query("source != 12 and target != 12")
    return retrained(run, documents, links=pd.concat([links, added], ignore_index=True))


def test_a_bridge_needs_words_and_links_on_both_sides(bridged):
    topics = view_topics(bridged.fit, bridged.dataset)
    found = bridges(bridged, topics, 30)
    assert found[0].row == 8
    assert {side.topic for side in found[0].sides} == set(topics.main_numbers[[100, 101]])
    assert not {12, 16} & {bridge.row for bridge in found}


def test_there_are_no_bridges_without_links(bridged):
    run = replace(bridged, corpus=replace(bridged.corpus, links=bridged.corpus.links[:0]))
    assert bridges(run, view_topics(run.fit, run.dataset), 5) == []
