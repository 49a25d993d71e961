import json
import re
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest

from lantm_core.charts.drawing import WIDTHS
from lantm_core.charts.word_panels import WordPanel, WordPanels
from lantm_core.core.topics import Edit
from lantm_core.features.topics.ldavis import ldavis_html
from lantm_core.features.topics.results import PROFILES, TOPICS_TABLE, TREE
from lantm_core.results.computed import Computed
from lantm_core.results.result import Study, cite
from lantm_core.training.topics.building import named_topics
from lantm_core.training.topics.subtopics import view_subtopics
from tests.charts.legibility import legible_text, widest_font
from tests.support.manuscripts import methods_of, untraced_numbers


def test_a_topics_paragraph_has_its_own_facts(project):
    project.add_edit(Edit(action="note", topics=(2,), name="Check the older papers"))
    result, corpus = Computed(PROFILES, Study.of(project)), project.run.corpus
    own, paragraph = project.topics.rows(2), result.findings[1]
    journals = corpus.documents["journal"][own].value_counts()
    best = own[corpus.cited_in_collection[own].argmax()]
    facts = ["40 documents", f"{journals.index[0]} ({journals.iloc[0]}", cite(best), "95% CI"]
    assert [fact for fact in facts if fact not in paragraph] == []
    assert paragraph.endswith("Check the older papers.")
    assert not untraced_numbers(result)


def test_a_paragraph_lists_no_subtopic_that_repeats_its_topic(workspace, run):
    subtopics = view_subtopics(run, named_topics(run))
    first, second, *_ = (subtopics.names[at] for at in subtopics.of_topic(1))
    project = workspace.add(run, "Repeats")
    project.add_edit(Edit(action="rename", topics=(1,), name=first.upper()))
    listed = Computed(PROFILES, Study.of(project)).table["largest_subtopics"][0]
    assert f"{second} (" in listed
    assert not listed.startswith(f"{first} (")
    assert sum(map(int, re.findall(r"\((\d+)\)", listed))) < 40


def test_a_paragraph_is_silent_where_the_data_lacks_something(workspace, run):
    documents = run.corpus.documents.assign(journal="", year=pd.array([None] * 160, "Int64"))
    corpus = replace(run.corpus, documents=documents, links=run.corpus.links.iloc[:0])
    project = workspace.add(replace(run, corpus=corpus), "Bare")
    assert not re.search("source|cited|CI", Computed(PROFILES, Study.of(project)).findings[0])


def test_a_mixed_topic_is_flagged_in_the_tables_and_the_limitations(project):
    project.add_edit(Edit(action="rename", topics=(3,), name="Tea (mixed topic)"))
    result = Computed(TOPICS_TABLE, study := Study.of(project))
    assert result.table["flags"].tolist() == result.printed.cells["Flags"].tolist()
    assert result.table["flags"].tolist() == ["", "", "mixed", ""]
    assert any("topic 3" in sentence for sentence in TOPICS_TABLE.limitations(study))


def test_the_methods_give_the_tables_coherence_and_the_packages_that_ran(project):
    methods = methods_of(project)
    mean = Computed(TOPICS_TABLE, Study.of(project)).table["coherence"].mean()
    assert re.findall(r"(?:coherence|NPMI)\D{1,12}(\d\.\d+)", methods) == [f"{mean:.3f}"]
    assert {"torch-geometric", "simplemma"}.isdisjoint(project.run.record.versions)


def test_twins_are_neighbours_in_the_tree(project):
    topics = replace(project.topics, phi=project.topics.phi[[0, 1, 2, 0]])
    result = Computed(TREE, replace(Study.of(project), topics=topics))
    text = legible_text(result.figures()[0].draw)
    order = sorted(range(4), key=lambda column: text.index(topics.labels[column].replace(" ", "")))
    assert abs(order.index(0) - order.index(3)) == 1


@pytest.mark.parametrize("name", ["filter, analog, digital", "DNA, RNA", "Magnetoencephalography"])
def test_a_name_of_any_length_clears_its_share_in_the_widest_font(name):
    panel = partial(
        WordPanel, aside="20.8%", words=["word"], weights=[1], colour="#0072b2", topic=1
    )
    panels = [panel((f"{name} " * 6)[:length].strip()) for length in range(10, 50)]
    with widest_font():
        (page,) = WordPanels(panels).in_print(WIDTHS["double"])
        assert legible_text(page).count("20.8%") == 40


def ldavis_data(topics, dataset):
    return json.loads(re.search(r'LDAvis\("#ldavis", (.*)\);', ldavis_html(topics, dataset))[1])


def test_ldavis_has_our_numbers_and_shares_after_a_merge(project):
    project.add_edit(Edit(action="merge", topics=(1, 2)))
    topics = project.topics
    data = ldavis_data(topics, project.run.dataset)
    assert data["mdsDat"]["topics"] == [1, 3, 4]
    np.testing.assert_allclose(data["mdsDat"]["Freq"], 100 * topics.shares, rtol=1e-4)
    terms = pd.DataFrame(data["tinfo"]).query("Category == 'Topic4'")
    assert terms.loc[terms["Freq"].idxmax(), "Term"] in topics.words[2]


def test_ldavis_survives_identical_topics(project):
    topics = project.topics
    same = replace(topics, phi=topics.phi[[0] * 4], theta=np.full_like(topics.theta, 0.25))
    assert np.isfinite(ldavis_data(same, project.run.dataset)["mdsDat"]["x"]).all()
